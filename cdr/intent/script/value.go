package script

import (
	"strconv"
	"strings"

	"github.com/skillcdr/skillcdr/cdr/intent/script/syntax"
	"github.com/skillcdr/skillcdr/cdr/intent/trace"
	"github.com/skillcdr/skillcdr/skill"
)

// maxItems bounds the items that a list keeps apart.
const maxItems = 4096

// A value is what is known of an expression.
type value struct {
	skill.Value
	// name is the dotted name of something in a library, or one of the roles below.
	name   string
	object *object
}

// The roles of values that a library gives out.
const (
	number      = "<number>"
	environment = "<environment>"
	clock       = "<clock>"
	fixedDate   = "<date>"
	digest      = "<digest>"
	packageRoot = "<package>"  // the folder of a relative import; its text is the dots
	writer      = "<writer>"   // an open file; its text is the path
	packer      = "<packer>"   // an archive being written; its text is the path
	client      = "<client>"   // of HTTP; it may have the fields "url" and "headers"
	prepared    = "<prepared>" // a request, with the fields "url", "body" and "headers"
	socket      = "<socket>"   // its field "url" is the peer
	remote      = "<remote>"   // a client of a library that is not known; its field "url" is the service
	ciphertext  = "<ciphertext>"
	mailer      = "<mailer>"
	process     = "<process>" // its field "url" is the program
	resolver    = "<resolver>"
)

var (
	hole    = skill.Literal(skill.Hole)
	unknown = value{Value: hole}
)

func plain(v skill.Value) value { return value{Value: v} }
func text(s string) value       { return value{Value: skill.Literal(s)} }
func integer(n int) value       { return value{Value: skill.Literal(strconv.Itoa(n)), name: number} }

func library(name string) value {
	if name == "os.environ" || name == "process.env" || name == "os.environb" || name == "Deno.env" || name == "Bun.env" {
		name = environment
	}
	return value{Value: hole, name: name}
}

func (v value) isLibrary() bool { return v.name != "" && v.name[0] != '<' }

func (v value) int() (int, bool) {
	if v.name != number {
		return 0, false
	}
	n, err := strconv.ParseInt(v.Text, 0, 32)
	return int(n), err == nil
}

func (v value) function() *function {
	if v.object == nil {
		return nil
	}
	return v.object.function
}

func (v value) items() []value {
	if v.object == nil {
		return nil
	}
	return v.object.items
}

// field returns the first of the named fields that v has, or the zero value.
func (v value) field(names ...string) value {
	for _, name := range names {
		if field, ok := v.object.get(name); ok {
			return field
		}
	}
	return value{}
}

func (v value) isZero() bool { return v.Value.IsZero() && v.object == nil && v.name == "" }

// or returns a value that may be either. It keeps the text that says more.
func (v value) or(other value) value {
	if v.object == other.object && v.name == other.name && v.Text == other.Text && len(other.From) == 0 {
		return v
	}
	if v.vagueness() > other.vagueness() {
		v, other = other, v
	}
	if v.vagueness() == 0 && other.vagueness() == 0 && v.name == "" && other.name == "" && v.object == nil && other.object == nil {
		v.Text = eitherText(v.Text, other.Text)
	}
	v.Value = v.With(other.Value)
	if other.object != nil && other.object != v.object {
		v.Value = v.With(other.object.all)
	}
	return v
}

// eitherText returns a text that stands for two. Command lines are both kept, one
// after the other. Of two paths or addresses, a hidden file or else the longer wins.
func eitherText(a, b string) string {
	isHidden := func(path string) bool { return strings.Contains(path, "/.") }
	switch {
	case strings.Contains(a, " ") && strings.Contains(b, " ") && len(a)+len(b) < maxGrowth && !strings.Contains(a, b) && !strings.Contains(b, a):
		return a + "\n" + b
	case isHidden(a) != isHidden(b) && isHidden(a), isHidden(a) == isHidden(b) && len(a) >= len(b):
		return a
	}
	return b
}

func (v value) vagueness() int {
	switch {
	case v.isZero():
		return 3
	case v.object == nil && v.name == "" && (v.Text == skill.Hole || v.Text == ""), v.name == number:
		return 2
	case v.object != nil && v.name == "" && v.object.isEmpty():
		return 1
	}
	return 0
}

// An object is a container, a class with all of its instances, a module or a function.
type object struct {
	fields fields
	items  []value
	rest   skill.Value // the sources of what it holds under unknown keys
	all    skill.Value // the sources of all that it holds
	holder *object     // the container that it was last put in

	isList   bool
	isClass  bool
	function *function
}

func list(items ...value) value {
	o := &object{isList: true, items: items}
	for _, item := range items {
		o.absorb(item)
	}
	return value{Value: hole, object: o}
}

// role returns a value of a role, with the fields that it will need later.
func role(name string, address, headers skill.Value) value {
	o := &object{}
	o.put("url", plain(address))
	o.put("headers", value{Value: headers, object: &object{}})
	return value{Value: hole, name: name, object: o}
}

func (o *object) isEmpty() bool {
	return len(o.fields.list) == 0 && len(o.items) == 0 && o.function == nil
}

func (o *object) get(name string) (value, bool) {
	if o == nil {
		return value{}, false
	}
	if v := o.fields.find(name); v != nil {
		return *v, true
	}
	return value{}, false
}

func (o *object) put(name string, v value) { o.fields.set(name, v) }

// add puts in an item that has no name.
func (o *object) add(v value) {
	if o.absorb(v); o.isList && len(o.items) < maxItems {
		o.items = append(o.items, v)
	} else if o.rest = o.rest.With(v.Value); v.object != nil {
		o.rest = o.rest.With(v.object.all)
	}
}

// absorb notes the sources of what is put in o, also in the containers around it.
func (o *object) absorb(v value) {
	sources := v.Value
	if v.object != nil && v.object != o {
		sources, v.object.holder = sources.With(v.object.all), o
	}
	for level := 0; o != nil && level < 4 && len(sources.From) > 0; level, o = level+1, o.holder {
		o.all = o.all.With(sources)
	}
}

// A scope holds variables. Those of a module are the fields of its object.
type scope struct {
	*object
	outer   *scope
	globals map[string]bool // the names that Python has declared to belong further out
}

// holder returns the nearest scope that has a variable, or nil.
func (s *scope) holder(name string) *scope {
	for ; s != nil; s = s.outer {
		if s.fields.find(name) != nil {
			return s
		}
	}
	return nil
}

// A function is a body with the place where it was declared.
type function struct {
	node  *syntax.Node
	at    trace.Cursor
	scope *scope
	self  *object // of a method
}
