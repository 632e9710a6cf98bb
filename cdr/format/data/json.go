package data

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/internal/value"
	"github.com/skillcdr/skillcdr/cdr/format/text"
)

const maxKeys = 500_000

// JSON reads one JSON value. It takes what lenient readers of configuration
// take too: comments, a last comma, single quotes, bare keys, NaN and Infinity.
func JSON(src format.Source) (*format.Document, error) { return parseJSON(src, (*jsonReader).only) }

// JSONL reads a sequence of JSON values. Its root is the list of them.
func JSONL(src format.Source) (*format.Document, error) { return parseJSON(src, (*jsonReader).all) }

func parseJSON(src format.Source, read func(*jsonReader, *format.Node) error) (*format.Document, error) {
	return parse(src, func(f *file) error {
		f.spaceless = true
		f.root = sync.OnceValue(func() *format.Node {
			root := new(format.Node)
			again := &file{doc: new(format.Document), source: src.Text}
			_ = read(&jsonReader{file: again, line: 1}, root) // it has been read before
			return root
		})
		r := &jsonReader{file: f, line: 1}
		return cmp.Or(read(r, nil), r.conflict)
	})
}

// A jsonReader checks JSON. Its methods build a tree only if given a node to fill.
type jsonReader struct {
	*file
	at, line int
	entries  []entry // of the objects that are open
	conflict error   // the first key with two values
}

type entry struct {
	key, source string
	line        int
}

func (r *jsonReader) only(n *format.Node) error {
	if err := r.value(n, 0); err != nil {
		return err
	}
	if r.peek(); r.at < len(r.source) {
		return errSyntax
	}
	return nil
}

func (r *jsonReader) all(n *format.Node) error {
	for r.peek(); r.at < len(r.source); r.peek() {
		if err := r.value(addChild(n, ""), 0); err != nil {
			return err
		}
	}
	return nil
}

func addChild(parent *format.Node, key string) *format.Node {
	if parent == nil {
		return nil
	}
	child := &format.Node{Key: key}
	parent.Children = append(parent.Children, child)
	return child
}

// peek skips space and comments, and returns the next byte, or 0 at the end.
func (r *jsonReader) peek() byte {
	s := r.source
	for i := r.at; i < len(s); i++ {
		switch c := s[i]; {
		case c == ' ' || c == '\t':
		case c == '\n':
			r.line++
		case c == '/' && commentLength(s[i:]) > 0:
			end := i + commentLength(s[i:])
			r.addComment(i, end, r.line)
			r.line += strings.Count(s[i:end], "\n")
			i = end - 1
		default:
			r.at = i
			return c
		}
	}
	r.at = len(s)
	return 0
}

// commentLength returns the length of the comment that s starts with, or 0.
func commentLength(s string) int {
	if strings.HasPrefix(s, "//") {
		// Some readers end a comment at these, and read what follows.
		if end := strings.IndexAny(s, "\n\r\u2028\u2029"); end >= 0 {
			return end
		}
		return len(s)
	}
	if body, ok := strings.CutPrefix(s, "/*"); ok {
		if end := strings.Index(body, "*/"); end >= 0 {
			return end + len("/**/")
		}
	}
	return 0
}

func (r *jsonReader) value(n *format.Node, depth int) error {
	c := r.peek()
	err := r.count(depth)
	if err != nil {
		return err
	}
	if n != nil {
		n.Line = r.line
	}
	var scalar string
	switch c {
	case '{':
		return r.object(n, depth)
	case '[':
		return r.items(']', func() error { return r.value(addChild(n, ""), depth+1) })
	case '"', '\'':
		scalar, err = r.quoted()
	default:
		if scalar = r.word(); !isLiteral(scalar) {
			return errSyntax
		}
	}
	if n != nil {
		n.Value = scalar
	}
	return err
}

