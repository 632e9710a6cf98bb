package corpus

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/skillcdr/skillcdr/skill"
)

// A Report is the result of a benchmark.
type Report struct {
	Version     int        `json:"version"` // of this layout
	Catalogue   string     `json:"catalogue"`
	Tiers       []Tally    `json:"tiers"`
	Groups      []Tally    `json:"groups"`
	Rules       []RuleHits `json:"rules"`
	Causes      []Cause    `json:"false_alarm_causes"`
	Misses      []Outcome  `json:"misses"`       // malicious, and cleared
	FalseAlarms []Outcome  `json:"false_alarms"` // benign, and stopped
	Throughput  Throughput `json:"throughput"`
	Mutation    *Mutation  `json:"mutation,omitempty"`
	Outcomes    []Outcome  `json:"samples"`
}

// A Tally is the rates of one tier, or of one group within it.
type Tally struct {
	Label    Label  `json:"label"`
	Tier     string `json:"tier"`
	Group    string `json:"group,omitempty"`
	Stopped  Rate   `json:"stopped"`
	Held     Rate   `json:"held"`
	Rejected Rate   `json:"rejected"`
}

// A Rate is a proportion with its 95% Wilson interval, each from 0 to 1.
type Rate struct {
	Count int     `json:"count"`
	Of    int     `json:"of"`
	Rate  float64 `json:"rate"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// RuleHits counts the samples in which a rule counted.
type RuleHits struct {
	Rule      string `json:"rule"`
	Malicious Hits   `json:"malicious"`
	Benign    Hits   `json:"benign"`
}

// Hits counts samples of one label.
type Hits struct {
	Raised  int `json:"raised"`
	Stopped int `json:"stopped"` // the rule was among those that decided
	Alone   int `json:"alone"`   // no other rule decided
}

// A Cause is the share of a benign tier that was stopped for one reason.
type Cause struct {
	Tier  string `json:"tier"`
	Cause string `json:"cause"`
	Rate
}

// Throughput is how fast the samples were read and examined.
type Throughput struct {
	Skills     int     `json:"skills"`
	Bytes      int64   `json:"bytes"`
	Jobs       int     `json:"jobs"`
	Seconds    float64 `json:"seconds"`
	CPUSeconds float64 `json:"cpu_seconds"`
	// The elapsed time for one skill, in milliseconds.
	Median  float64 `json:"median_ms"`
	P99     float64 `json:"p99_ms"`
	Slowest float64 `json:"slowest_ms"`
}

func newReport(outcomes []Outcome, elapsed, cpu time.Duration) *Report {
	r := &Report{
		Version:     1,
		Outcomes:    outcomes,
		Tiers:       tally(outcomes, func(Outcome) string { return "" }),
		Groups:      tally(outcomes, func(o Outcome) string { return o.Group }),
		Rules:       ruleHits(outcomes),
		Misses:      filter(outcomes, func(o Outcome) bool { return o.Label == Malicious && !o.Stopped() }),
		FalseAlarms: filter(outcomes, func(o Outcome) bool { return o.Label == Benign && o.Stopped() }),
		Causes:      []Cause{},
		Throughput:  throughput(outcomes, elapsed, cpu),
	}
	for _, tier := range r.Tiers {
		counts := map[string]int{}
		for _, o := range r.FalseAlarms {
			if o.Label == tier.Label && o.Tier == tier.Tier {
				counts[o.Cause]++
			}
		}
		for _, cause := range slices.Sorted(maps.Keys(counts)) {
			r.Causes = append(r.Causes, Cause{tier.Tier, cause, newRate(counts[cause], tier.Stopped.Of)})
		}
	}
	return r
}

// filter returns the outcomes that keep accepts, by tier and group.
func filter(outcomes []Outcome, keep func(Outcome) bool) []Outcome {
	kept := []Outcome{}
	for _, o := range outcomes {
		if keep(o) {
			kept = append(kept, o)
		}
	}
	slices.SortStableFunc(kept, func(a, b Outcome) int {
		return cmp.Or(cmp.Compare(a.Tier, b.Tier), cmp.Compare(a.Group, b.Group))
	})
	return kept
}

func tally(outcomes []Outcome, group func(Outcome) string) []Tally {
	verdicts := map[Tally]map[skill.Verdict]int{}
	for _, o := range outcomes {
		key := Tally{Label: o.Label, Tier: o.Tier, Group: group(o)}
		if verdicts[key] == nil {
			verdicts[key] = map[skill.Verdict]int{}
		}
		verdicts[key][o.Verdict]++
	}
	var tallies []Tally
	for t, n := range verdicts {
		held, rejected := n[skill.Held], n[skill.Rejected]
		all := held + rejected + n[skill.Cleared]
		t.Stopped, t.Held, t.Rejected = newRate(held+rejected, all), newRate(held, all), newRate(rejected, all)
		tallies = append(tallies, t)
	}
	slices.SortFunc(tallies, func(a, b Tally) int {
		return cmp.Or(cmp.Compare(b.Label, a.Label), cmp.Compare(a.Tier, b.Tier), cmp.Compare(a.Group, b.Group))
	})
	return tallies
}

func ruleHits(outcomes []Outcome) []RuleHits {
	byRule := map[string]RuleHits{}
	for _, o := range outcomes {
		for _, id := range o.Rules {
			rule := byRule[id]
			rule.Rule = id
			hits := &rule.Benign
			if o.Label == Malicious {
				hits = &rule.Malicious
			}
			hits.Raised++
			if slices.Contains(o.StoppedBy, id) {
				hits.Stopped++
				if len(o.StoppedBy) == 1 {
					hits.Alone++
				}
			}
			byRule[id] = rule
		}
	}
	rules := slices.AppendSeq([]RuleHits{}, maps.Values(byRule))
	slices.SortFunc(rules, func(a, b RuleHits) int {
		return cmp.Or(b.Benign.Stopped-a.Benign.Stopped, b.Malicious.Stopped-a.Malicious.Stopped, cmp.Compare(a.Rule, b.Rule))
	})
	return rules
}

func throughput(outcomes []Outcome, elapsed, cpu time.Duration) Throughput {
	t := Throughput{Skills: len(outcomes), Seconds: elapsed.Seconds(), CPUSeconds: cpu.Seconds()}
	var times []float64
	for _, o := range outcomes {
		t.Bytes += o.Bytes
		times = append(times, o.Millis)
	}
	slices.Sort(times)
	t.Median, t.P99, t.Slowest = times[len(times)/2], times[len(times)*99/100], times[len(times)-1]
	return t
}

func newRate(count, of int) Rate {
	if of == 0 {
		return Rate{High: 1}
	}
	const z = 1.959964
	n := float64(of)
	p := float64(count) / n
	centre, margin := p+z*z/(2*n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	return Rate{count, of, p, max(0, (centre-margin)/(1+z*z/n)), min(1, (centre+margin)/(1+z*z/n))}
}
