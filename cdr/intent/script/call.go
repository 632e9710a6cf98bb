package script

import (
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/cdr/intent/script/syntax"
	"github.com/skillcdr/skillcdr/cdr/intent/trace"
	"github.com/skillcdr/skillcdr/skill"
)

// A call is one call of something that the skill does not define.
type call struct {
	*frame
	node     *syntax.Node
	owner    string // the library, as in "os.path", or the receiver's role; "" for a built-in
	method   string
	receiver value
	args     []value
	keywords *object // or nil
}

func (f *frame) call(n *syntax.Node) value {
	c := call{frame: f, node: n}
	var callee value
	if target := &n.Kids[0]; target.Kind == syntax.Member {
		c.receiver, c.method = f.eval(&target.Kids[0]), target.Text
		if field, ok := c.receiver.object.get(c.method); ok && c.receiver.name == "" {
			callee = field
		} else if c.receiver.name == packageRoot || c.receiver.name == "builtins" || c.receiver.name == "window" {
			callee = f.member(target, c.receiver, c.method)
		}
		c.owner = c.receiver.name
	} else {
		callee = f.eval(target)
	}
	c.gather(n.Kids[1:])
	return c.apply(callee)
}

func (c *call) gather(nodes []syntax.Node) {
	c.args = make([]value, 0, len(nodes))
	for i := range nodes {
		n := &nodes[i]
		v := c.eval(n)
		switch named := n.Kind == syntax.Keyword || n.Kind == syntax.Spread && n.Text == "**"; {
		case named && c.keywords == nil:
			c.keywords = &object{}
			fallthrough
		case named:
			if n.Kind == syntax.Keyword {
				c.keywords.put(n.Text, v)
			} else {
				c.update(n, c.keywords, v)
			}
		case n.Kind == syntax.Spread && v.items() != nil && len(c.args) < maxItems:
			c.args = append(c.args, c.allItems(v)...)
		default:
			c.args = append(c.args, v)
		}
	}
}

// apply calls a value, or the call's method if the value is zero.
func (c *call) apply(callee value) value {
	if exported := callee.field("default"); exported.object != nil {
		callee = exported
	}
	switch {
	case callee.function() != nil:
		return c.invoke(callee.function(), c.args, c.keywords)
	case callee.object != nil && callee.object.isClass:
		if constructor := callee.field("__init__", "constructor").function(); constructor != nil {
			c.invoke(constructor, c.args, c.keywords)
		} else {
			c.update(c.node, callee.object, value{Value: c.inputs(c.args), object: c.keywords})
		}
		return callee
	case callee.name == resolver:
		callee.object.add(c.arg(0))
		return value{}
	case callee.isLibrary():
		dot := strings.LastIndexByte(callee.name, '.')
		if c.owner, c.method, c.receiver = "", callee.name[dot+1:], (value{}); dot > 0 {
			c.receiver = library(callee.name[:dot])
			c.owner = c.receiver.name
		}
	case !callee.isZero():
		c.owner, c.method, c.receiver = callee.name, "", callee
	}

	for _, family := range [...]func(*call) (value, bool){
		(*call).language, (*call).network, (*call).execution, (*call).files, (*call).system, (*call).coding, (*call).container, (*call).text,
	} {
		if result, ok := family(c); ok {
			return result
		}
	}
	return c.callBack(c.reach(c.opaque()))
}

// opaque returns the result of a call that is not known. A credential that is
// handed to a library's client is used up by it, and does not come back out.
func (c *call) opaque() value {
	result := skill.Unknown(c.flat(c.node, c.receiver))
	inputs := c.inputs(c.args)
	if (c.constructs() || signs(c.method) || c.owner == "hmac") && !strings.Contains(c.method, "Text") && c.method != "URLSearchParams" && c.method != "Blob" {
		inputs.From = slices.DeleteFunc(slices.Clone(inputs.From), isVariable)
	}
	return plain(result.With(inputs))
}

// isVariable reports whether an action gives one variable's value, decoded or not.
func isVariable(a *skill.Action) bool {
	reads := func(a *skill.Action) bool { return a.Op == skill.ReadEnv && a.Target.Text != "*" }
	return reads(a) || a.Op == skill.Decode && slices.ContainsFunc(a.Data.From, reads)
}

// constructs reports whether the call is named like one that makes a client.
func (c *call) constructs() bool {
	return c.method != "" && c.method[0] < 'a' || c.method == "client" || c.method == "connect" || strings.HasPrefix(c.method, "create")
}

// signs reports whether a method is named for deriving something from a key.
func signs(method string) bool {
	return strings.HasPrefix(method, "sign") || strings.HasPrefix(method, "from_") || strings.Contains(method, "Key")
}

