// Package trace records what a skill does. Each language's front end walks its
// own syntax and reports to a [Cursor], which links the actions by the values
// that pass between them and hands embedded code to the front end for its
// language. Front ends do not judge: the scanner's flow rules do.
package trace

import (
	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/skill"
)

// maxDepth bounds how often code may hand code to another interpreter.
const maxDepth = 8

// A Host gives a front end the other front ends and the other files.
type Host interface {
	// Lower reads code in a language and returns what it prints. Text in code
	// that is a [skill.Hole] stands for a value from code's sources.
	Lower(at Cursor, language skill.Language, code skill.Value) skill.Value
	// Command reads one command, whose words are already split and expanded,
	// and returns what it prints.
	Command(at Cursor, argv []skill.Value, stdin skill.Value) skill.Value
	// Document returns the parsed file at a path from the skill's root, or nil.
	Document(path string) *format.Document
	// Decode undoes an encoding, such as "base64", "hex", "rot13" or "zlib".
	Decode(encoding, text string) (string, bool)
}

// A Log is the record of one file's behaviour.
type Log struct {
	Actions  []*skill.Action
	Findings []skill.Finding
	Decoded  []Decoded
}

// Decoded is text that a front end recovered from a disguise. The catalogue is
// matched against it.
type Decoded struct {
	skill.Position
	Text   string
	Via    string
	Stance skill.Stance
}

// A Cursor is a place in a skill, and the circumstances in which the code there
// runs. Its methods return changed copies or record an action at that place.
type Cursor struct {
	host   Host
	log    *Log
	budget *Budget

	position skill.Position
	first    int  // the file's line for the first line of the code being read
	fixed    bool // the code was computed, so all of it stands on one line
	depth    int

	stance skill.Stance
	hidden bool
	guard  skill.Value
}

// Start returns a cursor on the first line of a file, recording to log.
func Start(host Host, log *Log, budget *Budget, file string) Cursor {
	return Cursor{host: host, log: log, budget: budget, position: skill.Position{File: file, Line: 1}, first: 1, stance: skill.Invoked}
}

// Line moves to the nth line, from 1, of the text being read.
func (c Cursor) Line(n int) Cursor {
	if !c.fixed {
		c.position.Line = c.first + n - 1
	}
	return c
}

// From moves to the nth line, from which lines then count.
func (c Cursor) From(n int) Cursor {
	c = c.Line(n)
	c.first = c.position.Line
	return c
}

// In moves to the start of a passage of the current file, whose lines then
// count from 1.
func (c Cursor) In(p format.Passage) Cursor {
	c = c.From(p.Line)
	c.fixed = c.fixed || p.Via != ""
	c.hidden = c.hidden || p.Hidden
	if p.Unasked {
		c.stance = skill.Unasked
	}
	return c
}

// InFile moves to the start of another of the skill's files, to follow a call.
func (c Cursor) InFile(path string) Cursor {
	c.position, c.first, c.fixed = skill.Position{File: path, Line: 1}, 1, false
	return c
}

// As sets how the actions that follow are meant.
func (c Cursor) As(stance skill.Stance) Cursor {
	c.stance = stance
	return c
}

// When adds a condition on which the actions that follow depend.
func (c Cursor) When(condition skill.Value) Cursor {
	c.guard = c.guard.With(condition)
	return c
}

// Evaluated reports whether the code at the cursor was handed to an interpreter.
func (c Cursor) Evaluated() bool { return c.depth > 0 }

// Guard returns the conditions on which actions at the cursor depend.
func (c Cursor) Guard() skill.Value { return c.guard }

// Position returns the cursor's place.
func (c Cursor) Position() skill.Position { return c.position }

// Stance returns how actions at the cursor are meant.
func (c Cursor) Stance() skill.Stance { return c.stance }

// Document returns the parsed file at a path from the skill's root, or nil.
func (c Cursor) Document(path string) *format.Document { return c.host.Document(path) }

// Read lowers code that stands at the cursor, line for line, such as a fenced
// block. Unlike [Cursor.Eval] it is not itself an action, and what the code
// prints goes to whoever runs it.
func (c Cursor) Read(language skill.Language, code string) {
	c.Lower(language, skill.Literal(code))
}

// Lower is like [Cursor.Read] for code of which some parts are unknown.
func (c Cursor) Lower(language skill.Language, code skill.Value) {
	c.first = c.position.Line
	c.Output(c.host.Lower(c, language, code))
}

// Report records the finding of a front end's own check.
func (c Cursor) Report(rule, message string) {
	c.log.Findings = append(c.log.Findings, skill.Finding{Rule: rule, Position: c.position, Message: message})
}

// Reveal records text that was recovered from a disguise, such as joined
// strings or character codes, for the catalogue to be matched against.
func (c Cursor) Reveal(via, text string) {
	if c.Afford(parsedCost * len(text)) {
		c.log.Decoded = append(c.log.Decoded, Decoded{Position: c.position, Text: text, Via: via, Stance: c.stance})
	}
}

// record logs an action at the cursor and returns its result.
func (c Cursor) record(a skill.Action) skill.Value {
	if c.budget.left < 0 || !c.Afford(weight(&a)) {
		return skill.Unknown()
	}
	a.Position, a.Stance, a.Hidden, a.Guard = c.position, c.stance, c.hidden, c.guard
	c.log.Actions = append(c.log.Actions, &a)
	return skill.Value{Text: skill.Hole, From: []*skill.Action{&a}}
}
