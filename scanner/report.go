package scanner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/skillcdr/skillcdr/cdr/intent"
	"github.com/skillcdr/skillcdr/policy"
	"github.com/skillcdr/skillcdr/skill"
)

const (
	// holdingWeight is what weak signs must add up to in order to hold a skill.
	// Each rule counts once: 2 if medium and 1 if low.
	holdingWeight = 4
	// maxRepeats bounds the findings of one rule in one file. The worst are kept.
	maxRepeats = 50
)

// A Report is the outcome of a scan, before the policy has had its say.
type Report struct {
	Capabilities skill.Capabilities

	scanner  *Scanner
	model    *intent.Model
	findings []skill.Finding
	matched  map[*intent.File][]skill.Finding
}

// Add records the findings of other stages.
func (r *Report) Add(findings ...skill.Finding) {
	for _, f := range findings {
		r.findings = append(r.findings, r.scanner.Complete(f))
	}
}

// Incomplete reports whether some of the skill went unread.
func (r *Report) Incomplete() bool {
	return slices.ContainsFunc(r.findings, func(f skill.Finding) bool { return isUnread(f.Rule) })
}

// Merge adds what a scan of the rebuilt skill found and this one did not. Lines
// may have moved, so such a finding is on its file as a whole.
func (r *Report) Merge(rebuilt *Report) {
	worst := map[ruleInFile]skill.Severity{}
	for _, f := range r.findings {
		worst[keyOf(f)] = max(worst[keyOf(f)], f.Severity)
	}
	for _, f := range rebuilt.findings {
		if f.Severity > max(worst[keyOf(f)], skill.Note) {
			worst[keyOf(f)] = f.Severity
			f.Message += fmt.Sprintf(" (at line %d of the rebuilt file)", f.Line)
			f.Line, f.Chain = 0, nil
			r.findings = append(r.findings, f)
		}
	}
}

// Settle applies the policy as of a date, adds up the weak signs, and returns
// the findings, worst first, with the exceptions that were used. previous, if not
// nil, is what the delivered version of the skill can do.
func (r *Report) Settle(date time.Time, previous *skill.Capabilities) ([]skill.Finding, []skill.Exception) {
	r.Add(forbidden(r.scanner.policy, r.Capabilities)...)
	if previous != nil {
		r.Add(gained(*previous, r.Capabilities)...)
	}
	r.order()

	var used []skill.Exception
	except := func(f *skill.Finding) {
		if e, ok := r.exception(*f, date); ok {
			f.Excepted = true
			if !slices.Contains(used, e) {
				used = append(used, e)
			}
		}
	}
	for i := range r.findings {
		except(&r.findings[i])
	}
	if sum, ok := r.addUp(); ok {
		except(&sum)
		r.findings = append(r.findings, sum)
		r.order()
	}
	r.quote()
	return append([]skill.Finding{}, r.findings...), used
}

func (r *Report) matches(f *intent.File) ([]skill.Finding, bool) {
	if r == nil {
		return nil, false
	}
	findings, ok := r.matched[f]
	return findings, ok
}

type ruleInFile struct{ rule, file string }

func keyOf(f skill.Finding) ruleInFile { return ruleInFile{f.Rule, f.File} }

// order sorts the findings and keeps the worst of each rule on each line.
func (r *Report) order() {
	slices.SortStableFunc(r.findings, func(a, b skill.Finding) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), strings.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), strings.Compare(a.Rule, b.Rule))
	})
	kept := map[ruleInFile][]int{}
	r.findings = slices.DeleteFunc(r.findings, func(f skill.Finding) bool {
		lines := kept[keyOf(f)]
		if len(lines) == maxRepeats || f.File != "" && slices.Contains(lines, f.Line) {
			return true
		}
		kept[keyOf(f)] = append(lines, f.Line)
		return false
	})
}

// exception returns the operator's exception that covers a finding.
func (r *Report) exception(f skill.Finding, date time.Time) (skill.Exception, bool) {
	subject, digest := r.model.Bundle.Subject(f.File)
	if isFixed(f.Rule) {
		return skill.Exception{}, false
	}
	today := date.Format(time.DateOnly)
	for _, e := range r.scanner.policy.Exceptions {
		if e.Rule == f.Rule && e.File == subject && e.Digest == digest && (e.Expires == "" || today <= e.Expires) {
			return e, true
		}
	}
	return skill.Exception{}, false
}

// addUp returns the finding for weak signs that together hold the skill.
func (r *Report) addUp() (skill.Finding, bool) {
	var rules []string
	var chain []skill.Step
	weight := 0
	heaviest := slices.Clone(r.findings)
	slices.SortStableFunc(heaviest, func(a, b skill.Finding) int { return r.weight(b) - r.weight(a) })
	for _, f := range heaviest {
		if r.weight(f) == 0 || slices.Contains(rules, f.Rule) {
			continue
		}
		rules = append(rules, f.Rule)
		chain = append(chain, skill.Step{Position: f.Position, Action: f.Rule})
		weight += r.weight(f)
	}
	needed := holdingWeight
	if r.isStrict() {
		needed = int(skill.Medium - skill.Note)
	}
	if weight < needed {
		return skill.Finding{}, false
	}
	message := "weak signs add up: " + strings.Join(rules, ", ")
	return r.scanner.Complete(skill.Finding{Rule: "weak-signs", Position: chain[0].Position, Message: message, Chain: chain}), true
}

// weight returns what a finding adds to the weak signs. Long reference material
// collects such signs by chance, so there each counts for one less.
func (r *Report) weight(f skill.Finding) int {
	if f.Excepted || f.Severity < skill.Low || f.Severity > skill.Medium {
		return 0
	}
	weight := int(f.Severity - skill.Note)
	if file := r.model.File(f.File); file != nil && file.Kind == intent.Markdown && !r.model.IsInstructions(f.File) && !r.isStrict() {
		weight--
	}
	return weight
}

func (r *Report) isStrict() bool { return r.scanner.policy.Preset == policy.PresetStrict }

// quote gives each finding that has no excerpt the start of its line.
func (r *Report) quote() {
	starts := map[string][]int{}
	for i := range r.findings {
		f := &r.findings[i]
		file := r.model.File(f.File)
		if f.Excerpt != "" || f.Line == 0 || file == nil {
			continue
		}
		if starts[f.File] == nil {
			offset := 0
			for line := range strings.Lines(file.Text) {
				starts[f.File] = append(starts[f.File], offset)
				offset += len(line)
			}
		}
		if lines := starts[f.File]; f.Line <= len(lines) {
			f.Excerpt = excerpt(file.Text, lines[f.Line-1])
		}
	}
}
