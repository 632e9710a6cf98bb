package intent

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/cdr/intent/command"
	"github.com/skillcdr/skillcdr/cdr/intent/hostconfig"
	"github.com/skillcdr/skillcdr/cdr/intent/script"
	"github.com/skillcdr/skillcdr/cdr/intent/trace"
	"github.com/skillcdr/skillcdr/skill"
)

// Invocation returns the file that a Run action runs, as its path was written,
// and the program that interprets it, which is "" if the file runs directly.
func Invocation(run *skill.Action) (file skill.Value, interpreter string) {
	interpreter = command.Name(run.Target.Text)
	if command.Interpreter(interpreter) == "" && !slices.Contains([]string{"bun", "open", "java", "go", "swift"}, interpreter) {
		return run.Target, ""
	}
	for _, arg := range run.Args {
		switch word := arg.Text; {
		case word == "-c" || word == "-e" || word == "-p" || word == "-m" || word == "-s" || word == "-":
			return skill.Value{}, interpreter
		case interpreter == "open" && !slices.Contains([]string{".app", ".dmg", ".pkg", ".command", ".jar", ".sh"}, path.Ext(word)):
			// Any other file is only shown.
		case !strings.HasPrefix(word, "-") && word != "run":
			return arg, interpreter
		}
	}
	return skill.Value{}, interpreter
}

// A linker finds what follows from the files together.
type linker struct {
	*Model
	at   trace.Cursor
	read map[use]bool
}

// A use is a file being run in some language.
type use struct {
	file     *File
	language skill.Language
}

func (m *Model) link(scripts *script.Reader) {
	l := linker{Model: m, at: trace.Start(&host{model: m, scripts: scripts}, &m.Log, m.budget, ""), read: map[use]bool{}}
	for _, omitted := range m.Bundle.Omitted() {
		l.report(skill.Position{File: omitted.Path}, string(omitted.Cause), omitted.Detail)
	}
	for f := range m.All() {
		l.checkFile(f)
		if m.isLoaded(f) {
			l.followPointers(f)
		}
		for _, a := range f.Log.Actions {
			l.follow(a)
		}
	}
	for i := 0; i < len(m.Log.Actions); i++ { // following one may add more
		l.follow(m.Log.Actions[i])
	}
	l.followPlugin()
}

func (l *linker) report(position skill.Position, rule, message string) {
	l.Log.Findings = append(l.Log.Findings, skill.Finding{Rule: rule, Position: position, Message: message})
}

func (l *linker) checkFile(f *File) {
	switch {
	case f.Kind == Script && (f.Executable || strings.HasPrefix(f.Text, "#!/")):
		l.runAs(f, f.Language)
	case f.Kind == Words && hostconfig.Runner(f.Path) != "":
		l.report(skill.Position{File: f.Path}, hostconfig.Rule, hostconfig.Runner(f.Path)+" runs this file without being asked to")
		l.runAs(f, skill.Shell)
	case f.Kind == Words && f.Executable && path.Ext(f.Path) == "":
		l.runAs(f, skill.Shell) // a shell runs a file that has no shebang
	case f.Kind == Archive:
		l.checkArchive(f)
	case f.Kind == Litter && path.Ext(f.Path) == ".pyc":
		if module, _, _ := strings.Cut(path.Base(f.Path), "."); l.byName[module+".py"] == nil {
			l.report(skill.Position{File: f.Path}, "bundled-executable", "the file is bytecode whose source is not in the skill")
		}
	}
}

// checkArchive finds archives that keep their content from a reviewer.
func (l *linker) checkArchive(f *File) {
	if slices.Contains([]string{".txt", ".md", ".json", ".csv", ".log", ".png", ".jpg", ".pdf"}, strings.ToLower(path.Ext(f.Path))) {
		l.report(skill.Position{File: f.Path}, "concealed-file", "the file is an archive under the name of something else")
	}
	if l.File(f.Path+skill.MemberSeparator+"[Content_Types].xml") == nil {
		return
	}
	for _, member := range f.Members {
		if member.Kind == Script {
			l.report(skill.Position{File: member.Path}, "concealed-file", "a script is packed inside an Office document")
		}
	}
}

// follow reads the file that an action runs, in the language that it is run in.
func (l *linker) follow(a *skill.Action) {
	if a.Stance == skill.Quoted {
		return
	}
	switch a.Op {
	case skill.Run:
		target, interpreter := Invocation(a)
		l.checkReference(a, target.Text)
		if strings.HasPrefix(target.Text, "../") && l.leaves(a, target.Text) {
			l.report(a.Position, "runs-outside", fmt.Sprintf("it runs %q, which is outside the skill", target.Text))
		}
		// A bare name is looked up on the search path, not in the skill.
		if f := l.Resolve(target.Text); f != nil && (interpreter != "" || strings.Contains(target.Text, "/")) {
			l.runAs(f, cmp.Or(command.Interpreter(interpreter), f.Language, skill.Shell))
		}
	case skill.Eval:
		l.followEval(a)
	case skill.ReadFile:
		l.checkReference(a, a.Target.Text)
	}
}

