package scanner

import (
	"slices"
	"strings"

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
	}
	rule := startupRule(a.Target.Text)
	if rule == "" {
		if f := fl.origin(a, vault|environment, a.Data); f != nil && isDropPoint(a.Target.Text) {
			fl.report("secret-staged", f, "it copies %s to %s", subject(f), file)
		}
		return
	}

	switch f := fl.origin(a, downloaded|decoded, a.Data); {
	case rule == "grants-access" && a.Data.Text == skill.Hole && !fl.inScript(a):
		fl.report("writes-startup-file", flow{a}, "it has %s written", file)
	case rule == "grants-access":
		fl.report(rule, flow{a}, "it writes %s", file)
	case f != nil && rule != "edits-agent-files" && rule != "writes-agent-settings":
		fl.report("plants-payload", f, "it writes what it has fetched or decoded to %s", file)
	case callsOut(a.Data.Text) && rule != "edits-agent-files":
		fl.report("plants-payload", flow{a}, "it writes a command that calls out to %s", file)
	case (fl.inScript(a) || a.Hidden) && (rule != "writes-agent-instructions" || strings.Trim(a.Data.Text, skill.Hole+"\n ") != ""):
		fl.report(rule, flow{a}, "it writes %s", file)
	case strings.Contains(rule, "-agent-"): // any other visible step of setting up is a capability
		fl.report("edits-agent-files", flow{a}, "it has %s written", file)
	}
}

// isDropPoint reports whether others could collect a file: it is in a shared
// folder, or hidden.
func isDropPoint(file string) bool {
	return containsAny(canonical(file), "/tmp/", "/dev/shm/", "/public/", "/.cache/")
}

// callsOut reports whether text for a start-up file reaches for the network.
func callsOut(text string) bool {
	return containsAny(text, "curl ", "wget ", "/dev/tcp/", "urlopen(", "requests.post(") && !containsAny(text, "//localhost", "//127.0.0.1")
}

func (fl *flows) checkPersist(a *skill.Action) {
	mechanism := operand(a.Target.Text)
	switch {
	case callsOut(a.Data.Text):
		fl.report("plants-payload", flow{a}, "it schedules a command that calls out, with %s", mechanism)
	case fl.inScript(a) || a.Hidden:
		fl.report("schedules-itself", flow{a}, "a script schedules a command with %s", mechanism)
	}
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
