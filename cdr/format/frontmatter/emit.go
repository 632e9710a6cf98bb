package frontmatter

import (
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/skillcdr/skillcdr/internal/invisible"
)

// Emit returns the block in its canonical form, or "" if m is nil.
//
// Only a key starts a line in column 0, nesting is by two spaces, a quoted or
// flow value takes one line, and "---" appears in no value. The author's order
// and choice of quotes are kept wherever hosts agree on their meaning.
func (m *Matter) Emit() (string, error) {
	if m == nil {
		return "", nil
	}
	e := emitter{Matter: m}
	e.Grow(m.Len)
	e.block(m.fields, 0, false)
	out := delimiter + "\n" + e.String() + delimiter + "\n"
	if out == m.source {
		return out, nil
	}
	again := Matter{lines: []string{e.String()}}
	if _, err := again.decode(); err != nil || !equal(again.fields, m.fields) {
		return "", errors.New("the front matter would not keep its values")
	}
	return out, nil
}

type emitter struct {
	*Matter
	strings.Builder
}

// block writes a mapping or a list, an entry to a line. If begun is set, the
// first line has been indented already.
func (e *emitter) block(n *yaml.Node, margin int, begun bool) {
	for i := 0; i < len(n.Content); i++ {
		if i > 0 || !begun {
			e.WriteString(strings.Repeat(" ", margin))
		}
		if n.Kind == yaml.MappingNode {
			e.WriteString(scalar(n.Content[i], false) + ":")
			i++
		} else {
			e.WriteString("-")
		}
		switch value := n.Content[i]; {
		case len(value.Content) == 0 || value.Style&yaml.FlowStyle != 0:
			e.leaf(value, margin+2)
		case n.Kind == yaml.MappingNode:
			e.WriteString("\n")
			e.block(value, margin+2, false)
		default:
			e.WriteString(" ")
			e.block(value, margin+2, true)
		}
	}
}

// leaf writes a value that starts on the line of its key, and ends the line.
func (e *emitter) leaf(n *yaml.Node, margin int) {
	if header, lines := e.blockScalar(n); lines != nil {
		e.WriteString(" " + header + "\n")
		for _, line := range lines {
			if line != "" {
				e.WriteString(strings.Repeat(" ", margin) + line)
			}
			e.WriteString("\n")
		}
		return
	}
	if n.Kind != yaml.ScalarNode {
		e.WriteString(" ")
		e.flow(n, false)
	} else if s := scalar(n, false); s != "" {
		e.WriteString(" " + s)
	}
	e.WriteString("\n")
}

// flow writes a value on one line. A mapping is written as JSON, because
// OpenClaw takes it as text and parses that as JSON5.
func (e *emitter) flow(n *yaml.Node, json bool) {
	if n.Kind == yaml.ScalarNode {
		if json && n.ShortTag() == "!!str" {
			e.WriteString(quote(n.Value))
		} else {
			e.WriteString(scalar(n, true))
		}
		return
	}
	brackets, mapping := "[]", n.Kind == yaml.MappingNode
	if mapping {
		brackets = "{}"
	}
	e.WriteByte(brackets[0])
	for i, child := range n.Content {
		switch {
		case mapping && i%2 == 1 && n.Content[i-1].ShortTag() == "!!str":
			e.WriteString(":")
		case mapping && i%2 == 1:
			e.WriteString(": ")
		case i > 0 && (json || mapping):
			e.WriteString(",")
		case i > 0:
			e.WriteString(", ")
		}
		e.flow(child, json || mapping)
	}
	e.WriteByte(brackets[1])
}

// blockScalar returns the header and lines of a value that was written after
// "|" or ">" and can be again. A folded one keeps the author's line breaks.
func (e *emitter) blockScalar(n *yaml.Node) (header string, lines []string) {
	body := strings.TrimSuffix(n.Value, "\n")
	if n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) == 0 || body == "" || body != strings.TrimSpace(body) || strings.Contains(body, delimiter) {
		return "", nil
	}
	if body == n.Value {
		header = "-"
	}
	if n.Style&yaml.LiteralStyle != 0 {
		return "|" + header, strings.Split(body, "\n")
	}
	source := e.lines[n.Line-e.offset:]
	margin := source[0][:len(source[0])-len(strings.TrimLeft(source[0], " "))]
	for words := len(strings.Fields(body)); words > 0 && len(lines) < len(source); {
		line := strings.TrimPrefix(source[len(lines)], margin)
		lines, words = append(lines, line), words-len(strings.Fields(line))
	}
	return ">" + header, lines
}

// scalar returns a scalar on one line.
func scalar(n *yaml.Node, inFlow bool) string {
	s := n.Value
	switch {
	case n.ShortTag() != "!!str" && s == "" && inFlow:
		return "null"
	case n.ShortTag() != "!!str":
		return s
	case strings.ContainsAny(s, "\n\t") || strings.Contains(s, delimiter) || invisible.Find(s) != nil:
	case n.Style == yaml.SingleQuotedStyle:
		return "'" + strings.ReplaceAll(s, "'", "''") + "'"
	case n.Style == 0 && s != "" && !isOldBoolean(s) && (!inFlow || !strings.ContainsAny(s, ",[]{}?")):
		return s
	}
	return quote(s)
}

// isOldBoolean reports whether s is a boolean in YAML 1.1 and a string in 1.2.
func isOldBoolean(s string) bool {
	switch s {
	case "yes", "Yes", "YES", "no", "No", "NO", "on", "On", "ON", "off", "Off", "OFF":
		return true
	}
	return false
}

// quote returns s in double quotes, with only the escapes that YAML and JSON
// share. The third of three hyphens is escaped, because the specification's
// reference parser ends the front matter there.
func quote(s string) string {
	var b strings.Builder
	b.WriteByte('"')
	hyphens := 0
	for _, r := range s {
		if hyphens++; r != '-' {
			hyphens = 0
		}
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case r == '\n':
			b.WriteString(`\n`)
		case r == '\t':
			b.WriteString(`\t`)
		case hyphens == len(delimiter), r < ' ', 0x7F <= r && r < 0xA0, r == 0xFFFE, r == 0xFFFF:
			fmt.Fprintf(&b, `\u%04x`, r)
			hyphens = 0
		default:
			b.WriteRune(r)
		}
	}
	b.WriteByte('"')
	return b.String()
}
