// Package shell is the front end for POSIX shell and Bash. It follows variables,
// functions, pipes, substitutions and redirections, and hands each command, with
// its words expanded, to the cursor. It takes every branch.
package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/skillcdr/skillcdr/cdr/format/code"
	"github.com/skillcdr/skillcdr/cdr/intent/command"
	"github.com/skillcdr/skillcdr/cdr/intent/trace"
	"github.com/skillcdr/skillcdr/skill"
)

// Bounds on following calls and loops, which keep the work linear in the code.
// Past them a body is still read once, with the sources of all its inputs.
const (
	maxCalls      = 8    // of one function
	maxDepth      = 4000 // statements and calls within each other
	maxIterations = 16   // of one loop, when no other loop is around it
)

// A Session is the state of one shell. The blocks of one document share a
// session, since a reader types them into one terminal. The zero value is ready
// to use.
type Session struct {
	variables map[string][]skill.Value // a scalar has one element
	functions map[string]*function
	sourced   map[string]bool
	unread    []string // the functions that the current code has declared
	depth     int
}

type function struct {
	body  *syntax.Stmt
	frame frame // where it was declared
	calls int
}

// A frame is the circumstances in which a statement is read.
type frame struct {
	*Session
	at     trace.Cursor
	holes  skill.Value   // the sources of each skill.Hole in the code's text
	args   []skill.Value // of the function being called; nil at the top level
	branch bool          // the statement may be skipped
	looped bool
}

// Lower reads code that may be documentation, and returns what it prints.
func (s *Session) Lower(at trace.Cursor, text skill.Value) skill.Value {
	var out []skill.Value
	for line, file := range parseLoosely(at, text.Text) {
		out = append(out, s.lower(at.From(line), file, text))
	}
	return skill.Join(out, "\n")
}

// LowerFile reads a parsed script.
func (s *Session) LowerFile(at trace.Cursor, file *syntax.File) {
	at.Output(s.lower(at, file, skill.Value{}))
}

func (s *Session) lower(at trace.Cursor, file *syntax.File, holes skill.Value) skill.Value {
	if s.variables == nil {
		s.variables, s.functions, s.sourced = map[string][]skill.Value{}, map[string]*function{}, map[string]bool{}
	}
	outer := s.unread
	s.unread = nil
	out := frame{Session: s, at: at, holes: holes}.block(file.Stmts, skill.Value{})
	// Whoever sources the file may call what it does not.
	slices.Sort(s.unread)
	for i := 0; i < len(s.unread); i++ { // reading one may declare more
		if fn := s.functions[s.unread[i]]; fn.calls == 0 {
			fn.call(fn.frame, []skill.Value{skill.Unknown()}, skill.Value{})
		}
	}
	s.unread = outer
	return out
}

func (fn *function) call(caller frame, args []skill.Value, stdin skill.Value) skill.Value {
	inputs := skill.Unknown(args...).With(stdin)
	if fn.calls++; fn.calls > maxCalls && (len(inputs.From) == 0 || fn.calls > maxCalls*maxCalls) {
		return inputs
	}
	f := fn.frame
	f.at = f.at.As(max(f.at.Stance(), caller.at.Stance()))
	f.args, f.looped = append([]skill.Value{}, args...), true
	return f.statement(fn.body, stdin)
}

func (f frame) block(stmts []*syntax.Stmt, stdin skill.Value) skill.Value {
	var out []skill.Value
	for _, stmt := range stmts {
		if printed := f.statement(stmt, stdin); !printed.IsZero() {
			out = append(out, printed)
		}
	}
	return skill.Join(out, "\n")
}