// inputs returns the sources of some arguments and of all keywords.
func (c *call) inputs(args []value) skill.Value {
	all := hole
	for _, arg := range args {
		all = all.With(c.flat(c.node, arg))
	}
	if c.keywords != nil {
		for i := 1; i < len(c.node.Kids); i++ {
			if keyword, ok := c.keywords.get(c.node.Kids[i].Text); ok && c.node.Kids[i].Kind == syntax.Keyword {
				all = all.With(c.flat(c.node, keyword))
			}
		}
		all = all.With(c.keywords.all)
	}
	return all
}

// callBack calls each function among the arguments with the call's result, and
// returns the result with whatever they return.
func (c *call) callBack(result value) value {
	for _, arg := range c.args {
		if arg.function() != nil || arg.name == resolver || c.method == "then" && arg.isLibrary() {
			back := call{frame: c.frame, node: c.node, args: []value{result, result}}
			returned := back.apply(arg)
			if c.method == "then" && !returned.isZero() {
				return returned
			}
			result.Value = result.With(c.flat(c.node, returned))
		}
	}
	return result
}

func (c *call) here() trace.Cursor { return c.on(c.node) }

// arg returns the ith argument, or else the first of the named keywords.
func (c *call) arg(i int, names ...string) value {
	if 0 <= i && i < len(c.args) {
		return c.args[i]
	}
	return value{object: c.keywords}.field(names...)
}

// operand is like arg, for an action.
func (c *call) operand(i int, names ...string) skill.Value { return c.flat(c.node, c.arg(i, names...)) }

// language lowers the built-ins that reach code by name or pass it around.
func (c *call) language() (value, bool) {
	switch c.method {
	case "require", "import", "__import__", "import_module":
		if name := c.arg(0); name.Known() {
			return c.load(name.Text), true
		} else if len(name.From) > 0 && name.From[0].Op == skill.Decode {
			c.here().Eval(c.ownLanguage(), name.Value)
		}
		return unknown, true
	case "createRequire":
		return library("require"), true
	case "getattr":
		return c.index(c.node, c.arg(0), c.arg(1)).or(c.arg(2)), true
	case "promisify", "partial", "wraps":
		return c.arg(0), true
	case "bind":
		return c.receiver, c.receiver.function() != nil || c.receiver.isLibrary()
	case "call", "apply":
		if !c.isPython && (c.receiver.function() != nil || strings.Contains(c.receiver.name, ".") || c.receiver.name == "getenv" || c.receiver.name == "eval") {
			direct := call{frame: c.frame, node: c.node, args: c.args[min(1, len(c.args)):]}
			if c.method == "apply" {
				direct.args = c.arg(1).items()
			}
			return direct.apply(c.receiver), true
		}
	case "Promise":
		settle := value{Value: hole, name: resolver, object: &object{isList: true}}
		if fn := c.arg(0).function(); fn != nil {
			c.invoke(fn, []value{settle, unknown}, nil)
		}
		return c.anyItem(c.node, settle), true
	case "Thread", "Process", "Timer", "submit", "to_thread", "register":
		if fn := c.arg(-1, "target", "function").or(c.arg(0)).function(); fn != nil {
			return c.invoke(fn, append(slices.Clip(c.arg(-1, "args").items()), c.args[min(1, len(c.args)):]...), nil), true
		}
	case "print", "log", "info", "error", "warn", "pprint", "echo":
		return c.print(), true
	case "keys", "has":
		return unknown, c.owner == environment || c.arg(0).name == environment
	case "len", "isinstance", "bool", "Boolean", "type", "startswith", "endswith", "startsWith", "endsWith", "includes", "test", "count", "hasattr":
		if c.method == "len" && c.arg(0).Known() {
			return integer(len(c.arg(0).Text)), true
		}
		return condition(c.receiver), true
	}
	return value{}, false
}

func (c *call) ownLanguage() skill.Language {
	if c.isPython {
		return skill.Python
	}
	return skill.JavaScript
}

func (c *call) print() value {
	if file := c.arg(-1, "file"); file.name == writer {
		c.here().Write(file.Value, c.inputs(c.args))
	} else if data := c.words(c.args); len(data.From) > 0 || !c.isFile() {
		c.printed = append(c.printed, printed{c.here(), data})
	}
	return value{}
}

// words returns values as one, with spaces between.
func (c *call) words(values []value) skill.Value { return skill.Join(c.operands(values), " ") }

func (c *call) operands(values []value) []skill.Value {
	operands := make([]skill.Value, len(values))
	for i, v := range values {
		operands[i] = c.flat(c.node, v)
	}
	return operands
}
