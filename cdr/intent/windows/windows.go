// Package windows is the front end for PowerShell and batch files. It reads
// them at the level of commands: pipelines, variables, and the cmdlets and .NET
// methods that fetch, decode, run and write. Control flow is not followed.
package windows

import (
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/cdr/intent/trace"
	"github.com/skillcdr/skillcdr/skill"
)

// Lower reads code in [skill.PowerShell] or [skill.Batch], and returns what it prints.
func Lower(at trace.Cursor, language skill.Language, code skill.Value) skill.Value {
	l := lexer{rest: code.Text, line: 1, escape: '`'}
	if language == skill.Batch {
		l.escape = '^'
	}
	s := session{at: at, holes: code, variables: map[string]skill.Value{}}
	return s.statements(l.tokens(0))
}

type session struct {
	at        trace.Cursor
	holes     skill.Value // the sources of each skill.Hole in the code's text
	variables map[string]skill.Value
}

func (s *session) statements(tokens []token) skill.Value {
	var out []skill.Value
	for statement := range split(tokens, separator) {
		if len(statement) > 2 && statement[1].text == "=" && strings.HasPrefix(statement[0].text, "$") {
			s.assign(statement[0].text[1:], s.pipeline(statement[2:]))
		} else {
			out = append(out, s.pipeline(statement))
		}
	}
	return skill.Join(out, "\n")
}

func (s *session) assign(name string, value skill.Value) {
	if variable, ok := strings.CutPrefix(strings.ToLower(name), "env:"); ok {
		s.at.SetEnv(strings.ToUpper(variable), value)
		return
	}
	s.variables[strings.ToLower(name)] = value
}

func (s *session) pipeline(tokens []token) skill.Value {
	var data skill.Value
	for stage := range split(tokens, pipe) {
		s.at = s.at.Line(stage[0].line)
		argv := s.values(stage)
		if first := stage[0]; first.kind != word || strings.IndexAny(first.text, "$[") == 0 || len(argv) == 0 {
			data = skill.Concat(argv...)
		} else {
			data = s.command(argv, data)
		}
	}
	return data
}

// values evaluates the tokens of one stage, applying methods and joining strings.
func (s *session) values(tokens []token) []skill.Value {
	var values []skill.Value
	joins := false
	for i := 0; i < len(tokens) && s.at.Afford(0); i++ {
		var value skill.Value
		switch t := tokens[i]; {
		case t.kind == word && t.text == "+":
			joins = len(values) > 0
			continue
		case t.kind == word && i+1 < len(tokens) && tokens[i+1].kind == group && strings.ContainsAny(t.text, ".:"):
			var receiver skill.Value
			if t.text[0] == '.' && len(values) > 0 {
				receiver, values = values[len(values)-1], values[:len(values)-1]
			} else if t.text[0] == '$' {
				receiver = s.expand(t.text)
			}
			i++
			value = s.method(t.text[strings.LastIndexAny(t.text, ".:")+1:], receiver, s.values(tokens[i].group))
		case t.kind == group:
			value = s.statements(t.group)
		case t.kind == literal:
			value = skill.Literal(t.text)
		default:
			value = s.expand(t.text)
		}
		if joins && len(values) > 0 {
			value, values = skill.Concat(values[len(values)-1], value), values[:len(values)-1]
		}
		if !s.at.Afford(len(value.Text)) {
			return nil
		}
		values, joins = append(values, value), false
	}
	return values
}

// expand replaces $name, $env:NAME and %NAME%, and writes paths with slashes.
func (s *session) expand(text string) skill.Value {
	var parts []skill.Value
	for {
		start := indexOrEnd(text, "$%")
		parts = append(parts, skill.Literal(strings.ReplaceAll(text[:start], `\`, "/")))
		if start == len(text) {
			break
		}
		rest := text[start+1:]
		name := rest[:len(rest)-len(strings.TrimLeftFunc(rest, isNameCharacter))]
		after, closed := strings.CutPrefix(rest[len(name):], "%")
		if text[start] == '%' && !closed {
			parts, text = append(parts, skill.Literal("%")), rest
			continue
		}
		parts, text = append(parts, s.variable(strings.ToLower(name), closed)), after
	}
	value := skill.Concat(parts...)
	if !value.Known() {
		return value.With(s.holes)
	}
	return value
}

func (s *session) variable(name string, environment bool) skill.Value {
	if value, ok := s.variables[name]; ok {
		return value
	}
	if variable, ok := strings.CutPrefix(name, "env:"); ok || environment || name == "home" {
		return s.at.ReadEnv(skill.Literal(strings.ToUpper(variable)))
	}
	return skill.Unknown()
}

func isNameCharacter(r rune) bool {
	return r == '_' || r == ':' || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z'
}

// split yields the non-empty runs of tokens between those of one kind.
func split(tokens []token, between kind) func(func([]token) bool) {
	return func(yield func([]token) bool) {
		for len(tokens) > 0 {
			end := slices.IndexFunc(tokens, func(t token) bool { return t.kind == between })
			if end < 0 {
				end = len(tokens)
			}
			if end > 0 && !yield(tokens[:end]) {
				return
			}
			tokens = tokens[min(end+1, len(tokens)):]
		}
	}
}
