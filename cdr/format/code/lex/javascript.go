package lex

import (
	"strings"
	"unicode/utf8"
)

// JavaScript returns the tokens of JavaScript or TypeScript source. Only layout
// lies between them. jsx says whether "<" may open an element. With [ErrNesting]
// it returns the tokens that came before.
func JavaScript(src string, jsx bool) ([]Token, error) {
	j := javascript{newScanner(src, 6), jsx}
	if j.at("#!") {
		j.lineComment()
	}
	j.code(false)
	return j.tokens, j.err
}

type javascript struct {
	scanner
	jsx bool
}

// code scans to the end of the text or, if embedded, to the brace that closes it.
func (j *javascript) code(embedded bool) {
	var (
		operand = true // an operand may come next, so "/" opens a pattern
		last    string // the last token, if it is a keyword or an operator
		after   []bool // for each open bracket, whether an operand may follow its end
		braces  int
	)
	for j.more() {
		start, c := j.pos, j.src[j.pos]
		switch {
		case c == ' ' || c == '\t' || c == '\f' || c == '\v':
			j.pos++
			continue
		case c == '\n':
			j.pos++
			j.pending = NewLine
			continue
		case c >= 0x80 && j.wideSpace(), c == '/' && j.comment():
			continue
		case isDigit(c), c == '.' && isDigit(j.peek(1)):
			j.number()
		case isWord(c) || c == '#' || c == '\\':
			j.name()
			if word := j.src[start:j.pos]; last != "." && last != "?." {
				operand, last = precedesOperand(word) || word == "of" && !operand, word
				continue
			}
		case c == '"' || c == '\'':
			j.string()
		case c == '`':
			j.template(!operand)
		case c == '/' && operand && j.attempt(j.pattern):
			// After a function expression this would be a division, with a call inside.
			if last == "}" && strings.ContainsAny(j.src[start:j.pos], "(`") {
				j.tokens[len(j.tokens)-1].Kind = Invalid
			}
		case c == '<' && j.at("<!--"), c == '-' && j.pending != 0 && j.at("-->"):
			j.invalid(start) // a comment in a script, and code in a module
		case c == '<' && operand && j.jsx && j.attempt(j.element):
		case c == '}' && embedded && braces == 0:
			return
		default:
			wasOperand := operand
			j.punctuation()
			operand = true
			switch op := j.src[start:j.pos]; op {
			case "(":
				after = append(after, last == "if" || last == "while" || last == "for" || last == "with")
			case "{":
				braces++
				after = append(after, !wasOperand || last == ")" || last == ";" || last == "}" || last == "{" || last == "=>" || last == "else")
			case ")", "}":
				if op == "}" {
					braces--
				}
				if n := len(after) - 1; n >= 0 {
					operand, after = after[n], after[:n]
				}
			case "]":
				operand = false
			case "++", "--", "!":
				operand = wasOperand || j.tokens[len(j.tokens)-1].Flags&NewLine != 0
			}
			last = j.src[start:j.pos]
			continue
		}
		operand, last = false, ""
	}
}

func precedesOperand(word string) bool {
	switch word {
	case "return", "typeof", "instanceof", "in", "new", "delete", "void", "throw", "case", "default", "do", "else", "yield", "await":
		return true
	}
	return false
}

func (j *javascript) punctuation() {
	start, c, next := j.pos, j.peek(0), j.peek(1)
	switch {
	case c == '?' && j.at("??="), c == '>' && j.at(">>>"):
		j.pos += 3
	case c == '?' && next == '.' && !isDigit(j.peek(2)), (c == '?' || c == '+' || c == '-') && next == c:
		j.pos += 2
	default:
		j.operator()
		return
	}
	j.add(Operator, start)
}

// spaces are the characters beyond ASCII that separate tokens; lineEnds also end a line.
const (
	lineEnds = "\u2028\u2029"
	spaces   = lineEnds + "\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000\ufeff"
)

func (j *javascript) wideSpace() bool {
	r, size := utf8.DecodeRuneInString(j.src[j.pos:])
	if !strings.ContainsRune(spaces, r) {
		return false
	}
	if strings.ContainsRune(lineEnds, r) {
		j.pending = NewLine
	}
	j.pos += size
	return true
}

