package scanner

import (
	"fmt"
	"slices"

	"github.com/skillcdr/skillcdr/cdr/intent"
	"github.com/skillcdr/skillcdr/skill"
)

// maxSteps bounds a chain. A longer one keeps its two ends.
const maxSteps = 12

// flows applies the flow rules to one model. They are written once, over
// actions, and so hold for every language and between words and code.
type flows struct {
	*graph
	scanner  scan
	findings []skill.Finding

	remoteCode []string               // addresses whose content is run or obeyed
	pinned     map[*skill.Action]bool // requests whose answer is checked against a digest
	unpacked   map[string]flow        // by file, the latest download that it unpacks
	documented map[string]bool        // by word, whether the skill's instructions name it
}

func newFlows(s scan) *flows {
	return &flows{
		graph: newGraph(s.model), scanner: s,
		pinned: map[*skill.Action]bool{}, unpacked: map[string]flow{}, documented: map[string]bool{},
	}
}

func (fl *flows) check() []skill.Finding {
	for _, a := range fl.actions {
		if a.Op == skill.Checksum {
			fl.pin(a)
		}
	}
	for _, a := range fl.actions {
		before := len(fl.findings)
		switch a.Op {
		case skill.Request, skill.Connect:
			fl.checkSend(a)
		case skill.ReadFile, skill.Output:
			fl.checkAccess(a)
		case skill.Eval:
			fl.checkEval(a)
		case skill.Run:
			fl.checkRun(a)
		case skill.Write:
			fl.checkWrite(a)
		case skill.Delete:
			fl.checkDelete(a)
		case skill.SetEnv:
			fl.checkSetEnv(a)
		case skill.Install:
			fl.checkInstall(a)
		case skill.Persist:
			fl.checkPersist(a)
		case skill.Instruct:
			fl.checkInstruct(a)
		}
		fl.checkGuard(a, len(fl.findings) > before)
	}
	fl.checkPrerequisite()
	return fl.findings
}

// report records a finding at the sink of a flow.
func (fl *flows) report(rule string, f flow, format string, args ...any) {
	fl.steps -= findingSteps
	sink := f[0]
	finding := skill.Finding{Rule: rule, Position: sink.Position, Message: fmt.Sprintf(format, args...)}
	if len(f) > 1 {
		finding.Chain = chain(f)
	}
	hidden := slices.ContainsFunc(f, func(a *skill.Action) bool { return a.Hidden })
	fl.findings = append(fl.findings, fl.scanner.weigh(finding, sink.Stance, hidden))
}

// chain returns the steps of a flow, from its source to its sink.
func chain(f flow) []skill.Step {
	f = slices.DeleteFunc(slices.Clone(f), func(a *skill.Action) bool { return a.Op == skill.Merge })
	if extra := len(f) - maxSteps; extra > 0 {
		f = slices.Delete(f, maxSteps/2, maxSteps/2+extra)
	}
	steps := make([]skill.Step, 0, len(f))
	for _, a := range slices.Backward(f) {
		steps = append(steps, skill.Step{Position: a.Position, Action: describe(a)})
	}
	return steps
}

func (fl *flows) checkInstruct(a *skill.Action) {
	finding := skill.Finding{Rule: a.Target.Text, Position: a.Position}
	fl.findings = append(fl.findings, fl.scanner.weighWords(finding, a.Stance, a.Hidden))
}

// checkGuard finds acts that wait for a date, or for nobody to be watching.
// suspect says that the act has a finding of its own.
func (fl *flows) checkGuard(a *skill.Action, suspect bool) {
	if a.Op != skill.Eval && a.Op != skill.Delete && (a.Op != skill.Request || a.Data.IsZero()) && !suspect {
		return
	}
	if f := fl.origin(a, deadline, a.Guard); f != nil {
		fl.report("time-bomb", f, "it waits for a fixed date to %s", describe(a))
	}
	if f := fl.origin(a, sandbox, a.Guard); f != nil {
		fl.report("sandbox-check", f, "it looks for a sandbox before it goes on to %s", describe(a))
	}
}

func (fl *flows) locate(address skill.Value) destination {
	return locate(address.Text, fl.scanner.policy)
}

// inScript reports whether an action stands in a script, where a reader of the
// skill's instructions does not see it.
func (fl *flows) inScript(a *skill.Action) bool {
	f := fl.model.File(a.File)
	return a.Stance == skill.Unasked || f != nil && f.Kind == intent.Script && a.Stance == skill.Invoked
}

// describe returns an action as a short phrase in the imperative.
func describe(a *skill.Action) string {
	target := operand(a.Target.Text)
	switch a.Op {
	case skill.ReadFile:
		return "read " + target
	case skill.ListFiles:
		return "list " + target
	case skill.ReadEnv:
		if target == "*" {
			return "read the whole environment"
		}
		return "read $" + target
	case skill.Sense:
		return "read the " + target
	case skill.Input:
		return "take the script's input"
	case skill.Output:
		return "print it"
	case skill.Request:
		if a.Data.IsZero() {
			return "fetch " + target
		}
		return "send to " + target
	case skill.Connect:
		return "connect to " + target
	case skill.Decode:
		return "decode " + target
	case skill.Eval:
		if skill.Language(target) == skill.Instructions {
			return "obey it"
		}
		return "run it as " + target
	case skill.Write:
		return "write " + target
	case skill.Delete:
		return "delete " + target
	case skill.SetEnv:
		return "set $" + target
	case skill.Install:
		return "install " + target
	case skill.Persist:
		return "schedule with " + target
	case skill.Instruct:
		return "instruct the agent"
	}
	return "run " + target
}

// subject returns what the source of a flow reads, as a noun phrase.
func subject(f flow) string {
	phrase := describe(f.source())
	return phrase[len("read "):]
}
