package skillcdr

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/skillcdr/skillcdr/cdr"
	"github.com/skillcdr/skillcdr/cdr/intent"
	"github.com/skillcdr/skillcdr/lineclass"
	"github.com/skillcdr/skillcdr/policy"
	"github.com/skillcdr/skillcdr/scanner"
	"github.com/skillcdr/skillcdr/skill"
)

// backstop ends an examination that the work budgets have failed to bound.
const backstop = 5 * time.Minute

// A Pipeline examines skills under one policy. It is safe for concurrent use.
type Pipeline struct {
	policy  *policy.Policy
	scanner *scanner.Scanner
}

// New returns a pipeline that applies a policy. It fails if the policy's own
// rules are invalid, or if it names a rule that does not exist.
func New(p *policy.Policy) (*Pipeline, error) {
	s, err := scanner.New(p)
	if err != nil {
		return nil, err
	}
	return &Pipeline{policy: p, scanner: s}, nil
}

// Policy returns the policy that the pipeline applies.
func (p *Pipeline) Policy() *policy.Policy { return p.policy }

// Catalogue returns the version of the catalogue, which changes with any rule.
func (p *Pipeline) Catalogue() string { return p.scanner.Version() }

// Circumstances are what a verdict depends on besides the bundle and the policy.
type Circumstances struct {
	// Date decides which exceptions have expired.
	Date time.Time
	// Previous is what the delivered version of the skill can do, if there is
	// one. An update that gains a risky capability is held.
	Previous *skill.Capabilities
}

// Examine parses, scans, classifies and rebuilds a bundle, then checks what it
// rebuilt. The same arguments give the same result on any machine. It does not
// fail: a crash, a limit or the end of ctx holds the skill as incomplete.
func (p *Pipeline) Examine(ctx context.Context, b *skill.Bundle, c Circumstances) (result *skill.Result) {
	ctx, cancel := context.WithTimeout(ctx, backstop)
	defer cancel()
	defer func() {
		if crash := recover(); crash != nil {
			result = p.Incomplete(b, fmt.Errorf("a parser crashed: %v", crash))
		}
	}()
	result, err := p.examine(ctx, b, c)
	if err != nil {
		return p.Incomplete(b, err)
	}
	return result
}

// Incomplete returns the result for a bundle whose examination could not finish.
func (p *Pipeline) Incomplete(b *skill.Bundle, cause error) *skill.Result {
	return &skill.Result{
		Name:       intent.FallbackName(b),
		Digest:     b.Digest(),
		Verdict:    skill.Held,
		Incomplete: true,
		Findings:   []skill.Finding{p.scanner.Complete(skill.Finding{Rule: skill.Incomplete, Message: cause.Error()})},
		Removed:    []skill.Removal{},
		Input:      b,
	}
}

func (p *Pipeline) examine(ctx context.Context, b *skill.Bundle, c Circumstances) (*skill.Result, error) {
	model, err := intent.Parse(ctx, b, p.policy, nil)
	if err != nil {
		return nil, err
	}
	report := p.scanner.Scan(model, nil)
	rebuilt := cdr.Rebuild(model)
	report.Add(rebuilt.Findings...)

	incomplete := report.Incomplete()
	if !incomplete && rebuilt.Bundle.Digest() != b.Digest() {
		if err := p.checkAgain(ctx, rebuilt.Bundle, model, report); err != nil {
			return nil, err
		}
		incomplete = report.Incomplete()
	}
	findings, exceptions := report.Settle(c.Date, c.Previous)
	lines := lineclass.Classify(model, findings)

	result := &skill.Result{
		Name:         model.Name,
		Digest:       b.Digest(),
		Verdict:      lines.Verdict(),
		Incomplete:   incomplete,
		NeedsRebuild: slices.ContainsFunc(rebuilt.Removed, func(r skill.Removal) bool { return r.Active }),
		Findings:     findings,
		Removed:      append([]skill.Removal{}, rebuilt.Removed...),
		Capabilities: report.Capabilities,
		Lines:        lines.Counts,
		Exceptions:   exceptions,
		Unrebuilt:    rebuilt.Unrebuilt,
		Nested:       model.Nested,
		Outside:      model.Outside,
		Unchecked:    model.Unchecked(),
		Input:        b,
		Listings:     lines.Listings,
	}
	if !incomplete {
		result.Rebuilt = rebuilt.Bundle
	}
	return result, nil
}

// checkAgain puts the rebuilt bundle through the same stages, and adds to the
// report whatever shows only there. A file that came out byte for byte the same
// would be parsed to the same model, so it keeps that one.
func (p *Pipeline) checkAgain(ctx context.Context, rebuilt *skill.Bundle, original *intent.Model, report *scanner.Report) error {
	model, err := intent.Parse(ctx, rebuilt, p.policy, original)
	if err != nil {
		return err
	}
	report.Merge(p.scanner.Scan(model, report))
	report.Add(cdr.Unsettled(model, original)...)
	return nil
}
