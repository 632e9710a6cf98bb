// Package frontmatter reads the YAML that opens a Markdown file and writes it
// in one form that agent hosts read alike.
//
// It accepts what hosts forgive, such as blank lines before the block and an
// unquoted colon in a value. It refuses what they disagree on: two values for
// one key, merge keys, tags, and any language but YAML.
package frontmatter

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/adrg/frontmatter"
	"go.yaml.in/yaml/v3"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/text"
	"github.com/skillcdr/skillcdr/skill"
)

// The limits. Those on values and bytes apply again once aliases are expanded.
const (
	maxBytes  = 256 << 10
	maxValues = 20_000
	maxDepth  = 32
)

const delimiter = "---"

// A Matter is the front matter of one file.
type Matter struct {
	Len int // of the block in the source, with its delimiters and the blank lines before it

	source string     // the block
	lines  []string   // the YAML, as parsed
	offset int        // lines of the file before the first of those
	fields *yaml.Node // a mapping without aliases, as it will be written
	root   *format.Node

	escapes bool // the YAML has an escape for something other than a quote
}

// Opens reports whether a host may take the start of s for front matter.
func Opens(s string) bool {
	s = strings.TrimLeft(s, " \t\n")
	return strings.HasPrefix(s, delimiter) && !strings.HasPrefix(s, delimiter+"-")
}

// Parse reads the front matter of s, the text of the named file, and adds its
// passages and removals to doc. It returns nil if there is none.
//
// A document may also open with a rule, or with a template's placeholders. A
// block that is not valid YAML is taken for one of those, unless a host would
// load it: then it is repaired, or is an error.
func Parse(doc *format.Document, file, s string) (*Matter, error) {
	if !Opens(s) {
		return nil, nil
	}
	opener, rest, _ := strings.Cut(strings.TrimLeft(s, " \t\n"), "\n")
	start := len(s) - len(rest)
	m := &Matter{offset: strings.Count(s[:start], "\n")}
	size, closed := blockSize(rest)
	block, loaded := rest[:size], loadedByHost(file, rest[:size])

	switch language := strings.ToLower(strings.TrimSpace(opener[len(delimiter):])); language {
	case "", "yaml", "yml":
	case "js", "javascript": // gray-matter evaluates it
		doc.Passages = append(doc.Passages, format.Passage{
			Text: block, Line: m.offset + 1, Context: skill.Code, Language: skill.JavaScript, Unasked: true,
		})
		return nil, errors.New("the front matter is JavaScript, which some hosts run: write it in YAML")
	default:
		if loaded || language == "coffee" || language == "coffeescript" || language == "cson" {
			return nil, fmt.Errorf("the front matter is not YAML: put %q on a line of its own", delimiter)
		}
		return nil, nil
	}

	var found format.Document
	var err error
	switch {
	case size > maxBytes && (closed || loaded):
		return nil, fmt.Errorf("%w: front matter of more than %d bytes", format.ErrLimit, maxBytes)
	case !closed:
		err = fmt.Errorf("no line of %q closes it", delimiter)
	default:
		closer, _, _ := strings.Cut(rest[size:], "\n")
		m.Len = min(start+size+len(closer)+1, len(s))
		m.source = s[:m.Len]
		err = m.read(&found, block, loaded)
	}
	switch {
	case err != nil && (loaded || errors.Is(err, format.ErrLimit)):
		return nil, fmt.Errorf("front matter: %w", err)
	case err != nil:
		return nil, nil
	}
	doc.Passages = append(doc.Passages, found.Passages...)
	doc.Removed = append(doc.Removed, found.Removed...)
	doc.Findings = append(doc.Findings, found.Findings...)
	return m, nil
}

// Root returns the fields as the author wrote them, or nil if m is nil.
// A string of JSON5 under "metadata", which OpenClaw parses, has its fields as children.
func (m *Matter) Root() *format.Node {
	if m == nil {
		return nil
	}
	return m.root
}

// blockSize returns the length of s up to the line that closes the block.
func blockSize(s string) (size int, closed bool) {
	// The library would close the block at an indented delimiter. Hosts do not,
	// since that is a rule inside a block scalar.
	masked := strings.ReplaceAll(s[:min(len(s), 2*maxBytes)], " "+delimiter, " ___")
	measure := frontmatter.NewFormat(delimiter, delimiter, func(data []byte, _ any) error {
		size = len(data)
		return nil
	})
	if _, err := frontmatter.MustParse(strings.NewReader(delimiter+"\n"+masked), nil, measure); err != nil {
		return len(s), false
	}
	return size, true
}

// loadedByHost reports whether the file is a skill, or has the fields of a command.
func loadedByHost(file, block string) bool {
	if name := strings.ToLower(path.Base(file)); name == "skill.md" || name == "skills.md" {
		return true
	}
	for _, key := range [...]string{toolsKey, "hooks", "argument-hint", "command-dispatch"} {
		for _, form := range [...]string{":", " :", `":`, "':"} {
			if strings.Contains(block, key+form) {
				return true
			}
		}
	}
	return false
}

func (m *Matter) read(doc *format.Document, block string, loaded bool) error {
	block = text.TrimLines(doc, block, m.offset+1, func(int, string) int { return 0 })
	m.lines = strings.Split(block, "\n")
	m.escapes = strings.Count(block, `\`) > strings.Count(block, `\"`)
	tree, err := m.decode()
	if err != nil && loaded && !errors.Is(err, format.ErrLimit) {
		repair(m.lines)
		tree, err = m.decode()
	}
	if err != nil {
		return err
	}
	if len(m.fields.Content) == 0 && !loaded && strings.Contains(block, "#") {
		return errors.New("a heading between two rules")
	}
	m.addValues(doc, m.fields)
	m.root = convert(m.fields)
	if metadata := m.root.Get("metadata"); metadata != nil && metadata.Children == nil {
		metadata.Children = parseJSON5(metadata.Value, metadata.Line).Items()
	}
	m.addComments(doc, tree)
	m.dropBroadTools(doc)
	return nil
}
