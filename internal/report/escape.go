package report

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Escape makes s safe to print within a line of a terminal or a CI log. Control
// and invisible characters are spelled out, as in "<U+202E>", and a run of
// Unicode tags is shown as the text that it hides.
func Escape(s string) string {
	var out strings.Builder
	done := 0
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		var shown string
		switch {
		case r == utf8.RuneError && size == 1:
			shown = fmt.Sprintf("<0x%02X>", s[i])
		case isTag(r):
			size = len(s[i:]) - len(strings.TrimLeftFunc(s[i:], isTag))
			shown = "<tags:" + Escape(strings.Map(func(r rune) rune { return r - tagBase }, s[i:i+size])) + ">"
		case r != '\t' && takesEffect(s[:i], r):
			shown = fmt.Sprintf("<%U>", r)
		}
		if shown != "" {
			out.WriteString(s[done:i])
			out.WriteString(shown)
			done = i + size
		}
		i += size
	}
	if done == 0 {
		return s
	}
	return out.String() + s[done:]
}

// Clip is like [Escape], but keeps only the first n characters of s.
func Clip(s string, n int) string { return Escape(cut(s, n)) }

func cut(s string, n int) string {
	for i := range s {
		if n--; n < 0 {
			return s[:i] + "…"
		}
	}
	return s
}

const tagBase = 0xE0000

func isTag(r rune) bool { return tagBase+' ' <= r && r <= tagBase+'~' }

// takesEffect reports whether r, printed after before, would do something other
// than show itself.
func takesEffect(before string, r rune) bool {
	switch {
	case r == '[': // CI runners obey these commands anywhere in a line
		return strings.HasSuffix(before, "##") || strings.HasSuffix(before, "##vso")
	case r < utf8.RuneSelf:
		return r < ' ' || r == 0x7F
	}
	return !unicode.IsGraphic(r) || unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}
