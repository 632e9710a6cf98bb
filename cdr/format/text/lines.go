package text

import (
	"errors"
	"slices"
	"strings"
)

// CountLines returns the number of lines in s. The last need not be ended.
func CountLines(s string) int {
	n := strings.Count(s, "\n")
	if s != "" && s[len(s)-1] != '\n' {
		n++
	}
	return n
}

// CheckLineEnds refuses text whose lines mostly end in a lone "\r": some
// programs read it as many lines and others as one.
func CheckLineEnds(s string) error {
	if n := strings.Count(s, "\r"); n > 1 && n > strings.Count(s, "\n")+1 {
		return errors.New("lines end in a lone carriage return: save the file with LF or CRLF line ends")
	}
	return nil
}

// An Index holds the offset at which each line of a text starts, and then the
// text's length.
type Index []int

// NewIndex returns the index of s.
func NewIndex(s string) Index {
	x := make(Index, 1, CountLines(s)+1)
	for line := range strings.Lines(s) {
		x = append(x, x[len(x)-1]+len(line))
	}
	return x
}

// Line returns the number, from 1, of the line that holds the byte at offset.
// The end of the text is on its last line.
func (x Index) Line(offset int) int {
	n, _ := slices.BinarySearch(x[:len(x)-1], offset+1)
	return n
}

// An Edit replaces the bytes of a text from Start up to End.
type Edit struct {
	Start, End int
	With       string
}

// Apply returns s after the edits, which are in order of Start. What two edits
// overlap on is left out once.
func Apply(s string, edits []Edit) string {
	if len(edits) == 0 {
		return s
	}
	var b strings.Builder
	b.Grow(len(s))
	at := 0
	for _, e := range edits {
		b.WriteString(s[at:max(at, e.Start)])
		b.WriteString(e.With)
		at = max(at, e.End)
	}
	b.WriteString(s[at:])
	return b.String()
}
