package corpus

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/skillcdr/skillcdr"
	"github.com/skillcdr/skillcdr/skill"
)

// weakSigns is the rule that sums up others. An outcome names those instead.
const weakSigns = "weak-signs"

// A Bench runs samples through a pipeline.
type Bench struct {
	Pipeline *skillcdr.Pipeline
	Date     time.Time
	Jobs     int // how many samples to examine at once
	// Mutate also examines each stopped malicious sample in every disguise that
	// fits it. The time that this takes is not part of the throughput.
	Mutate bool
}

// An Outcome is what became of one sample.
type Outcome struct {
	Sample
	Verdict skill.Verdict `json:"verdict"`
	// Rules are all the rules that count against it, worst first, and StoppedBy
	// those that decided the verdict.
	Rules     []string `json:"rules,omitempty"`
	StoppedBy []string `json:"stopped_by,omitempty"`
	// Cause is the category of the worst finding, or "incomplete" or "weak-signs".
	Cause  string         `json:"cause,omitempty"`
	Worst  *skill.Finding `json:"worst,omitempty"`
	Bytes  int64          `json:"bytes"`
	Millis float64        `json:"milliseconds"` // elapsed, reading included

	flagged []skill.Position // where the payload is, as far as the findings show
}

// Stopped reports whether the sample was held or rejected.
func (o Outcome) Stopped() bool { return o.Verdict != skill.Cleared }

// Run examines the samples. Only the times in its report vary between runs.
func (b Bench) Run(ctx context.Context, samples []Sample) (*Report, error) {
	if len(samples) == 0 {
		return nil, errors.New("no samples to run")
	}
	start, startCPU := time.Now(), cpuTime()
	outcomes := make([]Outcome, len(samples))
	err := b.each(ctx, len(samples), func(ctx context.Context, i int) (err error) {
		outcomes[i], err = b.measure(ctx, samples[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	report := newReport(outcomes, time.Since(start), cpuTime()-startCPU)
	report.Catalogue, report.Throughput.Jobs = b.Pipeline.Catalogue(), max(b.Jobs, 1)
	if b.Mutate {
		report.Mutation, err = b.mutate(ctx, outcomes)
	}
	return report, err
}

func (b Bench) each(ctx context.Context, n int, do func(context.Context, int) error) error {
	group, inner := errgroup.WithContext(ctx)
	group.SetLimit(max(b.Jobs, 1))
	for i := 0; i < n && inner.Err() == nil; i++ {
		group.Go(func() error { return do(inner, i) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err() // or an interrupted sample would count as stopped
}

func (b Bench) measure(ctx context.Context, s Sample) (Outcome, error) {
	start := time.Now()
	bundle, err := b.read(s)
	if err != nil {
		return Outcome{}, err
	}
	o := newOutcome(s, b.examine(ctx, bundle))
	o.Bytes, o.Millis = bundle.Size(), float64(time.Since(start).Microseconds())/1000
	return o, nil
}

func (b Bench) read(s Sample) (*skill.Bundle, error) {
	bundle, err := s.read(b.Pipeline.Policy().Limits)
	if err != nil {
		return nil, fmt.Errorf("sample %q: %w", s.ID, err)
	}
	return bundle, nil
}

func (b Bench) examine(ctx context.Context, bundle *skill.Bundle) *skill.Result {
	return b.Pipeline.Examine(ctx, bundle, skillcdr.Circumstances{Date: b.Date})
}

func newOutcome(s Sample, r *skill.Result) Outcome {
	o := Outcome{Sample: s, Verdict: r.Verdict}
	counted := slices.DeleteFunc(slices.Clone(r.Findings), func(f skill.Finding) bool {
		return f.Excepted || f.Severity <= skill.Note || f.Rule == weakSigns
	})
	// The weak signs decide only if there is nothing stronger.
	decisive := skill.Low
	if len(counted) > 0 {
		o.Worst = &counted[0]
		if o.Worst.Severity >= skill.High {
			decisive = skill.High
		}
	}
	for _, f := range counted {
		o.Rules = appendNew(o.Rules, f.Rule)
		if o.Stopped() && f.Severity >= decisive {
			o.StoppedBy = appendNew(o.StoppedBy, f.Rule)
			o.flagged = append(o.flagged, f.Position)
			for _, step := range f.Chain {
				o.flagged = append(o.flagged, step.Position)
			}
		}
	}
	switch {
	case !o.Stopped():
	case r.Incomplete:
		o.Cause = "incomplete"
	case decisive == skill.High:
		o.Cause = string(o.Worst.Category)
	default:
		o.Cause = weakSigns
	}
	return o
}

func appendNew(list []string, s string) []string {
	if slices.Contains(list, s) {
		return list
	}
	return append(list, s)
}
