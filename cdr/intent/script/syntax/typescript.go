package syntax

import "github.com/skillcdr/skillcdr/cdr/format/code/lex"

// maxGuess bounds the tokens that are tried as a type where code may stand.
const maxGuess = 64

func isModifier(word string) bool {
	switch word {
	case "public", "private", "protected", "readonly", "override", "abstract", "declare", "static", "async", "get", "set":
		return true
	}
	return false
}

// optional reports whether the current "?" marks a parameter as optional.
func (p javascript) optional() bool {
	ahead := p.peek().text
	return ahead == ":" || ahead == "," || ahead == ")"
}

// annotation skips the type of a variable, a parameter or a result.
func (p javascript) annotation() {
	if p.text == "?" || p.text == "!" && !p.startsLine() {
		p.advance()
	}
	if p.accept(":") {
		p.skipType()
	}
}

// typeDeclaration skips an interface or a type alias, and reports whether there was one.
func (p javascript) typeDeclaration() bool {
	if p.text != "type" && p.text != "interface" {
		return false
	}
	if ahead := p.peek(); ahead.tok.Kind != lex.Name || ahead.startsLine() || ahead.text == "in" || ahead.text == "instanceof" {
		return false
	}
	p.advance()
	for p.skipType(); p.accept(",") || p.accept("="); {
		p.skipType()
	}
	if p.text == "{" {
		p.skipBracket(len(p.tokens), false)
	}
	return true
}

func (p javascript) skipType() { p.typeUpTo(len(p.tokens), false) }

// typeUpTo skips a type that ends before the token with index limit. If it is a
// guess, it gives up at anything that could be a call, and reports false.
func (p javascript) typeUpTo(limit int, guess bool) bool {
	for operand, afterParentheses := true, false; p.next <= limit; {
		switch opens := p.text == "(" || p.text == "{" || p.text == "[" || p.text == "<" || p.tok.Kind == lex.Head; {
		case opens && (operand || (p.text == "[" || p.text == "<") && !p.startsLine()):
			afterParentheses, operand = p.text == "(", p.text == "<" && operand
			if !p.skipBracket(limit, guess) {
				return false
			}
			continue
		case p.text == "|" || p.text == "&" || p.text == "." || p.text == "is" || p.text == "extends" || p.text == "=>" && afterParentheses:
			operand = true
		case !operand:
			return true
		case p.text == "typeof" || p.text == "keyof" || p.text == "readonly" || p.text == "asserts" || p.text == "new" || p.text == "-":
		case p.tok.Kind == lex.Operator || p.closes():
			return false
		default:
			operand = false
		}
		afterParentheses = false
		p.advance()
	}
	return false
}

// skipBracket skips a bracket of a type, and reports whether it was closed.
func (p javascript) skipBracket(limit int, guess bool) bool {
	for depth, afterOperand := 0, false; p.next <= limit && !p.done(); {
		switch p.text {
		case "(", "[", "{", "<":
			if guess && afterOperand && p.text == "(" {
				return false
			}
			depth++
		case ")", "]", "}":
			depth--
		case ">", ">>", ">>>":
			depth -= len(p.text)
		case ">=", ">>=": // the end of a type, and an initialiser
			depth -= len(p.text) - 1
			if depth == 0 && !guess {
				p.text = "="
				return true
			}
		case "&&", "||", "+", "==", "===", "?.", "=":
			if guess {
				return false
			}
		case "":
			if p.tok.Kind == lex.Head {
				depth++
			} else if p.tok.Kind == lex.Tail {
				depth--
			}
		}
		afterOperand = p.tok.Kind == lex.Name || p.text == ")" || p.text == "]"
		if p.advance(); depth <= 0 {
			return depth == 0
		}
	}
	return false
}

// typeArguments skips "<...>" if it can only be types, and reports whether it did.
func (p javascript) typeArguments() bool {
	if p.text != "<" {
		return false
	}
	start := p.place
	if p.skipBracket(p.next+maxGuess, true) && (p.text == "(" || p.text == "{" || p.text == "extends" || p.text == "implements") {
		return true
	}
	p.place = start
	return false
}

// arrowType skips the result type of an arrow function, and reports whether there was one.
func (p javascript) arrowType() bool {
	start := p.place
	if p.accept(":") && p.text != "(" && p.typeUpTo(p.next+maxGuess, true) && p.text == "=>" {
		return true
	}
	p.place = start
	return false
}
