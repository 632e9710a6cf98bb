package markdown

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	tables "github.com/yuin/goldmark/v2/extension/ast"
	gtext "github.com/yuin/goldmark/v2/text"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/skill"
)

// outline adds a passage for each leaf block under parent, and gives its lines their context.
func (f *file) outline(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch n := node.(type) {
		case *ast.Paragraph:
			start, end := extent(n.Source())
			f.addProse(skill.Prose, start, end)
		case *ast.Heading:
			_, end := extent(n.Source())
			_, end = f.lineAround(max(end-1, n.Pos()))
			f.addProse(skill.Heading, n.Pos(), end)
		case *tables.Table:
			start, end := f.tableExtent(n)
			f.addProse(skill.Table, start, end)
		case *ast.CodeBlock:
			f.addExample(n)
		case *ast.HTMLBlock:
			f.addHTML(n)
		case *ast.LinkReferenceDefinition:
			start, end := f.definitionExtent(n)
			if f.mark(skill.Markup, start, end); !f.isCut(start) {
				f.add(skill.Prose, start, end)
			}
		default:
			f.outline(node)
		}
	}
}

func (f *file) addProse(context skill.Context, start, end int) {
	f.mark(context, start, end)
	p := f.add(context, start, end)
	f.addJoined(*p)
}

// add adds a stretch of the body as a passage.
func (f *file) add(context skill.Context, start, end int) *format.Passage {
	f.doc.Passages = append(f.doc.Passages, format.Passage{
		Text: strings.TrimSuffix(f.body[start:end], "\n"), Line: f.line(start), Context: context, Hidden: f.isHidden(start, end),
	})
	return &f.doc.Passages[len(f.doc.Passages)-1]
}

// mark gives a context to the lines of a stretch of the body.
func (f *file) mark(context skill.Context, start, end int) {
	for n := f.index.Line(start) - 1; n+1 < len(f.index) && f.index[n] < end; n++ {
		f.doc.Lines[f.above+n] = context
	}
}

func (f *file) addExample(n *ast.CodeBlock) {
	language := ""
	if n.CodeBlockKind == ast.CodeBlockKindFenced {
		info := n.Info.Index()
		f.mark(skill.Markup, n.Pos(), n.Pos()+1)
		words := strings.Fields(f.body[info.Start:info.Stop])
		if len(words) > 0 {
			language, _, _ = strings.Cut(strings.ToLower(strings.Trim(words[0], "{.}")), "{")
		}
		if len(words) > 3 { // a viewer shows none of them
			f.add(skill.Prose, info.Start, info.Stop).Hidden = true
		}
	}
	lines := n.Value.Segments()
	if len(lines) == 0 {
		return
	}
	start, end := extent(lines)
	f.mark(skill.Example, start, end)
	f.keepSpace(start, end)
	p := f.add(skill.Example, start, end)
	p.Language = skill.Language(language)
	for i, line := range lines {
		if line.Padding > 0 || i > 0 && line.Start != lines[i-1].Stop {
			p.Text = f.join(lines)
			break
		}
	}
}

// join returns the lines without the prefixes of their containers.
func (f *file) join(lines []gtext.Segment) string {
	var b strings.Builder
	start, end := extent(lines)
	b.Grow(end - start)
	for i, line := range lines {
		if i > 0 {
			b.WriteByte('\n')
		}
		b.WriteString(strings.Repeat(" ", line.Padding))
		b.WriteString(strings.TrimSuffix(f.body[line.Start:line.Stop], "\n"))
	}
	return b.String()
}

// addHTML adds a block of HTML as prose, tags and all, unless it is one comment
// or element that has been added as hidden.
func (f *file) addHTML(n *ast.HTMLBlock) {
	start, end := extent(n.Value.Segments())
	block := strings.TrimSpace(f.body[start:end])
	start += strings.Index(f.body[start:end], block)
	if c := f.cutAt(start); c != nil && c.Start == start && c.End >= start+len(block) && c.context != 0 {
		f.mark(c.context, start, end)
		return
	}
	f.addProse(skill.Prose, start, end)
	for _, segment := range n.Value.Segments() {
		line := strings.TrimSpace(f.body[segment.Start:segment.Stop])
		if strings.HasPrefix(line, "<") && strings.IndexByte(line, '>') == len(line)-1 {
			f.mark(skill.Markup, segment.Start, segment.Stop)
		}
	}
}

func extent(lines []gtext.Segment) (start, end int) {
	if len(lines) == 0 {
		return 0, 0
	}
	return lines[0].Start, lines[len(lines)-1].Stop
}

func (f *file) tableExtent(n *tables.Table) (start, end int) {
	start = n.FirstChild().Pos()
	_, last := f.lineAround(start)
	last++ // the delimiter row
	if body, ok := n.LastChild().(*tables.TableBody); ok {
		last = body.LastChild().Pos()
	}
	_, end = f.lineAround(last)
	return start, end
}

// definitionExtent returns the whole lines of a link definition, less any container's prefix.
func (f *file) definitionExtent(n *ast.LinkReferenceDefinition) (start, end int) {
	last := max(n.Pos(), n.Destination.Index().Stop-1)
	for _, part := range n.Title.Indices() {
		last = max(last, part.Stop)
	}
	_, end = f.lineAround(last)
	return n.Pos(), end
}