func (j *javascript) name() {
	start := j.pos
	for j.pos++; j.pos < len(j.src); j.pos++ {
		c := j.src[j.pos]
		if c >= 0xc0 {
			if ahead := *j; ahead.wideSpace() {
				break
			}
		}
		if c == '{' && strings.HasSuffix(j.src[start:j.pos], `\u`) {
			j.pos++
			j.pastWord()
			j.pos = min(j.pos, len(j.src)-1)
		} else if !isWord(c) && c != '\\' {
			break
		}
	}
	j.add(Name, start)
}

func (j *javascript) comment() bool {
	start := j.pos
	switch j.peek(1) {
	case '/':
		j.lineComment()
	case '*':
		j.pos += 2
		if j.attempt(func() bool { return j.past("*/") }) {
			j.addQuoted(Comment, 0, start, 2, 2)
		} else {
			j.invalid(start)
		}
	default:
		return false
	}
	return true
}

func (j *javascript) lineComment() {
	start := j.pos
	for j.pos += 2; j.pos < len(j.src); j.pos++ {
		if c := j.src[j.pos]; c == '\n' || c == lineEnds[0] && (j.at("\u2028") || j.at("\u2029")) {
			break
		}
	}
	j.addQuoted(Comment, 0, start, 2, 0)
}

func (j *javascript) string() {
	start := j.pos
	j.pos++
	if j.attempt(func() bool { return j.pastQuote(j.src[start:start+1], '\\', false) }) {
		j.addQuoted(String, 0, start, 1, 1)
	} else {
		j.invalid(start)
	}
}

// template scans a template. A tag can see how its template is spelled.
func (j *javascript) template(tagged bool) {
	var flags Flags
	if tagged {
		flags = Verbatim
	}
	complete := j.attempt(func() bool {
		start, first := j.pos, true
		for j.pos++; j.more(); j.skip(1) {
			switch c := j.src[j.pos]; {
			case c == '\\':
				j.pos++
			case c == '`':
				j.pos++
				j.addPiece(first, true, flags, start, 1, 1)
				return true
			case c == '$' && j.peek(1) == '{':
				j.pos += 2
				j.addPiece(first, false, flags, start, 1, 2)
				j.code(true)
				start, first = j.pos, false
			}
		}
		return false
	})
	if !complete {
		j.invalid(j.pos)
	}
}

// pattern scans a regular expression.
func (j *javascript) pattern() bool {
	start, inClass := j.pos, false
	for j.pos++; j.more() && j.src[j.pos] != '\n'; j.skip(1) {
		switch c := j.src[j.pos]; {
		case c == '\\' && j.peek(1) != '\n':
			j.pos++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			end := j.pos
			for j.pos++; j.peek(0)-'a' < 26; {
				j.pos++
			}
			j.addQuoted(Regexp, 0, start, 1, j.pos-end)
			return true
		}
	}
	return false
}

// element scans a JSX element as the pieces of a string.
func (j *javascript) element() bool {
	const flags = Raw | Verbatim
	if c := j.peek(1); c != '>' && (!isWord(c) || isDigit(c)) {
		return false
	}
	start, first := j.pos, true
	open, inTag, closing := 0, false, false
	for ; j.more(); j.skip(1) {
		switch c := j.src[j.pos]; {
		case c == '{':
			j.pos++
			j.addPiece(first, false, flags, start, 0, 1)
			j.code(true)
			start, first = j.pos, false
		case !inTag:
			if c == '>' || c == '}' {
				return false // so this was a type argument
			}
			inTag, closing = c == '<', j.peek(1) == '/'
		case c == '"' || c == '\'':
			j.pos++
			j.past(string(rune(c)))
			j.pos--
		case c == '/' && j.peek(1) == '/':
			j.toLineEnd()
		case c == '/' && j.peek(1) == '*':
			j.past("*/")
			j.pos--
		case c == '(' || c == ',' || c == ';':
			return false
		case c == '>':
			inTag = false
			if closing {
				open--
			} else if j.src[j.pos-1] != '/' {
				open++
			}
			if open == 0 {
				j.pos++
				j.addPiece(first, true, flags, start, 0, 0)
				return true
			}
		}
	}
	return false
}
