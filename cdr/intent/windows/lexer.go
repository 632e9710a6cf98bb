package windows

import "strings"

// maxNesting bounds the depth of parentheses. Deeper ones separate statements,
// so what they hold is still read.
const maxNesting = 64

// A token is a word, a string, a separator, or a group in parentheses.
type token struct {
	kind  kind
	text  string
	line  int
	group []token
}

type kind uint8

const (
	word    kind = iota
	literal      // in single quotes
	quoted       // in double quotes
	group
	pipe
	separator // between statements
)

type lexer struct {
	rest   string
	line   int
	escape byte // "`" in PowerShell, "^" in batch
}

// tokens reads up to the parenthesis that closes the current group.
func (l *lexer) tokens(depth int) []token {
	var tokens []token
	for l.rest != "" {
		t := token{line: l.line}
		switch c := l.rest[0]; {
		case c == ' ' || c == '\t' || c == ',':
			l.take(1)
			continue
		case c == l.escape && strings.HasPrefix(l.rest[1:], "\n"):
			l.take(2)
			continue
		case c == '#' && l.escape == '`':
			l.take(indexOrEnd(l.rest, "\n"))
			continue
		case c == '(' && depth < maxNesting:
			l.take(1)
			t.kind, t.group = group, l.tokens(depth+1)
		case c == ')' && depth > 0:
			l.take(1)
			return tokens
		case c == '|':
			t.kind, t.text = pipe, l.take(1)
		case strings.IndexByte("\n;{}()&", c) >= 0:
			t.kind, t.text = separator, l.take(1)
		case c == '=' && l.escape == '`':
			t.text = l.take(1)
		case c == '"' || c == '\'' && l.escape == '`':
			t.kind = quoted
			if l.take(1) == "'" {
				t.kind = literal
			}
			t.text = l.take(indexOrEnd(l.rest, string(c)))
			l.take(min(1, len(l.rest)))
		default:
			ends := " \t\n;{}()|&\","
			if c == '$' {
				ends += "="
			}
			t.text = strings.ReplaceAll(l.take(1+indexOrEnd(l.rest[1:], ends)), string(l.escape), "")
		}
		tokens = append(tokens, t)
	}
	return tokens
}

func (l *lexer) take(n int) string {
	taken := l.rest[:n]
	l.rest, l.line = l.rest[n:], l.line+strings.Count(taken, "\n")
	return taken
}

func indexOrEnd(s, chars string) int {
	if i := strings.IndexAny(s, chars); i >= 0 {
		return i
	}
	return len(s)
}
