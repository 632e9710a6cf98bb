package command

import (
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/skill"
)

// options is a command's arguments, sorted into options and operands.
type options struct {
	set      []option
	operands []skill.Value
}

type option struct {
	name  string // with its dashes
	value skill.Value
}

// parse sorts arguments as getopt does. valued lists the options that take a
// value; one that is listed is never split into letters.
func parse(args []skill.Value, valued string) options {
	var o options
	for i := 0; i < len(args); i++ {
		arg := args[i]
		next := func() skill.Value {
			if i++; i < len(args) {
				return args[i]
			}
			return skill.Value{}
		}
		switch word := arg.Text; {
		case len(word) < 2 || word[0] != '-':
			o.operands = append(o.operands, arg)
		case among(word, valued):
			o.set = append(o.set, option{word, next()})
		case word[1] == '-':
			name, value, _ := strings.Cut(word, "=")
			o.set = append(o.set, option{name, retext(arg, value)})
		default:
			for j := 1; j < len(word); j++ {
				name := "-" + word[j:j+1]
				if !among(name, valued) {
					o.set = append(o.set, option{name: name})
					continue
				}
				value := retext(arg, word[j+1:])
				if value.Text == "" {
					value = next()
				}
				o.set = append(o.set, option{name, value})
				break
			}
		}
	}
	return o
}

// has reports whether any of the named options is set.
func (o options) has(names string) bool {
	return slices.ContainsFunc(o.set, func(opt option) bool { return among(opt.name, names) })
}

// values returns the values of the named options, in order.
func (o options) values(names string) []skill.Value {
	var values []skill.Value
	for _, opt := range o.set {
		if among(opt.name, names) {
			values = append(values, opt.value)
		}
	}
	return values
}

// value returns the values of the named options as one.
func (o options) value(names string) skill.Value { return skill.Join(o.values(names), " ") }

// operand returns the ith operand, or the zero value.
func (o options) operand(i int) skill.Value {
	if i < 0 || i >= len(o.operands) {
		return skill.Value{}
	}
	return o.operands[i]
}

// from returns the operands from the ith on.
func (o options) from(i int) []skill.Value { return o.operands[min(i, len(o.operands)):] }

// among reports whether word is in a list of words that spaces separate.
func among(word, list string) bool {
	for candidate := range strings.SplitSeq(list, " ") {
		if candidate == word {
			return word != ""
		}
	}
	return false
}

// retext returns other text with the sources of v.
func retext(v skill.Value, text string) skill.Value {
	v.Text = text
	return v
}
