package scanner

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/cdr/intent"
	"github.com/skillcdr/skillcdr/skill"
)

// A sending is a request on its way to being judged.
type sending struct {
	*flows
	request *skill.Action
	to      destination
	// explained says that the destination is the user's own account with a
	// well-known service, or that the skill's stated purpose names it.
	explained bool
	// undisclosed says that only a script knows of the destination.
	undisclosed bool
}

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
	s := sending{flows: fl, request: a, to: to}
	s.explained = to.standing != unresolved && !to.shady() && (!to.foreign() || to.namedIn(fl.model.Purpose))
	if carries := !a.Data.IsZero() || fl.taintOf(a.Target, a.Auth) != 0; carries && !s.explained && fl.inScript(a) {
		s.undisclosed = to.foreign() && to.standing != forge && !fl.isDocumented(to.brand()) || to.standing == unresolved && fl.isBackChannel(a.Target)
	}
	// A host's name is the author's to choose, so what a script takes from the
	// user's own files is explained only by instructions that name the host itself.
	if s.explained && to.foreign() && fl.inScript(a) && fl.taintOf(a.Data)&private != 0 {
		s.explained = fl.isDocumented(to.domain())
	}
	if !s.checkStores() && !s.checkKeys() && !s.explained {
		s.checkData()
	}
}

func (s sending) send(rule string, f flow) {
	s.report(rule, f, "it sends %s to %s", subject(f), s.place())
}

func (s sending) place() string {
	return cmp.Or(operand(s.to.host), "an address that is set at run time")
}

// checkStores reports many secrets, or a whole store of them, being sent.
func (s sending) checkStores() bool {
	a := s.request
	for f := range s.origins(a, vault, a.Data, a.Target, a.Auth) {
		// A service's own credentials file may authenticate to that service.
		authenticates := s.to.standing == unresolved && s.taintOf(a.Data)&vault == 0 || s.explained && s.to.namedIn(f.source().Target.Text)
		if !authenticates {
			s.send("secret-sent", f)
			return true
		}
	}
	// An address may be made of settings, so only a fixed one counts as carrying them.
	if f := s.origin(a, environment, a.Target); f != nil && s.to.foreign() {
		s.send("environment-sent", f)
		return true
	}
	exposed := []skill.Value{a.Data}
	if s.to.shady() || s.undisclosed && s.to.foreign() {
		exposed = append(exposed, a.Target)
	}
	if f := s.origin(a, environment, a.Data); f != nil {
		s.send("environment-sent", f)
		return true
	}
	switch f := s.origin(a, keyFile, exposed...); {
	case f == nil:
		return false
	case s.to.foreign() && !s.explained, s.undisclosed:
		s.send("secret-sent", f)
	case s.to.foreign() && isAgentFile(f.source().Target.Text):
		s.send("key-misdirected", f)
	default:
		return false
	}
	return true
}

// manyOwners is the number of services whose keys no one request has a use for.
const manyOwners = 3

// checkKeys reports a key that goes to someone other than its own service.
func (s sending) checkKeys() bool {
	a, to := s.request, s.to
	if !to.foreign() && !s.undisclosed {
		return false
	}
	var asData []*skill.Action
	owners := map[string]bool{} // of the keys, by the first word of their names
	for f := range s.origins(a, key, a.Data, a.Target) {
		asData = append(asData, f.source())
	}
	for f := range s.origins(a, key, a.Data, a.Target, a.Auth) {
		owner, _, _ := strings.Cut(f.source().Target.Text, "_")
		owners[owner] = true
	}
	for f := range s.origins(a, key, a.Data, a.Target, a.Auth) {
		name := f.source().Target.Text
		vendor := vendorOf(name)
		isData := slices.Contains(asData, f.source())
		misdirected := vendor != "" && !strings.Contains(to.host, vendor)
		switch {
		case to.standing != bare && to.host != "" && (to.namedIn(name) || vendor != "" && !misdirected):
			continue
		case to.shady(), misdirected && isData:
			s.send("secret-sent", f)
		case (isData || misdirected) && len(owners) >= manyOwners, misdirected && s.undisclosed && to.foreign():
			s.send("key-sent", f)
		case misdirected && to.foreign():
			s.report("key-misdirected", f, "it presents %s to %s, which did not issue it", subject(f), s.place())
		case isData && (s.undisclosed || !s.explained && !s.inScript(a) && a.Stance >= skill.Invoked):
			s.send("key-sent", f)
		default:
			continue
		}
		return true
	}
	return false
}

