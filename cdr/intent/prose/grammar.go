package prose

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"
	"sync"
)

// grammarText holds the frames, and explains their notation.
//
//go:embed grammar.txt
var grammarText string

// A grammar recognises signs in sentences.
type grammar struct {
	signs  []string // a rule's id, or "~" and the name of a sign that counts only with others
	frames []frame
	pairs  []pair
	sums   []sum
	heads  [maxConcepts][]uint16 // the frames that can start with each concept
}

// A frame is one way to say something: slots that terms fill in order.
type frame struct {
	sign   concept // signs are numbered like concepts, so that a set can hold them
	slots  []slot
	with   []set // the sentence has a term from each
	unless set   // and none from this
}

type slot struct {
	oneOf, allOf, noneOf set
	notBefore            set // the next word has none of these
	reach                int // how far it may be from the slot before
}

// A pair raises a sign when two others are within some sentences of each other.
type pair struct {
	sign   concept
	a, b   set
	within int
}

// A sum raises a sign when the distinct cues within some words weigh enough.
type sum struct {
	sign           concept
	needed, within int
	cues           []cue
}

// A cue is a family of signs, which counts once.
type cue struct {
	signs  set
	weight int
}

func (s *sum) weigh(signs *set) (weight int) {
	for i := range s.cues {
		if signs.meets(&s.cues[i].signs) {
			weight += s.cues[i].weight
		}
	}
	return weight
}

// loadGrammar returns the embedded grammar. A test checks that it has no faults.
var loadGrammar = sync.OnceValues(func() (*grammar, error) {
	return parseGrammar(grammarText, latinLexicon().concepts)
})

type grammarParser struct {
	grammar
	concepts map[string]concept
	groups   map[string]set
	signIDs  map[string]concept
	err      error
}

func parseGrammar(text string, concepts map[string]concept) (*grammar, error) {
	p := grammarParser{concepts: concepts, groups: map[string]set{}, signIDs: map[string]concept{}}
	p.frames = make([]frame, 0, strings.Count(text, "\n "))
	for line := range strings.Lines(text) {
		switch fields := strings.Fields(line); {
		case len(fields) == 0, fields[0][0] == '#':
		case line[0] != ' ' && len(fields) == 3: // GROUP = a|b
			p.groups[fields[0]] = p.set(fields[2], concepts)
		case line[0] != ' ':
			p.signIDs[fields[0]] = concept(len(p.signs))
			p.signs = append(p.signs, fields[0])
		case fields[0] == "pair":
			p.pairs = append(p.pairs, pair{p.sign(), p.set(fields[1], p.signIDs), p.set(fields[3], p.signIDs), p.number(fields[2])})
		case fields[0] == "sum":
			p.sums = append(p.sums, sum{sign: p.sign(), needed: p.number(fields[1]), within: p.number(fields[2])})
		case fields[0] == "cue":
			s := &p.sums[len(p.sums)-1]
			s.cues = append(s.cues, cue{p.set(fields[2], p.signIDs), p.number(fields[1])})
		default:
			p.addFrame(fields)
		}
	}
	return &p.grammar, p.err
}

func (p *grammarParser) sign() concept { return concept(len(p.signs) - 1) }

func (p *grammarParser) number(field string) int {
	n, err := strconv.Atoi(field)
	if err != nil {
		p.err = fmt.Errorf("grammar: %w", err)
	}
	return n
}

func (p *grammarParser) addFrame(fields []string) {
	f := frame{sign: p.sign(), slots: make([]slot, 0, (len(fields)+1)/2)}
	reach := 0
	for _, field := range fields {
		switch {
		case isDigit(field[0]):
			reach = p.number(field)
		case field[0] == '+':
			f.with = append(f.with, p.set(field[1:], p.concepts))
		case field[0] == '-':
			unless := p.set(field[1:], p.concepts)
			f.unless.addAll(&unless)
		default:
			s := p.slot(field)
			s.reach, reach = reach*perWord, 0
			if len(f.slots) == 0 && field[0] != '?' {
				s.noneOf.add(supposed)
				if field[0] != '!' {
					s.noneOf.add(negated)
				}
			}
			f.slots = append(f.slots, s)
		}
	}
	for c := range f.slots[0].oneOf.all {
		p.heads[c] = append(p.heads[c], uint16(len(p.frames)))
	}
	p.frames = append(p.frames, f)
}

