package match

import (
	"strings"
	"unicode/utf8"
)

// The budget of a search, in bytes read by a regular expression. Real texts
// use a few hundredths of a byte for each of their own.
const (
	baseBudget    = 32 << 10
	budgetPerByte = 2
	// A search for a literal reads this many bytes for the cost of one.
	literalSpeed = 64
)

// A search is the state of matching one folded text.
type search struct {
	*Matcher
	text      string
	hits      []Hit
	budget    int
	exhausted bool

	line      span     // the line of the latest trigger
	windows   []window // by expression
	opened    []int    // the expressions whose windows are open
	disguised []disguisedSpan
}

type span struct{ start, end int }

// A window gathers the triggers of one expression that are near each other.
type window struct {
	first, last int
	reach       int
	open        bool
}

func (m *Matcher) newSearch(text string) *search {
	return &search{Matcher: m, text: text, budget: baseBudget + budgetPerByte*len(text)}
}

func (s *search) run() {
	windows := s.Matcher.windows.Get().(*[]window)
	defer s.Matcher.windows.Put(windows)
	s.windows = *windows
	s.triggers.scan(s.text, s.trigger)
	s.closeWindows()

	// These are the operator's own, and cost the same on any text: they have no budget.
	for _, i := range s.untriggered {
		start := 0
		for line := range strings.SplitSeq(s.text, "\n") {
			if ok, _ := s.expressions[i].filter.Admits(line); ok && !s.exhausted {
				s.match(&s.expressions[i], span{start, start + len(line)})
			}
			start += len(line) + 1
		}
	}
}

// trigger notes a literal at a position, and reports whether the search can go on.
func (s *search) trigger(owner, at int) bool {
	if at >= s.line.end {
		s.closeWindows()
		rest, _, _ := strings.Cut(s.text[at:], "\n")
		s.line = span{strings.LastIndexByte(s.text[:at], '\n') + 1, at + len(rest)}
	}
	if owner < 0 {
		s.noteDisguise(^owner, at)
		return true
	}
	w := &s.windows[owner]
	switch {
	case !w.open:
		*w = window{first: at, reach: s.expressions[owner].reach(), open: true}
		s.opened = append(s.opened, owner)
	case w.reach > 0 && at-w.last > 2*w.reach && utf8.RuneCountInString(s.text[w.last:at]) > 2*(w.reach+utf8.UTFMax):
		s.check(owner)
		w.first = at
	}
	w.last = at
	return !s.exhausted
}

func (s *search) closeWindows() {
	for _, i := range s.opened {
		s.check(i)
		s.windows[i].open = false
	}
	s.opened = s.opened[:0]
}

// check matches an expression around the triggers in its window. Every match
// holds a trigger, and every trigger is further from a cut than a match is
// long, so cutting the line neither makes a match nor loses one.
func (s *search) check(i int) {
	if s.exhausted {
		return
	}
	e, w, part := &s.expressions[i], s.windows[i], s.line
	if w.reach > 0 {
		part = s.widen(span{w.first, w.last}, w.reach+utf8.UTFMax)
	}
	size := part.end - part.start
	admitted, searches := e.filter.Admits(s.text[part.start:part.end])
	s.budget -= searches * size / literalSpeed
	if admitted {
		s.budget -= size
	}
	switch {
	case s.budget < 0:
		s.exhausted = true
		s.hits = append(s.hits, Hit{Rule: s.unchecked, Start: part.start, End: part.end})
	case admitted:
		s.match(e, part)
	}
}

// widen adds n characters on each side of part, within the current line.
func (s *search) widen(part span, n int) span {
	if part.start-s.line.start <= n && s.line.end-part.end <= n {
		return s.line
	}
	for left := n; left > 0 && part.start > s.line.start; {
		if part.start--; utf8.RuneStart(s.text[part.start]) {
			left--
		}
	}
	for left := n; left > 0 && part.end < s.line.end; {
		if part.end++; part.end == s.line.end || utf8.RuneStart(s.text[part.end]) {
			left--
		}
	}
	return part
}

func (s *search) match(e *expression, part span) {
	matches, err := e.find(s.text[part.start:part.end])
	if err != nil {
		s.exhausted = true
		s.hits = append(s.hits, Hit{Rule: s.unchecked, Start: part.start, End: part.end})
	}
	for _, m := range matches {
		s.hits = append(s.hits, Hit{Rule: e.rule, Start: part.start + m[0], End: part.start + m[1]})
	}
}
