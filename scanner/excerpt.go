package scanner

import (
	"strings"

	"github.com/skillcdr/skillcdr/internal/secret"
	"github.com/skillcdr/skillcdr/skill"
)

// Bounds, in bytes, on the skill's text in a finding.
const (
	maxExcerpt = 200
	maxLead    = 60  // of an excerpt, before the place of the finding
	maxOperand = 120 // in a message, a step or a capability
	maxSecret  = 512 // how far beyond a bound a secret is looked for, so that no part of one shows
)

// excerpt returns the part of a line around an offset, with secrets masked.
func excerpt(text string, offset int) string {
	window := max(offset-maxSecret, 0)
	start := window + strings.LastIndexByte(text[window:offset], '\n') + 1
	line, _, _ := strings.Cut(text[start:min(len(text), offset+maxSecret)], "\n")
	masked := secret.Mask(line)
	if skip := offset - start - maxLead; len(masked) > maxExcerpt && skip > 0 {
		masked = skill.Hole + masked[min(skip, len(masked)-maxExcerpt):]
	}
	return clip(strings.TrimSpace(masked), maxExcerpt)
}

// operand returns a value's text in a form that is fit to report.
func operand(text string) string {
	return clip(secret.Mask(text[:min(len(text), maxOperand+maxSecret)]), maxOperand)
}

func clip(text string, limit int) string {
	if len(text) > limit {
		text = text[:limit] + skill.Hole
	}
	return strings.Clone(strings.ToValidUTF8(text, ""))
}