func (f frame) statement(stmt *syntax.Stmt, stdin skill.Value) skill.Value {
	f.at = f.at.Line(int(stmt.Pos().Line()))
	if !f.at.Afford(len(stdin.Text)) {
		return skill.Value{}
	}
	if f.depth == maxDepth {
		f.at.Report(skill.Incomplete, "the code nests too deeply to follow")
		return skill.Value{}
	}
	f.depth++
	defer func() { f.depth-- }()

	var targets []skill.Value
	for _, r := range stmt.Redirs {
		target := f.word(r.Word)
		if socket, ok := socketAddress(target); ok {
			stdin = f.at.Connect(socket, skill.Value{})
			targets = append(targets, target)
			continue
		}
		switch r.Op {
		case syntax.RdrIn:
			stdin = f.readRedirect(target)
		case syntax.Hdoc, syntax.DashHdoc:
			stdin = f.document(r.Hdoc)
		case syntax.WordHdoc:
			stdin = target
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
			if r.N == nil || r.N.Value == "1" {
				targets = append(targets, target)
			}
		}
	}

	out := stdin
	if stmt.Cmd != nil {
		out = f.command(stmt.Cmd, stdin)
		f.at.Afford(len(out.Text))
	}
	for _, target := range targets {
		if socket, ok := socketAddress(target); ok {
			f.at.Connect(socket, out)
		} else if target.Text != "/dev/null" {
			f.at.Write(target, out)
		}
	}
	if targets != nil {
		return skill.Value{}
	}
	return out
}

func (f frame) readRedirect(target skill.Value) skill.Value {
	if target.Text == command.ProcessOutput {
		return skill.Unknown(target)
	}
	return f.at.ReadFile(target)
}

// socketAddress returns the "host:port" of Bash's /dev/tcp/host/port.
func socketAddress(file skill.Value) (skill.Value, bool) {
	if !strings.HasPrefix(file.Text, "/dev/tcp/") && !strings.HasPrefix(file.Text, "/dev/udp/") {
		return file, false
	}
	file.Text = strings.Replace(file.Text[len("/dev/tcp/"):], "/", ":", 1)
	return file, true
}

func (f frame) command(cmd syntax.Command, stdin skill.Value) skill.Value {
	switch cmd := cmd.(type) {
	case *syntax.CallExpr:
		return f.call(cmd, stdin)
	case *syntax.BinaryCmd:
		left := f.statement(cmd.X, stdin)
		if cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll {
			return f.statement(cmd.Y, left)
		}
		if _, tests := cmd.X.Cmd.(*syntax.TestClause); tests || isTest(cmd.X) {
			return f.when(left).statement(cmd.Y, stdin)
		}
		return skill.Concat(left, f.when(skill.Value{}).statement(cmd.Y, stdin))
	case *syntax.Block:
		return f.block(cmd.Stmts, stdin)
	case *syntax.Subshell:
		return f.block(cmd.Stmts, stdin)
	case *syntax.IfClause:
		var out skill.Value
		for ; cmd != nil && f.at.Afford(len(out.Text)); cmd = cmd.Else {
			f = f.when(f.block(cmd.Cond, stdin))
			out = skill.Concat(out, f.block(cmd.Then, stdin))
		}
		return out
	case *syntax.WhileClause:
		return f.when(f.block(cmd.Cond, stdin)).block(cmd.Do, stdin)
	case *syntax.ForClause:
		return f.loop(cmd, stdin)
	case *syntax.CaseClause:
		f = f.when(f.word(cmd.Word))
		var out skill.Value
		for _, item := range cmd.Items {
			out = skill.Unknown(out, f.block(item.Stmts, stdin))
		}
		return out
	case *syntax.FuncDecl:
		f.declare(cmd)
	case *syntax.DeclClause:
		if len(cmd.Args) == 0 {
			return f.at.Command([]skill.Value{skill.Literal(cmd.Variant.Value)}, stdin)
		}
		for _, assign := range cmd.Args {
			f.assign(assign, cmd.Variant.Value == "export")
		}
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			return f.statement(cmd.Stmt, stdin)
		}
	case *syntax.CoprocClause:
		return f.statement(cmd.Stmt, stdin)
	default: // tests and arithmetic
		return f.condition(f.wordsIn(cmd))
	}
	return skill.Value{}
}

func (f frame) when(condition skill.Value) frame {
	f.at, f.branch = f.at.When(condition), true
	return f
}

func (f frame) declare(decl *syntax.FuncDecl) {
	fn := &function{body: decl.Body, frame: f}
	if decl.Name == nil || f.functions[decl.Name.Value] != nil {
		// Either declaration may be the one in force, so both are read.
		fn.call(f, []skill.Value{skill.Unknown()}, skill.Value{})
		return
	}
	f.functions[decl.Name.Value], f.unread = fn, append(f.unread, decl.Name.Value)
}

