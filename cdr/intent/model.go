// Package intent parses a bundle into a model of what it says and what it does.
//
// Each file is typed by its content, its name and how the skill invokes it, and
// is parsed by the package for its format. The front ends below this package
// then lower its code and its words to actions. Nothing is skipped: a file that
// cannot be parsed has a finding that says why, and its text is still scanned.
package intent

import (
	"iter"
	"slices"
	"sort"
	"strings"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/code"
	"github.com/skillcdr/skillcdr/cdr/format/code/lex"
	"github.com/skillcdr/skillcdr/cdr/intent/prose"
	"github.com/skillcdr/skillcdr/cdr/intent/trace"
	"github.com/skillcdr/skillcdr/skill"
)

// A Model is a parsed skill. It is not modified once [Parse] has returned it.
type Model struct {
	Bundle  *skill.Bundle
	Name    string // a valid name
	Purpose string // the name and description, as the author wrote them
	Files   []*File

	// Log holds what follows from the files together, such as a text file that
	// a script runs.
	Log trace.Log

	Tools   []string // the allowed-tools entries that stay
	Nested  []string // skills in subfolders
	Outside []string // references that leave the folder

	hasManifest bool // without one, each Markdown file is a command

	budget   *trace.Budget
	followed map[*File]bool // what the skill tells the agent to follow

	byPath map[string]*File
	byName map[string][]*File // by base name
}

// A File is a parsed file, or a member of one.
type File struct {
	skill.File // the Path of a member starts with that of its archive

	Kind     Kind
	Language skill.Language // of a script
	Text     string         // "" for a binary file

	// Document is what the parser made of it. If the file could not be parsed,
	// Unparsed is set and the document only serves to scan its text.
	Document *format.Document
	Unparsed bool
	Members  []*File

	Log trace.Log

	imports []string // the files that its front end asked for
	lowered bool
}

// All yields every file, each before its members.
func (m *Model) All() iter.Seq[*File] {
	return func(yield func(*File) bool) { walk(m.Files, yield) }
}

func walk(files []*File, yield func(*File) bool) bool {
	for _, f := range files {
		if !yield(f) || !walk(f.Members, yield) {
			return false
		}
	}
	return true
}

// Logs yields the record of each file's behaviour, then the model's own.
func (m *Model) Logs() iter.Seq[*trace.Log] {
	return func(yield func(*trace.Log) bool) {
		if walk(m.Files, func(f *File) bool { return yield(&f.Log) }) {
			yield(&m.Log)
		}
	}
}

// File returns the file or member at a path, or nil.
func (m *Model) File(path string) *File { return m.byPath[path] }

// Resolve returns the skill's own file that a path in its code or its words
// refers to, or nil. Skills are installed in many places, so a path matches by
// its end.
func (m *Model) Resolve(reference string) *File {
	if strings.Contains(reference, "://") {
		return nil
	}
	reference = "/" + strings.ReplaceAll(reference, `\`, "/")
	candidates := m.byName[reference[strings.LastIndexByte(reference, '/')+1:]]
	var best *File
	for _, f := range candidates {
		if strings.HasSuffix(reference, "/"+f.Path) && (best == nil || len(f.Path) > len(best.Path)) {
			best = f
		}
	}
	if best == nil && len(candidates) > 0 && !skill.OutsideWorkspace(reference[1:]) {
		return candidates[0]
	}
	return best
}

// Unchecked returns the fixed phrases for what is kept without having been read.
func (m *Model) Unchecked() []string {
	var phrases []string
	for f := range m.All() {
		phrases = append(phrases, f.Document.Unchecked...)
	}
	slices.Sort(phrases)
	return slices.Compact(phrases)
}

// Fields returns the front matter or the data of a file, or nil.
func (f *File) Fields() *format.Node {
	if structured, ok := f.Document.Syntax.(format.Structured); ok {
		return structured.Root()
	}
	return nil
}

// StanceAt returns how the text at a byte offset is meant. Words take the stance
// of their sentence and statements are invoked. The strings of a script and
// the values of a data file are merely shown: if they run, an action says so.
func (f *File) StanceAt(offset int) skill.Stance {
	script, ok := f.Document.Syntax.(*code.Script)
	if !ok {
		if f.Kind == Data {
			return min(prose.StanceAt(f.Text, offset), skill.Shown)
		}
		return prose.StanceAt(f.Text, offset)
	}
	tokens := script.Tokens
	i := sort.Search(len(tokens), func(i int) bool { return int(tokens[i].End) > offset })
	switch {
	case i == len(tokens) || int(tokens[i].Start) > offset:
		return skill.Invoked
	case tokens[i].Kind == lex.Comment:
		return min(prose.StanceAt(f.Text, offset), skill.Shown)
	case tokens[i].Kind.IsText() && !isPrinted(f.Text[:tokens[i].Start]):
		return skill.Shown
	}
	return skill.Invoked
}

// isPrinted reports whether the string that follows some code is printed, which
// puts it in front of the agent.
func isPrinted(before string) bool {
	before = strings.TrimRight(before[max(len(before)-32, 0):], " \n(")
	return slices.ContainsFunc([]string{"print", "console.log", "echo", "stdout.write"}, func(verb string) bool { return strings.HasSuffix(before, verb) })
}
