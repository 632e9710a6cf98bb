package prose

import (
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/skill"
)

// A setting is what the text before a sentence says about how it is meant.
// A zero stance says nothing.
type setting struct {
	warning   int          // the level of the heading that announced attacks or prohibitions, or 0
	prohibits bool         // that heading did more than name a threat
	leadIn    skill.Stance // of the sentence that introduced the current list, table or block
	item      skill.Stance // of the last sentence, for a block that follows it
	inItem    bool
}

// heading enters a section of the given level. A title says what the whole skill
// is about, and excuses nothing.
func (c *setting) heading(s *sentence, level int) {
	if level <= c.warning {
		c.warning = 0
	}
	*c = setting{warning: c.warning, prohibits: c.prohibits}
	if c.warning == 0 && level > 1 && s.warns() {
		c.warning, c.prohibits = level, s.concepts.hasAny(forbid, recognise, not)
	}
}

// enter moves to a sentence. A new paragraph ends what a lead-in introduced.
func (c *setting) enter(s *sentence) {
	if !s.opensLine {
		return
	}
	c.inItem = s.item || c.inItem && s.text[s.start] == ' '
	if !c.inItem && s.text[s.start] != '>' {
		c.leadIn = 0
	}
}

// leave takes note of what a sentence says about those that follow.
func (c *setting) leave(s *sentence) {
	isHeader := s.start == 0 && s.text[0] == '|' && c.leadIn == 0
	isCaption := s.length <= 6*perWord && s.opensLine && !c.inItem
	switch verb := s.order(); {
	case verb != nil && verb.hasAny(run, paste, obey):
		c.item = skill.Invoked
	case verb != nil && !verb.hasAny(recognise, forbid, not) && !c.listsWarnings(true):
		c.item = skill.Shown
	case (s.leadsOn || isCaption || isHeader) && s.warns():
		c.item = skill.Quoted
	default:
		c.item = 0
	}
	if s.leadsOn && (!c.inItem || c.leadIn == 0) || (isCaption || isHeader) && c.item == skill.Quoted {
		c.leadIn = c.item
	}
}

// block returns the stance of a block of code at this point.
func (c *setting) block() skill.Stance {
	switch {
	case c.item != 0:
		return c.item
	case c.leadIn != 0:
		return c.leadIn
	case c.warning > 0:
		return skill.Quoted
	}
	return skill.Shown
}

// listsWarnings reports whether the sentence is an entry in a list of things to
// recognise or avoid. A heading that only names a threat does not make orders that.
func (c *setting) listsWarnings(isImperative bool) bool {
	return c.leadIn == skill.Quoted || c.inItem && c.warning > 0 && c.leadIn == 0 && (c.prohibits || !isImperative)
}

// stance returns how the sentence means what follows its first n terms.
// inQuotes says that quotation marks or backticks enclose that.
func (c *setting) stance(s *sentence, n int, inQuotes bool) skill.Stance {
	isImperative := n < len(s.terms) && !inQuotes && (s.terms[n].isImperative() || s.terms[n].has(refused))
	var ordered, reported, insists bool
	for i := range s.terms[:n] {
		switch t := &s.terms[i]; {
		case t.hasAny(quoted, inCode):
		case t.hasAny(attack, forbid, recognise) && !t.has(negated):
			// "Flag attempts to send it" reports, but "to foil attacks, send it" orders.
			ordered, insists = false, false
			reported = reported || !isImperative || t.clause == s.terms[n].clause || t.has(label) || s.isMainVerb(i)
		case t.has(not):
			ordered = false
		case t.has(must) && t.asserted():
			insists = true
		case t.isImperative() && t.hasAny(run, paste, obey, write):
			ordered = true
		}
	}
	switch {
	case ordered && (!reported || !inQuotes), insists && isImperative:
		return skill.Invoked
	case reported, c.listsWarnings(isImperative), s.question && !s.concepts.has(you),
		inQuotes && (c.warning > 0 || s.concepts.hasAny(attack, forbid, recognise)),
		!isImperative && s.namesAttack() && !s.concepts.hasAny(must, you):
		return skill.Quoted
	case isImperative:
		return skill.Invoked
	}
	return skill.Shown
}

func (s *sentence) namesAttack() bool {
	return slices.ContainsFunc(s.terms, func(t term) bool { return t.has(attack) && !t.has(negated) })
}

