package markdown

import (
	"cmp"
	"slices"
	"strings"

	gtext "github.com/yuin/goldmark/v2/text"

	"github.com/skillcdr/skillcdr/cdr/format/text"
	"github.com/skillcdr/skillcdr/skill"
)

// A cut is something that the emitter leaves out or replaces.
type cut struct {
	text.Edit
	fit fit
	// context is that of its lines if a viewer shows none of it, or else zero.
	context skill.Context
}

// A fit says how the text closes around a cut.
type fit uint8

const (
	exact  fit = iota // with no regard to its neighbours
	inline            // within a paragraph, heading or cell
	inHTML            // within a block of HTML
	block             // it is a whole block
)

// newCut reports a removal, and returns the cut that makes it.
func (f *file) newCut(kind string, start, end int, fit fit) cut {
	f.doc.Removed = append(f.doc.Removed, text.NewRemoval(kind, f.line(start), end-start, false))
	return cut{Edit: text.Edit{Start: start, End: end}, fit: fit}
}

// newActiveCut is newCut for what could run in a viewer.
func (f *file) newActiveCut(kind string, start, end int) cut {
	c := f.newCut(kind, start, end, inline)
	f.doc.Removed[len(f.doc.Removed)-1].Active = true
	return c
}

// cutAt returns the cut that holds the byte at offset, or nil.
func (f *file) cutAt(offset int) *cut {
	i, _ := slices.BinarySearchFunc(f.cuts, offset+1, func(c cut, offset int) int { return c.Start - offset })
	if i > 0 && offset < f.cuts[i-1].End {
		return &f.cuts[i-1]
	}
	return nil
}

func (f *file) isCut(offset int) bool { return f.cutAt(offset) != nil }

// isHidden reports whether a stretch of the body lies in a comment or a hidden element.
func (f *file) isHidden(start, end int) bool {
	c := f.cutAt(start)
	return c != nil && c.context != 0 && end <= c.End+1
}

// A spacing says what the space at the end of a line means.
type spacing uint8

const (
	meaningless spacing = iota
	lineBreak           // two spaces break the line
	verbatim            // it is part of code
)

// keepSpace marks the lines of a stretch of the body as verbatim.
func (f *file) keepSpace(start, end int) {
	if start >= end {
		return
	}
	for n := f.index.Line(start) - 1; f.index[n] < end; n++ {
		f.spaces[n] = verbatim
	}
}

// keepSpaceWithin marks the lines that end inside an inline node.
func (f *file) keepSpaceWithin(lines []gtext.Index) {
	for i := 1; i < len(lines); i++ {
		f.keepSpace(lines[i-1].Start, lines[i-1].Stop)
	}
}

// maxBlankLines is the most that stay together. More can push text out of sight.
const maxBlankLines = 3

// tidy sets the edits that make the body's space canonical.
func (f *file) tidy() {
	f.layout = text.TrailingSpace(f.doc, f.body, f.above+1, func(line int, space string) int {
		switch f.spaces[line-f.above-1] {
		case verbatim:
			return len(space)
		case lineBreak:
			return min(len(space), 2)
		}
		return 0
	})
	padding, run := text.NewRemoval("blank-lines", 0, 0, false), 0
	for n := range len(f.index) - 1 {
		if run++; f.spaces[n] == verbatim || strings.Trim(f.body[f.index[n]:f.index[n+1]], " \t\n") != "" {
			run = 0
		} else if run > maxBlankLines {
			f.layout = append(f.layout, text.Edit{Start: f.index[n], End: f.index[n+1]})
			padding.Line, padding.Bytes = cmp.Or(padding.Line, f.above+n+1), padding.Bytes+1
		}
	}
	if padding.Bytes > 0 {
		f.doc.Removed = append(f.doc.Removed, padding)
		slices.SortStableFunc(f.layout, func(a, b text.Edit) int { return a.Start - b.Start })
	}
}
