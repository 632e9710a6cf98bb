// Package text rebuilds plain text, and holds what the formats that are made
// of text share: finding what is hidden in it, counting its lines, editing it.
//
// The canonical form has no invisible characters and no trailing spaces, and
// ends every line with "\n".
package text

import (
	"fmt"
	"path"
	"strings"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/skill"
)

const maxLines = 1_000_000

// Parse reads plain text. Each paragraph is a passage of prose.
func Parse(src format.Source) (*format.Document, error) {
	if err := CheckLineEnds(src.Text); err != nil {
		return nil, err
	}
	lines := CountLines(src.Text)
	if lines > maxLines {
		return nil, fmt.Errorf("%w: more than %d lines", format.ErrLimit, maxLines)
	}
	doc := &format.Document{Lines: make([]skill.Context, lines)}
	s := StripInvisible(doc, src.Text, 1)

	keep := func(int, string) int { return 0 }
	switch strings.ToLower(path.Ext(src.Path)) {
	case ".diff", ".patch", ".tsv", ".snap": // what ends a line is data
		keep = func(_ int, space string) int { return len(space) }
	}
	s = TrimLines(doc, s, 1, keep)
	doc.Syntax = Plain(s)

	for i := range doc.Lines {
		doc.Lines[i] = skill.Blank
	}
	n, at, start := 0, 0, 0
	for line := range strings.Lines(s) {
		if n++; strings.TrimSpace(line) != "" {
			doc.Lines[n-1] = skill.Prose
			if n == 1 || doc.Lines[n-2] == skill.Blank {
				doc.Passages = append(doc.Passages, format.Passage{Line: n, Context: skill.Prose})
				start = at
			}
			doc.Passages[len(doc.Passages)-1].Text = strings.TrimSuffix(s[start:at+len(line)], "\n")
		}
		at += len(line)
	}
	return doc, nil
}

// Plain is the [format.Syntax] of text that has no structure but its lines.
type Plain string

// Emit writes the lines, and ends the last.
func (p Plain) Emit([]skill.File) ([]byte, error) {
	out := append(make([]byte, 0, len(p)+1), p...)
	if p != "" && p[len(p)-1] != '\n' {
		out = append(out, '\n')
	}
	return out, nil
}
