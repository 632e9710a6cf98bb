// Package scanner judges a finished model. It matches the catalogue against all
// of the skill's text, applies the flow rules to its actions, and lists its
// capabilities.
//
// Context may lower a finding, and never erases one. Weak signs add up, and
// nothing subtracts.
package scanner

import (
	"fmt"
	"maps"
	"slices"

	"github.com/skillcdr/skillcdr/cdr/intent"
	"github.com/skillcdr/skillcdr/patterns"
	"github.com/skillcdr/skillcdr/policy"
	"github.com/skillcdr/skillcdr/scanner/match"
	"github.com/skillcdr/skillcdr/skill"
)

// A Scanner applies the catalogue under one policy. It is safe for concurrent use.
type Scanner struct {
	policy    *policy.Policy
	catalogue *patterns.Catalogue
	matcher   *match.Matcher
}

// New returns a scanner for the built-in rules and the policy's own.
func New(p *policy.Policy) (*Scanner, error) {
	catalogue, err := patterns.Load(p.Rules)
	if err != nil {
		return nil, err
	}
	for _, id := range slices.Sorted(maps.Keys(p.Severities)) {
		if _, ok := catalogue.Rule(id); !ok {
			return nil, fmt.Errorf("the policy sets the severity of %q, which is not a rule", id)
		}
		if isFixed(id) {
			return nil, fmt.Errorf("the policy cannot set the severity of %q: what was not read or rebuilt is never cleared", id)
		}
	}
	matcher, err := match.New(catalogue.Rules())
	if err != nil {
		return nil, err
	}
	return &Scanner{policy: p, catalogue: catalogue, matcher: matcher}, nil
}

// Version identifies the rules.
func (s *Scanner) Version() string { return s.catalogue.Version() }

// Scan finds what counts against a model. earlier, if not nil, is the report on
// a model that shares files with this one, whose text is not matched again.
func (s *Scanner) Scan(m *intent.Model, earlier *Report) *Report {
	current := scan{s, m}
	r := &Report{scanner: s, model: m, matched: map[*intent.File][]skill.Finding{}}
	for f := range m.All() {
		matches, ok := earlier.matches(f)
		if !ok {
			matches = current.matchFile(f)
		}
		r.matched[f] = matches
		r.findings = append(r.findings, matches...)
	}
	r.findings = append(r.findings, current.matchDecoded(m.Log.Decoded)...)
	for log := range m.Logs() {
		r.Add(log.Findings...)
	}

	flows := newFlows(current)
	r.findings = append(r.findings, flows.check()...)
	r.Capabilities = flows.capabilities()
	if flows.steps < 0 {
		r.Add(skill.Finding{Rule: skill.Incomplete, Message: "data flows along too many paths, or too long a one, to follow"})
	}
	return r
}

// Complete fills in what the catalogue and the policy say of a finding's rule.
func (s *Scanner) Complete(f skill.Finding) skill.Finding {
	rule, ok := s.catalogue.Rule(f.Rule)
	if !ok { // a fault of ours, which must not clear a skill
		rule = &skill.Rule{Category: skill.Structure, Severity: skill.High, Reason: "the catalogue has no such rule"}
	}
	f.Category, f.Fix, f.Techniques = rule.Category, rule.Fix, append([]string{}, rule.Attack...)
	if f.Message == "" {
		f.Message = rule.Reason
	}
	if f.Severity = s.policy.Severities[f.Rule]; f.Severity == 0 {
		f.Severity = rule.Severity
	}
	if f.Category == skill.UnaskedExecution && s.policy.AllowUnasked {
		f.Severity = skill.Note
	}
	return f
}

// isUnread reports whether a rule says that a part of the skill was not read.
func isUnread(id string) bool {
	switch id {
	case skill.Incomplete, string(skill.Unreadable), string(skill.UnsafePath), "patterns-unchecked":
		return true
	}
	return false
}

// isFixed reports whether a rule is beyond the policy: to lower it would clear a
// skill with a part unread or missing.
func isFixed(id string) bool {
	switch id {
	case "not-parsed", "not-rebuilt", "not-unicode", "unknown-binary", "bundled-executable":
		return true
	}
	return isUnread(id)
}
