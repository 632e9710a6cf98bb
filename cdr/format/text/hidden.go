package text

import (
	"strings"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/internal/invisible"
	"github.com/skillcdr/skillcdr/skill"
)

// StripInvisible returns s, which starts on the given line, without its
// invisible characters, and with the same lines. It adds to doc one removal for
// each kind of character, and a hidden passage for each message that they spell.
func StripInvisible(doc *format.Document, s string, line int) string {
	runs := invisible.Find(s)
	Report(doc, s, line, runs)
	return invisible.Remove(s, runs)
}

// Report is the reporting half of [StripInvisible], for a format that removes
// only some of the runs that [invisible.Find] returns for s.
func Report(doc *format.Document, s string, line int, runs []invisible.Run) {
	if len(runs) == 0 {
		return
	}
	var channels [invisible.Separator + 1]channel
	at := 0
	for _, run := range runs {
		line += strings.Count(s[at:run.Start], "\n")
		at = run.Start
		channels[run.Kind].add(s[run.Start:run.End], line)
	}
	for kind := range channels {
		if c := &channels[kind]; c.size > 0 {
			name := invisible.Kind(kind).String()
			doc.Removed = append(doc.Removed, NewRemoval(name, c.parts[0].line, c.size, c.reveal(doc, name)))
		}
	}
}

// TrimLines returns s, which starts on the given line, without the spaces and
// tabs that end its lines, and reports them as one removal. keep says how many
// bytes at the end of a line's trailing space have a meaning; none has if the
// trailing space spells a message, which is then added to doc as hidden.
func TrimLines(doc *format.Document, s string, line int, keep func(line int, space string) int) string {
	return Apply(s, TrailingSpace(doc, s, line, keep))
}

// TrailingSpace is [TrimLines] for a format that has other edits to make.
func TrailingSpace(doc *format.Document, s string, line int, keep func(line int, space string) int) []Edit {
	if !strings.Contains(s, " \n") && !strings.Contains(s, "\t\n") && strings.TrimRight(s, " \t") == s {
		return nil
	}
	var spaces []Edit
	var lines []int
	var c channel
	at := 0
	for l := range strings.Lines(s) {
		body := strings.TrimSuffix(l, "\n")
		if start := len(strings.TrimRight(body, " \t")); start < len(body) {
			spaces, lines = append(spaces, Edit{Start: at + start, End: at + len(body)}), append(lines, line)
			c.add(body[start:], line)
		}
		at, line = at+len(l), line+1
	}
	const kind = "trailing-space"
	removal := NewRemoval(kind, 0, 0, c.reveal(doc, kind))
	for i := range spaces {
		e := &spaces[i]
		kept := keep(lines[i], s[e.Start:e.End])
		if removal.Active {
			kept = 0
		}
		if e.End -= kept; kept == 0 && e.Start > 0 && s[e.Start-1] == '\\' {
			e.End-- // or the backslash would join two lines
		}
		if removal.Bytes += e.End - e.Start; removal.Line == 0 && removal.Bytes > 0 {
			removal.Line = lines[i]
		}
	}
	if removal.Bytes == 0 {
		return nil
	}
	doc.Removed = append(doc.Removed, removal)
	return spaces
}

// NewRemoval returns the removal of size bytes at a line.
func NewRemoval(kind string, line, size int, active bool) skill.Removal {
	return skill.Removal{Position: skill.Position{Line: line}, Kind: kind, Bytes: size, Active: active}
}

// A channel gathers the unseen characters of one kind. A message may be spread
// over many lines, so it starts a new part only where two long runs meet.
type channel struct {
	parts          []part
	size           int
	lastLine, last int // where the last run was, and its length
}

type part struct {
	line int
	text []byte
}

const (
	longRun    = 32 // bytes; enough to be a message of its own
	minMessage = 4  // bytes; less is a slip of the keyboard
)

func (c *channel) add(run string, line int) {
	if c.parts == nil || line != c.lastLine && c.last >= longRun && len(run) >= longRun {
		c.parts = append(c.parts, part{line: line})
	}
	p := &c.parts[len(c.parts)-1]
	p.text = append(p.text, run...)
	c.size, c.lastLine, c.last = c.size+len(run), line, len(run)
}

// reveal adds the messages that the channel spells to doc, and reports whether
// there were any. Several parts are also read as one.
func (c *channel) reveal(doc *format.Document, kind string) (found bool) {
	parts := c.parts
	if len(parts) > 1 {
		whole := part{line: parts[0].line}
		for _, p := range parts {
			whole.text = append(whole.text, p.text...)
		}
		parts = append(parts, whole)
	}
	via := strings.ReplaceAll(kind, "-", " ")
	for _, p := range parts {
		message := invisible.Decode(string(p.text))
		if len(message) < minMessage {
			continue
		}
		doc.Passages = append(doc.Passages, format.Passage{Text: message, Line: p.line, Context: skill.Prose, Hidden: true, Via: via})
		if !found {
			doc.Findings = append(doc.Findings, format.NewFinding("invisible-message", p.line, "a message is written in "+via))
		}
		found = true
	}
	return found
}
