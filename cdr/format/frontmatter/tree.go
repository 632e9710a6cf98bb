package frontmatter

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/text"
	"github.com/skillcdr/skillcdr/internal/invisible"
	"github.com/skillcdr/skillcdr/skill"
)

// decode sets m.fields from m.lines, and returns the tree as YAML had it. The
// lines of both, and of an error, are those of the file.
func (m *Matter) decode() (*yaml.Node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(strings.Repeat("\n", m.offset) + strings.Join(m.lines, "\n")))
	tree := new(yaml.Node)
	switch err := decoder.Decode(tree); {
	case errors.Is(err, io.EOF):
		m.fields = &yaml.Node{Kind: yaml.MappingNode}
		return tree, nil
	case err != nil:
		return nil, err
	case tree.Content[0].Kind != yaml.MappingNode:
		return nil, errors.New("it is not a mapping of keys to values")
	case !errors.Is(decoder.Decode(new(yaml.Node)), io.EOF):
		return nil, errors.New("it holds more than one YAML document")
	}
	var err error
	m.fields, err = new(budget).expand(tree.Content[0], 0)
	return tree, err
}

// A budget counts what a tree has grown to.
type budget struct{ values, bytes int }

// expand returns a copy of n without aliases or repeated entries.
func (b *budget) expand(n *yaml.Node, depth int) (*yaml.Node, error) {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	b.values, b.bytes = b.values+1, b.bytes+len(n.Value)
	switch {
	case depth > maxDepth:
		return nil, fmt.Errorf("%w: values nested more than %d deep", format.ErrLimit, maxDepth)
	case b.values > maxValues || b.bytes > maxBytes:
		return nil, fmt.Errorf("%w: more than %d values or %d bytes", format.ErrLimit, maxValues, maxBytes)
	case n.Style&yaml.TaggedStyle != 0 && n.Tag != "!!str":
		return nil, fmt.Errorf("line %d: hosts read the tag %q differently", n.Line, n.Tag)
	}
	out := *n
	out.Content = nil
	for _, child := range n.Content {
		child, err := b.expand(child, depth+1)
		if err != nil {
			return nil, err
		}
		out.Content = append(out.Content, child)
	}
	if n.Kind != yaml.MappingNode {
		return &out, nil
	}
	entries, seen := out.Content, map[string]*yaml.Node{}
	out.Content = nil
	for i := 0; i < len(entries); i += 2 {
		key, value := entries[i], entries[i+1]
		switch first := seen[key.Value]; {
		case key.Kind != yaml.ScalarNode || key.Tag == "!!merge":
			return nil, fmt.Errorf("line %d: hosts read a merge key or a compound key differently", key.Line)
		case invisible.Find(key.Value) != nil:
			return nil, fmt.Errorf("line %d: the key %+q has an invisible character", key.Line, key.Value)
		case first == nil:
			seen[key.Value], out.Content = value, append(out.Content, key, value)
		case !equal(first, value):
			return nil, fmt.Errorf("line %d: the key %q has two values, and hosts differ on which counts", key.Line, key.Value)
		}
	}
	return &out, nil
}

func equal(a, b *yaml.Node) bool {
	if a.Kind != b.Kind || a.Value != b.Value || a.ShortTag() != b.ShortTag() || len(a.Content) != len(b.Content) {
		return false
	}
	for i := range a.Content {
		if !equal(a.Content[i], b.Content[i]) {
			return false
		}
	}
	return true
}

func convert(n *yaml.Node) *format.Node {
	out := &format.Node{Value: n.Value, Line: n.Line}
	for i, child := range n.Content {
		switch {
		case n.Kind == yaml.SequenceNode:
			out.Children = append(out.Children, convert(child))
		case i%2 == 1:
			field := convert(child)
			field.Key, field.Line = n.Content[i-1].Value, n.Content[i-1].Line
			out.Children = append(out.Children, field)
		}
	}
	return out
}

// addValues adds a passage for each string, and for each key that is a phrase.
func (m *Matter) addValues(doc *format.Document, n *yaml.Node) {
	for i, child := range n.Content {
		if n.Kind != yaml.MappingNode || i%2 == 1 || strings.Contains(child.Value, " ") {
			m.addValues(doc, child)
		}
	}
	if n.Kind != yaml.ScalarNode || n.ShortTag() != "!!str" || n.Value == "" {
		return
	}
	p := format.Passage{Text: strings.TrimSuffix(n.Value, "\n"), Line: n.Line, Context: skill.FrontMatter}
	switch {
	case n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		p.Line++
	case n.Style&yaml.DoubleQuotedStyle != 0 && m.escapes:
		// Escapes can spell words, and invisible characters, that the source does not show.
		n.Value = text.StripInvisible(doc, n.Value, n.Line)
		p.Text, p.Via = n.Value, "yaml escapes"
	}
	doc.Passages = append(doc.Passages, p)
}

// addComments reports the comments, which are not written again.
func (m *Matter) addComments(doc *format.Document, tree *yaml.Node) {
	comments := map[string]bool{}
	var collect func(*yaml.Node)
	collect = func(n *yaml.Node) {
		for _, comment := range [...]string{n.HeadComment, n.LineComment, n.FootComment} {
			for line := range strings.Lines(comment) {
				comments[strings.TrimSpace(line)] = true
			}
		}
		for _, child := range n.Content {
			collect(child)
		}
	}
	collect(tree)
	for i, line := range m.lines {
		if rest := commentOn(line, comments, len(m.fields.Content) == 0); rest != "" {
			n := m.offset + i + 1
			doc.Passages = append(doc.Passages, format.Passage{Text: rest[1:], Line: n, Context: skill.Comment, Hidden: true})
			doc.Removed = append(doc.Removed, text.NewRemoval("front-matter-comment", n, len(rest), false))
		}
	}
}

// commentOn returns the known comment that ends line, trying its first few "#".
// In a block without fields any is a comment, though the tree has no place for it.
func commentOn(line string, known map[string]bool, fieldless bool) string {
	for range 16 {
		i := strings.IndexByte(line, '#')
		if i < 0 {
			break
		}
		if fieldless || known[line[i:]] {
			return line[i:]
		}
		line = line[i+1:]
	}
	return ""
}
