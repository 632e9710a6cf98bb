package skill

import (
	"slices"
	"strings"
)

// Hole stands in a [Value]'s text for a part that is known only at run time.
const Hole = "…"

// Cut is the [Hole] that ends a text which grew past its bound. What would have
// followed is known to the skill's author and to nobody else.
const Cut = Hole + "\uFFFF"

// Bounds on a value, so that a loop or a doubling cannot make one grow forever.
const (
	maxValueText    = 1 << 20
	maxValueSources = 32
)

// A Value is what can be known of an operand without running the skill.
// The zero Value is the empty string.
type Value struct {
	// Text is the value as far as it is known. The user's home folder is
	// written "~", and the skill's own folder ".".
	Text string
	// From holds the actions whose results flowed into the value. Values
	// share it, so it is never modified.
	From []*Action
}

// Literal returns a value that is known in full.
func Literal(text string) Value { return Value{Text: text} }

// Unknown returns a value of unknown text that is computed from others.
func Unknown(from ...Value) Value { return Value{Text: Hole}.With(from...) }

// Concat returns the values joined end to end.
func Concat(parts ...Value) Value { return Join(parts, "") }

// Join returns the values joined by sep.
func Join(parts []Value, sep string) Value {
	if len(parts) == 1 {
		return parts[0]
	}
	size := 0
	for _, p := range parts {
		size += len(p.Text) + len(sep)
	}
	var text strings.Builder
	text.Grow(min(size, maxValueText))
	for i, p := range parts {
		if i > 0 {
			text.WriteString(sep)
		}
		if text.Len()+len(p.Text) > maxValueText {
			text.WriteString(Cut)
			break
		}
		text.WriteString(p.Text)
	}
	return Value{Text: text.String()}.With(parts...)
}

// Known reports whether the text has no [Hole].
func (v Value) Known() bool { return !strings.Contains(v.Text, Hole) }

// IsZero reports whether v is the empty string, from no source.
func (v Value) IsZero() bool { return v.Text == "" && len(v.From) == 0 }

// With returns v with the sources of others added to its own.
func (v Value) With(others ...Value) Value {
	for _, o := range others {
		v.From = union(v.From, o.From)
	}
	return v
}

// union returns the actions of a and b. Past a bound it links the two sets
// through one [Merge] action, which costs little and forgets no source.
func union(a, b []*Action) []*Action {
	switch {
	case len(a) == 0:
		return b
	case len(a)+len(b) > maxValueSources:
		return []*Action{{Op: Merge, Target: Value{From: a}, Data: Value{From: b}}}
	}
	all := slices.Clip(a)
	for _, source := range b {
		if !slices.Contains(a, source) {
			all = append(all, source)
		}
	}
	return all
}
