// Package fold reduces the many ways to write a text to one, for matching.
//
// Folded text is in NFKC and lower case. It has no invisible characters, and
// Latin letters have no accents. Typographic quotes and dashes are ASCII, and
// so are letters of other scripts that stand in for Latin ones; real Russian or
// Greek stays as it is. Letters that were s p a c e d out are joined, and each
// run of blanks is one space. Line feeds stay.
//
// Fold the words that you search for too, unless they are plain ASCII.
package fold

import (
	"sort"
	"unsafe"
)

// String returns s folded.
func String(s string) string { return New(s).Folded }

// A Text is a folded text that can be traced back to its original. It is not
// safe for concurrent use.
type Text struct {
	Folded string

	original string
	join     bool
	trail    *trail // made on first use, because most texts are never traced
}

// New folds s.
func New(s string) *Text {
	return &Text{Folded: fold(s, false, nil, nil), original: s}
}

// Joined folds s, and joins each line that ends in a backslash to the next.
func Joined(s string) *Text {
	return &Text{Folded: fold(s, true, nil, nil), original: s, join: true}
}

// Span returns the bytes of the original that became Folded[start:end].
func (t *Text) Span(start, end int) (int, int) {
	if t.trail == nil {
		t.trail = new(trail)
		fold(t.original, t.join, &t.trail.letters, &t.trail.layout)
	}
	return t.trail.letters.span(t.trail.layout.span(start, end))
}

func fold(s string, join bool, letters, layout *edits) string {
	folded := foldLayout(foldLetters(s, letters), join, layout)
	return unsafe.String(unsafe.SliceData(folded), len(folded)) // nothing else has the bytes
}

// A trail holds the edits of both passes.
type trail struct{ letters, layout edits }

// An edit says that the input from..fromEnd became the output to..toEnd.
type edit struct{ from, fromEnd, to, toEnd int32 }

// edits lists, in order, where a pass did not map byte to byte.
type edits []edit

// add records an edit, unless e is nil.
func (e *edits) add(from, fromEnd, to, toEnd int) {
	if e == nil {
		return
	}
	if n := len(*e); n > 0 && to == toEnd {
		if last := &(*e)[n-1]; last.to == last.toEnd && int(last.fromEnd) == from {
			last.fromEnd = int32(fromEnd)
			return
		}
	}
	*e = append(*e, edit{int32(from), int32(fromEnd), int32(to), int32(toEnd)})
}

func (e edits) span(start, end int) (int, int) {
	from, to := e.source(start)
	if end <= start {
		return from, from
	}
	if end > start+1 {
		_, to = e.source(end - 1)
	}
	return from, to
}

// source returns the input that became the ith byte of output.
func (e edits) source(i int) (start, end int) {
	n := sort.Search(len(e), func(n int) bool { return int(e[n].to) > i })
	if n == 0 {
		return i, i + 1
	}
	last := e[n-1]
	if i < int(last.toEnd) {
		return int(last.from), int(last.fromEnd)
	}
	start = int(last.fromEnd) + i - int(last.toEnd)
	return start, start + 1
}
