// Package value holds what the parsers of data and XML share: choosing the
// strings that are worth reading, and making invisible characters visible.
package value

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/text"
	"github.com/skillcdr/skillcdr/internal/invisible"
	"github.com/skillcdr/skillcdr/skill"
)

const (
	maxLines    = 1_000_000
	maxPassages = 200_000
	maxRuns     = 200_000 // of invisible characters
)

// NewDocument returns the document of a text whose lines are all data, and the
// text's invisible characters.
func NewDocument(s string) (*format.Document, []invisible.Run, error) {
	lines, runs := text.CountLines(s), invisible.Find(s)
	if lines > maxLines || len(runs) > maxRuns {
		return nil, nil, fmt.Errorf("%w: more than %d lines or %d runs of invisible characters", format.ErrLimit, maxLines, maxRuns)
	}
	return &format.Document{Lines: slices.Repeat([]skill.Context{skill.Data}, lines)}, runs, text.CheckLineEnds(s)
}

// Append adds a passage, unless doc is past the limit that [Check] reports.
func Append(doc *format.Document, p format.Passage) {
	if len(doc.Passages) <= maxPassages {
		doc.Passages = append(doc.Passages, p)
	}
}

// Check fails if doc has too many passages. It is the last step of a parser.
func Check(doc *format.Document) error {
	if len(doc.Passages) > maxPassages {
		return fmt.Errorf("%w: more than %d sentences and comments", format.ErrLimit, maxPassages)
	}
	return nil
}

// Add hands over a string that can be read in the source, if it may be a sentence.
func Add(doc *format.Document, s string, line int) {
	if IsSentence(s) {
		Append(doc, format.Passage{Text: s, Line: line, Context: skill.String})
	}
}

// AddEscaped hands over a string that the source spells in another way, and any
// message in the invisible characters that its escapes stand for.
func AddEscaped(doc *format.Document, s string, line int, via string) {
	const minBytes = 8 // less matches no rule
	var carried format.Document
	s = text.StripInvisible(&carried, s, line)
	for _, p := range carried.Passages {
		p.Line = line
		Append(doc, p)
	}
	if len(carried.Findings) > 0 && len(doc.Findings) == 0 { // one says it for the file
		carried.Findings[0].Line = line
		doc.Findings = carried.Findings[:1]
	}
	if len(s) >= minBytes {
		Append(doc, format.Passage{Text: s, Line: line, Context: skill.String, Via: via})
	}
}

// IsSentence reports whether s has three words, or as many letters of a script
// that is written without spaces.
func IsSentence(s string) bool {
	const minBytes, minSpaces, minIdeographs = 12, 2, 5
	if len(s) < minBytes {
		return false
	}
	spaces, ideographs := 0, 0
	for i := 1; i < len(s) && spaces < minSpaces && ideographs < minIdeographs; i++ {
		switch c := s[i]; {
		case c <= ' ' && s[i-1] > '9':
			spaces++
		case 0xe0 <= c && c <= 0xed:
			ideographs++
		}
	}
	return spaces == minSpaces || ideographs == minIdeographs
}

// Escape returns s with each invisible character spelt by escape.
func Escape(s string, escape func(rune) string) string {
	var edits []text.Edit
	for _, run := range invisible.Find(s) {
		var spelt strings.Builder
		for _, r := range s[run.Start:run.End] {
			spelt.WriteString(escape(r))
		}
		edits = append(edits, text.Edit{Start: run.Start, End: run.End, With: spelt.String()})
	}
	return text.Apply(s, edits)
}
