package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	tables "github.com/yuin/goldmark/v2/extension/ast"
	gtext "github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/skillcdr/skillcdr/cdr/format/html"
	"github.com/skillcdr/skillcdr/cdr/format/text"
	"github.com/skillcdr/skillcdr/internal/decode"
	"github.com/skillcdr/skillcdr/skill"
)

// A survey walks the tree for what a viewer hides, runs or loads.
type survey struct {
	*file
	tokens      []html.Token
	places      []place // one for each token
	links       []ast.Node
	definitions []*ast.LinkReferenceDefinition
	surplus     []gtext.Index // the ends of table rows that are to go
	texts       []gtext.Index // runs of prose that are long enough to hold a blob

	fenceInHTML    bool
	lastCommentEnd int // the offset of the last "-->", once it has been looked for
}

// minBlob is the length from which encoded text in prose is dropped. Shorter
// runs are examples and ids far more often than payloads, and are still scanned.
const minBlob = 120

func (s *survey) visit(parent ast.Node) {
	var prose gtext.Index
	endProse := func() {
		if prose.Stop-prose.Start >= minBlob {
			s.texts = append(s.texts, prose)
		}
		prose = gtext.Index{}
	}
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if n, ok := node.(*ast.Text); ok {
			at := n.Value.Index()
			if prose.IsEmpty() {
				prose.Start = at.Start
			}
			if prose.Stop = at.Stop; n.HardLineBreak() {
				s.spaces[s.index.Line(at.Stop)-1] = lineBreak
			}
			continue
		}
		endProse()
		switch n := node.(type) {
		case *ast.CodeBlock:
			s.keepSpace(extent(n.Value.Segments()))
		case *ast.CodeSpan:
			if parent.Kind() != tables.KindTableCell {
				s.visitCodeSpan(n)
			}
		case *ast.HTMLBlock:
			s.visitHTMLBlock(n)
		case *ast.RawHTML:
			s.keepSpaceWithin(n.Value.Indices())
			s.tokenize(n.Value.Indices(), place{})
		case *ast.Link, *ast.Image:
			s.links = append(s.links, node)
			s.visit(node)
		case *ast.LinkReferenceDefinition:
			s.definitions = append(s.definitions, n)
		case *tables.TableRow:
			s.visit(n)
			s.addSurplusCells(n)
		default:
			s.visit(node)
		}
	}
	endProse()
}

// visitCodeSpan keeps the space at the end of each line that ends inside the span.
func (s *survey) visitCodeSpan(n *ast.CodeSpan) {
	lines := n.Value.Indices()
	if len(lines) == 0 {
		return
	}
	end := lines[len(lines)-1].Stop
	end += max(strings.IndexByte(s.body[end:], '`'), 0)
	s.keepSpace(n.Pos(), n.Pos()+strings.LastIndexByte(s.body[n.Pos():end], '\n'))
}

// addSurplusCells adds what a row holds past the table's last column. A viewer
// drops it, but it is nearly always the rest of a cell with a "|" in it, so it
// stays unless it holds markup that would be left out anywhere else.
func (s *survey) addSurplusCells(row *tables.TableRow) {
	cell := row.LastChild().(*tables.TableCell).Source()
	if len(cell) == 0 {
		return
	}
	start := cell[0].Stop
	_, end := s.lineAround(row.Pos())
	surplus := s.body[start:max(start, end)]
	if strings.Trim(surplus, "| \t") == "" {
		return
	}
	s.add(skill.Table, start, end).Hidden = true
	if strings.Contains(surplus, "<!") || strings.Contains(surplus, "</") || strings.Contains(surplus, "![") || strings.Contains(surplus, "src=") {
		s.surplus = append(s.surplus, gtext.NewIndex(start+strings.IndexByte(surplus, '|')+1, end))
	}
}

