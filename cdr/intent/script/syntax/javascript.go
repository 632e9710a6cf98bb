package syntax

import "github.com/skillcdr/skillcdr/cdr/format/code/lex"

type javascript struct{ *parser }

// statements parses up to the token end, which is "" for the whole text.
func (p javascript) statements(end string) Node {
	mark, line := len(p.stack), p.tok.Line
	for !p.done() && (end == "" || !p.closes()) {
		start := p.next
		if p.statement(); p.next == start {
			p.advance()
		}
	}
	p.accept("}")
	block := p.finish(Block, line, "", mark)
	for _, n := range block.Kids {
		if n.Kind == Assign {
			block.Flags |= n.Flags & Local
		}
	}
	return block
}

// body parses one statement as a Block.
func (p javascript) body() Node {
	mark, line := len(p.stack), p.tok.Line
	if p.statement(); len(p.stack) == mark+1 && p.stack[mark].Kind == Block {
		block := p.stack[mark]
		p.stack = p.stack[:mark]
		return block
	}
	return p.finish(Block, line, "", mark)
}

// statement pushes what one statement does.
func (p javascript) statement() {
	line := p.tok.Line
	p.enter()
	switch p.text {
	case "{":
		p.advance()
		p.push(p.statements("}"))
	case ";", "break", "continue", "do", "try", "finally", "else", "throw", "@":
		p.advance()
	case "var", "let", "const":
		p.declarations()
	case "if", "while", "with":
		p.conditional()
	case "switch":
		p.advance()
		p.cases(p.condition())
	case "catch":
		p.advance()
		p.condition()
		p.push(p.node(If, line, "", Node{}, p.body()))
	case "for":
		p.loop()
	case "return":
		var value Node
		if p.advance(); !p.startsLine() {
			value = p.sequence()
		}
		p.push(p.node(Return, line, "", value))
	case "export":
		p.export()
	default:
		if !p.imports() && !p.typeDeclaration() {
			p.expressionStatement()
		}
	}
	p.accept(";")
	p.depth--
}

func (p javascript) expressionStatement() {
	if p.text == "function" || p.text == "class" || p.text == "async" && p.peek().text == "function" {
		n := p.primary()
		p.push(p.node(Assign, n.Line, "", p.node(Name, n.Line, n.Text), n).with(Hoisted))
	} else if n := p.sequence(); n.Kind != Absent {
		p.push(n)
	}
}

func (p javascript) declarations() {
	flags := Local
	if p.take() == "var" {
		flags = Hoisted
	}
	for more := true; more; more = p.accept(",") {
		line, target := p.tok.Line, p.primary()
		p.annotation()
		var value Node
		if p.accept("=") {
			value = p.expression()
		}
		p.push(p.node(Assign, line, "", target, value).with(flags))
	}
}

func (p javascript) condition() Node {
	if p.text != "(" {
		return Node{}
	}
	return p.primary()
}

func (p javascript) conditional() {
	mark, line := len(p.stack), p.tok.Line
	for more := true; more; {
		p.advance()
		p.push(p.condition())
		p.push(p.body())
		if more = p.accept("else"); more && p.text != "if" {
			p.push(Node{})
			p.push(p.body())
			break
		}
	}
	p.push(p.finish(If, line, "", mark))
}

// cases parses the body of a switch, each case as a branch.
func (p javascript) cases(subject Node) {
	mark, line := len(p.stack), p.tok.Line
	if !p.accept("{") {
		p.push(subject)
		return
	}
	for label := subject; ; {
		p.push(label)
		body := len(p.stack)
		for p.text != "case" && p.text != "default" && !p.closes() {
			start := p.next
			if p.statement(); p.next == start {
				p.advance()
			}
		}
		if p.push(p.finish(Block, line, "", body)); p.closes() {
			break
		}
		p.advance()
		label = p.expression()
		p.accept(":")
	}
	p.accept("}")
	p.push(p.finish(If, line, "", mark))
}

