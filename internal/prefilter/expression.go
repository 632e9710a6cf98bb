package prefilter

import (
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"

	"github.com/skillcdr/skillcdr/internal/fold"
)

// backstop ends a lookaround search that backtracks without end.
const backstop = time.Second

// An Expression is one line of a pattern, made ready for folded text.
type Expression struct {
	// Linear is for package regexp. It has no lookaround, so it may match more
	// than the pattern does, but never less.
	Linear string
	// Lookaround is the whole expression if Linear is not, and "" otherwise.
	Lookaround string
}

// Parse folds the letters of source as a text's are folded, and separates its lookaround.
func Parse(source string) Expression {
	var folded strings.Builder
	hasCapitals, escaped := false, false
	for _, r := range source {
		if r < utf8.RuneSelf {
			folded.WriteRune(r)
		} else {
			folded.WriteString(regexp.QuoteMeta(fold.Rune(r)))
		}
		hasCapitals = hasCapitals || !escaped && 'A' <= r && r <= 'Z'
		escaped = !escaped && r == '\\'
	}
	whole := folded.String()
	if hasCapitals { // ignoring case is slower, so only ask for it if needed
		whole = "(?i)" + whole
	}
	if linear := withoutLookaround(whole); linear != whole {
		return Expression{Linear: linear, Lookaround: whole}
	}
	return Expression{Linear: whole}
}

// CompileLookaround compiles e.Lookaround.
func (e Expression) CompileLookaround() (*regexp2.Regexp, error) {
	re, err := regexp2.Compile(e.Lookaround, regexp2.RE2)
	if err != nil {
		return nil, err
	}
	re.MatchTimeout = backstop
	return re, nil
}

// withoutLookaround replaces each lookahead and lookbehind by an empty group.
func withoutLookaround(source string) string {
	var out strings.Builder
	depth := 0 // of groups, inside a lookaround
	for rest := source; rest != ""; {
		token := rest[:tokenLength(rest)]
		switch {
		case depth == 0 && !opensLookaround(rest):
			out.WriteString(token)
		case token == "(":
			depth++
		case token == ")":
			if depth--; depth == 0 {
				out.WriteString("(?:)")
			}
		}
		rest = rest[len(token):]
	}
	return out.String()
}

func opensLookaround(s string) bool {
	rest, isGroup := strings.CutPrefix(s, "(?")
	rest = strings.TrimPrefix(rest, "<")
	return isGroup && (strings.HasPrefix(rest, "=") || strings.HasPrefix(rest, "!"))
}

// tokenLength measures the escape, character class or byte at the start of s.
func tokenLength(s string) int {
	switch s[0] {
	case '\\':
		return min(2, len(s))
	case '[':
		i := len(s) - len(strings.TrimPrefix(strings.TrimPrefix(s[1:], "^"), "]"))
		for ; i < len(s) && s[i] != ']'; i++ {
			if s[i] == '\\' {
				i++
			} else if strings.HasPrefix(s[i:], "[:") {
				i += strings.Index(s[i:], ":]") + 1
			}
		}
		return min(i+1, len(s))
	}
	return 1
}
