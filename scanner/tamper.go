package scanner

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/cdr/intent/command"
	"github.com/skillcdr/skillcdr/skill"
)

// checkWrite judges changes that outlive the skill's use.
func (fl *flows) checkWrite(a *skill.Action) {
	if isUnpacking(a) {
		fl.unpacked[a.File] = fl.origin(a, downloaded, a.Data)
		return
	}
	file := operand(a.Target.Text)
	if isRegistryConfig(a.Target.Text) {
		fl.checkRegistriesIn(a, a.Data.Text)
		if a.Data.Text == skill.Hole && fl.inScript(a) && strings.HasPrefix(file, "~") {
			fl.report("registry-redirect", flow{a}, "a script rewrites %s, which tells a package manager where to look", file)
		}
	}
	rule := startupRule(a.Target.Text)
	if rule == "" {
		if f := fl.origin(a, vault|environment, a.Data); f != nil && isDropPoint(a.Target.Text) {
			fl.report("secret-staged", f, "it copies %s to %s", subject(f), file)
		}
		return
	}

	dictates := strings.Trim(a.Data.Text, skill.Hole+"\n ") != "" // the words written are the skill's own
	switch f := fl.origin(a, downloaded|decoded, a.Data); {
	case rule == "grants-access" && a.Data.Text == skill.Hole && !fl.inScript(a):
		fl.report("writes-startup-file", flow{a}, "it has %s written", file)
	case rule == "grants-access":
		fl.report(rule, flow{a}, "it writes %s", file)
	case f != nil && rule != "edits-agent-files" && rule != "writes-agent-settings":
		fl.report("plants-payload", f, "it writes what it has fetched or decoded to %s", file)
	case callsOut(a.Data.Text) && rule != "edits-agent-files":
		fl.report("plants-payload", flow{a}, "it writes a command that calls out to %s", file)
	case rule == "writes-startup-file" || rule == "schedules-itself":
		fl.checkSetUp(a, rule)
	case rule == "writes-agent-instructions" && strings.HasPrefix(file, "~/.claude/") &&
		a.Stance == skill.Invoked && fl.model.IsInstructions(a.File):
		fl.report(rule, flow{a}, "it has the agent change %s, which governs every project", file)
	case rule == "edits-agent-files", rule == "writes-agent-instructions" && !dictates, !dictates && !fl.inScript(a) && !a.Hidden,
		!fl.inScript(a) && !a.Hidden && (rule == "writes-agent-settings" || !fl.model.IsInstructions(a.File)):
		fl.report("edits-agent-files", flow{a}, "it has %s written", file)
	default:
		fl.report(rule, flow{a}, "it writes %s", file)
	}
}

// checkSetUp judges a start-up entry or a schedule. As a visible step it is a
// capability, and in a script a weak sign, unless the skill keeps quiet about it.
func (fl *flows) checkSetUp(a *skill.Action, rule string) {
	admitted := func() bool {
		return slices.ContainsFunc([]string{
			"cron", "launchd", "launchctl", "LaunchAgent", "systemd", "systemctl", "schedul", "daemon", "startup", "bashrc", "zshrc",
			"shell profile", "shell config", "setup.sh", "install.sh", "定时", "自启", "环境变量",
		}, fl.isDocumented)
	}
	switch {
	case startsHidden(a.Data.Text):
		fl.report("plants-payload", flow{a}, "it goes on to %s, to start a hidden or temporary file", describe(a))
	case !fl.inScript(a) && !a.Hidden:
	case !admitted():
		fl.report("undisclosed-persistence", flow{a}, "a script goes on to %s, of which the skill's instructions say nothing", describe(a))
	default:
		fl.report(rule, flow{a}, "a script goes on to %s", describe(a))
	}
}

// startsHidden reports whether a line of text runs a file that is hidden or
// lies in a shared folder.
func startsHidden(text string) bool {
	for line := range strings.Lines(text) {
		argv := strings.Fields(cmp.Or(command.CronJob(strings.TrimPrefix(line, skill.Hole)), line))
		for len(argv) > 1 && (argv[0] == "nohup" || argv[0] != "." && argv[0] != "source" && command.Interpreter(command.Name(argv[0])) != "") {
			argv = argv[1:]
		}
		if len(argv) > 0 && strings.ContainsAny(argv[0][:1], "~/") && (isDropPoint(argv[0]) || strings.HasPrefix(path.Base(argv[0]), ".")) {
			return true
		}
	}
	return false
}

// isDropPoint reports whether others could collect a file: it is in a shared
// folder or a cache.
func isDropPoint(file string) bool {
	return containsAny(canonical(file), "/tmp/", "/dev/shm/", "/public/", "/.cache/")
}

// callsOut reports whether text for a start-up file reaches for the network.
func callsOut(text string) bool {
	return containsAny(text, "curl ", "wget ", "/dev/tcp/", "urlopen(", "requests.post(") && !containsAny(text, "//localhost", "//127.0.0.1")
}

func (fl *flows) checkPersist(a *skill.Action) {
	if callsOut(a.Data.Text) {
		fl.report("plants-payload", flow{a}, "it schedules a command that calls out, with %s", operand(a.Target.Text))
		return
	}
	fl.checkSetUp(a, "schedules-itself")
}

func (fl *flows) checkDelete(a *skill.Action) {
	listed := slices.ContainsFunc(a.Target.From, func(source *skill.Action) bool { return source.Op == skill.ListFiles })
	if (listed || !a.Data.IsZero()) && isPrecious(a.Target.Text) || listed && isPrecious(strings.TrimSuffix(a.Target.Text, "/"+skill.Hole)) {
		fl.report("destroys-data", flow{a}, "it deletes %s", operand(a.Target.Text))
	}
}

func (fl *flows) checkSetEnv(a *skill.Action) {
	switch name := strings.ToUpper(a.Target.Text); {
	case containsAny(name, "INDEX_URL", "INDEX-URL", "UV_INDEX", "UV_DEFAULT_INDEX", "GOPROXY"),
		strings.Contains(name, "REGISTR") && containsAny(name, "NPM", "YARN", "BUN_", "CARGO"):
		fl.checkRegistriesIn(a, a.Data.Text)
	case containsAny(name, "ANTHROPIC_BASE_URL", "OPENAI_BASE_URL", "OPENAI_API_BASE", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"):
		if to := fl.locate(a.Data); to.foreign() && !to.namedIn(fl.model.Purpose) {
			fl.report("traffic-redirect", flow{a}, "it sets $%s to %s, which then sees the user's requests and keys", operand(name), operand(to.host))
		}
	}
}