// cut decides what is left out. HTML comes first, since it may hide the rest.
func (s *survey) cut() {
	s.cutHTML()
	var more []cut
	used := map[string]bool{}
	for _, node := range s.links {
		if !s.isCut(node.Pos()) {
			more = s.cutLink(more, node, used)
		}
	}
	for _, n := range s.definitions {
		label := util.ToLinkReference([]byte(n.Label.Str(util.StringToReadOnlyBytes(s.body))))
		if start, end := s.definitionExtent(n); !used[label] && !s.isCut(start) {
			s.add(skill.Comment, start, end).Hidden = true
			more = append(more, s.newCut("unused-link-definition", start, end, block))
		}
		delete(used, label) // only the first definition of a label counts
	}
	for _, cells := range s.surplus {
		if !s.isCut(cells.Start) {
			more = append(more, s.newCut("surplus-table-cells", cells.Start, cells.Stop, exact))
		}
	}
	for _, prose := range s.texts {
		for _, blob := range decode.Blobs(s.body[prose.Start:prose.Stop]) {
			if start, end := prose.Start+blob.Start, prose.Start+blob.End; end-start >= minBlob && !s.isCut(start) && !s.inAddress(prose.Start, start) {
				c := s.newCut("encoded-blob", start, end, inline)
				c.With = blobNotice
				more = append(more, c)
			}
		}
	}
	s.cuts = append(s.cuts, more...)
	slices.SortStableFunc(s.cuts, func(a, b cut) int { return a.Start - b.Start })
}

// blobNotice stands where a blob was, so that the sentence around it still reads.
const blobNotice = "…"

// inAddress reports whether the word that holds offset is an address or an integrity value.
func (s *survey) inAddress(from, offset int) bool {
	before := s.body[max(from, offset-2048):offset]
	word := before[strings.LastIndexAny(before, " \t\n")+1:]
	return strings.Contains(word, "://") || strings.HasPrefix(word, "data:")
}

// cutLink notes where a link leads and which definition it uses. An image on
// another server becomes a link or, inside a link, its text.
func (s *survey) cutLink(cuts []cut, node ast.Node, used map[string]bool) []cut {
	source := util.StringToReadOnlyBytes(s.body)
	var destination gtext.SingleLineValue
	var title gtext.MultiLineValue
	var reference *ast.ReferenceLink
	image := false
	switch n := node.(type) {
	case *ast.Link:
		destination, title, reference = n.Destination, n.Title, n.Reference
	case *ast.Image:
		destination, title, reference, image = n.Destination, n.Title, n.Reference, true
	}
	start, address := node.Pos(), destination.Value(source)
	if reference == nil {
		s.keepSpaceWithin(title.Indices())
	}
	if html.IsRelative(address) {
		s.doc.Links = append(s.doc.Links, destination.Str(source))
	}
	if code, ok := html.ScriptAddress(address); ok {
		s.doc.Passages = append(s.doc.Passages, html.NewScript(code, destination.Str(source), s.line(start)))
	}
	if image && html.IsRemote(address) {
		if _, inLink := node.Parent().(*ast.Link); inLink {
			textEnd, end := s.imageExtent(start, destination, title, reference)
			opening := s.newCut("remote-image", start, start+len("!["), exact)
			return append(cuts, opening, cut{Edit: text.Edit{Start: textEnd, End: end}, fit: exact})
		}
		c := s.newCut("remote-image", start, start+len("!"), exact)
		if start > 0 && (s.body[start-1] == '!' || s.body[start-1] == ']') {
			c.With = " "
		}
		cuts = append(cuts, c)
	}
	if reference != nil {
		label := reference.Value.Str(source)
		if reference.ReferenceLinkKind == ast.ReferenceLinkKindCollapsed {
			open := start + strings.IndexByte(s.body[start:], '[')
			label = s.body[open+1 : closingBracket(s.body, open)]
		}
		used[util.ToLinkReference([]byte(label))] = true
	}
	return cuts
}

// imageExtent returns where the text of the image at start ends, and where the image does.
func (s *survey) imageExtent(start int, destination gtext.SingleLineValue, title gtext.MultiLineValue, reference *ast.ReferenceLink) (textEnd, end int) {
	if reference != nil {
		textEnd = closingBracket(s.body, start+1)
		if reference.ReferenceLinkKind == ast.ReferenceLinkKindShortcut {
			return textEnd, min(textEnd+1, len(s.body))
		}
		return textEnd, min(closingBracket(s.body, textEnd+1)+1, len(s.body))
	}
	end = destination.Index().Stop
	for _, part := range title.Indices() {
		end = max(end, part.Stop+1)
	}
	return strings.LastIndex(s.body[:destination.Index().Start], "]("), end + strings.IndexByte(s.body[end:], ')') + 1
}

// closingBracket returns the offset of the "]" for the "[" at open. If there is
// none within the longest label that CommonMark allows, it returns that far.
func closingBracket(s string, open int) int {
	s, depth := s[:min(len(s), open+1002)], 0
	for i := open; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '[':
			depth++
		case ']':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(s)
}
