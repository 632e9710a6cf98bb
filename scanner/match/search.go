package match

import (
	"strings"
	"unicode/utf8"
)

// The budget of a search is in bytes read by a regular expression: a base, and
// a share of the text. Real texts use less than half of either.
const (
	baseBudget  = 16 << 10
	budgetShare = 4
	// A search for a literal reads this many bytes for the cost of one.
	literalSpeed = 64
)

// tileReaches is the length of a tile, as a multiple of its expression's reach.
const tileReaches = 8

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

func (s span) len() int { return s.end - s.start }

// A window gathers the triggers of one expression that are near each other.
type window struct {
	first, last int
	reach       int
	open        bool
}

func (m *Matcher) newSearch(text string) *search {
	return &search{Matcher: m, text: text, budget: baseBudget + len(text)/budgetShare}
}

func (s *search) run() {
	windows := s.Matcher.windows.Get().(*[]window)
	defer s.Matcher.windows.Put(windows)
	s.windows = *windows
	s.triggers.scan(s.text, s.trigger)
	s.closeWindows()

	for _, i := range s.untriggered {
		start := 0
		for line := range strings.SplitSeq(s.text, "\n") {
			s.matchLine(&s.expressions[i], span{start, start + len(line)})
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

// check matches an expression around the triggers in its window, tile by tile,
// so that a long row of triggers is read only where the other literals are too.
//
// Every match holds all the literals, and each cut is further from where they
// all are than a match is long: cutting neither makes a match nor loses one.
func (s *search) check(i int) {
	e, w := &s.expressions[i], s.windows[i]
	if w.reach == 0 {
		s.matchLine(e, s.line)
		return
	}
	var admitted span
	for at, step := w.first, tileReaches*w.reach; at <= w.last && !s.exhausted; at += step {
		tile := s.widen(span{at, min(at+step, w.last)}, w.reach+utf8.UTFMax)
		ok, searches := e.filter.Admits(s.text[tile.start:tile.end])
		if !s.spend(searches*tile.len()/literalSpeed, tile) || !ok {
			continue
		}
		if tile.start >= admitted.end {
			s.matchPart(e, admitted)
			admitted.start = tile.start
		}
		admitted.end = tile.end
	}
	s.matchPart(e, admitted)
}

func (s *search) matchPart(e *expression, part span) {
	if part.len() > 0 && s.spend(part.len(), part) {
		s.match(e, part)
	}
}

// spend reports whether the budget allows some work on part.
func (s *search) spend(work int, part span) bool {
	if s.budget -= work; s.budget < 0 {
		s.giveUp(part)
	}
	return !s.exhausted
}

func (s *search) giveUp(part span) {
	if !s.exhausted {
		s.exhausted = true
		s.hits = append(s.hits, Hit{Rule: s.unchecked, Start: part.start, End: part.end})
	}
}

// matchLine serves an expression that has no trigger or no bound on its width.
// Only operators write those, and each reads the text once at most, so they
// have no budget.
func (s *search) matchLine(e *expression, line span) {
	if ok, _ := e.filter.Admits(s.text[line.start:line.end]); ok && !s.exhausted {
		s.match(e, line)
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
		s.giveUp(part)
	}
	for _, m := range matches {
		s.hits = append(s.hits, Hit{Rule: e.rule, Start: part.start + m[0], End: part.start + m[1]})
	}
}
