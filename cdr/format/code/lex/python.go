package lex

import "strings"

// Python returns the tokens of Python source. Only layout lies between them.
// With [ErrNesting] it returns those that came before.
func Python(src string) ([]Token, error) {
	p := python{newScanner(src, 7)}
	p.code(false)
	return p.tokens, p.err
}

type python struct{ scanner }

// code scans to the end of the text or, in a formatted string, of the field's expression.
func (p *python) code(inField bool) {
	for brackets := 0; p.more(); {
		start := p.pos
		switch c := p.src[start]; c {
		case ' ', '\t', '\f':
			for p.pos++; p.peek(0) == ' '; {
				p.pos++
			}
		case '\n':
			p.pos++
			p.pending = NewLine
		case '#':
			p.toLineEnd()
			p.addQuoted(Comment, 0, start, 1, 0)
		case '"', '\'':
			p.string(start)
		case '\\':
			if p.peek(1) != '\n' {
				p.invalid(start)
				continue
			}
			p.pos += 2
			p.countLines(p.pos)
		case '(', '[', '{':
			brackets++
			p.operator()
		case ')', ']', '}', ':', '!':
			if inField && brackets == 0 && !p.at("!=") {
				return
			}
			if c != ':' && c != '!' {
				brackets--
			}
			if p.at(":=") {
				p.pos += 2
				p.add(Operator, start)
				continue
			}
			p.operator()
		default:
			p.word(c)
		}
	}
}

func (p *python) word(c byte) {
	switch start := p.pos; {
	case isDigit(c), c == '.' && isDigit(p.peek(1)):
		p.number()
	case isWord(c):
		p.pastWord()
		if q := p.peek(0); (q == '"' || q == '\'') && isStringPrefix(p.src[start:p.pos]) {
			p.string(start)
			return
		}
		p.add(Name, start)
	default:
		p.operator()
	}
}

func isStringPrefix(word string) bool {
	switch strings.ToLower(word) {
	case "r", "u", "b", "f", "t", "br", "rb", "fr", "rf", "tr", "rt":
		return true
	}
	return false
}

// string scans the literal whose prefix begins at start.
func (p *python) string(start int) {
	var flags Flags
	for _, c := range []byte(p.src[start:p.pos]) {
		switch c | 0x20 {
		case 'r':
			flags |= Raw | Verbatim
		case 'b':
			flags |= Bytes
		case 'f', 't':
			flags |= Formatted
		}
	}
	if p.depth > 0 {
		flags |= Verbatim // before Python 3.12 a field cannot hold a backslash
	}
	quote := p.src[p.pos : p.pos+1]
	if p.peek(1) == quote[0] && p.peek(2) == quote[0] {
		quote = p.src[p.pos : p.pos+3]
	}
	p.pos += len(quote)
	open := p.pos - start
	complete := p.attempt(func() bool {
		if flags&Formatted != 0 {
			return p.formatted(start, quote, flags)
		}
		if !p.pastQuote(quote, '\\', len(quote) == 3) {
			return false
		}
		p.addQuoted(String, flags, start, open, len(quote))
		return true
	})
	if !complete {
		p.invalid(start)
	}
}

// formatted scans the rest of a formatted string. A field's conversion and
// format count as part of the next piece's opening delimiter.
func (p *python) formatted(start int, quote string, flags Flags) bool {
	content, first, fields := p.pos, true, 0
	for p.more() {
		switch c := p.src[p.pos]; {
		case c == quote[0] && p.at(quote):
			p.pos += len(quote)
			p.addPiece(first, true, flags, start, content-start, len(quote))
			return fields == 0
		case c == '\n' && len(quote) == 1 && fields == 0:
			return false
		case c == '\\' && flags&Raw == 0 && p.at(`\N{`):
			p.pos += 3
		case c == '\\' && p.peek(1) != '{' && p.peek(1) != '}', c == '{' && p.peek(1) == '{' && fields == 0:
			p.skip(2)
		case c == '{':
			if fields > 0 {
				content = p.pos
			}
			p.pos++
			p.addPiece(first, false, flags, start, content-start, 1)
			p.code(true)
			start, content, first = p.pos, p.pos, false
			fields++
		case c == '}' && fields > 0:
			p.pos++
			content = p.pos
			fields--
		default:
			p.pos++
		}
	}
	return false
}
