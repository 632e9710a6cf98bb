package syntax

import "github.com/skillcdr/skillcdr/cdr/format/code/lex"

// Python's comparisons bind less tightly than its bitwise operators.
const pythonComparison = 4

func (p python) operator() int {
	switch p.text {
	case "or":
		return 1
	case "and":
		return 2
	case "==", "!=", "<", ">", "<=", ">=", "in", "not", "is":
		return pythonComparison
	case "|":
		return 5
	case "^":
		return 6
	case "&":
		return 7
	case "@":
		return arithmetic("*")
	}
	return arithmetic(p.text)
}

func (p python) tuple() Node { return p.commas(p.expression) }

// targets parses the variables of a loop, and the "in" after them.
func (p python) targets() Node {
	n := p.commas(func() Node { return p.binary(pythonComparison) })
	p.accept("in")
	return n
}

func (p python) commas(item func() Node) Node {
	first := item()
	if p.text != "," || p.broken() {
		return first
	}
	mark, line := len(p.stack), p.tok.Line
	for p.push(first); p.accept(",") && !p.broken(); {
		p.push(item())
	}
	return p.finish(List, line, "", mark)
}

func (p python) expression() Node {
	n := p.binary(0)
	if p.broken() {
		return n
	}
	line := p.tok.Line
	p.enter()
	switch p.text {
	case "if":
		p.advance()
		condition, otherwise := p.binary(0), Node{}
		if p.accept("else") {
			otherwise = p.expression()
		}
		n = p.node(Choice, line, "", condition, n, otherwise)
	case ":=":
		p.advance()
		n = p.node(Assign, line, "", n, p.expression())
	case "as":
		p.advance()
		n = p.node(Assign, line, "", p.unary(), n)
	}
	p.depth--
	return n
}

func (p python) unary() Node {
	var n Node
	switch p.text {
	case "-", "+", "~", "await":
		return p.prefixed(Unary, p.text, p.unary)
	case "not":
		return p.prefixed(Unary, "!", func() Node { return p.binary(pythonComparison - 1) })
	case "*", "**":
		return p.prefixed(Spread, p.text, p.unary)
	case "yield":
		return p.prefixed(Yield, "", func() Node {
			if p.text == "from" {
				return p.prefixed(Spread, "*", p.expression)
			}
			return p.rest()
		})
	case "lambda":
		return p.lambda()
	case "(":
		if n = p.bracket(List, p.element); len(n.Kids) == 1 && p.tokens[p.lastInBracket()].Text(p.src) != "," {
			n = n.Kids[0]
		}
	case "[", "{":
		n = p.display()
	case "if", "else", "elif", "for", "in", "import", "from", "def", "class", "return", "try", "except", "while", "with", "as":
		return n
	default:
		if n = p.adjacent(p.literal()); n.Kind == Absent {
			return n
		}
	}
	return p.postfix(n)
}

// lastInBracket returns the index of the token before the bracket that was just closed.
func (p python) lastInBracket() int {
	i := p.next - 2
	for passed := false; i > 0 && (!passed || p.tokens[i].Kind == lex.Comment); i-- {
		passed = passed || p.tokens[i].Kind != lex.Comment
	}
	return max(i, 0)
}

// adjacent joins the strings that follow a string.
func (p python) adjacent(first Node) Node {
	follows := func() bool { return (p.tok.Kind == lex.String || p.tok.Kind == lex.Head) && !p.broken() }
	if first.Kind != String && first.Kind != Template || !follows() {
		return first
	}
	mark := len(p.stack)
	for p.push(first); follows(); {
		p.push(p.literal())
	}
	return p.finish(Binary, first.Line, "+", mark)
}

func (p python) postfix(n Node) Node {
	for !p.broken() {
		switch p.text {
		case ".":
			p.advance()
			n = p.member(n)
		case "(":
			n = p.bracket(Call, p.argument, n)
		case "[":
			n = p.subscript(n)
		default:
			return n
		}
	}
	return n
}

func (p python) subscript(object Node) Node {
	n := p.bracket(Index, func() Node {
		line, first := p.tok.Line, p.expression()
		if p.text != ":" {
			return first
		}
		bounds := [4]Node{1: first}
		for i := 2; i < len(bounds) && p.accept(":"); i++ {
			bounds[i] = p.expression()
		}
		return p.node(Slice, line, "", bounds[:]...)
	}, object)
	switch {
	case len(n.Kids) != 2:
		return p.node(Index, n.Line, "", object, Node{Kind: List, Line: n.Line, Kids: n.Kids[1:]})
	case n.Kids[1].Kind == Slice && n.Kids[1].Kids[0].Kind == Absent:
		n.Kids[1].Kids[0] = object
		return n.Kids[1]
	}
	return n
}

func (p python) lambda() Node {
	mark, line := len(p.stack), p.tok.Line
	p.enter()
	for p.advance(); p.tok.Kind == lex.Name || p.text == "*" || p.text == "**"; p.accept(",") {
		if p.tok.Kind == lex.Name {
			p.push(p.defaulted(p.name()))
		} else {
			p.push(p.prefixed(Spread, p.text, p.literal))
		}
	}
	parameters := p.finish(List, line, "", mark)
	p.accept(":")
	body := p.node(Return, line, "", p.expression())
	p.depth--
	return p.node(Func, line, "", parameters, body)
}

// display parses a list, a set or a dictionary.
func (p python) display() Node {
	braces := p.text == "{"
	n := p.bracket(List, p.element)
	if len(n.Kids) == 1 && n.Kids[0].Kind == Collect {
		return n.Kids[0]
	}
	if braces && (len(n.Kids) == 0 || n.Kids[0].Kind == Pair || n.Kids[0].Kind == Spread && n.Kids[0].Text == "**") {
		n.Kind = Object
	}
	return n
}

func (p python) argument() Node {
	n := p.element()
	if n.Kind == Name && p.accept("=") {
		return p.node(Keyword, n.Line, n.Text, p.expression())
	}
	return n
}

// element parses an item of a bracket, which may be a whole comprehension.
func (p python) element() Node {
	line, n := p.tok.Line, p.expression()
	if p.accept(":") {
		n = p.node(Pair, line, "", n, p.expression())
	}
	if p.text != "for" && p.text != "async" {
		return n
	}
	return p.node(Collect, line, "", p.clauses(p.node(Yield, line, "", n)))
}

// clauses wraps the loops and conditions of a comprehension around its body.
func (p python) clauses(body Node) Node {
	line := p.tok.Line
	p.enter()
	p.accept("async")
	if p.accept("for") {
		target := p.targets()
		body = p.node(For, line, "", target, p.binary(0), p.clauses(body))
	} else if p.accept("if") {
		body = p.node(If, line, "", p.binary(0), p.clauses(body))
	}
	p.depth--
	return body
}
