package skillcdr

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/skillcdr/skillcdr/delivery"
	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/sign"
	"github.com/skillcdr/skillcdr/skill"
)

// reviewDays is how long a decision to hold a skill can be approved.
const reviewDays = 7

// ApproveOptions are an operator's decision to release a held skill.
type ApproveOptions struct {
	// Out, Layout and Replace default to those of the vet that held the skill.
	VetOptions
	Reason string
	// PassUnrebuilt must name each file that no emitter could write. Those are
	// delivered as their author wrote them.
	PassUnrebuilt []string
	// Confirm, if set, is asked last, and can refuse with an error.
	Confirm func(r *skill.Result, folder string) error
}

// Approve releases the held skill whose digest starts with prefix, through the
// normal rebuild and signature. It refuses, naming the cause, unless the input,
// the findings, the catalogue and the policy are those of the decision, which
// is recent and not yet spent.
func (v *Vetter) Approve(ctx context.Context, prefix string, o ApproveOptions) (*skill.Result, error) {
	if strings.TrimSpace(o.Reason) == "" {
		return nil, errors.New("an approval needs a reason")
	}
	var c *quarantine.Case
	if err := v.exclusively(func() (err error) {
		c, err = v.store.Find(prefix)
		return err
	}); err != nil {
		return nil, err
	}
	j, err := v.review(ctx, c, o)
	if err == nil && o.Confirm != nil {
		err = o.Confirm(j.result, j.volume.Path(j.folder()))
	}
	if err == nil {
		err = v.exclusively(func() error { return v.spend(c, j, o.Reason) })
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not approved: %w", c.Result.Name, err)
	}
	return j.result, nil
}

// review examines a case again, to see that it is still what the operator saw.
func (v *Vetter) review(ctx context.Context, c *quarantine.Case, o ApproveOptions) (*job, error) {
	if err := v.approvable(c, o.Date); err != nil {
		return nil, err
	}
	b, err := v.store.Get(c.Result.Digest, c.Folder)
	if err != nil {
		return nil, err
	}
	o.Out, o.Layout = cmp.Or(o.Out, c.Volume), cmp.Or(o.Layout, delivery.Layout(c.Layout))
	o.Replace = o.Replace || c.Replace && o.Out == c.Volume
	to, err := v.target(o.VetOptions)
	if err != nil {
		return nil, err
	}
	j := &job{target: to, source: c.Result.Source, origin: c.Origin, input: b, result: c.Result}
	if _, err := v.occupant(j); err != nil && !errors.Is(err, errStale) { // which sets j.previous
		return nil, err
	}
	if err := v.examine(ctx, j); err != nil {
		return nil, err
	}

	r := j.result
	if r.Verdict != skill.Held || r.Incomplete || !slices.Equal(objections(r), objections(c.Result)) {
		return nil, errors.New("its findings have changed since it was held; vet it again")
	}
	for _, name := range r.Unrebuilt {
		if !slices.Contains(o.PassUnrebuilt, name) {
			return nil, fmt.Errorf("%q cannot be rebuilt; name it with --pass-unrebuilt to deliver it as it is", name)
		}
	}
	for _, name := range o.PassUnrebuilt {
		if !slices.Contains(r.Unrebuilt, name) {
			return nil, fmt.Errorf("%q is not among its files that cannot be rebuilt", name)
		}
	}
	return j, nil
}

func (v *Vetter) approvable(c *quarantine.Case, date time.Time) error {
	switch {
	case c.Result.Verdict == skill.Rejected:
		return errors.New("it was rejected, and only a held skill can be")
	case c.Result.Incomplete:
		return errors.New("it is incomplete: some of it was never read")
	case c.Status == quarantine.Passed:
		return errors.New("it cleared, and needs no approval")
	case c.Status == quarantine.Approved:
		return errors.New("its approval is already spent")
	case c.Status == quarantine.Denied:
		return errors.New("it was denied; vet it with --reinstate to review it again")
	case c.Status == quarantine.Collected:
		return fmt.Errorf("%w; vet it again", quarantine.ErrNoPayload)
	case c.Catalogue != v.pipeline.Catalogue():
		return errors.New("the catalogue has changed since it was held; vet it again")
	case c.Policy != v.policy:
		return errors.New("the policy has changed since it was held; vet it again, or name the same --policy")
	case expired(c, date):
		return fmt.Errorf("the decision expired after %d days; vet it again", reviewDays)
	}
	return nil
}

// expired goes by the clock too, so that an earlier date revives nothing.
func expired(c *quarantine.Case, date time.Time) bool {
	end := c.Decided.AddDate(0, 0, reviewDays)
	return date.After(end) || time.Now().After(end)
}

// spend delivers a reviewed job, unless its case moved on while the operator read.
func (v *Vetter) spend(c *quarantine.Case, j *job, reason string) error {
	now, err := v.store.Case(c.Result.Digest, c.Origin.Source, c.Volume)
	if err != nil {
		return err
	}
	if now == nil || now.Seq != c.Seq {
		return errors.New("it was vetted again in the meantime")
	}
	if err := v.approvable(now, j.Date); err != nil {
		return err
	}
	there, err := v.occupant(j)
	if err != nil {
		return err
	}
	accepted := objections(j.result)
	return v.deliver(j, there, &release{fresh: true, accepted: accepted, approval: &sign.Approval{
		By: v.config.Operator, Reason: reason, Time: time.Now().UTC().Truncate(time.Second),
		Findings: fingerprint(accepted), Unrebuilt: j.result.Unrebuilt,
	}})
}

// A release is an approval, with what it lets pass.
type release struct {
	approval *sign.Approval
	accepted []string // see objections
	fresh    bool     // it has not been spent
}

// standing returns the approval of a delivery if it covers a held result, or nil.
func standing(d *quarantine.Delivery, r *skill.Result) *release {
	if d == nil || d.Clearance.Approval == nil || d.Clearance.Input != r.Digest || r.Verdict != skill.Held || r.Incomplete {
		return nil
	}
	for _, objection := range objections(r) {
		if _, ok := slices.BinarySearch(d.Accepted, objection); !ok {
			return nil
		}
	}
	return &release{approval: d.Clearance.Approval, accepted: d.Accepted}
}

// objections returns all that counts against a skill, sorted. The wording of a
// finding is left out, since a new catalogue may improve it.
func objections(r *skill.Result) []string {
	list := []string{fmt.Sprintf("%d suspicious lines", r.Lines.Suspicious)}
	for _, f := range r.Findings {
		if f.Severity > skill.Note && !f.Excepted {
			list = append(list, fmt.Sprintf("%s %s %q:%d", f.Severity, f.Rule, f.File, f.Line))
		}
	}
	for _, name := range r.Unrebuilt {
		list = append(list, fmt.Sprintf("unrebuilt %q", name))
	}
	slices.Sort(list)
	return slices.Compact(list)
}
