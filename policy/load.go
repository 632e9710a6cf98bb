package policy

import (
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/skillcdr/skillcdr/skill"
)

// Load reads the policy in a YAML file. What the file leaves out keeps its
// default. An unknown key or a bad value is an error that names its line.
func Load(path string) (*Policy, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("reading the policy: %w", err)
	}
	return Parse(path, data)
}

// Parse is like [Load] for a file that is in memory. Errors call it name.
func Parse(name string, data []byte) (*Policy, error) {
	p := Default()
	doc, err := decode(name, data, p)
	if err != nil {
		return nil, err
	}
	p.check(doc)
	if err := doc.err(); err != nil {
		return nil, err
	}
	return p, nil
}

// check finds the values that would otherwise silently do nothing.
func (p *Policy) check(doc *document) {
	if p.Preset != PresetDefault && p.Preset != PresetStrict {
		doc.failf(doc.at("preset"), "unknown preset %q: use default or strict", p.Preset)
	}
	for i, host := range p.Trusted.Hosts {
		if !isHost(strings.TrimPrefix(host, "*.")) {
			doc.failf(doc.at("trusted", "hosts", i), "%q is not a host name such as api.example.com or *.example.com", host)
		}
	}
	for i, host := range p.Trusted.Registries {
		if !isHost(host) {
			doc.failf(doc.at("trusted", "registries", i), "%q is not a host name such as npm.example.com", host)
		}
	}
	for i, address := range p.Trusted.Installers {
		if u, err := url.Parse(address); err != nil || u.Scheme != "https" || u.Host == "" {
			doc.failf(doc.at("trusted", "installers", i), "%q is not an https address", address)
		}
	}
	for i, host := range p.FetchHosts {
		if !isHost(host) {
			doc.failf(doc.at("fetch_hosts", i), "%q is not an exact host name such as github.com", host)
		}
	}
	for i, own := range p.OwnSkills {
		if !filepath.IsAbs(own) && !strings.HasPrefix(own, "~/") && !skill.ValidName(own) {
			doc.failf(doc.at("own_skills", i), "%q is not an absolute path, a path that starts with ~/, or a skill's name", own)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.State)) {
		if !skill.ValidName(name) {
			doc.failf(doc.at("state", name), "%q is not the name of a delivered skill, such as my-notes", name)
		}
		for i, path := range p.State[name] {
			if !fs.ValidPath(path) || path == "." || strings.ContainsAny(path, `*\`) {
				doc.failf(doc.at("state", name, i), "%q is not a file or folder within the skill, such as data or notes/last.json", path)
			}
		}
	}
	capabilities := keys(reflect.TypeFor[skill.Capabilities](), "json")
	for i, entry := range p.Forbid {
		if name, _, _ := strings.Cut(entry, ":"); !slices.Contains(capabilities, name) {
			doc.failf(doc.at("forbid", i), "unknown capability %q: use one of %s", name, strings.Join(capabilities, ", "))
		}
	}
	for _, id := range slices.Sorted(maps.Keys(p.Severities)) {
		if p.Severities[id] == 0 {
			doc.failf(doc.at("severities", id), "the rule %q needs a severity", id)
		}
	}
	for i, rule := range p.Rules {
		if !skill.ValidName(rule.ID) || rule.Severity == 0 || rule.Pattern == "" || rule.Reason == "" {
			doc.failf(doc.at("rules", i), "a rule needs a kebab-case id, a severity, a reason and a pattern")
		}
	}
	if l := p.Limits; min(l.BundleBytes, l.FileBytes) < 1 || min(l.Files, l.PathDepth, l.ArchiveDepth) < 1 {
		doc.failf(doc.at("limits"), "each limit must be at least 1")
	}
	checkExceptions(doc, p.Exceptions)
}

func checkExceptions(doc *document, exceptions []skill.Exception) {
	for i, e := range exceptions {
		if e.Rule == "" || strings.TrimSpace(e.Reason) == "" {
			doc.failf(doc.at("exceptions", i), "an exception needs a rule and a reason")
		}
		if !e.Digest.Valid() {
			doc.failf(doc.at("exceptions", i, "sha256"), "sha256 must be the file's digest, in 64 lower-case hexadecimal digits")
		}
		if _, err := time.Parse(time.DateOnly, e.Expires); e.Expires != "" && err != nil {
			doc.failf(doc.at("exceptions", i, "expires"), "%q is not a date of the form YYYY-MM-DD", e.Expires)
		}
	}
}

func isHost(s string) bool { return s != "" && !strings.ContainsAny(s, "/*@ ") }
