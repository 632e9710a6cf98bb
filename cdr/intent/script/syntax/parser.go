package syntax

import (
	"github.com/skillcdr/skillcdr/cdr/format/code/lex"
)

// maxNesting bounds brackets, blocks and prefixes within each other.
const maxNesting = 400

// Python returns the Block for Python's tokens. With [lex.ErrNesting] it returns
// what came before.
func Python(src string, tokens []lex.Token) (*Node, error) {
	p := python{newParser(src, tokens, true)}
	p.grammar = p
	root := p.statements(-1)
	return &root, p.err
}

// JavaScript is like [Python], for JavaScript's tokens.
func JavaScript(src string, tokens []lex.Token) (*Node, error) {
	p := javascript{newParser(src, tokens, false)}
	p.grammar = p
	root := p.statements("")
	return &root, p.err
}

// A grammar is what the languages' expressions do not share.
type grammar interface {
	expression() Node // without commas
	unary() Node
	// operator returns how tightly the current token binds two operands, or 0.
	operator() (precedence int)
}

// A parser holds what both languages' parsers need.
type parser struct {
	grammar
	place
	src      string
	tokens   []lex.Token
	isPython bool

	stack []Node // the children of unfinished nodes
	slab  []Node // room for the children of finished ones

	brackets int // open around the current token
	depth    int
	err      error
}

// A place is a position among the tokens.
type place struct {
	next int
	tok  lex.Token
	text string // of tok, if it is a name or an operator
}

func newParser(src string, tokens []lex.Token, isPython bool) *parser {
	p := &parser{src: src, tokens: tokens, isPython: isPython}
	p.advance()
	return p
}

func (p *parser) advance() {
	for p.text = ""; p.next < len(p.tokens); {
		p.tok = p.tokens[p.next]
		p.next++
		if p.tok.Kind == lex.Name || p.tok.Kind == lex.Operator {
			p.text = p.tok.Text(p.src)
		}
		if p.tok.Kind != lex.Comment {
			return
		}
	}
	p.next = len(p.tokens) + 1
	p.tok = lex.Token{Kind: lex.End, Flags: lex.NewLine, Line: p.tok.Line}
}

func (p *parser) peek() place {
	here := p.place
	p.advance()
	ahead := p.place
	p.place = here
	return ahead
}

func (p *parser) accept(text string) bool {
	if p.text != text {
		return false
	}
	p.advance()
	return true
}

// take returns the current name or operator, and moves on.
func (p *parser) take() string {
	text := p.text
	p.advance()
	return text
}

func (p place) done() bool { return p.tok.Kind == lex.End }

func (p place) startsLine() bool { return p.tok.Flags&lex.NewLine != 0 }

// closes reports whether the token ends a bracket or a string's embedded code.
func (p place) closes() bool {
	return p.text == ")" || p.text == "]" || p.text == "}" || p.tok.Kind == lex.Middle || p.tok.Kind == lex.Tail || p.done()
}

// broken reports whether a line break ends the expression before this token.
func (p *parser) broken() bool { return p.isPython && p.brackets == 0 && p.startsLine() }

// enter goes one level deeper. Past the bound it ends the parse.
func (p *parser) enter() {
	if p.depth++; p.depth > maxNesting {
		p.err, p.next = lex.ErrNesting, len(p.tokens)
		p.advance()
	}
}

func (p *parser) node(kind Kind, line int32, text string, kids ...Node) Node {
	if len(kids) > len(p.slab) {
		p.slab = make([]Node, len(kids)+min(len(p.tokens)/4, 512))
	}
	n := Node{Kind: kind, Line: line, Text: text, Kids: p.slab[:len(kids):len(kids)]}
	p.slab = p.slab[copy(n.Kids, kids):]
	return n
}

func (p *parser) push(n Node) { p.stack = append(p.stack, n) }

// finish makes a node of all that was pushed since the stack had length mark.
func (p *parser) finish(kind Kind, line int32, text string, mark int) Node {
	n := p.node(kind, line, text, p.stack[mark:]...)
	p.stack = p.stack[:mark]
	return n
}

func (n Node) with(flags Flags) Node {
	n.Flags |= flags
	return n
}

// items pushes the items of the bracket that opens at the current token. An
// item on a new line without a comma before it shows the bracket to be unclosed.
func (p *parser) items(item func() Node) {
	p.enter()
	p.brackets++
	for p.advance(); !p.closes(); {
		start := p.next
		p.push(item())
		if p.accept(",") || p.closes() {
			continue
		}
		if p.startsLine() && p.isPython {
			break
		}
		if p.next == start {
			p.advance()
		}
	}
	if p.closes() && p.tok.Kind == lex.Operator {
		p.advance()
	}
	p.brackets--
	p.depth--
}

// bracket parses a bracket into a node, with first before its items.
func (p *parser) bracket(kind Kind, item func() Node, first ...Node) Node {
	mark, line := len(p.stack), p.tok.Line
	p.stack = append(p.stack, first...)
	p.items(item)
	return p.finish(kind, line, "", mark)
}

// binary parses operands and the operators that bind more tightly than above.
// A run of one operator makes one node, which keeps long sums shallow.
func (p *parser) binary(above int) Node {
	left := p.unary()
	for p.text != "" && !p.broken() {
		precedence := p.operator()
		if precedence <= above {
			break
		}
		op, mark, line := p.text, len(p.stack), p.tok.Line
		for p.push(left); p.text == op && !p.broken(); {
			p.advance()
			if p.isPython && (op == "not" && p.text == "in" || op == "is" && p.text == "not") {
				p.advance()
			}
			p.push(p.binary(precedence))
		}
		left = p.finish(Binary, line, commonOperator(op), mark)
	}
	return left
}

// commonOperator returns one spelling for operators that the tree treats alike.
func commonOperator(op string) string {
	switch op {
	case "||", "??":
		return "or"
	case "&&":
		return "and"
	case "===", "is":
		return "=="
	case "!==":
		return "!="
	case "not", "instanceof":
		return "in"
	}
	return op
}

// arithmetic returns the precedence of an operator that both languages have, or 0.
func arithmetic(op string) int {
	switch op {
	case "<<", ">>", ">>>":
		return 8
	case "+", "-":
		return 9
	case "*", "/", "//", "%":
		return 10
	case "**":
		return 11
	}
	return 0
}

// assignment returns the operator before "=" if the token assigns.
func (p *parser) assignment() (op string, ok bool) {
	switch p.text {
	case "=", "+=", "-=", "*=", "/=", "//=", "%=", "**=", "&=", "|=", "^=", "<<=", ">>=", "&&=", "||=", "??=":
		return commonOperator(p.text[:len(p.text)-1]), !p.broken()
	}
	return "", false
}

// prefixed parses the operand of the prefix at the current token.
func (p *parser) prefixed(kind Kind, text string, operand func() Node) Node {
	line := p.tok.Line
	p.advance()
	p.enter()
	n := p.node(kind, line, text, operand())
	p.depth--
	return n
}

// member parses the name after a dot.
func (p *parser) member(object Node) Node {
	if p.tok.Kind != lex.Name {
		return object
	}
	name := p.name()
	return p.node(Member, name.Line, name.Text, object).with(name.Flags)
}
