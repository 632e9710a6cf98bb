package report

// The wording that the formats share. Nothing here is escaped yet.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/skill"
)

// Bounds on how much of a skill's text is shown in one place, in characters.
const (
	maxExcerpt = 200
	maxMessage = 500
)

// Bounds on what a report for people lists of one skill. JSON has everything.
const (
	maxFindings = 50
	maxValues   = 8
)

// shown returns the findings that fit in a report for people, and a sentence
// about the rest, if there are any.
func (o Options) shown(r *skill.Result) ([]skill.Finding, string) {
	all := o.findings(r)
	if len(all) <= maxFindings {
		return all, ""
	}
	return all[:maxFindings], fmt.Sprintf("The JSON report lists %s.", count(len(all)-maxFindings, "more finding"))
}

// A Capability is one kind of thing that a skill does.
type Capability struct {
	Name   string   `json:"name"` // as in JSON and in a policy
	Values []string `json:"values"`
}

// Capabilities returns every kind in a fixed order, the empty ones too.
func Capabilities(c skill.Capabilities) []Capability {
	var scripts []string
	for _, s := range c.Scripts {
		scripts = append(scripts, strings.TrimSpace(s.Interpreter+" "+s.Path))
	}
	return []Capability{
		{"programs", c.Programs}, {"scripts", scripts}, {"hosts", c.Hosts}, {"sends_to", c.SendsTo},
		{"variables", c.Variables}, {"secrets", c.Secrets}, {"reads", c.Reads}, {"writes", c.Writes},
		{"packages", c.Packages}, {"remote_code", c.RemoteCode}, {"persists", c.Persists},
		{"unasked", c.Unasked}, {"tools", c.Tools},
	}
}

// facts returns the capabilities that a skill has, and what else its result lists.
func facts(r *skill.Result) []Capability {
	all := append(Capabilities(r.Capabilities),
		Capability{"nested", r.Nested}, Capability{"outside", r.Outside},
		Capability{"unrebuilt", r.Unrebuilt}, Capability{"unchecked", r.Unchecked})
	return slices.DeleteFunc(all, func(c Capability) bool { return len(c.Values) == 0 })
}

// status returns the verdict, with what qualifies it.
func (o Options) status(r *skill.Result) string {
	switch {
	case r.Incomplete:
		return string(r.Verdict) + " (incomplete)"
	case o.unfit(r):
		return "needs rebuild"
	}
	return string(r.Verdict)
}

// rank orders skills for a reviewer, from 0 for the worst.
func (o Options) rank(r *skill.Result) int {
	switch {
	case r.Verdict == skill.Rejected:
		return 0
	case r.Verdict != skill.Cleared:
		return 1
	case o.unfit(r), r.Error != "":
		return 2
	}
	return rankPassed
}

const rankPassed = 3

// findings returns those of a result and, if the original is to be used, one
// for each thing that must first be deleted from it.
func (o Options) findings(r *skill.Result) []skill.Finding {
	all := slices.Clone(r.Findings)
	for _, removal := range r.Removed {
		if o.Original && removal.Active {
			all = append(all, skill.Finding{
				Rule: "needs-rebuild", Severity: skill.High, Category: skill.Structure, Position: removal.Position,
				Message: fmt.Sprintf("The rebuild leaves this out (%s), because it could run or instruct unseen.", removal.Kind),
				Fix:     "Delete it, or use the copy that vet delivers.",
			})
		}
	}
	slices.SortStableFunc(all, func(a, b skill.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	return all
}

// removals says what the rebuild leaves out, with a line for each kind.
func removals(r *skill.Result) []string {
	places := map[string][]string{}
	for _, removal := range r.Removed {
		places[removal.Kind] = append(places[removal.Kind], place(removal.Position))
	}
	var lines []string
	for _, kind := range slices.Sorted(maps.Keys(places)) {
		lines = append(lines, kind+" at "+some(places[kind], maxValues))
	}
	return lines
}

// unfit reports whether a skill cleared, but not in the form that will be used.
func (o Options) unfit(r *skill.Result) bool {
	return o.Original && r.NeedsRebuild && r.Verdict == skill.Cleared
}

func (o Options) summary(s Summary) string {
	text := fmt.Sprintf("%s: %d cleared, %d held, %d rejected", count(s.Skills, "skill"), s.Cleared, s.Held, s.Rejected)
	if o.Original && s.NeedsRebuild > 0 {
		text += fmt.Sprintf("; %d cleared only as rebuilt", s.NeedsRebuild)
	}
	if s.Failed > 0 {
		text += fmt.Sprintf("; %d not stored or delivered", s.Failed)
	}
	if s.Unchanged > 0 {
		text += fmt.Sprintf("; not examined: %s", count(s.Unchanged, "unchanged skill"))
	}
	if s.Stray > 0 {
		text += fmt.Sprintf("; not examined: %s outside any skill", count(s.Stray, "file"))
	}
	if s.Error != "" {
		text += "; the run did not finish"
	}
	return text
}

func place(p skill.Position) string {
	if p.Line > 0 {
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return cmp.Or(p.File, "the skill")
}

func severity(f skill.Finding) string {
	if f.Excepted {
		return "excepted"
	}
	return f.Severity.String()
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// some joins the first n of a list, and says how many more there are.
func some(list []string, n int) string {
	if len(list) <= n {
		return strings.Join(list, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(list[:n], ", "), len(list)-n)
}