func (p javascript) loop() {
	mark, line := len(p.stack), p.tok.Line
	p.advance()
	p.accept("await")
	p.accept("(")
	if p.text == "var" || p.text == "let" || p.text == "const" {
		p.declarations()
	} else if ahead := p.peek().text; ahead == "in" || ahead == "of" {
		p.push(p.node(Assign, line, "", p.literal(), Node{}))
	} else {
		p.push(p.sequence())
	}
	if first := p.stack[mark]; (p.text == "of" || p.text == "in") && first.Kind == Assign {
		var flags Flags
		if p.take() == "in" {
			flags = Keys
		}
		p.stack = p.stack[:mark]
		sequence := p.sequence()
		p.accept(")")
		p.push(p.node(For, line, "", first.Kids[0], sequence, p.body()).with(flags))
		return
	}
	p.accept(";")
	condition := p.sequence()
	p.accept(";")
	step := p.sequence()
	p.accept(")")
	p.push(p.counted(p.stack[mark], condition, step, p.body()))
}

// counted turns "for (i = a; i < b; i++)" into a loop over "a..b", and any other
// such loop into a branch.
func (p javascript) counted(first, condition, step, body Node) Node {
	line := condition.Line
	if first.Kind == Assign && condition.Kind == Binary && condition.Text == "<" && step.Kind == Unary && step.Text == "++" {
		return p.node(For, line, "", first.Kids[0], p.node(Binary, line, "..", first.Kids[1], condition.Kids[1]), body)
	}
	return p.node(If, line, "", condition, p.node(Block, line, "", step, body))
}

// imports pushes an assignment for each name that an import binds, and reports
// whether there was an import statement.
func (p javascript) imports() bool {
	if p.text != "import" || p.peek().text == "(" || p.peek().text == "." {
		return false
	}
	line := p.tok.Line
	p.advance()
	p.bindings(line, func(local, imported string, module Node) Node {
		if imported != "*" {
			module = p.node(Member, line, imported, module)
		}
		return p.node(Assign, line, "", p.node(Name, line, local), module).with(Hoisted)
	})
	return true
}

// bindings parses the names and the module of an import or an export, and pushes
// what bind makes of each. The module is absent if there is none.
func (p javascript) bindings(line int32, bind func(alias, name string, module Node) Node) {
	var names [][2]string
	for inBraces := false; p.text != "" && p.text != ";" && p.text != "=" && (inBraces || p.text != "from"); {
		name := p.take()
		if name == "{" || name == "," || name == "type" && (p.tok.Kind == lex.Name || p.text == "{") {
			inBraces = inBraces || name == "{"
			continue
		}
		if name == "}" {
			break
		}
		alias := name
		if p.accept("as") {
			alias = p.take()
		} else if !inBraces && name != "*" {
			name = "default"
		}
		names = append(names, [2]string{alias, name})
	}
	var module Node
	if p.accept("=") {
		module = p.expression()
	} else if p.accept("from"); p.tok.Kind == lex.String {
		module = p.node(Import, line, p.piece().Text)
	}
	for _, n := range names {
		p.push(bind(n[0], n[1], module))
	}
}

// export pushes the exported declarations, and assignments to "exports".
func (p javascript) export() {
	line := p.tok.Line
	export := func(name string, value Node) Node {
		return p.node(Assign, line, "", p.node(Member, line, name, p.node(Name, line, "exports")), value)
	}
	switch p.advance(); p.text {
	case "{", "*":
		p.bindings(line, func(alias, name string, module Node) Node {
			switch {
			case module.Kind == Absent:
				return export(alias, p.node(Name, line, name))
			case alias == "*":
				return p.node(Assign, line, "", p.node(Spread, line, "", Node{}), module)
			case name == "*":
				return export(alias, module)
			}
			return export(alias, p.node(Member, line, name, module))
		})
	case "default":
		p.advance()
		value := p.expression()
		if value.Kind == Func || value.Kind == Class {
			value = p.node(Assign, line, "", p.node(Name, line, value.Text), value).with(Hoisted)
		}
		p.push(export("default", value))
	default:
		p.statement() // a module's variables are found without being listed
	}
}
