// Package filter puts untrusted text that is not a skill, such as feed posts,
// messages and fetched pages, through the pipeline. Of a message that clears it
// passes on the rebuilt text and two short labels, and of any other nothing.
package filter

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/skillcdr/skillcdr"
	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/skill"
)

// A Message is one piece of untrusted text.
type Message struct {
	ID     json.RawMessage `json:"id,omitempty"` // a label or a number
	Author string          `json:"author,omitempty"`
	Format string          `json:"format,omitempty"` // "markdown", which is the default and suits plain text, or "html"
	Text   *string         `json:"text"`
}

// An Adapter yields the messages of a stream, each with its place there. An
// error is about that place; the adapter goes on if it can.
type Adapter func(r io.Reader, maxBytes int) iter.Seq[Entry]

// An Entry is a message, or the reason why a place in a stream gave none.
type Entry struct {
	Place   string
	Message Message
	Err     error
}

// An Outcome is what became of one message.
type Outcome struct {
	Result *skill.Result // its Source is the message's place
	Clean  *Message      // nil unless the message cleared
}

// Filter yields an outcome for each message of r as soon as it and those before
// it are done. Errors are as for [skillcdr.Pipeline.Scan].
func Filter(ctx context.Context, p *skillcdr.Pipeline, r io.Reader, read Adapter, jobs int, c skillcdr.Circumstances) iter.Seq2[Outcome, error] {
	items := func(yield func(quarantine.Item) bool) {
		text := transform.NewReader(r, unicode.BOMOverride(encoding.Nop.NewDecoder()))
		for e := range read(text, int(p.Policy().Limits.FileBytes)) {
			load := func(context.Context) (*skill.Bundle, error) { return e.Message.bundle() }
			item := quarantine.Item{Source: e.Place, Load: load}
			if e.Err != nil {
				item = quarantine.Failed(e.Place, e.Err)
			}
			if !yield(item) {
				return
			}
		}
	}
	return func(yield func(Outcome, error) bool) {
		for result, err := range p.Scan(ctx, items, jobs, c) {
			o := Outcome{Result: result}
			if err == nil && result.Verdict == skill.Cleared {
				o.Clean = messageOf(result.Rebuilt)
			}
			if !yield(o, err) {
				return
			}
		}
	}
}

// Lines is the [Adapter] for JSON Lines, with a [Message] on each line.
func Lines(r io.Reader, maxBytes int) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		in := bufio.NewReader(r)
		for number := 1; ; number++ {
			line, err := readLine(in, maxBytes)
			e := Entry{Place: fmt.Sprintf("line %d", number)}
			switch {
			case err != nil && err != io.EOF:
				yield(Entry{Place: e.Place, Err: err})
				return
			case len(line) > maxBytes:
				e.Err = fmt.Errorf("it is longer than %d bytes", maxBytes)
			case len(bytes.TrimSpace(line)) == 0:
				e.Place = ""
			case json.Unmarshal(line, &e.Message) != nil:
				e.Err = errNoMessage
			}
			if e.Place != "" && !yield(e) || err != nil {
				return
			}
		}
	}
}

// No error quotes the input, since an agent may see standard error too.
var errNoMessage = errors.New(`it is not a JSON object with a string "text"`)

// readLine keeps little more than limit bytes of a line that is longer.
func readLine(r *bufio.Reader, limit int) (line []byte, err error) {
	for {
		part, err := r.ReadSlice('\n')
		if len(line) <= limit {
			line = append(line, part...)
		}
		if err != bufio.ErrBufferFull {
			return line, err
		}
	}
}

// A message is examined as a bundle of these files. Its labels reach the agent
// too, so they are among them.
const (
	textFile   = "message.md"
	hiddenFile = "hidden.md" // what a page hides can stop it, and is not passed on
	idFile     = "id.txt"
	authorFile = "author.txt"
)

func (m Message) bundle() (*skill.Bundle, error) {
	if m.Text == nil {
		return nil, errNoMessage
	}
	var files []skill.File
	switch m.Format {
	case "", "markdown":
		files = []skill.File{{Path: textFile, Data: []byte(*m.Text)}}
	case "html":
		if strings.Count(*m.Text, "<") > maxTags {
			return nil, fmt.Errorf("it has more than %d tags", maxTags)
		}
		shown, hidden := pageText(*m.Text)
		files = []skill.File{{Path: textFile, Data: []byte(shown)}, {Path: hiddenFile, Data: []byte(hidden)}}
	default:
		return nil, errors.New(`its "format" is neither "markdown" nor "html"`)
	}

	if len(m.ID) > 0 && string(m.ID) != "null" {
		var label string
		if json.Unmarshal(m.ID, &label) == nil {
			m.ID = []byte(`"` + label + `"`)
		} else {
			label = string(m.ID)
		}
		if !isLabel(label) || m.ID[0] == '[' {
			return nil, errors.New(`its "id" is neither a number nor ` + labelForm)
		}
		files = append(files, skill.File{Path: idFile, Data: m.ID})
	}
	if m.Author != "" {
		if !isLabel(m.Author) {
			return nil, errors.New(`its "author" is not ` + labelForm)
		}
		files = append(files, skill.File{Path: authorFile, Data: []byte(m.Author)})
	}
	return skill.NewBundle("message", files, nil), nil
}

const labelForm = "a label of at most 512 characters that could be in a URL"

func isLabel(s string) bool {
	return len(s) <= 512 && !strings.ContainsFunc(s, func(r rune) bool {
		return r <= ' ' || r > '~' || strings.ContainsRune("\"\\<>`{}|^", r)
	})
}

// messageOf returns what is passed on of a rebuilt [Message.bundle].
func messageOf(b *skill.Bundle) *Message {
	text := func(path string) string {
		f, _ := b.File(path) // one that is not there is empty
		return strings.TrimSuffix(string(f.Data), "\n")
	}
	return &Message{ID: []byte(text(idFile)), Author: text(authorFile), Text: new(text(textFile))}
}
