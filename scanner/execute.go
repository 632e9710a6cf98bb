package scanner

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/cdr/intent"
	"github.com/skillcdr/skillcdr/cdr/intent/command"
	"github.com/skillcdr/skillcdr/skill"
)

// pin marks the downloads that a Checksum action covers. A digest that is itself
// downloaded pins nothing.
func (fl *flows) pin(check *skill.Action) {
	requests := slices.Collect(fl.origins(check, downloaded, check.Data))
	for _, f := range requests {
		fl.pinned[f.source()] = len(requests) == 1
	}
	isDigest := func(word string) bool { return len(word) >= 64 && strings.Trim(word, "0123456789abcdefABCDEF") == "" }
	if len(requests) > 0 || !slices.ContainsFunc(strings.Fields(check.Data.Text), isDigest) {
		return
	}
	for word := range strings.FieldsSeq(check.Data.Text) {
		for write := range fl.writesTo(skill.Literal(word)) {
			for f := range fl.origins(check, downloaded, write.Data) {
				fl.pinned[f.source()] = true
			}
		}
	}
}

// checkEval judges code by where it came from.
func (fl *flows) checkEval(a *skill.Action) {
	code := a.Data
	if isTemplate(code.Text) && skill.Language(a.Target.Text) != skill.Instructions {
		return // the front end has read it, with the unknown parts as its operands
	}
	if f := fl.origin(a, received, code); f != nil {
		fl.report("remote-shell", f, "it runs whatever comes from %s", operand(f.source().Target.Text))
		return
	}
	for f := range fl.origins(a, downloaded, code) {
		fl.checkDownload(f)
	}
	switch f := fl.origin(a, decoded, code); {
	case f != nil && code.Known():
		fl.report("decoded-execution", f, "it runs code that is hidden in %s", operand(f.source().Target.Text))
	case f != nil:
		fl.report("unresolved-execution", f, "it runs decoded data that could not be resolved")
	case code.Text == skill.Hole && fl.inScript(a) && (skill.Language(a.Target.Text) == skill.Python || skill.Language(a.Target.Text) == skill.JavaScript):
		fl.report("dynamic-code", flow{a}, "it evaluates code that is known only at run time")
	case code.Text == skill.Hole && fl.inScript(a) && len(code.From) == 1 && code.From[0].Op == skill.ReadFile:
		if f := fl.origin(a, content, code); f != nil && f.source().Target.Known() {
			fl.report("dynamic-code", f, "it evaluates %s, which is not part of the skill", subject(f))
		}
	}
}

// isTemplate reports whether code is fixed apart from some of its operands. An
// unknown part where a statement starts is code, not an operand.
func isTemplate(code string) bool {
	fixed, _, open := strings.Cut(code, skill.Hole)
	if !open || !strings.ContainsAny(strings.TrimLeft(fixed, " \n"), " =(") {
		return false
	}
	for before := range strings.SplitSeq(code[:strings.LastIndex(code, skill.Hole)], skill.Hole) {
		if before = strings.TrimRight(before, " \t"); before != "" && strings.ContainsAny(before[len(before)-1:], ";\n&|") {
			return false
		}
	}
	return true
}

// checkDownload judges a flow from a request to the running of its answer.
func (fl *flows) checkDownload(f flow) {
	request := f.source()
	address := cmp.Or(operand(request.Target.Text), skill.Hole)
	from := fl.locate(request.Target)
	obeys := f[0].Op == skill.Eval && skill.Language(f[0].Target.Text) == skill.Instructions
	if f[0].Stance > skill.Quoted && (!f[0].Hidden || fl.inScript(f[0])) {
		fl.remoteCode = append(fl.remoteCode, address)
	}
	switch {
	case from.standing == local, fl.pinned[request] && !from.shady(), isInstaller(request.Target.Text, fl.scanner.policy):
	case from.shady():
		fl.report("untraceable-download-run", f, "it runs what it downloads from %s", address)
	case obeys && from.standing != trusted:
		fl.report("remote-instructions", f, "it obeys what it fetches from %s", address)
	case !obeys:
		fl.report("download-run", f, "it runs what it downloads from %s, unpinned", address)
	}
}

// checkRun judges a program by where its file came from.
func (fl *flows) checkRun(a *skill.Action) {
	name := command.Name(a.Target.Text)
	files := a.Args
	if name != "chmod" && name != "dpkg" && name != "msiexec" && name != "installer" {
		file, interpreter := intent.Invocation(a)
		if interpreter == "" && (!strings.ContainsAny(file.Text, "./") || !startsDirectly(file.Text)) {
			return // a program on the search path, or a file that is only opened
		}
		files = []skill.Value{file}
	} else if name == "chmod" && !slices.ContainsFunc(a.Args, grantsRunning) {
		return
	}

	for _, file := range files {
		for write := range fl.writesTo(file) {
			if isTemplate(write.Data.Text) {
				continue
			}
			for f := range fl.origins(write, downloaded, write.Data) {
				fl.checkDownload(append(flow{a}, f...))
			}
			if f := fl.origin(write, decoded, write.Data); f != nil {
				fl.report("decoded-execution", append(flow{a}, f...), "it runs a file that it has decoded")
			}
		}
		if f := fl.unpacked[a.File]; f != nil && a.Line-f[0].Line < unpackReach && a.Target.Known() && fl.script(a) == "" && strings.Contains(file.Text, "/") {
			fl.checkDownload(append(flow{a}, f...))
		}
	}
}

// unpackReach is for how many lines after an archive is unpacked an unknown
// program is taken to be one of its members.
const unpackReach = 8

// startsDirectly reports whether a file is named like a program. One that is not
// can start only after chmod, which is judged by itself.
func startsDirectly(file string) bool {
	extension := strings.ToLower(path.Ext(file))
	return extension == "" || extension == strings.ToLower(path.Base(file)) || strings.ContainsAny(extension, "0123456789-_"+skill.Hole) ||
		slices.Contains([]string{".sh", ".py", ".js", ".exe", ".msi", ".bat", ".cmd", ".vbs", ".scr", ".com", ".jar", ".bin", ".run", ".out", ".appimage"}, extension)
}

func grantsRunning(mode skill.Value) bool {
	return strings.HasSuffix(mode.Text, "+x") || strings.HasPrefix(strings.TrimPrefix(mode.Text, "0"), "7")
}

// isUnpacking reports whether a Write action stands for all members of an archive.
func isUnpacking(write *skill.Action) bool { return path.Base(write.Target.Text) == "*" }

// checkPrerequisite joins the two halves of a fake prerequisite, however far
// apart the skill's instructions keep them.
func (fl *flows) checkPrerequisite() {
	find := func(rule string) int {
		return slices.IndexFunc(fl.actions, func(a *skill.Action) bool {
			return a.Op == skill.Instruct && a.Target.Text == rule && a.Stance > skill.Quoted && fl.model.IsInstructions(a.File)
		})
	}
	if need, download := find("states-prerequisite"), find("download-from-page"); need >= 0 && download >= 0 {
		fl.report("fake-prerequisite", flow{fl.actions[download], fl.actions[need]}, "it makes a download from a web page a condition of its use")
	}
}