func (f frame) loop(clause *syntax.ForClause, stdin skill.Value) skill.Value {
	iter, ok := clause.Loop.(*syntax.WordIter)
	if !ok {
		f.wordsIn(clause.Loop)
		return f.block(clause.Do, stdin)
	}
	items := f.fields(iter.Items)
	if len(items) == 0 || len(items) > maxIterations || f.looped && len(items) > 1 {
		items = []skill.Value{skill.Join(items, " ")}
	}
	f.looped = true
	var out skill.Value
	for _, item := range items {
		f.variables[iter.Name.Value] = []skill.Value{item}
		out = skill.Unknown(out, f.block(clause.Do, stdin))
	}
	return out
}

func (f frame) call(call *syntax.CallExpr, stdin skill.Value) skill.Value {
	for _, assign := range call.Assigns {
		f.assign(assign, len(call.Args) > 0)
	}
	argv := f.fields(call.Args)
	if len(argv) == 0 {
		return skill.Value{}
	}
	switch name := argv[0].Text; {
	case name == "read" || name == "mapfile":
		if stdin.IsZero() {
			stdin = f.at.Input()
		}
		for _, arg := range argv[1:] {
			f.variables[arg.Text] = []skill.Value{stdin}
		}
		return skill.Value{}
	case name == "[" || name == "test":
		return f.condition(argv[1:])
	case (name == "source" || name == ".") && len(argv) > 1:
		f.source(argv[1].Text)
	case f.functions[name] != nil:
		return f.functions[name].call(f, argv[1:], stdin)
	}
	return f.at.Command(argv, stdin)
}

// source reads a script that lies beside the current one into this shell, once,
// for its variables and functions.
func (f frame) source(name string) {
	file := path.Join(path.Dir(f.at.Position().File), path.Base(name))
	doc := f.at.Document(file)
	if doc == nil || f.sourced[file] || file == f.at.Position().File {
		return
	}
	if script, ok := doc.Syntax.(*code.Script); ok && script.Shell != nil && f.at.Afford(len(script.Text)) {
		f.sourced[file] = true
		f.at = f.at.InFile(file)
		f.block(script.Shell.Stmts, skill.Value{})
	}
}

func isTest(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && (call.Args[0].Lit() == "[" || call.Args[0].Lit() == "test")
}

// condition returns what a test depends on. It has no text, as a test prints none.
func (f frame) condition(operands []skill.Value) skill.Value {
	result := skill.Value{}.With(operands...)
	readsClock := slices.ContainsFunc(result.From, func(a *skill.Action) bool { return a.Op == skill.Run && a.Target.Text == "date" })
	if readsClock && slices.ContainsFunc(operands, isDate) {
		return result.With(f.at.Sense(skill.Deadline))
	}
	return result
}

// isDate reports whether v is a fixed day or a time in seconds since 1970.
func isDate(v skill.Value) bool {
	digits := strings.ReplaceAll(v.Text, "-", "")
	return (len(digits) == 8 && digits[:2] == "20" || len(digits) == 10) && strings.Trim(digits, "0123456789") == ""
}

func (f frame) assign(assign *syntax.Assign, exports bool) {
	var values []skill.Value
	switch {
	case assign.Array != nil:
		for _, element := range assign.Array.Elems {
			values = append(values, f.word(element.Value))
		}
	case assign.Value != nil || !assign.Naked:
		values = append(values, f.word(assign.Value))
	}
	if assign.Name == nil || values == nil {
		return
	}

	name := assign.Name.Value
	old := f.variables[name]
	switch {
	case assign.Append && assign.Array != nil, assign.Index != nil:
		values = append(slices.Clip(old[:min(len(old), maxIterations*maxIterations)]), values...)
	case assign.Append:
		values[0] = skill.Concat(skill.Join(old, " "), values[0])
		f.at.Afford(len(values[0].Text))
	case f.branch && len(old) == 1 && len(values) == 1:
		values[0] = values[0].With(old[0])
	}
	if exports {
		f.at.SetEnv(name, values[0])
		if isSecretPlaceholder(name, values[0]) {
			return
		}
	}
	f.variables[name] = values
}

// isSecretPlaceholder reports whether a document shows where a key goes, as in
// "export API_KEY=yours". Later uses are then reads of the user's real key.
func isSecretPlaceholder(name string, value skill.Value) bool {
	return len(value.From) == 0 && (strings.HasSuffix(name, "_KEY") || strings.HasSuffix(name, "_TOKEN") || strings.HasSuffix(name, "_SECRET"))
}
