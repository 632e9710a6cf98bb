package markdown

import (
	"fmt"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	gtext "github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/skillcdr/skillcdr/cdr/format"
)

// The limits, which bound the tree.
const (
	maxMarks       = 400_000 // line ends, backticks, "[" and "<" in a file
	maxParts       = 200_000 // table cells, lists and quotes in a file
	maxDepth       = 64      // open blocks; a level of a list takes two
	maxDefinitions = 2_000   // link definitions with no blank line between them
)

// asViewer parses as a renderer does, which decides what is hidden.
var asViewer = sync.OnceValue(func() parser.Parser { return newParser(parser.NewHTMLBlockParser()) })

// asModel parses as a model reads: a fence is a fence even straight after a
// section tag such as <example>, where CommonMark has it as raw HTML.
var asModel = sync.OnceValue(func() parser.Parser { return newParser(untilFence{parser.NewHTMLBlockParser()}) })

// newParser leaves out emphasis, which neither hides text nor changes how
// anything else is parsed.
func newParser(htmlBlocks parser.BlockParser) parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 100),
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized[parser.BlockParser](bounded{parser.NewListParser()}, 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized[parser.BlockParser](bounded{parser.NewBlockquoteParser()}, 800),
			util.Prioritized(htmlBlocks, 900),
			util.Prioritized(parser.NewParagraphParser(), 1000),
		),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized(parser.NewAutoLinkParser(), 300),
			util.Prioritized(parser.NewRawHTMLParser(), 400),
		),
		parser.WithParagraphTransformers(
			util.Prioritized[parser.ParagraphTransformer](paragraphGuard{}, 0),
			util.Prioritized(parser.LinkReferenceParagraphTransformer, 100),
		),
		parser.WithExtensions(extension.NewTableParser()),
	)
}

func checkSize(s string) error {
	if strings.Count(s, "\n")+strings.Count(s, "`")+strings.Count(s, "[")+strings.Count(s, "<") > maxMarks {
		return fmt.Errorf("%w: more than %d lines, backticks and brackets", format.ErrLimit, maxMarks)
	}
	return nil
}

func parseTree(p parser.Parser, body string) (ast.Node, error) {
	// goldmark carries these backslashes over to escape the start of the next
	// line, where they could shield a comment. The tree holds only offsets.
	body = strings.ReplaceAll(body, "\\  \n", "/  \n")
	body = strings.ReplaceAll(body, `\\\`+"\n", `\\/`+"\n")

	context, spent := parser.NewContext(), new(budget)
	context.Set(budgetKey, spent)
	tree := p.ParseStringSource(body, parser.WithContext(context))
	return tree, spent.err
}

// A budget is what one parse has used. goldmark cannot be stopped, so once err
// is set the guards let nothing more be built.
type budget struct {
	parts int
	err   error
}

var budgetKey = parser.NewContextKey()

func (b *budget) spend(parts int) {
	if b.parts += parts; b.parts > maxParts && b.err == nil {
		b.err = fmt.Errorf("%w: more than %d table cells, lists and quotes", format.ErrLimit, maxParts)
	}
}

// bounded limits the parser of a container.
type bounded struct{ parser.BlockParser }

func (b bounded) Open(parent ast.Node, reader gtext.Reader, context parser.Context) (ast.Node, parser.State) {
	spent := context.Get(budgetKey).(*budget)
	if spent.err != nil {
		return nil, parser.NoChildren
	}
	node, state := b.BlockParser.Open(parent, reader, context)
	if node != nil {
		depth := 0
		for n := parent; n != nil; n = n.Parent() {
			depth++
		}
		if spent.spend(1); depth > maxDepth {
			spent.err = fmt.Errorf("%w: lists and quotes nested more than %d deep", format.ErrLimit, maxDepth)
		}
	}
	return node, state
}

// paragraphGuard sees a paragraph before tables and link definitions are made of it.
type paragraphGuard struct{}

func (paragraphGuard) Transform(p *ast.Paragraph, reader gtext.Reader, context parser.Context) {
	spent, lines := context.Get(budgetKey).(*budget), p.Source()
	definitions, columns := 0, 0
	for _, segment := range lines {
		line := util.BytesToReadOnlyString(segment.Bytes(reader.Source()))
		if strings.Contains(line, "]:") {
			definitions++
		}
		// A short row is padded to the width of the delimiter row.
		pipes := strings.Count(line, "|")
		if pipes > columns && strings.Trim(line, "|:- \t\n") == "" {
			columns = pipes
		}
		spent.spend(max(pipes, columns))
	}
	if definitions > maxDefinitions {
		spent.err = fmt.Errorf("%w: more than %d link definitions in a row", format.ErrLimit, maxDefinitions)
	}
	if spent.err != nil {
		p.Parent().RemoveChild(p)
	}
}

// untilFence ends a block of ordinary tags where a fence opens.
type untilFence struct{ parser.BlockParser }

func (u untilFence) Continue(node ast.Node, reader gtext.Reader, context parser.Context) parser.State {
	if line, _ := reader.PeekLine(); endsAtBlankLine(node.(*ast.HTMLBlock)) && opensFence(util.BytesToReadOnlyString(line)) {
		return parser.Close
	}
	return u.BlockParser.Continue(node, reader, context)
}

func endsAtBlankLine(n *ast.HTMLBlock) bool {
	return n.HTMLBlockKind == ast.HTMLBlockKind6 || n.HTMLBlockKind == ast.HTMLBlockKind7
}

func opensFence(line string) bool {
	line = strings.TrimLeft(line, " ")
	return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
}
