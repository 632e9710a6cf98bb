package data

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/internal/value"
	"github.com/skillcdr/skillcdr/cdr/format/text"
	"github.com/skillcdr/skillcdr/internal/invisible"
)

// TOML reads a TOML document.
func TOML(src format.Source) (*format.Document, error) {
	return parse(src, func(f *file) error {
		const maxBrackets = 50_000 // the library recurses at each
		if countAny(f.source, "[{") > maxBrackets || countAny(f.source, ",=.#") > maxMarks {
			return fmt.Errorf("%w: more than %d brackets or %d punctuation marks in TOML", format.ErrLimit, maxBrackets, maxMarks)
		}
		r := tomlReader{file: f, index: text.NewIndex(f.source), fields: map[field]*format.Node{}}
		root := &format.Node{Line: 1}
		f.root = func() *format.Node { return root }
		parser := unstable.Parser{KeepComments: true}
		parser.Reset([]byte(f.source))
		for table := root; parser.NextExpression(); {
			for n := parser.Expression(); n != nil; n = n.Next() { // a comment may follow
				var err error
				switch n.Kind {
				case unstable.Table:
					table, err = r.descend(root, n.Key(), 0)
				case unstable.ArrayTable:
					table, err = r.descend(root, n.Key(), 0)
					table = addChild(table, "")
				default:
					err = r.read(table, n, 0)
				}
				if err != nil {
					return err
				}
			}
		}
		if err := parser.Error(); err != nil {
			return errors.Join(errSyntax, err)
		}
		return nil
	})
}

// A tomlReader builds the tree as it goes. Every reader of TOML refuses a
// repeated key, so there is no need to look for one.
type tomlReader struct {
	*file
	index  text.Index
	fields map[field]*format.Node
}

type field struct {
	table *format.Node
	key   string
}

// descend returns the node at a dotted key, making it if need be.
func (r *tomlReader) descend(table *format.Node, keys unstable.Iterator, depth int) (*format.Node, error) {
	for ; keys.Next(); depth++ {
		if err := r.count(depth); err != nil {
			return nil, err
		}
		if last := len(table.Children) - 1; last >= 0 && table.Children[last].Line == 0 {
			table = table.Children[last] // the latest of an array of tables
		}
		at := field{table, r.addString(keys.Node())}
		if r.fields[at] == nil {
			r.fields[at] = addChild(table, at.key)
			r.fields[at].Line = r.line(keys.Node())
		}
		table = r.fields[at]
	}
	return table, nil
}

// read fills in out from n.
func (r *tomlReader) read(out *format.Node, n *unstable.Node, depth int) error {
	if err := r.count(depth); err != nil {
		return err
	}
	switch n.Kind {
	case unstable.Comment:
		r.addComment(int(n.Raw.Offset), int(n.Raw.Offset+n.Raw.Length), r.line(n))
	case unstable.KeyValue:
		target, err := r.descend(out, n.Key(), depth)
		if err != nil {
			return err
		}
		return r.read(target, n.Value(), depth+1)
	case unstable.String:
		out.Value = r.addString(n)
	case unstable.Array, unstable.InlineTable:
	default:
		out.Value = string(n.Data)
	}
	for children := n.Children(); children.Next(); {
		target := out
		if n.Kind == unstable.Array && children.Node().Kind != unstable.Comment {
			target = addChild(out, "")
			target.Line = max(out.Line, r.line(children.Node()))
		}
		if err := r.read(target, children.Node(), depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (r *tomlReader) line(n *unstable.Node) int { return r.index.Line(int(n.Raw.Offset)) }

// addString hands over a string or a key, and returns its value.
func (r *tomlReader) addString(n *unstable.Node) string {
	start, end, line := int(n.Raw.Offset), int(n.Raw.Offset+n.Raw.Length), r.line(n)
	source, decoded := r.source[start:end], string(n.Data)
	switch {
	case strings.HasPrefix(source, `"`) && disguises(source):
		value.AddEscaped(r.doc, decoded, line, "toml escapes")
	case strings.HasPrefix(source, "\"\"\"\n") || strings.HasPrefix(source, "'''\n"):
		value.Add(r.doc, decoded, line+1)
	default:
		value.Add(r.doc, decoded, line)
	}
	if r.dirty && invisible.Find(source) != nil {
		if source[0] == '\'' { // a literal string has no escapes
			source = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(decoded) + `"`
		}
		r.edits = append(r.edits, text.Edit{Start: start, End: end, With: value.Escape(source, wideEscape)})
	}
	return decoded
}