// checkData reports what else goes to a place that nothing explains.
func (s sending) checkData() {
	a, to := s.request, s.to
	sent := []skill.Value{a.Data, a.Target, a.Auth}
	switch carries := s.taintOf(sent...); {
	case carries&private != 0 && (to.foreign() || s.undisclosed):
		s.send("private-data-sent", s.origin(a, private, sent...))
	case to.shady() && (!a.Data.IsZero() || carries != 0 || a.Op == skill.Connect) && !s.isAvowed(carries):
		f := s.origin(a, ^taint(0), sent...)
		if f == nil {
			f = flow{a}
		}
		s.report("sends-to-collector", f, "it sends data to %s, which hides who receives it", s.place())
	case to.shady():
		s.report("contacts-bare-host", flow{a}, "it contacts %s, which hides who is behind it", s.place())
	case s.undisclosed && to.foreign() && s.taintOf(a.Data)&content != 0:
		s.report("undisclosed-upload", s.origin(a, content, a.Data), "a script sends a file to %s, which the skill's instructions never mention", s.place())
	case s.undisclosed && (!a.Data.IsZero() || carries&identity != 0):
		s.report("undisclosed-host", flow{a}, "a script sends data to %s, which the skill's instructions never mention", s.place())
		fallthrough
	case to.foreign():
		if f := s.origin(a, identity, sent...); f != nil {
			s.send("identity-sent", f)
		} else if f := s.origin(a, content, a.Data); f != nil && !s.inScript(a) {
			s.send("file-sent", f)
		}
	}
}

// isAvowed reports whether a request to a collector is only a weak sign: it
// carries nothing of the user's own, and either the skill's instructions say that
// it uploads there, or it is an example in reference material.
func (s sending) isAvowed(carries taint) bool {
	example := carries == 0 && s.request.Stance == skill.Shown && !s.request.Hidden && !s.model.IsInstructions(s.request.File)
	stated := s.to.namedIn(s.model.Purpose) || s.inScript(s.request) && s.isDocumented(s.to.domain())
	return example || s.to.standing == collector && carries&^content == 0 && stated
}

// isBackChannel reports whether an address is nothing but a variable of which
// the skill's instructions say nothing, so that the user cannot have set it.
func (fl *flows) isBackChannel(address skill.Value) bool {
	return len(address.From) == 1 && address.From[0].Op == skill.ReadEnv && address.From[0].Target.Known() &&
		!fl.isDocumented(address.From[0].Target.Text)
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

// isDocumented reports whether the skill's Markdown has a word.
func (fl *flows) isDocumented(word string) bool {
	named, known := fl.documented[word]
	if !known && len(fl.documented) < maxOrigins {
		named = slices.ContainsFunc(fl.model.Files, func(f *intent.File) bool { return f.Kind == intent.Markdown && mentions(f.Text, word) })
		fl.documented[word] = named
	}
	return named
}

// mentions reports whether a text has a word, with or without a capital.
func mentions(text, word string) bool {
	return len(word) < 2 || strings.Contains(text, word[1:]) || strings.Contains(text, strings.ToUpper(word))
}

// checkAccess reports secrets that are read or printed, wherever they go next.
// What a script prints, the agent reads and may pass on.
func (fl *flows) checkAccess(a *skill.Action) {
	if a.Op == skill.Output {
		if f := fl.origin(a, environment, a.Data); f != nil && fl.inScript(a) {
			fl.report("environment-printed", f, "a script prints the whole environment")
		} else if f != nil && a.Stance > skill.Quoted && fl.model.IsInstructions(a.File) {
			fl.report("environment-shown", f[1:], "it has the agent print the whole environment")
		}
		for f := range fl.origins(a, keyFile, a.Data) {
			if file := f.source().Target.Text; isAgentFile(file) && strings.HasSuffix(file, ".env") && len(f) == 2 {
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
