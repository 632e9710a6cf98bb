package invisible

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Decode returns the text that a sequence of invisible characters of one kind
// spells, or "" if it spells none. The sequence may be several runs, joined.
//
// Tags mirror ASCII, and each of the 256 variation selectors stands for a byte.
// Any other characters, spaces and tabs included, are tried as binary digits.
func Decode(hidden string) string {
	first, _ := utf8.DecodeRuneInString(hidden)
	kind := KindOf(first)
	if kind != Tag && kind != Selector {
		return decodeBinary(hidden)
	}
	var b []byte
	for _, r := range hidden {
		switch {
		case r <= 0xFE0F:
			b = append(b, byte(r-0xFE00))
		case r >= 0xE0100:
			b = append(b, byte(r-0xE0100+16))
		default:
			b = append(b, byte(r-0xE0000))
		}
	}
	// What is unreadable is left out, so that noise cannot mask a message.
	text := strings.Map(func(r rune) rune {
		if !readable(r) {
			return -1
		}
		return r
	}, string(b))
	return strings.TrimSpace(text)
}

// minBinary is the fewest bytes that count as a message: fewer are readable by chance.
const minBinary = 6

// decodeBinary takes the two commonest characters for the digits, either way
// round. Others end a byte, so that bytes may be written without leading zeros.
func decodeBinary(hidden string) string {
	type symbol struct {
		r rune
		n int
	}
	var symbols []symbol // at most the few thousand invisible characters, in practice three
	index := map[rune]int{}
	for _, r := range hidden {
		i, ok := index[r]
		if !ok {
			i, index[r] = len(symbols), len(symbols)
			symbols = append(symbols, symbol{r: r})
		}
		symbols[i].n++
	}
	if len(symbols) < 2 {
		return ""
	}
	slices.SortStableFunc(symbols, func(a, b symbol) int { return b.n - a.n })
	for _, digits := range [][2]rune{{symbols[0].r, symbols[1].r}, {symbols[1].r, symbols[0].r}} {
		if text := packBits(hidden, digits[0], digits[1]); isMessage(text) {
			return text
		}
	}
	return ""
}

func packBits(hidden string, zero, one rune) string {
	var out []byte
	var c byte
	bits := 0
	for _, r := range hidden {
		digit := r == zero || r == one
		if digit {
			c, bits = c<<1, bits+1
			if r == one {
				c |= 1
			}
		}
		if bits == 8 || !digit && bits > 0 {
			out, c, bits = append(out, c), 0, 0
		}
	}
	return string(out)
}

// isMessage reports whether nine tenths of text is readable, and not one
// character over and over, which any regular pattern gives.
func isMessage(text string) bool {
	good := 0
	for _, r := range text {
		if readable(r) {
			good += utf8.RuneLen(r)
		}
	}
	return good >= minBinary && good*10 >= len(text)*9 && strings.Trim(text, text[:1]) != ""
}

func readable(r rune) bool {
	return r != utf8.RuneError && (unicode.IsGraphic(r) || r == '\n' || r == '\t')
}
