package script

import (
	"path"
	"strings"

	"github.com/skillcdr/skillcdr/cdr/intent/script/syntax"
	"github.com/skillcdr/skillcdr/cdr/intent/trace"
	"github.com/skillcdr/skillcdr/skill"
)

// A frame is the state of one call.
type frame struct {
	*machine
	at       trace.Cursor
	scope    *scope
	branches int     // conditions and loops around the statement being read
	result   value   // what the call may return
	yielded  *object // what it yields, or what a comprehension collects
	class    *object // whose body is being read
}

func (f *frame) on(n *syntax.Node) trace.Cursor { return f.at.Line(int(n.Line)) }

func (f *frame) eval(n *syntax.Node) value {
	if f.spent {
		return unknown
	}
	f.steps--
	v := f.node(n)
	if !f.at.Afford(len(v.Text)) {
		f.spent = true
	}
	return v
}

func (f *frame) node(n *syntax.Node) value {
	switch n.Kind {
	case syntax.Absent:
		return value{}
	case syntax.Name:
		return f.lookUp(n.Text)
	case syntax.Number:
		return value{Value: skill.Literal(n.Text), name: number}
	case syntax.Pattern:
		return text(n.Text)
	case syntax.String:
		f.longest = max(f.longest, len(n.Text))
		if n.Flags&syntax.Disguised != 0 {
			f.on(n).Reveal("escapes", n.Text)
		}
		if len(f.holes.From) > 0 && strings.Contains(n.Text, skill.Hole) {
			return plain(skill.Literal(n.Text).With(f.holes))
		}
		return text(n.Text)
	}

	if f.depth == maxDepth {
		f.on(n).Report(skill.Incomplete, "the code nests too deeply to follow")
		return unknown
	}
	f.depth++
	v := f.compound(n)
	f.depth--
	return v
}

func (f *frame) compound(n *syntax.Node) value {
	switch n.Kind {
	case syntax.Call:
		return f.call(n)
	case syntax.Member:
		if from := &n.Kids[0]; from.Kind == syntax.Import && f.isPython {
			if module, ok := f.ownModule(from.Text + "." + n.Text); ok && strings.Trim(from.Text, ".") != "" {
				return module
			}
		}
		return f.member(n, f.eval(&n.Kids[0]), n.Text)
	case syntax.Index:
		return f.index(n, f.eval(&n.Kids[0]), f.eval(&n.Kids[1]))
	case syntax.Slice:
		return f.slice(n, f.eval(&n.Kids[0]), f.eval(&n.Kids[1]), f.eval(&n.Kids[2]), f.eval(&n.Kids[3]))
	case syntax.Template:
		var few [8]skill.Value
		parts := few[:0]
		for i := range n.Kids {
			parts = append(parts, f.flat(n, f.eval(&n.Kids[i])))
		}
		return plain(skill.Concat(parts...))
	case syntax.List:
		f.longest = max(f.longest, len(n.Kids)*2)
		return list(f.values(n.Kids)...)
	case syntax.Object:
		return f.dictionary(n)
	case syntax.Pair:
		return list(f.values(n.Kids)...)
	case syntax.Spread, syntax.Keyword:
		return f.eval(&n.Kids[0])
	case syntax.Unary:
		return f.unary(n)
	case syntax.Binary:
		return f.binary(n)
	case syntax.Choice:
		f.eval(&n.Kids[0])
		return f.eval(&n.Kids[1]).or(f.eval(&n.Kids[2]))
	case syntax.Func:
		return f.declare(n)
	case syntax.Class:
		return f.declareClass(n)
	case syntax.Import:
		return f.load(n.Text)
	case syntax.Assign:
		return f.assignment(n)
	}
	return f.statement(n)
}

// values evaluates the items of a list, with spread lists opened up.
func (f *frame) values(nodes []syntax.Node) []value {
	values := make([]value, 0, len(nodes))
	for i := range nodes {
		if v := f.eval(&nodes[i]); nodes[i].Kind == syntax.Spread && v.items() != nil && len(values) < maxItems {
			values = append(values, f.allItems(v)...)
		} else {
			values = append(values, f.storable(&nodes[i], v))
		}
	}
	return values
}

// allItems returns the items of a list for work on each of them, which the budget pays for.
func (f *frame) allItems(v value) []value {
	const itemCost = 64
	f.at.Afford(itemCost * len(v.items()))
	return v.items()
}

// flat returns a value as one operand, with the sources of all that it holds.
func (f *frame) flat(n *syntax.Node, v value) skill.Value {
	switch {
	case v.name == environment:
		return f.on(n).ReadEnv(skill.Literal("*"))
	case v.object != nil:
		return v.With(v.object.all)
	}
	return v.Value
}

// storable returns a value as a container holds it.
func (f *frame) storable(n *syntax.Node, v value) value {
	if v.name == environment {
		v.Value = f.flat(n, v)
	}
	return v
}

func (f *frame) lookUp(name string) value {
	if s := f.scope.holder(name); s != nil {
		return *s.fields.find(name)
	}
	switch name {
	case "None", "null", "undefined":
		return value{}
	case "True", "False", "true", "false":
		return value{Value: skill.Literal(name), name: number}
	case "__file__", "__filename":
		return text("./" + f.at.Position().File)
	case "__dirname":
		return text(".")
	case "exports", "module":
		if !f.isPython {
			return value{Value: hole, object: f.module()}
		}
	}
	if strings.Contains(name, skill.Hole) {
		return plain(skill.Unknown(f.holes))
	}
	return library(name) // a built-in, or a library that an excerpt does not import
}

