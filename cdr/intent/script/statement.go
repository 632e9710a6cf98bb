package script

import (
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/cdr/intent/script/syntax"
	"github.com/skillcdr/skillcdr/skill"
)

// maxRounds bounds how often a loop is read item by item, unless it only computes.
const maxRounds = 32

func (f *frame) statement(n *syntax.Node) value {
	switch n.Kind {
	case syntax.Block:
		outer := f.scope
		if n.Flags&syntax.Local != 0 {
			f.scope = &scope{object: &object{}, outer: outer}
		}
		f.statements(n)
		f.scope = outer
	case syntax.If:
		f.conditional(n)
	case syntax.For:
		f.loop(n)
	case syntax.Return:
		f.result = f.result.or(f.eval(&n.Kids[0]))
	case syntax.Yield:
		f.yield(&n.Kids[0])
	case syntax.Collect:
		outer := f.yielded
		f.yielded = &object{isList: true}
		f.eval(&n.Kids[0])
		collected := value{Value: hole, object: f.yielded}
		f.yielded = outer
		return collected
	case syntax.Global:
		if f.scope.globals == nil {
			f.scope.globals = map[string]bool{}
		}
		f.scope.globals[n.Text] = true
	}
	return value{}
}

// statements reads a block in the current scope, its hoisted declarations first.
func (f *frame) statements(block *syntax.Node) {
	if block.Kind != syntax.Block {
		f.eval(block)
		return
	}
	hoisted := func(n *syntax.Node) bool {
		return n.Flags&syntax.Hoisted != 0 && n.Kind == syntax.Assign && n.Kids[1].Kind == syntax.Func
	}
	for _, first := range [...]bool{true, false} {
		for i := range block.Kids {
			if n := &block.Kids[i]; hoisted(n) == first {
				f.eval(n)
			}
		}
	}
}

func (f *frame) yield(n *syntax.Node) {
	if f.yielded == nil {
		f.yielded = &object{isList: true}
	}
	f.yielded.add(f.storable(n, f.eval(n)))
}

func (f *frame) conditional(n *syntax.Node) {
	outer := f.at
	f.branches++
	for i := 0; i+1 < len(n.Kids); i += 2 {
		f.at = f.at.When(condition(f.eval(&n.Kids[i])).Value)
		f.eval(&n.Kids[i+1])
	}
	f.branches--
	// What follows a guard that returns depends on the guard.
	if body := &n.Kids[1]; len(body.Kids) == 0 || body.Kids[len(body.Kids)-1].Kind != syntax.Return {
		f.at = outer
	}
}

func (f *frame) loop(n *syntax.Node) {
	f.branches++
	f.looped = true
	for _, item := range f.rounds(&n.Kids[1], f.eval(&n.Kids[1]), n.Flags&syntax.Keys != 0) {
		f.bind(&n.Kids[0], item, true)
		f.eval(&n.Kids[2])
	}
	f.branches--
}

// rounds returns the items for which a loop's body is read: each of them, or
// one that stands for all.
func (f *frame) rounds(n *syntax.Node, sequence value, keys bool) []value {
	items := f.allItems(sequence)
	if o := sequence.object; o != nil && !o.isList && !o.isClass && sequence.name == "" && (keys || f.isPython) && len(o.fields.list) <= maxRounds {
		for _, field := range o.fields.sorted() {
			items = append(items, text(field.name))
		}
	}
	switch {
	case len(items) == 0:
		return []value{f.anyItem(n, sequence)}
	case f.steps > 0 && (len(items) <= maxRounds || items[0].name == number):
		if rest := sequence.With(sequence.object.rest); len(rest.From) > 0 {
			return append(slices.Clip(items), plain(rest))
		}
		return items
	}
	return []value{merge(items).or(plain(skill.Unknown(f.flat(n, sequence))))}
}

