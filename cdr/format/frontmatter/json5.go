package frontmatter

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/skillcdr/skillcdr/cdr/format"
)

// parseJSON5 returns the object in s with every node on one line, or nil if s
// does not open one. It accepts more than JSON5 does, since to miss a field
// that a host reads is the only harm.
func parseJSON5(s string, line int) *format.Node {
	p := json5{s, line}
	if p.skip(); !strings.HasPrefix(p.rest, "{") {
		return nil
	}
	return p.value(0)
}

type json5 struct {
	rest string
	line int
}

// value reads one value, and at least one byte. Nesting past the limit is read
// as if it were flat.
func (p *json5) value(depth int) *format.Node {
	n := &format.Node{Line: p.line}
	open := p.rest[0]
	if open != '{' && open != '[' || depth > maxDepth {
		n.Value = p.scalar()
		return n
	}
	p.rest = p.rest[1:]
	for p.skip(); p.rest != ""; p.skip() {
		if p.rest[0] == '}' || p.rest[0] == ']' {
			p.rest = p.rest[1:]
			break
		}
		key := ""
		if open == '{' {
			key = p.scalar()
			if p.skip(); p.rest == "" {
				break
			}
		}
		child := p.value(depth + 1)
		child.Key, n.Children = key, append(n.Children, child)
	}
	return n
}

// skip passes over space, comments and separators.
func (p *json5) skip() {
	for {
		p.rest = strings.TrimLeftFunc(p.rest, func(r rune) bool { return r == ',' || r == ':' || unicode.IsSpace(r) })
		switch {
		case strings.HasPrefix(p.rest, "//"):
			_, p.rest, _ = strings.Cut(p.rest, "\n")
		case strings.HasPrefix(p.rest, "/*"):
			_, p.rest, _ = strings.Cut(p.rest[2:], "*/")
		default:
			return
		}
	}
}

// scalar reads a string in either kind of quotes, or a bare word.
func (p *json5) scalar() string {
	s, quote := p.rest, p.rest[0]
	if quote != '"' && quote != '\'' {
		end := strings.IndexFunc(s[1:], func(r rune) bool { return strings.ContainsRune(",:[]{}/", r) || unicode.IsSpace(r) }) + 1
		if end == 0 {
			end = len(s)
		}
		p.rest = s[end:]
		return unescape(s[:end])
	}
	end := 1
	for ; end < len(s) && s[end] != quote; end++ {
		if s[end] == '\\' {
			end++
		}
	}
	p.rest = s[min(end+1, len(s)):]
	return unescape(s[1:min(end, len(s))])
}

func unescape(s string) string {
	var b strings.Builder
	for {
		before, after, _ := strings.Cut(s, `\`)
		if b.WriteString(before); after == "" {
			return b.String()
		}
		r, _, tail, err := strconv.UnquoteChar(s[len(before):], 0)
		switch {
		case after[0] == '\n':
			s = after[1:]
		case err == nil && strings.IndexByte(`bfnrtvxu\`, after[0]) >= 0:
			b.WriteRune(r)
			s = tail
		default: // any other character stands for itself
			s = after
		}
	}
}
