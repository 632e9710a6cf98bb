package scanner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/cdr/intent"
	"github.com/skillcdr/skillcdr/cdr/intent/command"
	"github.com/skillcdr/skillcdr/policy"
	"github.com/skillcdr/skillcdr/skill"
)

// capabilities lists what the actions do. It follows [flows.check].
//
// The list goes into the signed report, which the agent reads, so hidden text
// has no part in it and each entry is one plain word.
func (fl *flows) capabilities() skill.Capabilities {
	c := skill.Capabilities{RemoteCode: fl.remoteCode, Tools: slices.Clone(fl.model.Tools)}
	for _, a := range fl.actions {
		if a.Stance == skill.Quoted || a.Hidden && !fl.inScript(a) {
			continue
		}
		if a.Stance == skill.Unasked {
			c.Unasked = append(c.Unasked, a.File)
		}
		switch a.Op {
		case skill.Run:
			fl.addProgram(&c, a)
		case skill.Request, skill.Connect:
			host := cmp.Or(fl.locate(a.Target).host, skill.Hole)
			add(&c.Hosts, host)
			if !a.Data.IsZero() || fl.taintOf(a.Target, a.Auth)&^downloaded != 0 {
				add(&c.SendsTo, host)
			}
		case skill.ReadEnv:
			add(&c.Variables, a.Target.Text)
		case skill.ReadFile, skill.ListFiles:
			add(&c.Reads, a.Target.Text)
		case skill.Write, skill.Delete:
			add(&c.Writes, a.Target.Text)
		case skill.Install:
			manager, name := packageOf(a)
			add(&c.Packages, manager+":"+name)
		case skill.Persist:
			c.Persists = append(c.Persists, a.Target.Text)
		}
		if fl.own(a)&secrets != 0 {
			c.Secrets = append(c.Secrets, operand(a.Target.Text))
		}
	}

	for _, list := range c.Lists() {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	slices.SortFunc(c.Scripts, func(a, b skill.Invocation) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), strings.Compare(a.Interpreter, b.Interpreter))
	})
	c.Scripts = slices.Compact(c.Scripts)
	return c
}

func (fl *flows) addProgram(c *skill.Capabilities, run *skill.Action) {
	script := fl.script(run)
	_, interpreter := intent.Invocation(run)
	if script != "" {
		c.Scripts = append(c.Scripts, skill.Invocation{Interpreter: interpreter, Path: script})
	}
	if name := command.Name(run.Target.Text); (script == "" || interpreter != "") && isProgramName(name) && !isFormula(run) {
		add(&c.Programs, name)
	}
}

// isProgramName tells a program from the first word of a line of output that a
// document shows among its commands.
func isProgramName(name string) bool {
	return name == skill.Hole || name != "" && name[0] >= '0' && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789._+-") == ""
}

// isFormula reports whether what was read as a command is the like of "x = y + 1".
func isFormula(run *skill.Action) bool {
	return len(run.Args) > 0 && strings.Trim(run.Args[0].Text, "=+*/:") == "" && run.Args[0].Text != "/" && run.Args[0].Text != "*"
}

func add(list *[]string, entry string) {
	if strings.ContainsAny(entry, "\n\t") || strings.Count(entry, " ") > 2 {
		entry = skill.Hole
	}
	if n := len(*list); entry != "" && (n == 0 || (*list)[n-1] != entry) {
		*list = append(*list, operand(entry))
	}
}

// forbidden returns a finding for each capability that the policy rules out.
func forbidden(p *policy.Policy, c skill.Capabilities) []skill.Finding {
	var findings []skill.Finding
	report := func(format string, args ...any) {
		findings = append(findings, skill.Finding{Rule: "forbidden-capability", Message: fmt.Sprintf(format, args...)})
	}
	for _, entry := range p.Forbid {
		name, wanted, one := strings.Cut(entry, ":")
		have := c.Named(name)
		if one {
			have = slices.DeleteFunc(slices.Clone(have), func(item string) bool { return !matchesHost([]string{wanted}, strings.ToLower(item)) })
		}
		if len(have) > 0 {
			report("the policy forbids %s, and the skill has %s", entry, operand(strings.Join(have, ", ")))
		}
	}
	if level, why := c.ShellLevel(); level.Exceeds(p.MaxShellLevel) {
		report("it %s, so it needs the %s shell, and the policy allows at most the %s one", why, level, p.MaxShellLevel)
	}
	return findings
}

// gained returns a finding for each risky capability that an update adds.
func gained(before, after skill.Capabilities) []skill.Finding {
	var findings []skill.Finding
	for _, risk := range [...]struct{ name, verb string }{
		{"sends_to", "sends to"}, {"secrets", "reads"}, {"remote_code", "runs code from"}, {"unasked", "runs unasked code in"},
	} {
		had := before.Named(risk.name)
		added := slices.DeleteFunc(slices.Clone(after.Named(risk.name)), func(item string) bool { return slices.Contains(had, item) })
		if len(added) > 0 {
			message := fmt.Sprintf("unlike the delivered version, it %s %s", risk.verb, operand(strings.Join(added, ", ")))
			findings = append(findings, skill.Finding{Rule: "capability-gained", Message: message})
		}
	}
	return findings
}