// merge returns one value for many, with the text of each on a line of its own.
func merge(values []value) value {
	if len(values) == 1 {
		return values[0]
	}
	var texts []skill.Value
	var rest value
	for _, v := range values {
		if v.object == nil && v.name == "" && (len(texts) == 0 || texts[len(texts)-1].Text != v.Text) {
			texts = append(texts, v.Value)
		} else {
			rest = rest.or(v)
		}
	}
	return rest.or(plain(skill.Join(texts, "\n")))
}

func (f *frame) assignment(n *syntax.Node) value {
	target, v := &n.Kids[0], f.eval(&n.Kids[1])
	if n.Text != "" {
		old := f.eval(target)
		if n.Text == "+" && old.object != nil && old.object.isList {
			f.update(n, old.object, v)
			return old
		}
		if len(old.Text) > maxGrowth {
			old.Value = skill.Unknown(old.Value)
		}
		v = f.operate(n, n.Text, old, v)
	}
	f.bind(target, v, n.Flags&(syntax.Local|syntax.Hoisted) != 0)
	return v
}

// maxGrowth bounds the text that is copied each time a string is appended to.
const maxGrowth = 8192

// bind assigns to a target. declares says that it makes new variables.
func (f *frame) bind(target *syntax.Node, v value, declares bool) {
	switch target.Kind {
	case syntax.Name:
		f.set(target.Text, v, declares)
	case syntax.Member:
		f.assignField(target, f.eval(&target.Kids[0]), text(target.Text), v)
	case syntax.Index:
		f.assignField(target, f.eval(&target.Kids[0]), f.eval(&target.Kids[1]), v)
	case syntax.List:
		for i := range target.Kids {
			f.bind(&target.Kids[i], f.index(target, v, integer(i)).or(pathOf(v)), declares)
		}
	case syntax.Object:
		for i := range target.Kids {
			if entry := &target.Kids[i]; entry.Kind == syntax.Pair {
				f.bind(&entry.Kids[1], f.index(entry, v, f.eval(&entry.Kids[0])), declares)
			} else {
				f.bind(entry, v, declares)
			}
		}
	case syntax.Assign: // a default
		f.bind(&target.Kids[0], v.or(f.eval(&target.Kids[1])), declares)
	case syntax.Spread:
		if target.Kids[0].Kind == syntax.Absent && v.object != nil { // import *
			f.update(target, f.scope.object, v)
		}
		f.bind(&target.Kids[0], v, declares)
	default:
		f.eval(target)
	}
}

// pathOf returns v if it is a path from a listing, whose parts unpack to paths too.
func pathOf(v value) value {
	if v.object == nil && strings.HasSuffix(v.Text, "/"+skill.Hole) {
		return v
	}
	return value{}
}

func (f *frame) set(name string, v value, declares bool) {
	s := f.scope
	if !declares && (!f.isPython || s.globals[name]) {
		if holder := s.holder(name); holder != nil {
			s = holder
		}
	}
	if old, ok := s.get(name); ok && !declares && (f.branches > 0 || s != f.scope) {
		v = v.or(old)
	}
	s.put(name, v)
}

func (f *frame) assignField(n *syntax.Node, holder, key, v value) {
	switch {
	case holder.name == environment:
		f.on(n).SetEnv(key.Text, f.flat(n, v))
	case key.Text == "exports" && holder.object == f.module():
		holder.object.put("default", v)
		f.update(n, holder.object, v)
	case holder.object != nil:
		f.store(n, holder.object, key, v)
	default:
		f.mutate(&n.Kids[0], holder, key, v)
	}
}

// mutate puts a value into a variable that holds something of unknown shape,
// such as a form or a mail message.
func (f *frame) mutate(variable *syntax.Node, holder, key, v value) {
	if holder.isLibrary() {
		return
	}
	holder.object = &object{}
	switch {
	case variable.Kind == syntax.Name && f.scope.holder(variable.Text) != nil:
		f.store(variable, holder.object, key, v)
		f.scope.holder(variable.Text).put(variable.Text, holder)
	case variable.Kind == syntax.Member && variable.Kids[0].Kind == syntax.Name:
		f.store(variable, holder.object, key, v)
		f.assignField(variable, f.eval(&variable.Kids[0]), text(variable.Text), holder)
	}
}
