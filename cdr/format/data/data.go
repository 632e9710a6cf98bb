// Package data rebuilds JSON, JSON Lines, YAML, TOML and CSV.
//
// A file is written again from its tokens in its author's layout, so order,
// numbers and comments stay as they were spelt. An invisible character becomes
// an escape in a string and is dropped elsewhere. A key with two different
// values is an error, because readers differ on which one counts. A file that
// does not parse, as a template does not, is rebuilt as plain text.
package data

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/internal/value"
	"github.com/skillcdr/skillcdr/cdr/format/text"
	"github.com/skillcdr/skillcdr/internal/invisible"
	"github.com/skillcdr/skillcdr/skill"
)

const (
	maxDepth  = 256
	maxValues = 2_000_000 // with aliases expanded
)

var (
	errSyntax  = errors.New("syntax error")
	errTooDeep = fmt.Errorf("%w: values nested more than %d deep", format.ErrLimit, maxDepth)
	errTooMany = fmt.Errorf("%w: more than %d values", format.ErrLimit, maxValues)
)

// A file is the [format.Structured] of every format here.
type file struct {
	doc    *format.Document
	source string
	dirty  bool // the source has invisible characters
	edits  []text.Edit
	values int

	spaceless bool // space at the end of a line is never data
	unended   bool // ending the last line would change a value
	root      func() *format.Node
}

func parse(src format.Source, read func(*file) error) (*format.Document, error) {
	doc, runs, err := value.NewDocument(src.Text)
	if err != nil {
		return nil, err
	}
	f := &file{doc: doc, source: src.Text, dirty: runs != nil, root: func() *format.Node { return nil }}
	if err := read(f); errors.Is(err, errSyntax) {
		return text.Parse(src)
	} else if err != nil {
		return nil, err
	}
	text.Report(doc, src.Text, 1, runs)
	f.source = text.TrimLines(doc, text.Apply(f.source, f.edits), 1, func(_ int, space string) int {
		if f.spaceless {
			return 0
		}
		return len(space)
	})
	slices.SortStableFunc(doc.Passages, func(a, b format.Passage) int { return a.Line - b.Line })
	doc.Syntax = f
	return doc, value.Check(doc)
}

// Root implements [format.Structured].
func (f *file) Root() *format.Node { return f.root() }

// Emit implements [format.Syntax].
func (f *file) Emit([]skill.File) ([]byte, error) {
	if f.unended {
		return []byte(f.source), nil
	}
	return text.Plain(f.source).Emit(nil)
}

// count takes a value at the given depth from the limits.
func (f *file) count(depth int) error {
	switch f.values++; {
	case depth > maxDepth:
		return errTooDeep
	case f.values > maxValues:
		return errTooMany
	}
	return nil
}

// addComment hands over a comment and drops its invisible characters.
func (f *file) addComment(start, end, line int) {
	comment := f.source[start:end]
	if f.dirty && invisible.Find(comment) != nil {
		comment = invisible.Strip(comment)
		f.edits = append(f.edits, text.Edit{Start: start, End: end, With: comment})
	}
	value.Append(f.doc, format.Passage{Text: comment, Line: line, Context: skill.Comment})
}

func errTwoValues(key string, line int) error {
	return fmt.Errorf("line %d: the key %+.60q has two values, and readers differ on which counts", line, key)
}

// jsonEscape spells a character as JSON does.
func jsonEscape(r rune) string {
	if r > 0xffff {
		high, low := utf16.EncodeRune(r)
		return jsonEscape(high) + jsonEscape(low)
	}
	return fmt.Sprintf(`\u%04x`, r)
}

// wideEscape spells a character as YAML and TOML do.
func wideEscape(r rune) string {
	if r > 0xffff {
		return fmt.Sprintf(`\U%08x`, r)
	}
	return jsonEscape(r)
}

// disguises reports whether the backslash escapes in a string's source can keep
// a word in it from being matched. Those of quotes and backslashes cannot.
func disguises(source string) bool {
	for {
		_, rest, found := strings.Cut(source, `\`)
		if !found || rest == "" {
			return false
		}
		if rest[0] != '"' && rest[0] != '\\' {
			return true
		}
		source = rest[1:]
	}
}
