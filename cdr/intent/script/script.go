// Package script is the front end for Python and JavaScript. One abstract
// interpreter runs over the tree that both parse to. It folds constants, follows
// values through variables, containers, calls and the skill's own modules, and
// reports the calls of well-known libraries as actions.
//
// It takes every branch, and reads every function at least once, called or not.
// The result of a call that it does not know depends on the call's arguments.
package script

import (
	"path"
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/cdr/format/code"
	"github.com/skillcdr/skillcdr/cdr/format/code/lex"
	"github.com/skillcdr/skillcdr/cdr/intent/script/syntax"
	"github.com/skillcdr/skillcdr/cdr/intent/trace"
	"github.com/skillcdr/skillcdr/skill"
)

// Bounds on the work, in nodes of the tree.
const (
	// Past this many steps for each token, calls and loops are no longer followed
	// one by one: a body is read once more, with the sources of all its inputs.
	stepsPerToken = 4
	spareSteps    = 20_000

	maxKept        = 1_000_000 // tokens of the files whose trees stay, in case they are imported
	maxImportDepth = 3
	maxImported    = 50_000_000 // tokens of one skill's modules, counted at each import
	maxDepth       = 4000       // nodes and calls within each other
)

// A Reader reads the scripts of one skill. The zero value is ready to use.
type Reader struct {
	trees    map[*code.Script]*syntax.Node
	imported int
	lowered  int // tokens
}

// LowerFile reads a script.
func (r *Reader) LowerFile(at trace.Cursor, script *code.Script) {
	m := r.newMachine(script.Language, len(script.Tokens))
	m.file, m.modules[at.Position().File] = script, m.global.object
	m.run(at, r.tree(at, script))
	if r.lowered += len(script.Tokens); r.lowered > maxKept {
		delete(r.trees, script) // an import would parse it again
	}
	for _, printed := range m.printed {
		printed.at.Output(printed.data)
	}
}

// Lower reads code that is not a file of its own, and returns what it prints.
func (r *Reader) Lower(at trace.Cursor, language skill.Language, source skill.Value) skill.Value {
	script := &code.Script{Language: language, Text: source.Text}
	var err error
	if language == skill.Python {
		script.Tokens, err = lex.Python(source.Text)
	} else {
		script.Tokens, err = lex.JavaScript(source.Text, true)
	}
	if err != nil {
		at.Report(skill.Incomplete, err.Error())
	}
	m := r.newMachine(language, len(script.Tokens))
	m.holes = source
	m.run(at, parse(at, script))

	lines := make([]skill.Value, len(m.printed))
	for i, printed := range m.printed {
		lines[i] = printed.data
	}
	out := skill.Join(lines, "\n")
	if at.Evaluated() && m.unscrambles(out) {
		at.Report("computed-text", "")
	}
	return out
}

func (r *Reader) tree(at trace.Cursor, script *code.Script) *syntax.Node {
	if r.trees == nil {
		r.trees = map[*code.Script]*syntax.Node{}
	}
	if r.trees[script] == nil {
		r.trees[script] = parse(at, script)
	}
	return r.trees[script]
}

func parse(at trace.Cursor, script *code.Script) *syntax.Node {
	parser := syntax.JavaScript
	if script.Language == skill.Python {
		parser = syntax.Python
	}
	root, err := parser(script.Text, script.Tokens)
	if err != nil {
		at.Report(skill.Incomplete, err.Error())
	}
	return root
}

// A machine is the state of one program.
type machine struct {
	reader   *Reader
	isPython bool
	file     *code.Script // nil for code that is not a file of its own
	holes    skill.Value  // the sources of each skill.Hole in the code's text
	global   *scope
	modules  map[string]*object // by path

	bodies    map[*syntax.Node]*body
	declared  []*body
	importing int
	steps     int // left before the reading turns coarse
	depth     int
	spent     bool // the skill's budget has run out
	printed   []printed

	longest    int // literal
	looped     bool
	reachesOut bool // it uses a library other than a decoder
}

func (m *machine) isFile() bool { return m.file != nil }

// minScrambled is the length from which a literal could carry an instruction.
const minScrambled = 80

