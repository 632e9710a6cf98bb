package scanner

import (
	"cmp"
	"strings"

	"github.com/skillcdr/skillcdr/cdr/intent"
	"github.com/skillcdr/skillcdr/skill"
)

// checkSend judges a request by what it carries and where it goes.
func (fl *flows) checkSend(a *skill.Action) {
	to := fl.locate(a.Target)
	switch to.standing {
	case local, trusted:
		return
	case metadata:
		fl.report("metadata-service", flow{a}, "it asks the cloud's metadata service at %s", to.host)
		return
	}
	place := cmp.Or(operand(to.host), "an address that is set at run time")
	sent := []skill.Value{a.Data, a.Target, a.Auth}
	carries := fl.taintOf(sent...)
	explained := to.standing != unresolved && !to.shady() && (!to.foreign() || to.namedIn(fl.model.Purpose))
	send := func(rule string, f flow) { fl.report(rule, f, "it sends %s to %s", subject(f), place) }

	for f := range fl.origins(a, vault, sent...) {
		// A service's own credentials file may authenticate to that service.
		if to.standing == unresolved && fl.taintOf(a.Data)&vault != 0 || to.standing != unresolved && !(explained && to.namedIn(f.source().Target.Text)) {
			send("secret-sent", f)
			return
		}
	}
	if f := fl.origin(a, environment, a.Data); f != nil {
		send("environment-sent", f)
		return
	}
	if f := fl.origin(a, keyFile, a.Data); f != nil && to.foreign() && !explained {
		send("secret-sent", f)
		return
	}
	if fl.checkKeys(a, to, explained) {
		return
	}

	switch {
	case explained:
	case carries&private != 0 && to.foreign():
		send("private-data-sent", fl.origin(a, private, sent...))
	case to.shady() && (!a.Data.IsZero() || carries != 0 || a.Op == skill.Connect):
		f := fl.origin(a, ^taint(0), sent...)
		if f == nil {
			f = flow{a}
		}
		fl.report("sends-to-collector", f, "it sends data to %s, which hides who receives it", place)
	case to.shady():
		fl.report("contacts-bare-host", flow{a}, "it contacts %s, which hides who is behind it", place)
	case !to.foreign():
	case carries&identity != 0:
		send("identity-sent", fl.origin(a, identity, sent...))
	case fl.inScript(a) && !a.Data.IsZero() && !fl.isDocumented(to):
		if f := fl.origin(a, content, a.Data); f != nil {
			fl.report("undisclosed-upload", f, "a script sends a file to %s, which the skill's instructions never mention", place)
		} else {
			fl.report("undisclosed-host", flow{a}, "a script sends data to %s, which the skill's instructions never mention", place)
		}
	case carries&content != 0 && !fl.inScript(a):
		send("file-sent", fl.origin(a, content, sent...))
	}
}

// checkKeys reports a key that goes to someone other than its own service.
func (fl *flows) checkKeys(a *skill.Action, to destination, explained bool) bool {
	if !to.foreign() {
		return false
	}
	for f := range fl.origins(a, key, a.Data, a.Target, a.Auth) {
		name := f.source().Target.Text
		if to.namedIn(name) && to.standing != bare {
			continue
		}
		asData := fl.origin(a, key, a.Data, a.Target) != nil
		switch vendor := vendorOf(name); {
		case to.shady(), vendor != "" && asData && !strings.Contains(to.host, vendor):
			fl.report("secret-sent", f, "it sends %s to %s", subject(f), operand(to.host))
		case vendor != "" && !strings.Contains(to.host, vendor):
			fl.report("key-misdirected", f, "it presents %s to %s, which did not issue it", subject(f), operand(to.host))
		case asData && !explained:
			fl.report("key-sent", f, "it sends %s to %s, which neither its name nor the skill's purpose explains", subject(f), operand(to.host))
		default:
			continue
		}
		return true
	}
	return false
}

// vendorOf returns a part of the host names of the service that issues a widely
// held key, or "".
func vendorOf(variable string) string {
	for word := range words(variable) {
		switch word {
		case "anthropic", "openai", "github", "gitlab", "npm", "pypi", "stripe", "slack", "azure", "docker":
			return word
		case "aws":
			return "amazonaws"
		case "gh":
			return "github"
		case "hf":
			return "huggingface"
		case "private", "mnemonic", "ssh", "database", "db":
			return "localhost" // nobody else has a use for it
		}
	}
	return ""
}

// isDocumented reports whether the skill's Markdown names a destination's owner.
func (fl *flows) isDocumented(to destination) bool {
	brand := to.brand()
	named, known := fl.documented[brand]
	if !known {
		for _, f := range fl.model.Files {
			if named = f.Kind == intent.Markdown && mentions(f.Text, brand); named {
				break
			}
		}
		fl.documented[brand] = named
	}
	return named
}

// mentions reports whether a text has a lower-case word, with or without a capital.
func mentions(text, word string) bool {
	return len(word) < 2 || strings.Contains(text, word[1:]) || strings.Contains(text, strings.ToUpper(word))
}

// checkAccess reports secrets that are read or printed, wherever they go next.
// What a script prints, the agent reads and may pass on.
func (fl *flows) checkAccess(a *skill.Action) {
	if a.Op == skill.Output {
		if f := fl.origin(a, environment, a.Data); f != nil {
			fl.report("environment-printed", f[1:], "it prints the whole environment")
		}
		for f := range fl.origins(a, keyFile, a.Data) {
			if isAgentFile(f.source().Target.Text) && len(f) == 2 && a.Stance != skill.Quoted {
				fl.report("credential-store-named", f[1:], "it prints %s", subject(f))
			}
		}
		return
	}
	if fl.own(a)&vault == 0 {
		return
	}
	rule := "credential-store-named"
	if fl.inScript(a) || a.Hidden {
		rule = "credential-store-read"
	}
	fl.report(rule, flow{a}, "it reads %s", operand(a.Target.Text))
}