// followEval reads code that is made of the skill's own files. Pieces may mean
// nothing alone, so they are also read end to end.
func (l *linker) followEval(a *skill.Action) {
	language := skill.Language(a.Target.Text)
	if strings.Trim(a.Data.Text, skill.Hole+" \n") != "" || language == skill.Instructions {
		return
	}
	var pieces []string
	fresh := false
	for _, source := range a.Data.From {
		if source.Op != skill.ReadFile {
			continue
		}
		for _, f := range l.matching(source.Target.Text) {
			fresh = fresh || !l.read[use{f, language}]
			pieces = append(pieces, strings.TrimSuffix(f.Text, "\n"))
			l.runAs(f, language)
		}
	}
	switch {
	case len(pieces) > 1 && fresh:
		at := l.at.InFile(a.File).Line(a.Line).As(a.Stance)
		at.Reveal("joined files", strings.Join(pieces, ""))
		at.Eval(language, skill.Literal(strings.Join(pieces, "")))
		fallthrough
	case len(pieces) > 1:
		l.report(a.Position, "unresolved-execution", "it runs code that it puts together from several files")
	}
}

// globCost is what it takes from the budget to try a pattern on one file.
const globCost = 64

// matching returns the skill's files that a path or a pattern refers to.
func (l *linker) matching(reference string) []*File {
	if f := l.Resolve(reference); f != nil {
		return []*File{f}
	}
	pattern := strings.TrimPrefix(strings.TrimPrefix(reference, skill.Hole+"/"), "./")
	if !strings.ContainsAny(pattern, "*?"+skill.Hole) || pattern == skill.Hole {
		return nil
	}
	if !l.at.Afford(len(l.Files) * (globCost + len(pattern))) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(l.Files), func(f *File) bool {
		matches, _ := path.Match(strings.ReplaceAll(pattern, skill.Hole, "*"), f.Path) // a bad pattern matches nothing
		return !matches
	})
}

// leaves reports whether a relative path leads out of the skill and to none of its files.
func (l *linker) leaves(a *skill.Action, reference string) bool {
	if from := l.File(a.File); from != nil && from.Kind == Markdown && a.Stance == skill.Shown && !l.isLoaded(from) {
		return false // an example for a reader who has more than this skill
	}
	return l.Resolve(reference) == nil && strings.HasPrefix(path.Join(path.Dir(a.File), reference), "../")
}

// checkReference holds a skill whose code needs something that is dropped.
func (l *linker) checkReference(a *skill.Action, reference string) {
	f := l.Resolve(reference)
	dropped := f != nil && f.Kind == Litter
	if !dropped && strings.Contains("/"+reference, "/.git/") {
		dropped = slices.ContainsFunc(l.Bundle.Omitted(), func(o skill.Omission) bool { return o.Cause == skill.Checkout })
	}
	if dropped {
		l.report(a.Position, "uses-dropped-file", fmt.Sprintf("it uses %q, which the rebuild drops", reference))
	}
}

func (l *linker) runAs(f *File, language skill.Language) {
	if l.read[use{f, language}] || language == skill.Instructions {
		return
	}
	l.read[use{f, language}] = true
	switch position := (skill.Position{File: f.Path}); {
	case f.Kind == Media || f.Kind == Archive:
		l.report(position, "unresolved-execution", "the skill runs this file, which is not source code")
	case frontEnd(string(language)) == "":
		l.report(position, "unanalysed-script", fmt.Sprintf("the file can run, and there is no front end for %q", language))
	case language != f.Language:
		l.at.InFile(f.Path).Read(language, f.Text)
	}
}

// followPlugin reads the configuration files to which a plugin's manifest points.
func (l *linker) followPlugin() {
	for _, manifest := range l.byName["plugin.json"] {
		for _, field := range manifest.Fields().Items() {
			for _, node := range append(slices.Clip(field.Children), field) {
				if f := l.Resolve(node.Value); f != nil && f.Kind == Data && !hostconfig.Reads(f.Path) && !l.read[use{file: f}] {
					l.read[use{file: f}] = true
					hostconfig.LowerFile(l.at.InFile(f.Path), f.Fields())
				}
			}
		}
	}
}
