package syntax

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/skillcdr/skillcdr/cdr/format/code/lex"
	"github.com/skillcdr/skillcdr/skill"
)

// name parses a name as the interpreter reads it: Python folds compatibility
// characters, and JavaScript allows escapes.
func (p *parser) name() Node {
	n := Node{Kind: Name, Line: p.tok.Line, Text: p.text}
	p.advance()
	for i := range len(n.Text) {
		if c := n.Text[i]; c != '\\' && c < utf8.RuneSelf {
			continue
		}
		written := n.Text
		if !p.isPython {
			n.Text, _ = p.unescape(written, 0)
		} else if !strings.Contains(written, skill.Hole) {
			n.Text = norm.NFKC.String(written)
		}
		if n.Text != written {
			n.Flags = Disguised
		}
		break
	}
	return n
}

// literal parses a name, number, pattern or string. For any other token it
// returns an absent node and stays.
func (p *parser) literal() Node {
	n := Node{Line: p.tok.Line}
	switch p.tok.Kind {
	case lex.Name:
		return p.name()
	case lex.Number:
		n.Kind, n.Text = Number, p.tok.Text(p.src)
	case lex.Regexp:
		n.Kind, n.Text = Pattern, p.tok.Content(p.src)
	case lex.String:
		return p.piece()
	case lex.Head:
		return p.template()
	default:
		return n
	}
	p.advance()
	return n
}

func (p *parser) template() Node {
	mark, line := len(p.stack), p.tok.Line
	p.enter()
	p.brackets++
	for p.push(p.piece()); p.tok.Kind != lex.Tail && !p.done(); {
		start := p.next
		if p.tok.Kind == lex.Middle {
			p.push(p.piece())
		} else if p.push(p.expression()); p.next == start {
			p.advance()
		}
	}
	p.push(p.piece())
	p.brackets--
	p.depth--
	return p.finish(Template, line, "", mark)
}

func (p *parser) piece() Node {
	t := p.tok
	p.advance()
	n := Node{Kind: String, Line: t.Line, Text: t.Content(p.src)}
	if t.Flags&lex.Formatted != 0 {
		n.Text = strings.ReplaceAll(strings.ReplaceAll(n.Text, "{{", "{"), "}}", "}")
	}
	if t.Flags&lex.Bytes != 0 {
		n.Flags = Bytes
	}
	if t.Flags&lex.Raw == 0 && strings.Contains(n.Text, `\`) {
		var letters int
		if n.Text, letters = p.unescape(n.Text, t.Flags); letters > 1 && utf8.ValidString(n.Text) {
			n.Flags |= Disguised
		}
	}
	return n
}

// unescape undoes escapes, and counts the ASCII letters that were written as one.
func (p *parser) unescape(s string, flags lex.Flags) (text string, letters int) {
	out := make([]byte, 0, len(s))
	for {
		before, after, _ := strings.Cut(s, `\`)
		if out = append(out, before...); after == "" {
			return string(out), letters
		}
		r, size := numericEscape(after)
		if low, ok := strings.CutPrefix(after[size:], `\`); ok && utf16.IsSurrogate(r) && low != "" {
			second, n := numericEscape(low)
			r, size = utf16.DecodeRune(r, second), size+1+n
		}
		simple := strings.IndexByte(`ntrbfv\'"`, after[0])
		switch {
		case size > 0 && flags&lex.Bytes != 0:
			out = append(out, byte(r))
		case size > 0:
			out = utf8.AppendRune(out, r)
		case simple >= 0:
			out, size = append(out, "\n\t\r\b\f\v\\'\""[simple]), 1
		case after[0] == '\n':
			size = 1
		case p.isPython:
			out = append(out, '\\')
		}
		if 'a' <= r|0x20 && r|0x20 <= 'z' {
			letters++
		}
		s = after[size:]
	}
}

// numericEscape returns the character that s, which follows a backslash, gives
// by its number, and the length of that spelling or 0.
func numericEscape(s string) (r rune, size int) {
	from, to, base := 1, 0, 16
	switch {
	case s[0] == 'x':
		to, size = 3, 3
	case strings.HasPrefix(s, "u{"):
		from, to = 2, strings.IndexByte(s[:min(len(s), 32)], '}')
		size = to + 1
	case s[0] == 'u':
		to, size = 5, 5
	case s[0] == 'U':
		to, size = 9, 9
	default:
		for from, base = 0, 8; to < min(len(s), 3) && s[to]-'0' < 8; {
			to++
		}
		size = to
	}
	if to <= from || to > len(s) {
		return 0, 0
	}
	n, err := strconv.ParseUint(s[from:to], base, 31)
	if err != nil {
		return 0, 0
	}
	return rune(n), size
}
