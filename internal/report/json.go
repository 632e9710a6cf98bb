package report

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"unicode/utf16"

	"github.com/skillcdr/skillcdr/skill"
)

// jsonVersion is the version of the JSON report's layout.
const jsonVersion = 1

// WriteJSON writes v as one line of JSON that is safe to print: whatever
// [Escape] would spell out is written as a \u escape.
func WriteJSON(w io.Writer, v any) error {
	data, err := marshal(v)
	if err != nil {
		return err
	}
	_, err = w.Write(append(data, '\n'))
	return err
}

func marshal(v any) ([]byte, error) {
	data, err := json.Marshal(v)
	if err != nil {
		return nil, err
	}
	text, safe, done := string(data), data[:0], 0
	for i, r := range text {
		if !takesEffect(text[:i], r) {
			continue
		}
		safe = append(safe, text[done:i]...)
		for _, unit := range utf16.AppendRune(nil, r) {
			safe = fmt.Appendf(safe, `\u%04x`, unit)
		}
		done = i + len(string(r))
	}
	return append(safe, text[done:]...), nil
}

// An object is the JSON form of a result.
type object struct {
	skill.Result
	Listing []listedLine `json:"listing,omitempty"`
	Diff    string       `json:"diff,omitempty"`
}

type listedLine struct {
	skill.Position
	Class  string `json:"class"`
	Reason string `json:"reason"`
}

func newObject(r *skill.Result, o Options) object {
	obj := object{Result: *r}
	// The lists that every object has are never null.
	obj.Removed = orEmpty(r.Removed)
	obj.Findings = orEmpty(slices.Clone(r.Findings))
	for i := range obj.Findings {
		obj.Findings[i].Techniques = orEmpty(obj.Findings[i].Techniques)
	}
	if o.Lines {
		for _, l := range r.Listings {
			for i := range l.Contexts {
				class, reason := l.Line(i + 1)
				obj.Listing = append(obj.Listing, listedLine{skill.Position{File: l.File, Line: i + 1}, class.String(), reason})
			}
		}
	}
	if o.Diff {
		obj.Diff = unified(changes(r))
	}
	return obj
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

type jsonlWriter struct {
	w *bufio.Writer
	Options
}

func (j *jsonlWriter) result(r *skill.Result) error { return WriteJSON(j.w, newObject(r, j.Options)) }
func (j *jsonlWriter) end(Summary) error            { return nil }

// A jsonWriter writes one document, with a line for each skill.
type jsonWriter struct {
	w *bufio.Writer
	Options
	started bool
}

func (j *jsonWriter) result(r *skill.Result) error {
	data, err := marshal(newObject(r, j.Options))
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(j.w, "%s\n%s", j.lead(","), data)
	return err
}

func (j *jsonWriter) end(s Summary) error {
	data, err := marshal(s)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(j.w, "%s\n],\"summary\":%s}\n", j.lead(""), data)
	return err
}

// lead returns the start of the document the first time, and then separator.
func (j *jsonWriter) lead(separator string) string {
	if j.started {
		return separator
	}
	j.started = true
	return fmt.Sprintf(`{"version":%d,"skills":[`, jsonVersion)
}
