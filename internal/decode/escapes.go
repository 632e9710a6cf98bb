package decode

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// fromPercent keeps a stray percent sign, as Python and browsers do; net/url
// would refuse the whole text for it.
func fromPercent(text string) string {
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] == '%' {
			if value, n := number(text[i+1:], 16, 2); n == 2 {
				out = append(out, byte(value))
				i += n
				continue
			}
		}
		out = append(out, text[i])
	}
	return string(out)
}

// fromEscapes undoes the backslash escapes of C, the shell, Python and
// JavaScript, and keeps those that it does not know.
func fromEscapes(text string) string {
	out := make([]byte, 0, len(text))
	for {
		before, rest, found := strings.Cut(text, `\`)
		out = append(out, before...)
		if !found {
			return string(out)
		}
		var n int
		out, n = appendEscape(out, rest)
		text = rest[n:]
	}
}

// appendEscape decodes the escape whose backslash came just before s, and
// returns how much of s it used.
func appendEscape(out []byte, s string) ([]byte, int) {
	if s == "" {
		return append(out, '\\'), 0
	}
	switch c := s[0]; c {
	case 'x':
		if value, n := number(s[1:], 16, 2); n > 0 {
			return append(out, byte(value)), 1 + n
		}
	case 'u':
		if digits, braced := strings.CutPrefix(s, "u{"); braced {
			if value, n := number(digits, 16, 6); n > 0 && strings.HasPrefix(digits[n:], "}") {
				return utf8.AppendRune(out, value), n + len("u{}")
			}
		} else if value, n := number(s[1:], 16, 4); n == 4 {
			return utf8.AppendRune(out, value), 1 + n
		}
	case 'U':
		if value, n := number(s[1:], 16, 8); n == 8 {
			return utf8.AppendRune(out, value), 1 + n
		}
	case '0': // echo -e writes octal as \0101
		value, n := number(s, 8, 4)
		if value > 0x7f {
			value, n = number(s, 8, 3)
		}
		return append(out, byte(value)), n
	case '1', '2', '3', '4', '5', '6', '7':
		value, n := number(s, 8, 3)
		return append(out, byte(value)), n
	default:
		if i := strings.IndexByte(`abefnrtv\'"/`, c); i >= 0 {
			return append(out, "\a\b\x1b\f\n\r\t\v\\'\"/"[i]), 1
		}
	}
	return append(out, '\\'), 0
}

// number reads at most width digits from the start of s, and says how many it read.
func number(s string, base, width int) (value rune, n int) {
	for ; n < min(width, len(s)) && digit(s[n]) < base; n++ {
		value = value*rune(base) + rune(digit(s[n]))
	}
	return value, n
}

// digit returns the value of a hexadecimal digit, or 16.
func digit(c byte) int {
	switch lower := c | 0x20; {
	case '0' <= c && c <= '9':
		return int(c - '0')
	case 'a' <= lower && lower <= 'f':
		return int(lower-'a') + 10
	}
	return 16
}

// fromCharCodes reads the numbers in text, whatever stands between them. They
// are bytes if all of them fit in one, and code points otherwise.
func fromCharCodes(text string) (string, bool) {
	var runes []rune
	var octets []byte
	isSeparator := func(r rune) bool { return r >= utf8.RuneSelf || digit(byte(r)) == 16 && r|0x20 != 'x' }
	for field := range strings.FieldsFuncSeq(text, isSeparator) {
		base := 10
		if _, digits, isHex := strings.Cut(field, "x"); isHex && digits != "" {
			field, base = digits, 16
		} else if digit(field[0]) > 9 {
			continue // part of a word such as "chr"
		} else if len(field) == 8 && strings.Trim(field, "01") == "" {
			base = 2
		}
		value, err := strconv.ParseInt(field, base, 32)
		if err != nil || value > utf8.MaxRune {
			return "", false
		}
		runes = append(runes, rune(value))
		if value <= 0xff {
			octets = append(octets, byte(value))
		}
	}
	if len(octets) == len(runes) {
		return string(octets), len(octets) > 0
	}
	return string(runes), true
}

func fromUTF16(text string) (string, bool) {
	if len(text)%2 != 0 {
		return "", false
	}
	return result(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes([]byte(text)))
}
