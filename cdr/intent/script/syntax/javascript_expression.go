package syntax

import "github.com/skillcdr/skillcdr/cdr/format/code/lex"

func (p javascript) operator() int {
	switch p.text {
	case "||", "??":
		return 1
	case "&&":
		return 2
	case "|":
		return 3
	case "^":
		return 4
	case "&":
		return 5
	case "==", "!=", "===", "!==":
		return 6
	case "<", ">", "<=", ">=", "in", "instanceof":
		return 7
	}
	return arithmetic(p.text)
}

// sequence parses expressions with commas between them.
func (p javascript) sequence() Node {
	first := p.expression()
	if p.text != "," {
		return first
	}
	mark := len(p.stack)
	for p.push(first); p.accept(","); {
		p.push(p.expression())
	}
	return p.finish(Binary, first.Line, ",", mark)
}

func (p javascript) expression() Node {
	n := p.binary(0)
	line := p.tok.Line
	p.enter()
	if op, ok := p.assignment(); ok {
		p.advance()
		n = p.node(Assign, line, op, n, p.expression())
	} else if p.text == "?" && !p.optional() {
		p.advance()
		value := p.expression()
		p.accept(":")
		n = p.node(Choice, line, "", n, value, p.expression())
	}
	p.depth--
	return n
}

func (p javascript) unary() Node {
	switch p.text {
	case "-", "+", "~", "!", "++", "--", "await", "typeof", "void", "delete":
		return p.prefixed(Unary, p.text, p.unary)
	case "new":
		return p.prefixed(Unary, "new", p.unary)
	case "...":
		return p.prefixed(Spread, "*", p.expression)
	case "yield":
		return p.prefixed(Yield, "", p.expression)
	case "<":
		p.typeArguments()
	}
	n := p.primary()
	if n.Kind == Absent || n.Kind == Func && n.Flags&Unbound != 0 {
		return n
	}
	return p.postfix(n)
}

func (p javascript) postfix(n Node) Node {
	for {
		line, sameLine := p.tok.Line, !p.startsLine()
		switch {
		case p.text == "." || p.text == "?.":
			p.advance()
			n = p.member(n)
		case p.text == "(":
			n = p.bracket(Call, p.parameter, n)
		case p.text == "[":
			key := p.bracket(Binary, p.expression)
			n = p.node(Index, line, "", n, lastOf(key))
		case p.tok.Flags&lex.Verbatim != 0 && (p.tok.Kind == lex.String || p.tok.Kind == lex.Head) && p.src[p.tok.Start] == '`':
			n = p.node(Call, line, "", n, p.literal())
		case p.text == "":
			return n
		case sameLine && (p.text == "++" || p.text == "--"):
			n = p.node(Unary, line, p.take(), n)
		case sameLine && p.text == "!":
			p.advance()
		case sameLine && (p.text == "as" || p.text == "satisfies"):
			p.advance()
			p.skipType()
		case p.text != "<" || !p.typeArguments():
			return n
		}
	}
}

// lastOf turns the items of a bracket into a sequence, whose value is the last.
func lastOf(bracket Node) Node {
	switch len(bracket.Kids) {
	case 0:
		return Node{}
	case 1:
		return bracket.Kids[0]
	}
	bracket.Kind, bracket.Text = Binary, ","
	return bracket
}

func (p javascript) primary() Node {
	switch p.text {
	case "async":
		if ahead := p.peek(); !ahead.startsLine() && (ahead.text == "(" || ahead.text == "<" || ahead.tok.Kind == lex.Name) {
			p.advance()
			p.typeArguments()
			p.enter()
			n := p.primary()
			p.depth--
			return n
		}
	case "function":
		p.advance()
		p.accept("*")
		return p.function(p.literal().Text)
	case "class":
		return p.class()
	case "(":
		list := p.bracket(List, p.parameter)
		if p.text == "=>" || p.arrowType() {
			return p.arrow(list)
		}
		return lastOf(list)
	case "[":
		return p.bracket(List, p.expression)
	case "{":
		return p.bracket(Object, p.property)
	case "const", "var", "if", "else", "for", "while", "return", "try", "export", "case":
		return Node{}
	}
	n := p.literal()
	if n.Kind == Name && p.text == "=>" {
		return p.arrow(p.node(List, n.Line, "", n))
	}
	return n
}

