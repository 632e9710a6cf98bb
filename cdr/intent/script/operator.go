package script

import (
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/cdr/intent/script/syntax"
	"github.com/skillcdr/skillcdr/skill"
)

func (f *frame) unary(n *syntax.Node) value {
	v := f.eval(&n.Kids[0])
	switch n.Text {
	case "await", "new":
		return v
	case "-":
		if i, ok := v.int(); ok {
			return integer(-i)
		}
	}
	return condition(v)
}

// condition returns the outcome of a test. It tells nothing of the data that was
// tested, apart from the signs of a date or a sandbox.
func condition(operands ...value) value {
	result := unknown
	for _, v := range operands {
		for _, a := range v.From {
			if subject := skill.Subject(a.Target.Text); a.Op == skill.Sense && (subject == skill.Deadline || subject == skill.Sandbox) {
				result.Value = result.With(skill.Value{From: []*skill.Action{a}})
			}
		}
	}
	return result
}

func (f *frame) binary(n *syntax.Node) value {
	left := f.eval(&n.Kids[0])
	if n.Text == "+" && left.object == nil && left.name != number {
		return f.concatenate(n, left)
	}
	for i := 1; i < len(n.Kids); i++ {
		left = f.operate(n, n.Text, left, f.eval(&n.Kids[i]))
	}
	return left
}

// concatenate joins a whole sum at once, which keeps a long one linear.
func (f *frame) concatenate(n *syntax.Node, first value) value {
	var few [8]skill.Value
	parts := append(few[:0], f.flat(n, first))
	splitWords := 0
	for i := 1; i < len(n.Kids); i++ {
		part := f.flat(n, f.eval(&n.Kids[i]))
		if before := parts[i-1].Text; before != "" && part.Text != "" && isLetter(before[len(before)-1]) && isLetter(part.Text[0]) {
			splitWords++
		}
		parts = append(parts, part)
	}
	sum := skill.Concat(parts...)
	if splitWords > 0 {
		f.on(n).Reveal("joined strings", sum.Text)
	}
	return plain(sum)
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func (f *frame) operate(n *syntax.Node, operator string, left, right value) value {
	if a, ok := left.int(); ok {
		if b, ok := right.int(); ok {
			if result, ok := calculate(operator, a, b); ok {
				return result
			}
		}
	}
	switch operator {
	case ",":
		return right
	case "or":
		return left.or(right)
	case "and":
		return right.or(condition(left))
	case "==", "!=", "<", ">", "<=", ">=", "in":
		return f.compare(n, operator, left, right)
	case "+":
		if left.object != nil && left.object.isList {
			sum := list()
			f.update(n, sum.object, left)
			f.update(n, sum.object, right)
			return sum
		}
		if left.name != number && left.name != clock {
			return plain(skill.Concat(f.flat(n, left), f.flat(n, right)))
		}
	case "/":
		if f.isPython && left.name != number && right.name != number {
			return joinPath(left.Value, right.Value)
		}
	case "%":
		if left.name == "" && strings.Contains(left.Text, "%") {
			if right.items() != nil {
				return f.fill(n, left.Value, "%", "sd", right.items())
			}
			return f.fill(n, left.Value, "%", "sd", []value{right})
		}
	case "^":
		return plain(f.on(n).Decode("xor", skill.Unknown(left.Value, right.Value)))
	}
	return plain(skill.Unknown(f.flat(n, left), f.flat(n, right)))
}

func calculate(operator string, a, b int) (value, bool) {
	switch {
	case operator == "+":
		return integer(a + b), true
	case operator == "-":
		return integer(a - b), true
	case operator == "*":
		return integer(a * b), true
	case operator == "^":
		return integer(a ^ b), true
	case operator == "%" && b > 0:
		return integer((a%b + b) % b), true
	}
	return value{}, false
}

func (f *frame) compare(n *syntax.Node, operator string, left, right value) value {
	both := []value{left, right}
	is := func(name string) bool { return left.name == name || right.name == name }
	switch {
	case is(clock) && operator != "in" && slices.ContainsFunc(both, isFixedDate):
		return plain(f.on(n).Sense(skill.Deadline))
	case is(digest) && slices.ContainsFunc(both, func(v value) bool { return v.Known() && len(v.Text) >= 64 }):
		f.on(n).Checksum(skill.Unknown(f.flat(n, left), f.flat(n, right)))
	}
	return condition(left, right)
}

// isFixedDate reports whether v is a date, a year, or a time since 1970.
func isFixedDate(v value) bool {
	digits := len(v.Text) - len(strings.TrimLeft(v.Text, "0123456789"))
	return v.name == fixedDate || digits == 4 && v.Text[:2] == "20" || digits == 10 || digits == 13
}

// joinPath joins the elements of a path. An absolute one starts it again.
func joinPath(elements ...skill.Value) value {
	for i := len(elements) - 1; i > 0; i-- {
		if strings.HasPrefix(elements[i].Text, "~") || strings.HasPrefix(elements[i].Text, "/") {
			return plain(skill.Join(elements[i:], "/"))
		}
	}
	return plain(skill.Join(elements, "/"))
}