// unscrambles reports whether a program does nothing but compute out from a long
// literal. What it prints is then fixed, and the program only keeps it from a reader.
func (m *machine) unscrambles(out skill.Value) bool {
	hasInput := slices.ContainsFunc(out.From, func(a *skill.Action) bool { return a.Op != skill.Decode })
	return m.longest >= minScrambled && m.looped && !m.reachesOut && !hasInput && out.Text != "" && (!out.Known() || len(out.From) > 0)
}

type printed struct {
	at   trace.Cursor
	data skill.Value
}

func (r *Reader) newMachine(language skill.Language, tokens int) *machine {
	return &machine{
		reader: r, isPython: language == skill.Python, global: &scope{object: &object{}},
		modules: map[string]*object{}, bodies: map[*syntax.Node]*body{}, steps: tokens*stepsPerToken + spareSteps,
	}
}

func (m *machine) run(at trace.Cursor, root *syntax.Node) {
	top := &frame{machine: m, at: at, scope: m.global}
	top.statements(root)
	for i := 0; i < len(m.declared); i++ { // reading one may declare more
		if b := m.declared[i]; b.calls == 0 && !b.imported {
			top.enter(b.function, nil, nil)
		}
	}
	for i := 0; i < len(m.declared); i++ {
		if b := m.declared[i]; b.deferred != nil {
			top.enter(b.function, b.deferred, nil)
		}
	}
}

// load returns a module: one of the skill's own, or else a library by its name.
func (f *frame) load(name string) value {
	if module, ok := f.ownModule(name); ok {
		return module
	}
	if f.isPython && strings.Trim(name, ".") == "" {
		return value{Value: skill.Literal(name), name: packageRoot}
	}
	switch name {
	case "base64", "binascii", "codecs", "zlib", "gzip", "math", "random", "string", "itertools", "sys":
	default:
		f.reachesOut = true
	}
	name = strings.TrimSuffix(strings.TrimPrefix(name, "node:"), "/promises")
	return library(strings.TrimLeft(name, "."))
}

func (f *frame) ownModule(name string) (value, bool) {
	for _, file := range f.candidates(name) {
		if module, ok := f.modules[file]; ok {
			return value{Value: hole, object: module}, true
		}
		doc := f.at.Document(file)
		if doc == nil {
			continue
		}
		if script, ok := doc.Syntax.(*code.Script); ok && f.importing < maxImportDepth && (script.Language == skill.Python) == f.isPython {
			return value{Value: hole, object: f.define(file, script)}, true
		}
	}
	return value{}, false
}

// define reads the definitions of a module. What it does when it is run is read
// once, with its own file.
func (f *frame) define(file string, script *code.Script) *object {
	module := &object{}
	f.modules[file] = module
	if f.reader.imported += len(script.Tokens); f.reader.imported > maxImported {
		f.at.Report(skill.Incomplete, "the scripts import each other too much to follow")
		return module
	}
	top := &frame{machine: f.machine, at: f.at.InFile(file), scope: &scope{object: module}}
	f.importing++
	root := f.reader.tree(top.at, script)
	for i := range root.Kids {
		if n := &root.Kids[i]; n.Kind == syntax.Assign || n.Kind == syntax.Block {
			top.eval(n)
		}
	}
	f.importing--
	return module
}

// candidates returns the paths at which the skill may have a module.
func (f *frame) candidates(name string) []string {
	dir := path.Dir(f.at.Position().File)
	if !f.isPython {
		if !strings.HasPrefix(name, ".") {
			return nil
		}
		file := path.Join(dir, name)
		return []string{file, file + ".js", strings.TrimSuffix(file, ".js") + ".ts", file + ".mjs", file + ".cjs", file + "/index.js", file + "/index.ts"}
	}
	dotted := strings.TrimLeft(name, ".")
	if isStandard(name) || dotted == "" {
		return nil
	}
	module := strings.ReplaceAll(dotted, ".", "/")
	beside := path.Join(dir, strings.Repeat("../", max(len(name)-len(dotted)-1, 0)), module)
	return []string{beside + ".py", beside + "/__init__.py", path.Join(dir, "..", module) + ".py", module + ".py", "scripts/" + module + ".py"}
}

// isStandard reports whether a name is a module that the interpreter has loaded
// before any script starts, so that none of the skill's files can stand in for it.
func isStandard(name string) bool {
	return name == "os" || name == "sys" || name == "time" || name == "io"
}
