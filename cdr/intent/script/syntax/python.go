package syntax

import (
	"strings"

	"github.com/skillcdr/skillcdr/cdr/format/code/lex"
)

type python struct{ *parser }

// column returns the indentation of the line that the current token starts.
func (p python) column() int {
	column := 0
	for i := p.tok.Start - 1; i >= 0 && (p.src[i] == ' ' || p.src[i] == '\t'); i-- {
		if column++; p.src[i] == '\t' {
			column += 7
		}
	}
	return column
}

// statements parses lines for as long as they are indented further than outer.
func (p python) statements(outer int) Node {
	mark, line := len(p.stack), p.tok.Line
	p.enter()
	for column := outer + 1; !p.done(); {
		if p.startsLine() {
			if column = p.column(); column <= outer {
				break
			}
		}
		start := p.next
		if p.statement(column, 0); p.next == start {
			p.advance()
		}
	}
	p.depth--
	return p.finish(Block, line, "", mark)
}

// suite parses the body of a statement that stands at column.
func (p python) suite(column int) Node {
	p.accept(":")
	if p.startsLine() {
		return p.statements(column)
	}
	mark, line := len(p.stack), p.tok.Line
	for p.enter(); !p.startsLine(); {
		start := p.next
		if p.statement(column, 0); p.next == start {
			p.advance()
		}
	}
	p.depth--
	return p.finish(Block, line, "", mark)
}

// statement pushes what one statement does. flags come from its decorators.
func (p python) statement(column int, flags Flags) {
	for p.text == "@" {
		p.advance()
		switch decorator := p.expression(); decorator.Text {
		case "staticmethod":
			flags |= Unbound
		case "property", "cached_property":
			flags |= Getter
		default:
			p.push(decorator)
		}
	}
	p.accept("async")
	line := p.tok.Line
	switch p.text {
	case "def", "class":
		p.definition(column, flags)
	case "if", "elif", "else", "while", "except":
		p.conditional(column)
	case "for":
		p.advance()
		target := p.targets()
		p.push(p.node(For, line, "", target, p.tuple(), p.suite(column)))
	case "try", "finally":
		p.advance()
		p.push(p.suite(column))
	case "with":
		p.advance()
		p.push(p.tuple())
		p.push(p.suite(column))
	case "return", "raise":
		if p.take() == "raise" {
			p.push(p.rest())
			p.push(p.node(Return, line, "", Node{}))
			return
		}
		p.push(p.node(Return, line, "", p.rest()))
	case "import", "from":
		p.imports()
	case "global", "nonlocal":
		for p.advance(); p.tok.Kind == lex.Name && !p.startsLine(); p.accept(",") {
			p.push(p.node(Global, line, p.name().Text))
		}
	case "pass", "break", "continue", "del", "assert", ";":
		p.advance()
	default:
		p.simple(column)
	}
}

// rest parses the expression that may follow a keyword on its line.
func (p python) rest() Node {
	if p.broken() {
		return Node{}
	}
	return p.tuple()
}

func (p python) simple(column int) {
	line, soft := p.tok.Line, p.text == "case" || p.text == "match"
	if soft && p.peek().tok.Kind != lex.Operator && !p.peek().startsLine() {
		p.advance()
	}
	left := p.tuple()
	if p.text == ":" && !p.startsLine() {
		if soft {
			p.push(p.node(If, line, "", left, p.suite(column)))
			return
		}
		if p.advance(); !p.startsLine() {
			p.push(p.expression()) // an annotation is evaluated too
		}
	}
	if left = p.assigned(left); left.Kind != Absent && left.Kind != String {
		p.push(left)
	}
}

func (p python) assigned(target Node) Node {
	op, ok := p.assignment()
	if !ok {
		return target
	}
	line := p.tok.Line
	p.advance()
	p.enter()
	value := p.assigned(p.rest())
	p.depth--
	return p.node(Assign, line, op, target, value)
}

// conditional parses a statement whose body may or may not run, with its other clauses.
func (p python) conditional(column int) {
	mark, line := len(p.stack), p.tok.Line
	for {
		var condition Node
		if p.advance(); p.text != ":" {
			condition = p.rest()
		}
		p.push(condition)
		p.push(p.suite(column))
		if p.text != "elif" && p.text != "else" || p.column() != column {
			break
		}
	}
	p.push(p.finish(If, line, "", mark))
}

func (p python) definition(column int, flags Flags) {
	kind, item := Func, p.parameter
	if p.take() == "class" {
		kind, item = Class, p.argument
	}
	if p.tok.Kind != lex.Name {
		return
	}
	name, list := p.name(), Node{Kind: List}
	if p.text == "[" {
		p.bracket(List, p.parameter)
	}
	if p.text == "(" {
		list = p.bracket(List, item)
	}
	if p.accept("-") && p.accept(">") {
		p.push(p.expression())
	}
	value := p.node(kind, name.Line, name.Text, list, p.suite(column)).with(flags)
	p.push(p.node(Assign, name.Line, "", name, value))
}

// parameter parses a name with its annotation, which is dropped unless it calls
// something, and its default.
func (p python) parameter() Node {
	if p.text == "*" || p.text == "**" || p.text == "/" {
		return p.prefixed(Spread, p.text, p.parameter)
	}
	name := p.literal()
	var annotation Node
	if p.accept(":") {
		annotation = p.expression()
	}
	if annotation.Kind == Call && p.text != "=" {
		return p.node(Assign, name.Line, "", name, annotation)
	}
	return p.defaulted(name)
}

func (p python) defaulted(name Node) Node {
	if p.accept("=") {
		return p.node(Assign, name.Line, "", name, p.expression())
	}
	return name
}

// imports pushes an assignment for each name that an import binds.
func (p python) imports() {
	line, from := p.tok.Line, ""
	if p.take() == "from" {
		if from = p.dotted(); !p.accept("import") {
			return
		}
	}
	bind := func() Node {
		if p.accept("*") {
			return p.node(Assign, line, "", p.node(Spread, line, "", Node{}), p.node(Import, line, from))
		}
		name := p.dotted()
		top, _, _ := strings.Cut(name, ".")
		target, value := p.node(Name, line, top), p.node(Import, line, top)
		if p.accept("as") {
			target, value.Text = p.literal(), name
		}
		if from != "" {
			value = p.node(Member, line, name, p.node(Import, line, from))
		}
		return p.node(Assign, line, "", target, value)
	}
	if p.text == "(" {
		p.items(bind)
		return
	}
	for p.push(bind()); p.accept(","); {
		p.push(bind())
	}
}

func (p python) dotted() string {
	var name strings.Builder
	for afterName := false; !p.broken(); {
		switch {
		case p.text == "." || p.text == "...":
			name.WriteString(p.take())
			afterName = false
		case p.tok.Kind == lex.Name && p.text != "import" && !afterName:
			name.WriteString(p.name().Text)
			afterName = true
		default:
			return name.String()
		}
	}
	return name.String()
}
