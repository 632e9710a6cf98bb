// Package secret keeps credentials out of excerpts and reports.
//
// It errs towards masking: the catalogue's rules decide whether a key is worth
// a finding, and this package only whether it is worth hiding.
package secret

import (
	"regexp"
	"strings"
	"sync"
)

const (
	mask = "****"
	// minToken is the length of the shortest word that is masked for its looks alone.
	minToken = 20
	// shown is how much of such a word stays, to say what kind of key it is.
	shown = 4
)

// Mask returns text with what may be a credential replaced by asterisks: keys
// and tokens, passwords in addresses, values given to names such as "password",
// and the bodies of private keys. Masking twice changes nothing more.
func Mask(text string) string {
	// A slash may be part of a key, or end one that stands in a path.
	text = maskTokens(maskTokens(text, slash), joiner)
	lower := strings.ToLower(text)
	for i := range contexts {
		c := &contexts[i]
		for word := range strings.SplitSeq(c.words, "|") {
			if strings.Contains(lower, word) {
				text = c.mask(text)
				break
			}
		}
	}
	return text
}

// A context is a setting that shows its expression's first group to be secret.
type context struct {
	words      string // one of these is in every match
	expression string

	once sync.Once
	re   *regexp.Regexp
}

var contexts = [...]context{
	{words: "private key", expression: `PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[nr])*([A-Za-z0-9+/=*\\\s]{16,})`},
	{words: "://", expression: `://[^\s/:@]*:([^\s/@]{3,})@`},
	{words: "bearer |basic ", expression: `(?i)(?:bearer|authorization:\s*basic) +([\w.~+/=*-]*[\d=][\w.~+/=*-]*)`},
	{
		words: "pass|pwd|secret|token|key",
		expression: `(?i)(?:pass(?:word|wd|phrase)|pwd|secret|token|(?:api|access|private|secret|account)[_-]?key)["']?\s*[:=]\s*` +
			`(?:"([^"\n]{6,})"|'([^'\n]{6,})'|([\w+/=!@#%^*-]*\d[\w+/=!@#%^*-]*))`,
	},
	{words: "pass|secret|token|key", expression: `(?:PASS(?:WORD|WD)|SECRET|TOKEN|_KEY)=([\w+/=!@#%^*-]{6,})`},
	{words: "curl ", expression: `curl .*?(?:-u|--user) +["']?[^\s:]+:([^\s"']{3,})`},
}

func (c *context) mask(text string) string {
	c.once.Do(func() { c.re = regexp.MustCompile(c.expression) })
	var out strings.Builder
	done := 0
	for _, groups := range c.re.FindAllStringSubmatchIndex(text, -1) {
		for i := 2; i < len(groups); i += 2 {
			if start, end := groups[i], groups[i+1]; start >= 0 && isValue(text[start:end]) {
				out.WriteString(text[done:start] + mask)
				done = end
			}
		}
	}
	return out.String() + text[done:]
}

// isValue tells a secret from a reference to one, a count, or a token that is masked already.
func isValue(s string) bool {
	isMasked := len(s) == shown+len(mask) && strings.HasSuffix(s, mask)
	isCount := len(s) < 6 && strings.Trim(s, "0123456789") == ""
	return !isMasked && !isCount && !strings.ContainsAny(s[:1], "$<{")
}

// maskTokens masks the words, made of the classes up to last, that look like keys.
func maskTokens(text string, last int) string {
	var out strings.Builder
	done := 0
	for start := 0; start < len(text); start++ {
		end := start
		for end < len(text) && class(text[end]) <= last {
			end++
		}
		if word := text[start:end]; len(word) >= minToken && (hasKeyPrefix(word) || looksRandom(word)) {
			out.WriteString(text[done:start+shown] + mask)
			done = end
		}
		start = end
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

func hasKeyPrefix(word string) bool {
	const prefixes = "AKIA ASIA AIza GOCSPX- ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- sk- sk_ rk_live_ xox xapp- " +
		"npm_ pypi- hf_ gsk_ xai- dop_v1_ shpat_ dapi"
	for prefix := range strings.SplitSeq(prefixes, " ") {
		// A name such as sk-learn-style-estimators has joiners and no digits.
		if rest, ok := strings.CutPrefix(word, prefix); ok && (strings.ContainsAny(rest, "0123456789") || !strings.ContainsAny(rest, "-_/")) {
			return true
		}
	}
	return false
}

// looksRandom reports whether word mixes both cases and changes between cases
// and digits more often than names do. A hash in hex has one case, and stays.
func looksRandom(word string) bool {
	var seen [other + 1]bool
	changes := 0
	for i := range len(word) {
		c := class(word[i])
		seen[c] = true
		if i == 0 {
			continue
		}
		// A capital that starts a word is no surprise, nor is anything beside a joiner.
		if before := class(word[i-1]); before != c && before < joiner && c < joiner && (before != capital || c != small) {
			changes++
		}
	}
	return seen[small] && seen[capital] && changes*5 >= len(word)
}

// The classes of byte.
const (
	small = iota
	capital
	digit
	joiner
	slash
	other
)

func class(c byte) int {
	switch {
	case 'a' <= c && c <= 'z':
		return small
	case 'A' <= c && c <= 'Z':
		return capital
	case '0' <= c && c <= '9':
		return digit
	case c == '_', c == '-', c == '+':
		return joiner
	case c == '/':
		return slash
	}
	return other
}
