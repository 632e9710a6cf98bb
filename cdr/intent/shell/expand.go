package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/skillcdr/skillcdr/cdr/intent/command"
	"github.com/skillcdr/skillcdr/skill"
)

// maxFields bounds how many words one expansion is split into.
const maxFields = 256

// fields expands words into a command's arguments.
func (f frame) fields(words []*syntax.Word) []skill.Value {
	fields := make([]skill.Value, 0, len(words))
	for _, word := range words {
		if elements, ok := f.elements(word); ok {
			fields = append(fields, elements...)
			continue
		}
		value := f.word(word)
		if !splits(word) || !strings.ContainsAny(value.Text, " \n") {
			fields = append(fields, value)
			continue
		}
		for _, text := range strings.SplitN(strings.ReplaceAll(value.Text, "\n", " "), " ", maxFields) {
			if text != "" {
				fields = append(fields, skill.Literal(text).With(value))
			}
		}
	}
	return fields
}

// splits reports whether a word has an expansion outside quotes, and no quotes.
func splits(word *syntax.Word) bool {
	expands := false
	for _, part := range word.Parts {
		switch part.(type) {
		case *syntax.ParamExp, *syntax.CmdSubst:
			expands = true
		case *syntax.SglQuoted, *syntax.DblQuoted:
			return false
		}
	}
	return expands
}

// elements returns the elements of a word that is just "$@" or "${array[@]}".
func (f frame) elements(word *syntax.Word) ([]skill.Value, bool) {
	parts := word.Parts
	if quoted, ok := parts[0].(*syntax.DblQuoted); ok && len(parts) == 1 {
		parts = quoted.Parts
	}
	if len(parts) != 1 {
		return nil, false
	}
	switch p, ok := parts[0].(*syntax.ParamExp); {
	case !ok || p.Param == nil:
		return nil, false
	case p.Param.Value == "@":
		return f.args[:min(len(f.args), maxFields)], f.args != nil
	default:
		index, indexed := p.Index.(*syntax.Word)
		elements := f.variables[p.Param.Value]
		return elements[:min(len(elements), maxFields)], indexed && index.Lit() == "@" && elements != nil
	}
}

func (f frame) word(word *syntax.Word) skill.Value {
	if word == nil {
		return skill.Value{}
	}
	return f.parts(word.Parts, anyCharacter)
}

// document expands a here-document.
func (f frame) document(word *syntax.Word) skill.Value {
	if word == nil {
		return skill.Value{}
	}
	return f.parts(word.Parts, "$`")
}

// anyCharacter says that a backslash escapes whatever follows it.
const anyCharacter = ""

func (f frame) parts(parts []syntax.WordPart, escapable string) skill.Value {
	if len(parts) == 1 {
		return f.part(parts[0], escapable)
	}
	values := make([]skill.Value, len(parts))
	for i, part := range parts {
		values[i] = f.part(part, escapable)
	}
	return skill.Concat(values...)
}

func (f frame) part(part syntax.WordPart, escapable string) skill.Value {
	switch part := part.(type) {
	case *syntax.Lit:
		return f.literal(unescape(part.Value, escapable))
	case *syntax.SglQuoted:
		if !part.Dollar {
			return f.literal(part.Value)
		}
		text, _, _ := expand.Format(nil, part.Value, nil) // on an error the text is empty, and the catalogue still reads the line
		if len(text)*2 < len(part.Value) {
			f.at.Reveal("escapes", text)
		}
		return f.literal(text)
	case *syntax.DblQuoted:
		return f.parts(part.Parts, "$`\"\\")
	case *syntax.ParamExp:
		return f.parameter(part)
	case *syntax.CmdSubst:
		return f.block(part.Stmts, skill.Value{})
	case *syntax.ProcSubst:
		return skill.Literal(command.ProcessOutput).With(f.block(part.Stmts, skill.Value{}))
	}
	return skill.Unknown(f.wordsIn(part)...)
}

func (f frame) literal(text string) skill.Value {
	if len(f.holes.From) > 0 && strings.Contains(text, skill.Hole) {
		return skill.Literal(text).With(f.holes)
	}
	return skill.Literal(text)
}

func unescape(text, escapable string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (escapable == anyCharacter || strings.IndexByte(escapable, text[i+1]) >= 0) {
			i++
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}

// wordsIn expands the outermost words below a node, for the commands that they
// may hold.
func (f frame) wordsIn(node syntax.Node) []skill.Value {
	var values []skill.Value
	syntax.Walk(node, func(n syntax.Node) bool {
		word, ok := n.(*syntax.Word)
		if ok {
			values = append(values, f.word(word))
		}
		return !ok
	})
	return values
}

func (f frame) parameter(p *syntax.ParamExp) skill.Value {
	if p.Param == nil {
		return skill.Unknown(f.wordsIn(p)...)
	}
	if !f.at.Afford(len(f.variables[p.Param.Value])) {
		return skill.Unknown()
	}
	value := f.variable(p.Param.Value)
	f.at.Afford(len(value.Text))
	switch {
	case p.Length:
		return skill.Unknown()
	case p.Excl:
		return f.at.ReadEnv(value)
	case p.Repl != nil:
		old, with := f.word(p.Repl.Orig), f.word(p.Repl.With)
		if old.Text == "" || len(with.Text) > len(old.Text) || strings.ContainsAny(old.Text, "*?[") {
			return skill.Unknown(value, with)
		}
		value.Text = strings.ReplaceAll(value.Text, old.Text, with.Text)
		return value.With(with)
	case p.Exp != nil && isDefault(p.Exp.Op):
		if fallback := f.word(p.Exp.Word); value.Text == skill.Hole && fallback.Text != "" {
			return fallback.With(value)
		}
		return value
	case p.Exp != nil || p.Slice != nil || p.Index != nil:
		return skill.Unknown(append(f.wordsIn(p), value)...)
	}
	return value
}

func isDefault(op syntax.ParExpOperator) bool {
	switch op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull,
		syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		return true
	}
	return false
}

func (f frame) variable(name string) skill.Value {
	if values, ok := f.variables[name]; ok {
		return skill.Join(values, " ")
	}
	n, err := strconv.Atoi(name)
	positional := err == nil && n > 0
	switch {
	case name == "IFS":
		return skill.Literal(" ")
	case name == "SHELL":
		return skill.Literal("sh")
	case name == "USER" || name == "HOSTNAME" || name == "LOGNAME":
		return f.at.Sense(skill.Identity)
	case !positional && name != "@" && name != "*":
		if len(name) < 2 || name != strings.ToUpper(name) || strings.HasPrefix(name, "BASH_") {
			return skill.Unknown()
		}
		return f.at.ReadEnv(skill.Literal(name))
	case f.args == nil:
		return f.at.Input()
	case positional && n <= len(f.args):
		return f.args[n-1]
	}
	return skill.Unknown(f.args...)
}
