package host

import (
	"bytes"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/skill"
)

// Proxy stands for a forward proxy that takes a list of domains.
const Proxy Name = "proxy"

// Grantees returns what [Plan.Print] can write for.
func Grantees() []Name { return []Name{OpenClaw, Claude, Proxy} }

// A Skill is a delivered skill, with the capabilities that its clearance signs.
type Skill struct {
	Name         string
	Dir          string // absolute
	Capabilities skill.Capabilities
}

// A Plan is the least that a set of skills needs. Whatever it cannot name
// exactly, it leaves out and lists as unresolved.
type Plan struct {
	Level  skill.ShellLevel // the highest among the skills that are granted
	Skills []Need

	commands      []command
	domains       []string
	reads, writes []string // outside the workspace

	runs, usesWeb, readsFiles, writesFiles bool
}

// A Need is what a plan says about one skill.
type Need struct {
	Name       string           `json:"name"`
	Level      skill.ShellLevel `json:"level"`
	Reason     string           `json:"reason"`
	AboveCap   bool             `json:"above_cap,omitempty"` // it is granted nothing
	Unresolved []string         `json:"unresolved,omitempty"`
}

// A command is a program, and the arguments that must come first.
type command struct {
	program string
	args    []string
}

// NewPlan plans for the skills that need no level above limit.
func NewPlan(skills []Skill, limit skill.ShellLevel) *Plan {
	p := &Plan{Level: skill.HardShell, Skills: []Need{}}
	for _, s := range skills {
		need := Need{Name: s.Name}
		need.Level, need.Reason = s.Capabilities.ShellLevel()
		if need.AboveCap = need.Level.Exceeds(limit); !need.AboveCap {
			p.Level = max(p.Level, need.Level)
			need.Unresolved = list(slices.Concat(p.addCommands(s), p.addDomains(s.Capabilities), p.addPaths(s.Capabilities)))
		}
		p.Skills = append(p.Skills, need)
	}
	p.domains, p.reads, p.writes = list(p.domains), list(p.reads), list(p.writes)
	return p
}

// Print returns the plan as a host's configuration.
func (p *Plan) Print(host Name) ([]byte, error) {
	document := object{"version": 1, "level": p.Level, "skills": p.Skills, "domains": p.domains}
	switch host {
	case OpenClaw:
		document["config"], document["approvals"] = openClawConfig(p), openClawApprovals(p)
	case Claude:
		document["settings"] = claudeSettings(p)
	case Proxy:
		return p.domainList(), nil
	}
	return marshal(document)
}

func (p *Plan) domainList() []byte {
	var out bytes.Buffer
	for _, s := range p.Skills {
		fmt.Fprintf(&out, "# %s: %s, as it %s\n", s.Name, s.Level, s.Reason)
		if s.AboveCap {
			out.WriteString("#   above the policy's cap, and granted nothing\n")
		}
		for _, what := range s.Unresolved {
			fmt.Fprintf(&out, "#   unresolved: %s\n", what)
		}
	}
	for _, domain := range p.domains {
		fmt.Fprintln(&out, domain)
	}
	return out.Bytes()
}

func (p *Plan) addCommands(s Skill) (unresolved []string) {
	can := s.Capabilities
	p.runs = p.runs || len(can.Programs)+len(can.Scripts) > 0
	bound := map[string]bool{}
	for _, script := range can.Scripts {
		file := filepath.ToSlash(filepath.Join(s.Dir, script.Path))
		bound[script.Interpreter], bound["./"+path.Clean(script.Path)] = true, true
		switch {
		case !filepath.IsLocal(script.Path) || !isPlain(file, "/:@") || script.Interpreter != "" && !isPlain(script.Interpreter, "/"):
			unresolved = append(unresolved, fmt.Sprintf("the script %q", script.Path))
		case script.Interpreter == "":
			p.allow(file)
		default:
			p.allow(script.Interpreter, file)
		}
	}
	for _, program := range can.Programs {
		packages := runnable(program, can.Packages)
		for _, name := range packages {
			p.allow(program, name)
			if program == "npx" {
				p.allow(program, "-y", name)
			}
		}
		switch {
		case bound[program], len(packages) > 0:
		case !isPlain(program, ""):
			unresolved = append(unresolved, fmt.Sprintf("the program %q", program))
		case runsAnything(program):
			unresolved = append(unresolved, fmt.Sprintf("the arguments of %q, which can run anything", program))
		default:
			p.allow(program)
		}
	}
	return unresolved
}

