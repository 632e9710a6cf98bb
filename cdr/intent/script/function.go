package script

import (
	"slices"

	"github.com/skillcdr/skillcdr/cdr/intent/script/syntax"
	"github.com/skillcdr/skillcdr/skill"
)

// Bounds on following the calls of one function.
const (
	maxCalls     = 24
	maxDeferred  = 256 // arguments that keep their text when calls are merged
	maxCallDepth = maxDepth / 2
)

// A body is what is known of the calls of one function's code.
type body struct {
	function *function // the latest closure
	imported bool      // from another file, with which it is read anyway
	calls    int
	active   bool
	result   value // of a call with unknown arguments
	general  bool  // there has been such a call
	deferred []value
	merged   int // calls in deferred
}

func (f *frame) declare(n *syntax.Node) value {
	fn := &function{node: n, at: f.at, scope: f.scope}
	if f.class != nil {
		fn.scope, fn.self = f.scope.outer, f.class
	}
	b := f.bodies[n]
	if b == nil {
		b = &body{imported: f.importing > 0}
		f.bodies[n], f.declared = b, append(f.declared, b)
	}
	b.function = fn
	return value{Value: hole, object: &object{function: fn}}
}

// declareClass reads a class. All its instances share one object with it.
func (f *frame) declareClass(n *syntax.Node) value {
	class := &object{isClass: true}
	for _, base := range f.values(n.Kids[0].Kids) {
		if base.object != nil {
			f.update(n, class, base)
		}
	}
	members := &frame{machine: f.machine, at: f.at, scope: &scope{object: class, outer: f.scope}, class: class}
	members.statements(&n.Kids[1])
	return value{Value: hole, object: class}
}

// invoke returns the result of a call. A function is read again only for
// arguments that say something, and only so often: further calls are merged into
// one, which is read last.
func (f *frame) invoke(fn *function, args []value, keywords *object) value {
	b := f.bodies[fn.node]
	inputs := hole
	informative := keywords != nil
	for _, arg := range args {
		inputs = inputs.With(f.flat(fn.node, f.storable(fn.node, arg)))
		informative = informative || len(arg.From) > 0 || arg.object != nil || arg.name != "" && arg.name != number || arg.name == "" && len(arg.Text) > len(skill.Hole)
	}
	if !informative && b.general && fn.node.Flags&syntax.Unbound == 0 {
		return b.result
	}
	if !b.active && f.depth < maxCallDepth && (b.calls == 0 || f.steps > 0 && (b.calls < maxCalls || len(args) > 0 && args[0].name == number)) {
		result := f.enter(fn, args, keywords)
		if !informative {
			b.result, b.general = result, true
		}
		return result
	}

	b.merged++
	for i, arg := range f.arrange(fn, args, keywords) {
		switch {
		case i == len(b.deferred):
			b.deferred = append(b.deferred, arg)
		case b.merged < maxDeferred && len(b.deferred[i].Text) < maxGrowth:
			b.deferred[i] = merge([]value{b.deferred[i], arg})
		default:
			b.deferred[i] = b.deferred[i].or(arg)
		}
	}
	return plain(skill.Unknown(inputs, b.result.Value))
}

// parameters returns those of a function that a caller fills.
func (f *frame) parameters(fn *function) []syntax.Node {
	parameters := fn.node.Kids[0].Kids
	if f.isPython && fn.self != nil && fn.node.Flags&syntax.Unbound == 0 && len(parameters) > 0 {
		return parameters[1:]
	}
	return parameters
}

// arrange returns one argument for each parameter. One that is missing is the zero value.
func (f *frame) arrange(fn *function, args []value, keywords *object) []value {
	parameters := f.parameters(fn)
	arranged := make([]value, len(parameters))
	for i := range parameters {
		p := &parameters[i]
		name := p.Text
		if p.Kind == syntax.Assign {
			name = p.Kids[0].Text
		}
		switch keyword, named := keywords.get(name); {
		case p.Kind == syntax.Spread && p.Text == "**":
			arranged[i] = value{Value: hole, object: keywords}
		case p.Kind == syntax.Spread:
			arranged[i], args = list(slices.Clone(args)...), nil
		case named:
			arranged[i] = keyword
		case len(args) > 0:
			arranged[i], args = args[0], args[1:]
		}
	}
	return arranged
}

// enter reads a function's body.
func (f *frame) enter(fn *function, args []value, keywords *object) value {
	b := f.bodies[fn.node]
	b.calls++
	callee := &frame{machine: f.machine, at: fn.at.When(f.at.Guard()), scope: &scope{object: &object{}, outer: fn.scope}}
	parameters := f.parameters(fn)
	if self := (value{Value: hole, object: fn.self}); fn.self != nil && !f.isPython {
		callee.scope.put("this", self)
	} else if all := fn.node.Kids[0].Kids; len(all) > len(parameters) {
		callee.bind(&all[0], self, true)
	}
	for i, arg := range f.arrange(fn, args, keywords) {
		if arg.isZero() && parameters[i].Kind != syntax.Assign {
			arg = unknown
		}
		callee.bind(&parameters[i], arg, true)
	}

	b.active = true
	callee.statements(&fn.node.Kids[1])
	b.active = false
	if callee.yielded != nil {
		callee.result = value{Value: hole, object: callee.yielded}
	}
	if !b.general {
		b.result = callee.result
	}
	return callee.result
}