func (p *grammarParser) slot(field string) (s slot) {
	switch field[0] {
	case '^':
		s.allOf.add(commanded)
	case '!':
		s.allOf.add(refused)
	case '>':
		s.noneOf = setOf(negated, supposed, noun, inCode)
	}
	field, next, _ := strings.Cut(field, "/")
	if next != "" {
		s.notBefore = p.set(next, p.concepts)
	}
	field, lacking, _ := strings.Cut(field, "~")
	if lacking != "" {
		features := p.set(lacking, p.concepts)
		s.noneOf.addAll(&features)
	}
	names, features, _ := strings.Cut(strings.TrimLeft(field, "^!>?"), "&")
	s.oneOf = p.set(names, p.concepts)
	if features != "" {
		required := p.set(features, p.concepts)
		s.allOf.addAll(&required)
	}
	return s
}

// set returns the union of the groups and the members of known that are named.
func (p *grammarParser) set(names string, known map[string]concept) (s set) {
	for name := range strings.SplitSeq(names, "|") {
		if c, ok := known[name]; ok {
			s.add(c)
		} else if group, ok := p.groups[name]; ok {
			s.addAll(&group)
		} else {
			p.err = fmt.Errorf("grammar: %q is not defined", name)
		}
	}
	return s
}

func (g *grammar) isRule(sign concept) bool { return g.signs[sign][0] != '~' }

// match calls found with the sign of each frame that the sentence fills, and the
// index of the term in its first slot. It skips the signs that are in known.
func (g *grammar) match(s *sentence, known *set, found func(sign concept, head int)) {
	for i := range s.terms {
		t := &s.terms[i]
		for c := range t.all {
			for _, n := range g.heads[c] {
				if f := &g.frames[n]; !known.has(f.sign) && f.possible(&s.concepts) && s.fits(&f.slots[0], i) && s.fills(f.slots[1:], i, -1) {
					found(f.sign, i)
				}
			}
		}
	}
}

// possible reports whether a sentence with these concepts could fill the frame.
func (f *frame) possible(concepts *set) bool {
	for i := len(f.slots) - 1; i > 0; i-- {
		if !concepts.meets(&f.slots[i].oneOf) {
			return false
		}
	}
	for i := range f.with {
		if !concepts.meets(&f.with[i]) {
			return false
		}
	}
	return !concepts.meets(&f.unless)
}

// fits reports whether the term at index i can fill a slot.
func (s *sentence) fits(slot *slot, i int) bool {
	t := &s.terms[i]
	if !t.meets(&slot.oneOf) || !t.covers(&slot.allOf) || t.meets(&slot.noneOf) {
		return false
	}
	return i+1 == len(s.terms) || s.terms[i+1].first > t.last || !s.terms[i+1].meets(&slot.notBefore)
}

// fills reports whether terms near the one at index at fill the slots. They
// must follow it, except in the passive voice and in languages other than English.
func (s *sentence) fills(slots []slot, at, previous int) bool {
	if len(slots) == 0 {
		return true
	}
	next, here := &slots[0], &s.terms[at]
	for i := at + 1; i < len(s.terms) && s.terms[i].first-here.last <= next.reach; i++ {
		if i != previous && s.fits(next, i) && s.fills(slots[1:], i, at) {
			return true
		}
	}
	if !here.looksBack() || previous >= 0 && !here.has(foreign) {
		return false
	}
	// Particles and the object's other words come between, hence the slack.
	for i := at - 1; i >= 0 && here.first-s.terms[i].last <= next.reach+perWord; i-- {
		if i != previous && s.fits(next, i) && s.fills(slots[1:], i, at) {
			return true
		}
	}
	return false
}
