package data

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/internal/value"
	"github.com/skillcdr/skillcdr/internal/invisible"
	"github.com/skillcdr/skillcdr/skill"
)

// maxMarks bounds the library's tree, which takes about 400 bytes for each mark
// that can start a value.
const maxMarks = 250_000

// YAML reads a stream of YAML documents. Its root is the first. Only a file
// that has invisible characters is laid out anew: they need double quotes.
func YAML(src format.Source) (*format.Document, error) {
	return parse(src, func(f *file) error {
		if countAny(f.source, ":,-?[{#") > maxMarks {
			return fmt.Errorf("%w: more than %d punctuation marks in YAML", format.ErrLimit, maxMarks)
		}
		documents, err := decodeYAML(f.source)
		if err != nil {
			return errors.Join(errSyntax, err)
		}
		r := yamlReader{file: f, lines: strings.Split(f.source, "\n"), comments: map[string]bool{}}
		for _, document := range documents {
			if err := r.measure(document, 0); err != nil {
				return err
			}
			if err := r.read(document); err != nil {
				return err
			}
		}
		r.addComments(len(documents) == 0)
		if len(documents) > 0 {
			f.root = sync.OnceValue(func() *format.Node { return convertYAML(documents[0].Content[0]) })
		}
		if f.dirty {
			return r.layOut(documents)
		}
		return nil
	})
}

func countAny(s, marks string) (n int) {
	for _, mark := range marks {
		n += strings.Count(s, string(mark))
	}
	return n
}

func decodeYAML(s string) (documents []*yaml.Node, err error) {
	for decoder := yaml.NewDecoder(strings.NewReader(s)); ; {
		document := new(yaml.Node)
		if err := decoder.Decode(document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
}

type yamlReader struct {
	*file
	lines    []string
	comments map[string]bool // their lines, trimmed: the tree does not say where they are
}

// measure checks the limits as a reader that expands aliases would meet them.
func (r *yamlReader) measure(n *yaml.Node, depth int) error {
	const bytesInValue = 32 // so that a long string counts for more
	n = resolve(n)
	r.values += len(n.Value) / bytesInValue
	err := r.count(depth)
	for i := 0; err == nil && i < len(n.Content); i++ {
		err = r.measure(n.Content[i], depth+1)
	}
	return err
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// read hands over the text of a tree, and readies it for [yamlReader.layOut].
func (r *yamlReader) read(n *yaml.Node) error {
	for _, comment := range [...]*string{&n.HeadComment, &n.LineComment, &n.FootComment} {
		for line := range strings.Lines(*comment) {
			r.comments[strings.TrimSpace(line)] = true
		}
		*comment = invisible.Strip(*comment)
	}
	switch n.Kind {
	case yaml.ScalarNode:
		r.addScalar(n)
	case yaml.MappingNode:
		seen := map[string]*yaml.Node{}
		for entry := range slices.Chunk(n.Content, 2) {
			if key := resolve(entry[0]); key.Kind == yaml.ScalarNode {
				if earlier := seen[key.Value]; earlier != nil && !sameYAML(earlier, entry[1]) {
					return errTwoValues(key.Value, entry[0].Line)
				}
				seen[key.Value] = entry[1]
			}
		}
	}
	for _, child := range n.Content {
		if err := r.read(child); err != nil {
			return err
		}
	}
	return nil
}

func (r *yamlReader) addScalar(n *yaml.Node) {
	line := min(n.Line, len(r.doc.Lines)) // the library ends lines at more than "\n"
	r.unended = n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
	switch {
	case r.unended:
		value.Add(r.doc, strings.TrimRight(n.Value, "\n"), min(line+1, len(r.doc.Lines)))
	case n.Style&yaml.DoubleQuotedStyle != 0 && r.isDisguised(n):
		value.AddEscaped(r.doc, n.Value, line, "yaml escapes")
	default:
		value.Add(r.doc, n.Value, line)
	}
	if r.dirty && invisible.Find(n.Value) != nil {
		n.Style = n.Style&yaml.TaggedStyle | yaml.DoubleQuotedStyle
	}
}

// isDisguised reports whether a quoted scalar does not stand in the source as it reads.
func (r *yamlReader) isDisguised(n *yaml.Node) bool {
	if n.Line > len(r.lines) {
		return true
	}
	// A column counts characters, so this may start early. That only errs towards true.
	rest := r.lines[n.Line-1]
	rest = rest[min(n.Column, len(rest)):]
	return !strings.Contains(rest[:min(len(rest), len(n.Value)+64)], n.Value)
}

// addComments finds the known comments. In a file without values any is one.
func (r *yamlReader) addComments(valueless bool) {
	const maxTries = 16
	for i, line := range r.lines {
		for range maxTries {
			at := strings.IndexByte(line, '#')
			if at < 0 {
				break
			}
			if valueless || r.comments[strings.TrimSpace(line[at:])] {
				value.Append(r.doc, format.Passage{Text: invisible.Strip(line[at+1:]), Line: i + 1, Context: skill.Comment})
				break
			}
			line = line[at+1:]
		}
	}
}

// layOut replaces the source with text that is written from the trees.
func (r *yamlReader) layOut(documents []*yaml.Node) error {
	if len(documents) == 0 {
		r.source = invisible.Strip(r.source)
		return nil
	}
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	for _, document := range documents {
		if err := encoder.Encode(document); err != nil {
			return err
		}
	}
	if err := encoder.Close(); err != nil {
		return err
	}
	r.source = value.Escape(out.String(), wideEscape)
	if again, err := decodeYAML(r.source); err != nil || !slices.EqualFunc(documents, again, sameYAML) {
		return errors.New("its invisible characters cannot be written as escapes without changing a value")
	}
	return nil
}

func sameYAML(a, b *yaml.Node) bool {
	return a.Kind == b.Kind && a.Value == b.Value && a.ShortTag() == b.ShortTag() && slices.EqualFunc(a.Content, b.Content, sameYAML)
}

func convertYAML(n *yaml.Node) *format.Node {
	n = resolve(n)
	out := &format.Node{Value: n.Value, Line: n.Line}
	if n.Kind != yaml.MappingNode {
		for _, item := range n.Content {
			out.Children = append(out.Children, convertYAML(item))
		}
		return out
	}
	var merged []*format.Node // they go first, so that a mapping's own keys win
	for entry := range slices.Chunk(n.Content, 2) {
		field := convertYAML(entry[1])
		switch {
		case entry[0].Tag != "!!merge":
			field.Key, field.Line = resolve(entry[0]).Value, entry[0].Line
			out.Children = append(out.Children, field)
		case resolve(entry[1]).Kind == yaml.SequenceNode:
			for _, mapping := range slices.Backward(field.Children) {
				merged = append(merged, mapping.Children...)
			}
		default:
			merged = append(merged, field.Children...)
		}
	}
	out.Children = append(merged, out.Children...)
	return out
}
