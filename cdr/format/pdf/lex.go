package pdf

import (
	"encoding/hex"
	"iter"
	"strings"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// A token is a piece of a content stream or of a character map.
type token struct {
	kind byte // '(' for a string, '/' a name, '0' a number, '%' a comment, 'a' a word, or a bracket
	text string
}

const space = " \t\r\n\f\x00"

func tokens(s string) iter.Seq[token] {
	return func(yield func(token) bool) {
		for s = strings.TrimLeft(s, space); s != ""; s = strings.TrimLeft(s, space) {
			var t token
			if t, s = next(s); t == (token{'a', "ID"}) {
				s = afterImage(s)
			}
			if !yield(t) {
				return
			}
		}
	}
}

func next(s string) (t token, rest string) {
	switch c := s[0]; {
	case c == '(':
		end := 1
		for depth := 1; end < len(s); end++ {
			switch s[end] {
			case '\\':
				end++
			case '(':
				depth++
			case ')':
				depth--
			}
			if depth == 0 {
				break
			}
		}
		body := s[1:min(end, len(s))]
		if raw, err := types.Unescape(body); err == nil {
			body = string(raw)
		}
		return token{'(', body}, s[min(end+1, len(s)):]
	case strings.HasPrefix(s, "<<"):
		return token{kind: c}, s[2:]
	case c == '<':
		digits, rest, _ := strings.Cut(s[1:], ">")
		// A lone last digit counts as if 0 followed it. What precedes a fault is still shown.
		raw, _ := hex.DecodeString(strings.Join(strings.Fields(digits), "") + "0")
		return token{'(', string(raw)}, rest
	case c == '%':
		end := 1
		for end < len(s) && s[end] != '\n' && s[end] != '\r' {
			end++
		}
		return token{'%', s[1:end]}, s[end:]
	case c != '/' && isDelimiter(c):
		return token{kind: c}, s[1:]
	}
	end := 1
	for end < len(s) && !isDelimiter(s[end]) {
		end++
	}
	switch c := s[0]; {
	case c == '/':
		name, err := types.DecodeName(s[1:end])
		if err != nil {
			name = s[1:end]
		}
		return token{'/', name}, s[end:]
	case c-'0' <= 9 || c == '-' || c == '+' || c == '.':
		return token{'0', s[:end]}, s[end:]
	}
	return token{'a', s[:end]}, s[end:]
}

func isDelimiter(c byte) bool { return strings.IndexByte(space+"()<>[]{}/%", c) >= 0 }

// afterImage skips the pixels of an inline image.
func afterImage(s string) string {
	for found := true; found; {
		if _, s, found = strings.Cut(s, "EI"); s != "" && isDelimiter(s[0]) {
			break
		}
	}
	return s
}
