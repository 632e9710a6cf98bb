// Package markdown rebuilds Markdown files, with their front matter.
//
// A model reads the raw text and a person the rendered page, so the emitter
// writes each node of the tree as its author spelt it and leaves out what only
// one of the two would see: comments, hidden elements, scripts, unused link
// definitions, encoded blobs, invisible characters and trailing space. Whenever
// it leaves out more than space, it parses the result and refuses it unless the
// rest of the tree is as it was.
package markdown

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/frontmatter"
	"github.com/skillcdr/skillcdr/cdr/format/text"
	"github.com/skillcdr/skillcdr/skill"
)

// Parse reads CommonMark with GitHub's tables. The document's Syntax is
// [format.Structured], and its fields are the front matter.
//
// Front matter that cannot be rebuilt is an error from Emit, not from Parse, so
// that the rest of the file is still read in full.
func Parse(src format.Source) (*format.Document, error) {
	f, err := parse(src)
	if err != nil {
		return nil, err
	}
	return f.doc, nil
}

// A file is a parsed Markdown file. Offsets are into its body.
type file struct {
	src format.Source
	doc *format.Document

	stripped bool // of invisible characters

	matter    *frontmatter.Matter
	matterErr error

	body   string // what follows the front matter, without invisible characters
	above  int    // lines of the file before it
	index  text.Index
	tree   ast.Node
	spaces []spacing // for each line of the body

	cuts   []cut       // what is left out, in order
	parts  []part      // what must stay as it is, if there are cuts
	layout []text.Edit // of trailing space and blank lines
}

// parse keeps only what Emit needs: the tree is ten times the size of the
// text, and all files of a skill are held at once.
func parse(src format.Source) (*file, error) {
	f, err := parseWithTree(src)
	if err != nil {
		return nil, err
	}
	if len(f.cuts) > 0 {
		f.parts = f.shape(nil, f.tree)
	} else {
		f.index = nil
	}
	f.tree, f.spaces = nil, nil
	return f, nil
}

func parseWithTree(src format.Source) (*file, error) {
	if err := cmp.Or(checkSize(src.Text), text.CheckLineEnds(src.Text)); err != nil {
		return nil, err
	}
	f := &file{src: src, doc: &format.Document{Lines: make([]skill.Context, text.CountLines(src.Text))}}
	f.doc.Syntax = f
	f.body = text.StripInvisible(f.doc, src.Text, 1)
	f.stripped = len(f.doc.Removed) > 0

	f.matter, f.matterErr = frontmatter.Parse(f.doc, src.Path, f.body)
	if errors.Is(f.matterErr, format.ErrLimit) {
		return nil, f.matterErr
	}
	if f.matter != nil {
		f.above, f.body = text.CountLines(f.body[:f.matter.Len]), f.body[f.matter.Len:]
	}
	f.index = text.NewIndex(f.body)
	f.spaces = make([]spacing, len(f.index))
	f.classifyBareLines()

	var err error
	if f.tree, err = parseTree(asViewer(), f.body); err != nil {
		return nil, err
	}
	unseen := survey{file: f}
	unseen.visit(f.tree)
	unseen.cut()

	outline := f.tree
	if unseen.fenceInHTML {
		if outline, err = parseTree(asModel(), f.body); err != nil {
			return nil, err
		}
	}
	f.doc.Passages = slices.Grow(f.doc.Passages, len(f.index)/3)
	f.outline(outline)
	f.addDirectives()
	f.tidy()

	slices.SortStableFunc(f.doc.Passages, func(a, b format.Passage) int { return a.Line - b.Line })
	slices.SortStableFunc(f.doc.Removed, func(a, b skill.Removal) int { return a.Line - b.Line })
	return f, nil
}

// Root implements [format.Structured].
func (f *file) Root() *format.Node { return f.matter.Root() }

// line returns the line of the file that holds the byte at offset.
func (f *file) line(offset int) int { return f.above + f.index.Line(offset) }

// lineAround returns where the line that holds offset starts and, before its "\n", ends.
func (f *file) lineAround(offset int) (start, end int) {
	n := f.index.Line(offset)
	start, end = f.index[n-1], f.index[n]
	return start, start + len(strings.TrimSuffix(f.body[start:end], "\n"))
}

// classifyBareLines gives a context to the lines that no leaf of the tree will
// claim: those of the front matter, and those with nothing but markers.
func (f *file) classifyBareLines() {
	for i := range f.doc.Lines {
		n := i - f.above
		if n < 0 {
			f.doc.Lines[i] = skill.FrontMatter
			continue
		}
		line := ""
		if n+1 < len(f.index) { // a last line may have been wholly invisible
			line = f.body[f.index[n]:f.index[n+1]]
		}
		context := skill.Blank
		for j := 0; j < len(line) && context != skill.Unrecognised; j++ {
			switch c := line[j]; c {
			case ' ', '\t', '\n':
			case '>', '-', '+', '*', '_', '=', '#', '`', '~', '.', ')', '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
				context = skill.Markup
			default:
				context = skill.Unrecognised
			}
		}
		f.doc.Lines[i] = context
	}
}
