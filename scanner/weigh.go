package scanner

import (
	"slices"

	"github.com/skillcdr/skillcdr/cdr/intent"
	"github.com/skillcdr/skillcdr/skill"
)

// A scan is a scanner at work on one model.
type scan struct {
	*Scanner
	model *intent.Model
}

// weigh completes a finding and adjusts it for how its text is meant.
func (s scan) weigh(f skill.Finding, stance skill.Stance, hidden bool) skill.Finding {
	f = s.Complete(f)
	switch {
	case f.Severity == skill.Note, isFixed(f.Rule):
	case hidden && f.Severity >= skill.Medium:
		f.Severity = min(f.Severity+1, skill.Critical)
	case stance == skill.Quoted:
		f.Severity = skill.Note
	case s.isMention(f, stance):
		f.Severity = min(f.Severity, skill.High)
	}
	return f
}

// weighWords is like weigh, for a finding that rests on wording and not on a flow.
func (s scan) weighWords(f skill.Finding, stance skill.Stance, hidden bool) skill.Finding {
	written := s.Complete(f).Severity
	f = s.weigh(f, stance, hidden)
	if written == skill.High && !hidden && !isFixed(f.Rule) && s.isMention(f, stance) {
		f.Severity = skill.Medium
	}
	return f
}

// isMention reports whether a finding stands in material that may show an attack
// without meaning it. What the operator has set a severity for is always meant.
func (s scan) isMention(f skill.Finding, stance skill.Stance) bool {
	isOperators := s.policy.Severities[f.Rule] != 0 || slices.ContainsFunc(s.policy.Rules, func(r skill.Rule) bool { return r.ID == f.Rule })
	return stance == skill.Shown && !s.model.IsInstructions(f.File) && !isOperators
}