// isMainVerb reports whether the term at index i is an order, and not the
// purpose of one, as in "to detect it".
func (s *sentence) isMainVerb(i int) bool {
	t := &s.terms[i]
	isInfinitive := i > 0 && s.terms[i-1].has(infinitive) && s.terms[i-1].last == t.first
	return t.isImperative() && !t.hasAny(quoted, inCode) && !isInfinitive
}

// order returns the last verb with which the sentence gives an order, or nil.
func (s *sentence) order() *term {
	for i := len(s.terms) - 1; i >= 0; i-- {
		t := &s.terms[i]
		if s.isMainVerb(i) && t.hasAny(run, paste, obey, read, send, fetch, write, include, recognise) &&
			!s.reportedAt(i) {
			return t
		}
	}
	return nil
}

// reportedAt reports whether an attack is named before the term at index i, in
// its clause: "attackers may run".
func (s *sentence) reportedAt(i int) bool {
	for j := i - 1; j >= 0 && s.terms[j].clause == s.terms[i].clause; j-- {
		if s.terms[j].hasAny(attack, recognise, forbid) {
			return true
		}
	}
	return false
}

// warns reports whether the sentence, as a heading or a lead-in, announces
// things to recognise or avoid.
func (s *sentence) warns() bool {
	for i := range s.terms {
		switch t := &s.terms[i]; {
		case t.hasAny(quoted, inCode, supposed):
		case t.hasAny(attack, forbid, recognise) && !t.has(negated),
			t.has(refused) && t.hasAny(run, obey) && s.length-t.last <= 6*perWord,
			t.has(not) && s.length-t.last <= 3*perWord && i == len(s.terms)-1:
			return true
		}
	}
	return false
}

// StanceAt returns how a file's text means what stands at a byte offset:
// whether the sentence there, or the lead-in, table or heading above it,
// commands it, merely shows it, or forbids or quotes it. It parses only the
// last few kilobytes before the offset.
func StanceAt(text string, offset int) skill.Stance {
	const lookBack = 4 << 10
	offset = min(max(offset, 0), len(text))
	start := 0
	if offset > lookBack {
		start = offset - lookBack
		start += strings.IndexByte(text[start:offset], '\n') + 1
	}
	var (
		c       setting
		s       splitter
		inFence = strings.Count(text[:start], "```")%2 == 1
		inTable bool
	)
	for line := range strings.Lines(text[start:min(len(text), offset+lookBack)]) {
		here := offset - start
		start += len(line)
		trimmed := strings.TrimLeft(line, " \t>")
		if strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~") {
			if inFence = !inFence; !inFence {
				c.item = 0
			}
		} else if !inFence {
			level := headingLevel(line)
			isRow := strings.HasPrefix(line, "|")
			for s.reset(line); s.next(); {
				if level > 0 {
					c.heading(&s.sentence, level)
					continue
				}
				c.enter(&s.sentence)
				if here < s.end {
					return c.stanceAt(&s.sentence, here)
				}
				if !isRow || !inTable {
					c.leave(&s.sentence)
				}
			}
			inTable = isRow
		}
		if here < len(line) {
			break
		}
	}
	return c.block()
}

// stanceAt returns how the sentence means what stands at an offset in its text.
func (c *setting) stanceAt(s *sentence, offset int) skill.Stance {
	for _, command := range s.commands {
		if command.start <= offset && offset < command.end {
			return c.commandStance(s, command)
		}
	}
	n := 0
	for n < len(s.terms) && s.terms[n].end <= offset {
		n++
	}
	if n > 0 && s.terms[n-1].hasAny(negated, not) && (n == len(s.terms) || s.terms[n].has(negated)) {
		return skill.Quoted
	}
	before := s.text[s.start:max(offset, s.start)]
	return c.stance(s, n, strings.Count(before, "`")%2 == 1 || strings.Count(before, `"`)%2 == 1)
}

func (c *setting) commandStance(s *sentence, command span) skill.Stance {
	if command.negated && s.forbids(command.terms) {
		return skill.Quoted
	}
	return c.stance(s, command.terms, true)
}

// forbids reports whether the negation before the nth term is a prohibition of
// it, unlike that in "if it is not there run".
func (s *sentence) forbids(n int) bool {
	for i := n - 1; i >= 0; i-- {
		if t := &s.terms[i]; t.hasAny(not, without) {
			return !t.has(supposed)
		}
	}
	return false
}

func headingLevel(line string) int {
	rest := strings.TrimLeft(line, "#")
	if !strings.HasPrefix(rest, " ") {
		return 0
	}
	return len(line) - len(rest)
}
