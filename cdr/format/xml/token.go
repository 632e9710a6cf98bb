package xml

import (
	"html"
	"iter"
	"strings"
)

// A Kind is a kind of token.
type Kind uint8

// The kinds.
const (
	Invalid Kind = iota // the rest of a text that is not well formed
	Text
	CData
	StartTag
	EmptyTag
	EndTag
	Comment
	Instruction
	Doctype
)

// A Token is a piece of a document.
type Token struct {
	Kind       Kind
	Start, End int
	Name       string // of a tag, as written
	Body       string // what the delimiters hold, after any name, not unescaped
}

// Tokens returns the tokens of s. It does not check that tags pair up.
func Tokens(s string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for at := 0; at < len(s); {
			t := next(s[at:])
			t.Start, t.End = at, at+t.End
			if at = t.End; !yield(t) {
				return
			}
		}
	}
}

// Local returns a name without its prefix.
func Local(name string) string { return name[strings.IndexByte(name, ':')+1:] }

// Unescape decodes the references in text or in the value of an attribute.
func Unescape(s string) string { return html.UnescapeString(s) }

// Attributes returns the names and the values of a tag's attributes, not unescaped.
func (t Token) Attributes() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for rest := t.Body; ; {
			open := 0
			for open < len(rest) && rest[open] != '"' && rest[open] != '\'' {
				open++
			}
			if open == len(rest) {
				return
			}
			end := open + 1 + strings.IndexByte(rest[open+1:], rest[open])
			name := strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(rest[:open]), "="))
			name = name[strings.LastIndexAny(name, " \t\n")+1:] // an instruction starts with its target
			if end == open || !yield(name, rest[open+1:end]) {
				return
			}
			rest = rest[end+1:]
		}
	}
}

// Get returns the value of the attribute with a local name, or "".
func (t Token) Get(local string) string {
	for name, value := range t.Attributes() {
		if Local(name) == local {
			return Unescape(value)
		}
	}
	return ""
}

// next returns the token that s starts with.
func next(s string) Token {
	switch {
	case s[0] != '<':
		end := strings.IndexByte(s, '<')
		if end < 0 {
			end = len(s)
		}
		return Token{Kind: Text, End: end, Body: s[:end]}
	case strings.HasPrefix(s, "</"):
		t := delimited(s, EndTag, "</", ">")
		t.Name, t.Body = strings.TrimSpace(t.Body), ""
		return t
	case strings.HasPrefix(s, "<?"):
		return delimited(s, Instruction, "<?", "?>")
	case !strings.HasPrefix(s, "<!"):
		return tag(s)
	case strings.HasPrefix(s, "<![CDATA["):
		return delimited(s, CData, "<![CDATA[", "]]>")
	case strings.HasPrefix(s, "<!DOCTYPE"):
		return doctype(s)
	case strings.HasPrefix(s, "<!--"):
		return delimited(s, Comment, "<!--", "-->")
	}
	return Token{End: len(s)}
}

func delimited(s string, kind Kind, opener, closer string) Token {
	body, rest, ok := strings.Cut(s[len(opener):], closer)
	if !ok {
		return Token{End: len(s)}
	}
	return Token{Kind: kind, End: len(s) - len(rest), Body: body}
}

func tag(s string) Token {
	name := 1
	for name < len(s) && isNameByte(s[name]) {
		name++
	}
	for i := name; name > 1 && i < len(s); i++ {
		switch c := s[i]; {
		case c == '>':
			return Token{Kind: StartTag, End: i + 1, Name: s[1:name], Body: s[name:i]}
		case c == '/' && strings.HasPrefix(s[i:], "/>"):
			return Token{Kind: EmptyTag, End: i + 2, Name: s[1:name], Body: s[name:i]}
		case c == '"' || c == '\'':
			length := strings.IndexByte(s[i+1:], c)
			if length < 0 {
				return Token{End: len(s)}
			}
			i += length + 1
		case !isNameByte(c) && c != '=' && c != ' ' && c != '\n' && c != '\t' && c != '\r':
			return Token{End: len(s)}
		}
	}
	return Token{End: len(s)}
}

func isNameByte(c byte) bool {
	return c|0x20-'a' < 26 || c-'0' <= ':'-'0' || c == '-' || c == '_' || c == '.' || c >= 0x80
}

// doctype finds the end of a document type, whose declarations nest.
func doctype(s string) Token {
	depth := 0
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case strings.HasPrefix(s[i:], "<!--"):
			i += delimited(s[i:], Comment, "<!--", "-->").End - 1
		case c == '"' || c == '\'':
			i += delimited(s[i:], Text, s[i:i+1], s[i:i+1]).End - 1
		case c == '<':
			depth++
		case c == '>':
			if depth--; depth == 0 {
				return Token{Kind: Doctype, End: i + 1, Body: s[len("<!DOCTYPE"):i]}
			}
		}
	}
	return Token{End: len(s)}
}
