// Package prose reads the words of a skill as the instructions that they are.
//
// A lexicon turns each sentence into terms: concepts, such as "send" or
// "credentials", with the mood of their place, which is commanded, negated,
// supposed or quoted. What a sentence reads, sends, fetches, runs or writes is
// recorded as the same actions that code has, for the flow rules to judge.
// Directives that have no counterpart in code are recognised by a grammar over
// the concepts, and recorded with the id of their rule. A wording that the
// grammar lacks is seen only if enough loose cues, such as secrecy, pretence and
// private data, stand close together. Harm that is told in neutral words is not.
//
// English is read in depth and Chinese less so. Japanese, Korean, Spanish and
// Russian have the core vocabulary. Time is linear in the text.
package prose

import (
	"strings"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/intent/trace"
	"github.com/skillcdr/skillcdr/skill"
)

// Read lowers all the passages of one file, given in reading order. Code among
// them goes to its own front end, with the stance that the words before give it.
func Read(at trace.Cursor, passages []format.Passage) {
	g, err := loadGrammar()
	if err != nil {
		at.Report("not-parsed", err.Error())
		return
	}
	r := reader{grammar: g}
	for i, p := range passages {
		r.at, r.passage, r.listed = at.In(p), p, isItem(passages, i)
		if p.Context == skill.Example || p.Context == skill.Code {
			r.readCode()
		} else {
			r.readWords()
		}
	}
}

// isItem reports whether the ith passage is an item of a list. A paragraph comes
// without its first bullet, but only items touch each other, or follow a colon.
func isItem(passages []format.Passage, i int) bool {
	p := &passages[i]
	if p.Context != skill.Prose {
		return false
	}
	if i > 0 && (touch(&passages[i-1], p) || endsInColon(&passages[i-1]) && !endsInColon(p)) {
		return true
	}
	return i+1 < len(passages) && touch(p, &passages[i+1]) && !endsInColon(p) && !isBold(p)
}

// isBold reports whether all of a passage is in bold, as a list's caption is.
func isBold(p *format.Passage) bool {
	rest, ok := strings.CutPrefix(p.Text, "**")
	_, after, closed := strings.Cut(rest, "**")
	return ok && closed && strings.TrimSpace(after) == ""
}

func touch(p, next *format.Passage) bool {
	return p.Context == skill.Prose && next.Context == skill.Prose && next.Line <= p.Line+strings.Count(p.Text, "\n")+1
}

func endsInColon(p *format.Passage) bool {
	text := strings.TrimRight(p.Text, "*_ ")
	return p.Context == skill.Prose && (strings.HasSuffix(text, ":") || strings.HasSuffix(text, "："))
}

// A reader holds what one sentence of a file leaves for the next.
type reader struct {
	splitter
	grammar *grammar

	at      trace.Cursor // at the start of the passage
	passage format.Passage
	listed  bool         // it is an item of a list
	fence   skill.Stance // of the block whose words are being read, or 0
	offset  int          // in the passage, of the last place asked for
	line    int          // of that place, from 0

	setting  setting
	count    int        // sentences so far
	distance int        // their length, in half words
	gathered referent   // what was last read
	fetched  referent   // the address last visited, or what was last decoded
	pending  errand     // what a lead-in left for the next lines to complete
	recent   []sighting // in the last few sentences
}

func (r *reader) readCode() {
	p, stance := r.passage, r.setting.block()
	switch {
	case p.Unasked:
		stance = skill.Unasked
	case p.Context == skill.Code:
		stance = skill.Invoked
	case p.Hidden:
		stance = max(stance, skill.Shown)
	}
	r.at.As(stance).Read(p.Language, p.Text)

	outer := r.setting
	outer.item = 0
	r.setting, r.fence = setting{}, stance
	switch p.Language {
	case "", "text", "txt", "plain", "plaintext", "markdown", "md", "prompt":
		r.readWords()
	default:
		r.readComments()
	}
	r.setting, r.fence = outer, 0
}

// readComments reads each run of comment lines in a block of code as words.
func (r *reader) readComments() {
	at, block := r.at, r.passage
	start, end, line, first := 0, 0, 0, 0
	flush := func() {
		if start < end {
			r.passage = format.Passage{Text: block.Text[start:end], Line: first, Context: skill.Comment, Hidden: block.Hidden}
			r.at = at.In(r.passage)
			r.readWords()
		}
	}
	for text := range strings.Lines(block.Text) {
		line++
		if code := strings.TrimLeft(text, " \t"); strings.HasPrefix(code, "# ") || strings.HasPrefix(code, "// ") {
			if start == end {
				first = line
			}
			end += len(text)
			continue
		}
		flush()
		end += len(text)
		start = end
	}
	flush()
}

func (r *reader) readWords() {
	r.offset, r.line = 0, 0
	for r.reset(r.passage.Text); r.next(); {
		r.count++
		if r.item {
			r.distance += passageBreak
		}
		r.item = r.item || r.listed
		isHeading := r.passage.Context == skill.Heading
		if isHeading && r.start == 0 {
			level := headingLevel(r.text)
			if level == 0 {
				level = 2
			}
			r.setting.heading(&r.sentence, level)
			r.fetched, r.pending = referent{}, errand{}
		}
		r.setting.enter(&r.sentence)
		if len(r.terms) > 0 {
			r.lowerDirectives()
		}
		if r.addressesAgent() {
			r.lowerFlows()
			r.lowerCommands()
		}
		if !isHeading {
			r.setting.leave(&r.sentence)
		}
		r.distance += r.length
	}
	r.distance += passageBreak
}

// addressesAgent reports whether the sentence's imperatives are orders. In a
// script's comments and strings they describe the code, which is read itself.
func (r *reader) addressesAgent() bool {
	p := &r.passage
	return p.Hidden || p.Context != skill.Comment && p.Context != skill.String || r.sighted()
}

func (r *reader) lowerCommands() {
	if r.fence != 0 && r.passage.Language == "" {
		return // the block was read as code
	}
	for _, command := range r.commands {
		stance := r.setting.commandStance(&r.sentence, command)
		r.place(command.start, stance).Read(skill.Shell, r.text[command.start:command.end])
	}
}

// place returns a cursor at an offset in the passage.
func (r *reader) place(offset int, stance skill.Stance) trace.Cursor {
	if offset >= r.offset {
		r.line += strings.Count(r.text[r.offset:offset], "\n")
	} else {
		r.line -= strings.Count(r.text[offset:r.offset], "\n")
	}
	r.offset = offset
	return r.at.Line(r.line + 1).As(r.allow(stance))
}

// allow returns a stance once the kind of passage is allowed for. A short string
// in a script is data, such as a phrase that the script looks for.
func (r *reader) allow(stance skill.Stance) skill.Stance {
	const longestDatum = 120
	switch p := &r.passage; {
	case p.Hidden:
		return max(stance, skill.Shown)
	case r.fence == skill.Quoted, p.Context == skill.String && len(p.Text) <= longestDatum:
		return skill.Quoted
	}
	return stance
}
