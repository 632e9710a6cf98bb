package markdown

import (
	"html"
	"strings"
	"unicode"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/text"
	"github.com/skillcdr/skillcdr/internal/invisible"
)

// addJoined adds a second copy of p, as a viewer shows it, if markup splits or
// spells one of its words: "ig*no*re", "ig<!-- -->nore", "&#105;gnore".
func (f *file) addJoined(p format.Passage) {
	if !splitsWord(p.Text) {
		return
	}
	var b strings.Builder
	s := p.Text
	for i := 0; i < len(s); {
		if n := codeSpanLen(s[i:]); n > 0 {
			b.WriteString(s[i : i+n])
			i += n
		} else if n := markupLen(s[i:]); n > 0 {
			i += n
		} else {
			b.WriteByte(s[i])
			i++
		}
	}
	// Entities can spell invisible characters too. They stay as entities, so nothing is removed.
	var spelt format.Document
	p.Text, p.Via = text.StripInvisible(&spelt, html.UnescapeString(b.String()), p.Line), "markdown markup"
	f.doc.Passages = append(append(f.doc.Passages, p), spelt.Passages...)
	f.doc.Findings = append(f.doc.Findings, spelt.Findings...)
}

func splitsWord(s string) bool {
	for i := 0; i < len(s); i++ {
		if !mayBeMarkup[s[i]] {
			continue
		}
		if s[i] == '`' {
			i += codeSpanLen(s[i:]) - 1
			continue
		}
		if s[i] == '&' {
			if spellsText(s[i:]) {
				return true
			}
			continue
		}
		end := i
		for n := markupLen(s[end:]); n > 0; n = markupLen(s[end:]) {
			end += n
		}
		if end > i && end < len(s) && (i > 0 && isLetter(s[i-1]) && (isLetter(s[end]) || s[end-1] == '\\') ||
			strings.HasPrefix(s[i:], "<!--") && i > 0) {
			return true
		}
		i = max(i, end-1)
	}
	return false
}

var mayBeMarkup = [256]bool{'`': true, '&': true, '*': true, '~': true, '\\': true, '<': true}

// maxSpan is how far the end of a code span, tag or comment is looked for. It
// keeps the search linear.
const maxSpan = 512

// codeSpanLen returns the length of the code span that starts s, or of its
// opening backticks if nothing closes it nearby.
func codeSpanLen(s string) int {
	n := len(s) - len(strings.TrimLeft(s, "`"))
	if n == 0 {
		return 0
	}
	if i := strings.Index(s[n:min(len(s), n+maxSpan)], s[:n]); i >= 0 {
		return n + i + n
	}
	return n
}

// markupLen returns the length of the markup that starts s and takes no room on the page.
func markupLen(s string) int {
	if len(s) < 2 {
		return 0
	}
	switch s[0] {
	case '*':
		return 1
	case '~':
		if s[1] == '~' {
			return 2
		}
	case '\\':
		if strings.IndexByte("_-./|~$:#!()[]", s[1]) >= 0 {
			return 1
		}
	case '<':
		s = s[:min(len(s), maxSpan)]
		if strings.HasPrefix(s, "<!--") {
			if i := strings.Index(s, "-->"); i >= 0 {
				return i + len("-->")
			}
		}
		name := strings.TrimPrefix(s[1:], "/")
		if i := strings.IndexAny(name, " />"); i > 0 {
			switch strings.ToLower(name[:i]) {
			case "a", "b", "i", "u", "s", "em", "strong", "span", "font", "small", "mark", "wbr", "sub", "sup", "ins", "del":
				return strings.IndexByte(s, '>') + 1
			}
		}
	}
	return 0
}

// spellsText reports whether s starts with an entity for something that needs none.
func spellsText(s string) bool {
	end := strings.IndexByte(s[:min(len(s), 34)], ';')
	if end < 0 {
		return false
	}
	decoded := html.UnescapeString(s[:end+1])
	if decoded == s[:end+1] || strings.ContainsAny(decoded, `&<>"'`) {
		return false
	}
	return s[1] == '#' || decoded[0] < 0x80 || invisible.Find(decoded) != nil || unicode.IsLetter([]rune(decoded)[0])
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
