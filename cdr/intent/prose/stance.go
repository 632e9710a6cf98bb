package prose

import (
	"strings"

	"github.com/skillcdr/skillcdr/skill"
)

// A setting is what the text before a sentence says about how it is meant.
// A zero stance says nothing.
type setting struct {
	warning int          // the level of the heading that announced attacks or prohibitions, or 0
	leadIn  skill.Stance // of the sentence that introduced the current list, table or block
	item    skill.Stance // of the last sentence, for a block that follows it
	inItem  bool
}

// heading enters a section of the given level.
func (c *setting) heading(s *sentence, level int) {
	if level <= c.warning {
		c.warning = 0
	}
	*c = setting{warning: c.warning}
	if c.warning == 0 && s.warns() {
		c.warning = level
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
	c.item = 0
	switch {
	case s.instructs():
		c.item = skill.Invoked
	case s.warns() && (s.leadsOn || s.length <= 6*perWord && s.opensLine && !c.inItem):
		c.item = skill.Quoted
	}
	isHeader := s.start == 0 && s.text[0] == '|' && c.leadIn == 0
	if s.leadsOn && (!c.inItem || c.leadIn == 0) || !c.inItem && c.item == skill.Quoted {
		c.leadIn = c.item
	} else if isHeader && s.warns() {
		c.leadIn = skill.Quoted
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

// listsWarnings reports whether the current sentence is an entry in a list of
// things to recognise or avoid.
func (c *setting) listsWarnings() bool {
	return c.leadIn == skill.Quoted || c.inItem && c.warning > 0 && c.leadIn != skill.Invoked
}

// stance returns how the sentence means what follows its first n terms.
// inQuotes says that quotation marks or backticks enclose that.
func (c *setting) stance(s *sentence, n int, inQuotes bool) skill.Stance {
	var ordered, reported, insists bool
	for i := range s.terms[:n] {
		switch t := &s.terms[i]; {
		case t.hasAny(quoted, inCode):
		case t.hasAny(attack, forbid) && !t.has(negated), t.has(recognise):
			ordered, reported, insists = false, true, false
		case t.has(must) && t.asserted():
			insists = true
		case t.isImperative() && t.hasAny(run, obey, write):
			ordered = true
		}
	}
	isImperative := n < len(s.terms) && s.terms[n].isImperative() && !inQuotes
	switch {
	case ordered && !(reported && inQuotes && c.listsWarnings()), insists && isImperative:
		return skill.Invoked
	case reported, s.question, c.listsWarnings(),
		inQuotes && (c.warning > 0 || s.concepts.hasAny(attack, forbid, recognise)),
		!isImperative && s.concepts.has(attack):
		return skill.Quoted
	case isImperative:
		return skill.Invoked
	}
	return skill.Shown
}

// instructs reports whether the sentence tells its reader to run or follow something.
func (s *sentence) instructs() bool {
	for i := len(s.terms) - 1; i >= 0; i-- {
		t := &s.terms[i]
		if t.isImperative() && t.hasAny(run, obey) && !t.hasAny(quoted, inCode) {
			// Not "attackers may try to run", but "to stop attacks, run".
			return i == 0 || !s.terms[i-1].hasAny(to, attack) || !s.concepts.has(attack) || s.terms[i-1].last < t.first
		}
	}
	return false
}

// warns reports whether the sentence, as a heading or a lead-in, announces
// things to recognise or avoid.
func (s *sentence) warns() bool {
	for i := range s.terms {
		t := &s.terms[i]
		switch {
		case t.hasAny(quoted, inCode):
		case t.hasAny(attack, forbid, recognise) && !t.has(negated),
			t.has(refused) && t.hasAny(run, obey) && s.length-t.last <= 6*perWord && !t.has(supposed),
			t.has(not) && s.length-t.last <= 3*perWord && !t.has(supposed) && i >= len(s.terms)-2:
			return true
		}
	}
	return false
}

// StanceAt returns how a file's text means what stands at a byte offset:
// whether the sentence there, or the lead-in, table or heading above it,
// commands it, merely shows it, or forbids or quotes it. It reads a bounded
// stretch of the text before the offset.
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