// items reads what stands between the commas of an array or an object.
func (r *jsonReader) items(closer byte, item func() error) error {
	for r.at++; r.peek() != closer; {
		if err := item(); err != nil {
			return err
		}
		if c := r.peek(); c == ',' {
			r.at++
		} else if c != closer {
			return errSyntax
		}
	}
	r.at++
	return nil
}

func (r *jsonReader) object(n *format.Node, depth int) error {
	first := len(r.entries)
	err := r.items('}', func() error {
		line := r.line
		key, err := r.key()
		if err != nil {
			return err
		}
		r.peek()
		start := r.at
		err = r.value(addChild(n, key), depth+1)
		if r.entries = append(r.entries, entry{key, r.source[start:r.at], line}); len(r.entries) > maxKeys {
			return fmt.Errorf("%w: more than %d keys in an object", format.ErrLimit, maxKeys)
		}
		return err
	})
	entries := r.entries[first:]
	r.entries = r.entries[:first]
	slices.SortFunc(entries, func(a, b entry) int {
		if len(a.key) != len(b.key) { // quicker, and any order brings equal keys together
			return len(a.key) - len(b.key)
		}
		return strings.Compare(a.key, b.key)
	})
	for i := 1; i < len(entries) && r.conflict == nil; i++ {
		if a, b := entries[i-1], entries[i]; a.key == b.key && a.source != b.source {
			r.conflict = errTwoValues(a.key, max(a.line, b.line))
		}
	}
	return err
}

// key reads a key and its colon.
func (r *jsonReader) key() (key string, err error) {
	if c := r.peek(); c == '"' || c == '\'' {
		key, err = r.quoted()
	} else if key = r.word(); key == "" {
		err = errSyntax
	}
	if err != nil || r.peek() != ':' {
		return "", errSyntax
	}
	r.at++
	return key, nil
}

func (r *jsonReader) word() string {
	start := r.at
	for ; r.at < len(r.source); r.at++ {
		if c := r.source[r.at]; c-'0' > 9 && c|0x20-'a' > 25 && c != '.' && c != '-' && c != '+' && c != '_' && c != '$' {
			break
		}
	}
	return r.source[start:r.at]
}

func isLiteral(word string) bool {
	switch strings.TrimPrefix(word, "-") {
	case "true", "false", "null", "NaN", "Infinity":
		return true
	}
	return word != "" && strings.Trim(word, "0123456789+-.eE") == ""
}

func (r *jsonReader) quoted() (string, error) {
	s, start := r.source, r.at+1
	quote, end, escapes := s[r.at], start, false
	for ; end < len(s) && s[end] != quote && s[end] != '\n'; end++ {
		if s[end] == '\\' {
			end, escapes = end+1, true
		}
	}
	if end >= len(s) || s[end] != quote {
		return "", errSyntax
	}
	r.at = end + 1
	source, decoded := s[start:end], s[start:end]
	if escapes {
		var err error
		if decoded, err = unquote(source); err != nil {
			return "", errors.Join(errSyntax, err)
		}
	}
	if r.dirty {
		if visible := value.Escape(source, jsonEscape); visible != source {
			r.edits = append(r.edits, text.Edit{Start: start, End: end, With: visible})
		}
	}
	if escapes && disguises(source) {
		value.AddEscaped(r.doc, decoded, r.line, "json escapes")
	} else {
		value.Add(r.doc, decoded, r.line)
	}
	return decoded, nil
}

// unquote decodes what stands between quotes of either kind.
func unquote(source string) (decoded string, err error) {
	strict := append(make([]byte, 0, len(source)+2), '"')
	for i := 0; i < len(source); i++ {
		switch c := source[i]; {
		case c == '\\' && source[i+1] != '\'':
			strict = append(strict, source[i:i+2]...)
			i++
		case c == '"' || c < ' ':
			strict = append(strict, jsonEscape(rune(c))...)
		case c != '\\':
			strict = append(strict, c)
		}
	}
	err = json.Unmarshal(append(strict, '"'), &decoded)
	return decoded, err
}