// parameter parses an expression that may turn out to be a typed parameter.
func (p javascript) parameter() Node {
	for isModifier(p.text) && p.peek().tok.Kind == lex.Name && p.peek().text != "function" {
		p.advance()
	}
	n := p.expression()
	if p.annotation(); p.accept("=") {
		return p.node(Assign, n.Line, "", n, p.expression())
	}
	return n
}

func (p javascript) arrow(parameters Node) Node {
	line := p.tok.Line
	p.advance()
	p.enter()
	var body Node
	if p.accept("{") {
		body = p.statements("}")
	} else {
		body = p.node(Return, line, "", p.expression())
	}
	p.depth--
	return p.node(Func, line, "", parameters, body).with(Unbound)
}

// function parses parameters and a body.
func (p javascript) function(name string) Node {
	line, parameters, body := p.tok.Line, Node{Kind: List}, Node{}
	if p.typeArguments(); p.text == "(" {
		parameters = p.bracket(List, p.parameter)
	}
	p.annotation()
	if p.enter(); p.accept("{") {
		body = p.statements("}")
	}
	p.depth--
	return p.node(Func, line, name, parameters, body)
}

// key parses the modifiers and the name of a property or a class member.
func (p javascript) key() (key Node, flags Flags) {
	for isModifier(p.text) || p.text == "*" {
		if ahead := p.peek(); ahead.tok.Kind == lex.Operator && ahead.text != "[" && ahead.text != "*" {
			break
		}
		if p.take() == "get" {
			flags = Getter
		}
	}
	if p.text == "[" {
		return lastOf(p.bracket(List, p.parameter)), flags
	}
	if key = p.literal(); key.Kind == Name {
		key.Kind = String
	}
	return key, flags
}

func (p javascript) property() Node {
	if p.text == "..." {
		return p.unary()
	}
	line := p.tok.Line
	key, flags := p.key()
	value := p.node(Name, line, key.Text)
	switch {
	case p.text == "(" || p.text == "<":
		value = p.function(key.Text).with(flags)
	case p.accept(":"):
		value = p.expression()
	case p.accept("="):
		value = p.node(Assign, line, "", value, p.expression())
	}
	return p.node(Pair, line, "", key, value)
}

func (p javascript) class() Node {
	line, name, base := p.tok.Line, "", Node{}
	p.enter()
	if p.advance(); p.tok.Kind == lex.Name && p.text != "extends" {
		name = p.name().Text
	}
	if p.typeArguments(); p.accept("extends") {
		base = p.unary()
		p.typeArguments()
	}
	for p.accept("implements") || p.accept(",") {
		p.skipType()
	}
	mark := len(p.stack)
	if p.accept("{") {
		for !p.closes() {
			start := p.next
			if p.classMember(); p.next == start {
				p.advance()
			}
		}
		p.accept("}")
	}
	p.depth--
	members := p.finish(Block, line, "", mark)
	return p.node(Class, line, name, p.node(List, line, "", base), members)
}

func (p javascript) classMember() {
	switch {
	case p.text == "{":
		p.statement() // a static block
		return
	case p.accept("@"):
		p.push(p.unary())
		return
	}
	line := p.tok.Line
	key, flags := p.key()
	if key.Kind != String {
		p.push(key)
	}
	if p.accept("?"); p.text == "(" || p.text == "<" {
		p.push(p.node(Assign, line, "", p.node(Name, line, key.Text), p.function(key.Text).with(flags)).with(Hoisted))
	} else if p.annotation(); p.accept("=") {
		value := p.expression()
		if value.Kind == Func {
			value.Flags &^= Unbound // its "this" is the instance
		}
		p.push(p.node(Assign, line, "", p.node(Name, line, key.Text), value).with(Hoisted))
	}
}
