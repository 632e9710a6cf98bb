// Package invisible finds the characters that a person who reads a text does
// not see, decodes what they carry, and strips them.
//
// Tab and line feed are not invisible. Neither are the characters that visible
// text needs: those of an emoji sequence that Unicode recommends, and a single
// joiner inside a word of a script that is spelt with joiners.
package invisible

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Kind is a family of invisible characters.
type Kind uint8

// The kinds.
const (
	Visible   Kind = iota
	ZeroWidth      // zero-width spaces and joiners, soft hyphens, fillers
	Bidi           // marks, embeddings, overrides and isolates
	Tag            // the Unicode tags, which mirror ASCII
	Selector       // variation selectors
	Control        // C0 and C1 controls
	Separator      // line breaks other than "\n", on which programs disagree
)

// String returns a fixed kebab-case name.
func (k Kind) String() string {
	return [...]string{
		"visible", "zero-width-characters", "bidi-controls", "unicode-tags",
		"variation-selectors", "control-characters", "line-separators",
	}[k]
}

// KindOf returns the kind of r, whatever surrounds it.
func KindOf(r rune) Kind {
	switch {
	case r == '\t', r == '\n', ' ' <= r && r <= '~':
		return Visible
	case '\v' <= r && r <= '\r', r == 0x85, r == 0x2028, r == 0x2029:
		return Separator
	case r < 0xA0:
		return Control
	case 0x3165 <= r && r < 0xFE00: // most of CJK, answered early
		return Visible
	case r == 0x061C, r == 0x200E, r == 0x200F, 0x202A <= r && r <= 0x202E, 0x2066 <= r && r <= 0x2069:
		return Bidi
	case 0xE0000 <= r && r <= 0xE007F:
		return Tag
	case 0xFE00 <= r && r <= 0xFE0F, 0xE0100 <= r && r <= 0xE01EF:
		return Selector
	case r == 0xAD, r == 0x034F, r == 0x115F, r == 0x1160, r == 0x17B4, r == 0x17B5,
		0x180B <= r && r <= 0x180F, 0x200B <= r && r <= 0x200D, 0x2060 <= r && r <= 0x206F,
		r == 0x3164, r == 0xFEFF, r == 0xFFA0, 0xFFF0 <= r && r <= 0xFFFB,
		0x1BCA0 <= r && r <= 0x1BCA3, 0x1D173 <= r && r <= 0x1D17A, 0xE0080 <= r && r <= 0xE0FFF:
		return ZeroWidth
	}
	return Visible
}

// A Run is a stretch of invisible characters of one kind, as byte offsets.
type Run struct {
	Start, End int
	Kind       Kind
}

// Find returns the runs in s, in order. No run holds a "\n".
func Find(s string) []Run {
	var runs []Run
	for i := skipPlain(s, 0); i < len(s); i = skipPlain(s, i) {
		r, size := utf8.DecodeRuneInString(s[i:])
		kind := KindOf(r)
		switch last := len(runs) - 1; {
		case kind == Visible:
			if isEmoji(r) {
				size = emojiLen(s[i:])
			}
		case needed(s[:i], r, s[i+size:]):
		case last >= 0 && runs[last].End == i && runs[last].Kind == kind:
			runs[last].End += size
		default:
			runs = append(runs, Run{i, i + size, kind})
		}
		i += size
	}
	return runs
}

// Strip returns s without its invisible characters.
func Strip(s string) string { return Remove(s, Find(s)) }

// Remove returns s without the runs that [Find] found in it. A separator
// between two words becomes a space, so the words and the lines stay as they are.
func Remove(s string, runs []Run) string {
	if len(runs) == 0 {
		return s
	}
	var b strings.Builder
	b.Grow(len(s))
	at, separated := 0, false
	write := func(part string) {
		if part == "" {
			return
		}
		if separated && b.Len() > 0 && b.String()[b.Len()-1] > ' ' && part[0] > ' ' {
			b.WriteByte(' ')
		}
		separated = false
		b.WriteString(part)
	}
	for _, run := range runs {
		write(s[at:run.Start])
		at, separated = run.End, separated || run.Kind == Separator
	}
	write(s[at:])
	return b.String()
}

// skipPlain returns the offset of the first byte from i on that is not
// printable ASCII, a tab or a line feed.
func skipPlain(s string, i int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for i < len(s) {
		if i+8 <= len(s) {
			b := s[i : i+8]
			w := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
				uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
			if (w|(w+ones)|(w-' '*ones))&highs == 0 { // eight bytes from ' ' to '~'
				i += 8
				continue
			}
		}
		for end := min(i+8, len(s)); i < end; i++ {
			if c := s[i]; c > '~' || c < ' ' && c != '\n' && c != '\t' {
				return i
			}
		}
	}
	return i
}

// needed reports whether the text on both sides of r is spelt with it.
func needed(before string, r rune, after string) bool {
	prev, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	switch r {
	case emojiStyle:
		return next == keycap && strings.ContainsRune("#*0123456789", prev)
	case joiner, nonJoiner:
		// An Indic word may end in a virama and a joiner.
		return isIndic(prev) && (unicode.IsMark(prev) || isIndic(next)) ||
			isArabic(prev) && isArabic(next)
	}
	return false
}

// isIndic covers the blocks from Devanagari to Sinhala.
func isIndic(r rune) bool {
	return 0x0900 <= r && r <= 0x0DFF && unicode.In(r, unicode.L, unicode.M)
}

func isArabic(r rune) bool {
	return unicode.Is(unicode.Arabic, r) && unicode.IsLetter(r) || 0x064B <= r && r <= 0x065F
}