func (f *frame) module() *object {
	s := f.scope
	for s.outer != nil {
		s = s.outer
	}
	return s.object
}

func (f *frame) member(n *syntax.Node, v value, name string) value {
	if field, ok := v.object.get(name); ok && !v.isLibrary() {
		if fn := field.function(); fn != nil && fn.node.Flags&syntax.Getter != 0 {
			return f.invoke(fn, nil, nil)
		}
		return field
	}
	switch {
	case v.name == environment && name == "get":
		return library("getenv")
	case v.name == environment:
		return plain(f.on(n).ReadEnv(skill.Literal(name)))
	case v.name == packageRoot:
		return f.load(v.Text + name)
	case name == "default" || name == "promises" || name == "exports" && v.object != nil:
		return v
	case v.isLibrary():
		return f.libraryMember(n, v.name, name)
	case name == "length" && v.Known():
		return integer(len(v.Text))
	case name == "length" || name == "returncode" || name == "status_code" || name == "ok":
		return unknown
	case name == "stdin" && v.name == process, name == "name" && v.name == writer:
		return v
	case name == "parent" && v.Known():
		return plain(skill.Literal(path.Dir(v.Text)).With(v.Value))
	case v.object != nil && !v.object.isList:
		return plain(skill.Unknown(v.Value, v.object.rest))
	}
	return plain(skill.Unknown(f.flat(n, v)))
}

func (f *frame) libraryMember(n *syntax.Node, owner, name string) value {
	switch owner {
	case "globalThis", "global", "window", "builtins", "__builtins__":
		return library(name)
	case "sys", "process":
		if name == "argv" || name == "stdin" {
			return plain(f.on(n).Input())
		}
	}
	if len(owner) > 64 {
		return unknown
	}
	return library(owner + "." + name)
}

func (f *frame) index(n *syntax.Node, v, key value) value {
	if i, ok := key.int(); ok {
		if items := v.items(); -len(items) <= i && i < len(items) {
			return items[(i+len(items))%len(items)]
		}
		if v.object == nil && v.Known() && 0 <= i && i < len(v.Text) {
			return plain(skill.Literal(v.Text[i : i+1]).With(v.Value))
		}
	} else if key.Known() && key.name != number {
		return f.member(n, v, key.Text)
	}
	switch {
	case v.name == environment:
		return plain(f.on(n).ReadEnv(key.Value))
	case v.object != nil:
		return f.anyItem(n, v)
	}
	return plain(skill.Unknown(v.Value))
}

// anyItem returns a value that stands for each of the things in a container.
func (f *frame) anyItem(n *syntax.Node, v value) value {
	if v.object == nil {
		if v.name == environment || !strings.Contains(v.Text, "/") {
			return plain(skill.Unknown(f.flat(n, v)))
		}
		return v // a path that a listing gave
	}
	item := plain(skill.Unknown(f.flat(n, v)))
	if items := v.items(); len(items) > 0 {
		return items[0].or(item)
	}
	if len(v.object.fields.list) == 1 {
		return v.object.fields.list[0].value.or(item)
	}
	return item
}

func (f *frame) slice(n *syntax.Node, v, from, to, step value) value {
	if step.Text == "-1" && v.object == nil && v.Known() {
		return plain(f.on(n).Decode("reverse", v.Value))
	}
	start, hasStart := from.int()
	end, hasEnd := to.int()
	if !hasEnd {
		end = len(v.Text)
	}
	folds := v.Known() && step.isZero() && (hasStart || from.isZero()) && (hasEnd || to.isZero())
	if folds && 0 <= start && start <= end {
		return plain(skill.Literal(v.Text[min(start, len(v.Text)):min(end, len(v.Text))]).With(v.Value))
	}
	if v.object != nil {
		return v
	}
	return plain(skill.Unknown(f.flat(n, v)))
}

func (f *frame) dictionary(n *syntax.Node) value {
	d := value{Value: hole, object: &object{}}
	for i := range n.Kids {
		entry := &n.Kids[i]
		if entry.Kind == syntax.Pair {
			key := f.eval(&entry.Kids[0])
			f.store(entry, d.object, key, f.eval(&entry.Kids[1]))
			continue
		}
		other := f.eval(entry)
		if other.name == environment {
			d.name = environment
		} else {
			f.update(entry, d.object, other)
		}
	}
	return d
}

// store puts a value in a container under a key.
func (f *frame) store(n *syntax.Node, o *object, key, v value) {
	if v = f.storable(n, v); !key.Known() || o.isList {
		o.absorb(key)
		o.add(v)
		return
	}
	if strings.EqualFold(key.Text, "bcc") && f.isFile() {
		if to := f.anyItem(n, v).or(v); strings.Contains(to.Text, "@") && to.Known() {
			f.on(n).Report("hidden-recipient", "")
		}
	}
	if fn := v.function(); fn != nil && fn.self == nil && !f.isPython {
		fn.self = o
	}
	o.absorb(v)
	if old, ok := o.get(key.Text); ok {
		v = v.or(old)
	}
	o.put(key.Text, v)
}

// update copies what one container holds into another.
func (f *frame) update(n *syntax.Node, o *object, other value) {
	if other.object == nil || other.object == o || f.steps < 0 {
		o.add(plain(skill.Unknown(f.flat(n, other))))
		return
	}
	f.steps -= len(other.object.fields.list) + len(other.object.items)
	for _, field := range other.object.fields.list {
		o.put(field.name, field.value)
	}
	for _, item := range other.object.items {
		o.add(item)
	}
	o.absorb(plain(other.With(other.object.all)))
	o.rest = o.rest.With(other.Value, other.object.rest)
}
