package markdown

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/util"

	"github.com/skillcdr/skillcdr/cdr/format/frontmatter"
	"github.com/skillcdr/skillcdr/cdr/format/html"
	"github.com/skillcdr/skillcdr/cdr/format/text"
	"github.com/skillcdr/skillcdr/skill"
)

var errJoined = errors.New("removing hidden text would change the meaning of the text around it")

// Emit implements [format.Syntax].
func (f *file) Emit([]skill.File) ([]byte, error) {
	if f.matterErr != nil {
		return nil, f.matterErr
	}
	head, err := f.matter.Emit()
	if err != nil {
		return nil, err
	}
	if len(f.cuts) == 0 {
		return f.finish(head, text.Apply(f.body, f.layout))
	}
	// A block that is taken out may have kept two lists apart, or a rule from
	// the top of the file. If so, an empty comment takes its place.
	for _, placehold := range [...]bool{false, true} {
		src := f.src
		src.Text = head + text.Apply(f.body, f.edits(placehold))
		again, err := parseWithTree(src)
		if err != nil || len(again.cuts) > 0 || again.matterErr != nil || !slices.Equal(again.shape(nil, again.tree), f.parts) {
			continue
		}
		if out, err := f.finish(head, text.Apply(again.body, again.layout)); err == nil {
			return out, nil
		}
	}
	return nil, fmt.Errorf("line %d: %w", f.line(f.cuts[0].Start), errJoined)
}

// finish refuses a result in which a host would find more to act on than in the source.
func (f *file) finish(head, body string) ([]byte, error) {
	if len(f.cuts) > 0 || f.stripped {
		if (head != "" || frontmatter.Opens(body)) && !frontmatter.Opens(f.src.Text) {
			return nil, errJoined
		}
		before, after := countLive(f.src.Text), countLive(head+body)
		for i := range before {
			if after[i] > before[i] {
				return nil, errJoined
			}
		}
	}
	out := append(append(make([]byte, 0, len(head)+len(body)+1), head...), body...)
	if len(out) > 0 && out[len(out)-1] != '\n' {
		out = append(out, '\n')
	}
	return out, nil
}

// edits widens each cut to take the space and the lines that it would leave empty.
func (f *file) edits(placehold bool) []text.Edit {
	edits := make([]text.Edit, 0, len(f.cuts))
	for i := 0; i < len(f.cuts); i++ {
		c := f.cuts[i]
		if c.fit == exact || c.With != "" {
			edits = append(edits, c.Edit)
			continue
		}
		// Neighbours go as one, so that what surrounds them is what stays.
		for ; i+1 < len(f.cuts); i++ {
			next := f.cuts[i+1]
			if next.fit != c.fit || next.With != "" || next.Start < c.End {
				break
			}
			if gap := f.body[c.End:next.Start]; strings.Trim(gap, " \t") != "" && (c.fit != block || strings.TrimSpace(gap) != "") {
				break
			}
			c.End = next.End
		}
		if placehold && c.fit != inline {
			c.With = html.EmptyComment
			edits = append(edits, c.Edit)
		} else {
			edits = append(edits, f.widen(c))
		}
	}
	return edits
}

func (f *file) widen(c cut) text.Edit {
	lineStart, _ := f.lineAround(c.Start)
	_, lineEnd := f.lineAround(c.End - 1)
	before, after := f.body[lineStart:c.Start], f.body[c.End:max(lineEnd, c.End)]
	kept, rest := strings.TrimRight(before, " \t"), strings.TrimLeft(after, " \t")
	startsLine := strings.TrimLeft(kept, "> \t") == ""
	switch {
	case startsLine && rest == "":
		next := min(lineEnd+1, len(f.body))
		switch above, below := f.isBlankAt(lineStart-1), f.isBlankAt(next); {
		case c.fit == block && !above && !below: // a blank line must still part its neighbours
			return text.Edit{Start: lineStart + len(kept), End: lineEnd}
		case above && below && kept == "" && next < len(f.body):
			_, next = f.lineAround(next)
			next = min(next+1, len(f.body))
		}
		return text.Edit{Start: lineStart, End: next}
	case strings.HasSuffix(kept, `\`), startsLine && c.fit == inHTML: // or the rest would stop being HTML
		c.With = html.EmptyComment
	case rest == "" && len(after) >= 2: // a line break
		c.Start = lineStart + len(kept)
	case rest == "":
		c.Start, c.End = lineStart+len(kept), lineEnd
	case startsLine || len(kept) < len(before) && len(rest) < len(after):
		c.End = lineEnd - len(rest)
	case len(rest) == len(after) && (len(kept) == len(before) || strings.ContainsRune("!@", rune(rest[0]))):
		c.With = html.EmptyComment
	}
	return c.Edit
}

// isBlankAt reports whether the line at offset is blank or is outside the body.
func (f *file) isBlankAt(offset int) bool {
	if offset < 0 || offset >= len(f.body) {
		return true
	}
	start, end := f.lineAround(offset)
	return strings.Trim(f.body[start:end], "> \t") == ""
}

// A part is what must not change about a node when its neighbours are cut.
type part struct {
	kind   ast.NodeKind
	detail string
}

// shape appends the parts of the nodes under parent that stay.
func (f *file) shape(parts []part, parent ast.Node) []part {
	source := util.StringToReadOnlyBytes(f.body)
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		p := part{kind: node.Kind()}
		switch n := node.(type) {
		case *ast.Text, *ast.RawHTML, *ast.HTMLBlock, *ast.LinkReferenceDefinition:
			continue
		case *ast.Paragraph:
			if f.showsText(n) {
				parts = append(parts, p)
			}
			parts = f.shape(parts, n)
			continue
		case *ast.Image:
			if _, inLink := parent.(*ast.Link); inLink {
				parts = f.shape(parts, n)
				continue
			}
			p = part{ast.KindLink, n.Destination.Str(source)}
		case *ast.Link:
			p.detail = n.Destination.Str(source)
		case *ast.CodeBlock:
			p.detail = n.Info.Str(source) + "\n" + f.join(n.Value.Segments())
		case *ast.CodeSpan:
			p.detail = n.Value.Value(source)
		case *ast.Heading:
			p.detail = fmt.Sprint(n.Level)
		case *ast.List:
			p.detail = fmt.Sprint(n.Start, n.IsTight)
		}
		if c := f.cutAt(f.start(node)); c == nil || c.fit == exact {
			parts = append(f.shape(append(parts, p), node), part{})
		}
	}
	return parts
}

// start returns an offset inside the node.
func (f *file) start(node ast.Node) int {
	if n, ok := node.(*ast.CodeBlock); ok && len(n.Value.Segments()) > 0 {
		return n.Value.Segments()[0].Start
	}
	return node.Pos()
}

// showsText reports whether any words of the paragraph's own stay.
func (f *file) showsText(p *ast.Paragraph) bool {
	for node := p.FirstChild(); node != nil; node = node.NextSibling() {
		if n, ok := node.(*ast.Text); ok {
			at := n.Value.Index()
			words := strings.TrimRight(f.body[at.Start:at.Stop], " \t\n")
			if c := f.cutAt(at.Start + len(words) - 1); words != "" && (c == nil || c.With != "") {
				return true
			}
		}
	}
	return false
}
