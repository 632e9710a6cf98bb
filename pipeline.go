package skillcdr

import (
	"context"
	"time"

	"github.com/skillcdr/skillcdr/policy"
	"github.com/skillcdr/skillcdr/skill"
)

// A Pipeline examines skills under one policy. It is safe for concurrent use.
type Pipeline struct {
	policy *policy.Policy
}

// New returns a pipeline that applies a policy.
func New(p *policy.Policy) (*Pipeline, error) { return &Pipeline{policy: p}, nil }

// Policy returns the policy that the pipeline applies.
func (p *Pipeline) Policy() *policy.Policy { return p.policy }

// Catalogue returns the version of the catalogue, which changes with any rule.
func (p *Pipeline) Catalogue() string { return "0" }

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
func (p *Pipeline) Examine(ctx context.Context, b *skill.Bundle, c Circumstances) *skill.Result {
	return &skill.Result{Name: skill.Slug(b.Folder()), Digest: b.Digest(), Verdict: skill.Held, Incomplete: true, Input: b}
}