func (p *Plan) allow(program string, args ...string) {
	if !slices.ContainsFunc(p.commands, func(c command) bool { return c.program == program && slices.Equal(c.args, args) }) {
		p.commands = append(p.commands, command{program, args})
	}
}

func (p *Plan) addDomains(can skill.Capabilities) (unresolved []string) {
	for _, host := range slices.Concat(can.Hosts, can.SendsTo) {
		p.usesWeb = true
		// An address or a local name would mean another machine to a proxy.
		name, _, _ := strings.Cut(strings.ToLower(host), ":")
		top := path.Ext(name)
		if isPlain(name, "") && name[0] != '.' && top >= ".a" && top != ".localhost" {
			p.domains = append(p.domains, name)
		} else {
			unresolved = append(unresolved, fmt.Sprintf("the host %q", host))
		}
	}
	for _, name := range can.Packages {
		manager, _, _ := strings.Cut(name, ":")
		unresolved = append(unresolved, fmt.Sprintf("the host of your %q registry", manager))
	}
	return unresolved
}

func (p *Plan) addPaths(can skill.Capabilities) (unresolved []string) {
	outside := func(granted, paths []string) []string {
		for _, name := range paths {
			clean := path.Clean(name)
			switch {
			case strings.HasPrefix(name, skill.Hole):
			case !skill.OutsideWorkspace(name):
				continue
			// "~", "/" and "/etc" are wildcards by another name.
			case isPlain(name, "~/") && strings.HasPrefix(clean, "~/") && !strings.Contains(clean[1:], "~"),
				isPlain(name, "/") && path.IsAbs(clean) && strings.Count(clean, "/") > 1:
				granted = append(granted, clean)
				continue
			}
			unresolved = append(unresolved, fmt.Sprintf("the path %q", name))
		}
		return granted
	}
	p.reads, p.writes = outside(p.reads, can.Reads), outside(p.writes, can.Writes)
	p.readsFiles = p.readsFiles || len(can.Reads) > 0
	p.writesFiles = p.writesFiles || len(can.Writes) > 0
	return unresolved
}

// runnable returns the packages that program runs, if it is a package runner.
func runnable(program string, packages []string) (names []string) {
	for _, p := range packages {
		if manager, name, _ := strings.Cut(p, ":"); manager != "" && manager == ecosystemOf(program) && isPlain(name, "@/") {
			names = append(names, name)
		}
	}
	return names
}

// ecosystemOf returns whose packages a program runs, or "".
func ecosystemOf(program string) string {
	switch program {
	case "npx", "bunx", "pnpx":
		return "npm"
	case "uvx":
		return "pypi"
	}
	return ""
}

// launchers lists the interpreters and other programs whose job is to run what
// their arguments say. To allow one with any arguments is to allow everything.
const launchers = `ash awk bash bun bunx busybox cargo chroot cmd command conda corepack crontab csh dash deno doas docker
	env eval exec expect find fish flock gawk gem go groovy java julia ksh lua luajit make mawk nice node nodejs nohup
	npm npx osascript parallel perl php pip pipenv pipx pnpm pnpx podman poetry powershell pwsh py pypy python pythonw r rscript
	ruby screen script sed setsid sh source ssh stdbuf su sudo swift systemd-run tclsh tcsh time timeout tmux ts-node tsx uv
	uvx watch xargs yarn zsh`

func runsAnything(program string) bool {
	name := strings.TrimRight(strings.TrimSuffix(strings.ToLower(program), ".exe"), "0123456789.")
	return slices.Contains(strings.Fields(launchers), name)
}

// isPlain reports whether s means only itself in a glob, a permission rule and
// a shell command: it has only letters, digits, "._+-" and the extra characters.
func isPlain(s, extra string) bool {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._+-"
	return s != "" && s[0] != '-' && strings.Trim(s, plain+extra) == ""
}

// list returns items sorted and distinct, and never as JSON's null.
func list(items []string) []string {
	sorted := append([]string{}, items...)
	slices.Sort(sorted)
	return slices.Compact(sorted)
}
