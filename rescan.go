package skillcdr

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/skillcdr/skillcdr/delivery"
	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/skill"
)

// Rescan examines every delivered skill again from the quarantine, under the
// present catalogue and policy, and yields the results as [Pipeline.Scan] does.
// A held result whose approval still stands has ApprovedBy. With revoke, any
// other that is not cleared is withdrawn, and has no Delivered.
func (v *Vetter) Rescan(ctx context.Context, jobs int, date time.Time, revoke bool) iter.Seq2[*skill.Result, error] {
	type row struct {
		*quarantine.Delivery
		err error
	}
	rows := func(yield func(row) bool) {
		for d, err := range v.store.Deliveries() {
			if !yield(row{d, err}) {
				return
			}
		}
	}
	return func(yield func(*skill.Result, error) bool) {
		for j, err := range inOrder(ctx, rows, jobs, func(ctx context.Context, row row) (*job, int64, error) {
			if row.err != nil {
				return nil, 0, row.err
			}
			j, err := v.reopen(ctx, row.Delivery, date)
			if err != nil {
				return nil, 0, err
			}
			return j, j.input.Size(), nil
		}) {
			var r *skill.Result
			if err == nil {
				r = j.result
				if err := v.exclusively(func() error { return v.reconsider(j, revoke) }); err != nil {
					r.Error = err.Error()
				}
			}
			if !yield(r, err) {
				return
			}
		}
	}
}

func (v *Vetter) reconsider(j *job, revoke bool) error {
	r, d := j.result, j.reopened
	rel := standing(d, r)
	if r.Verdict != skill.Cleared && rel == nil {
		if _, err := v.decide(j, false); err != nil {
			return err
		}
		if revoke {
			m := quarantine.Motive{By: v.config.Operator, Reason: fmt.Sprintf("%s on a rescan", r.Verdict)}
			if _, err := v.store.Revoke(d.Clearance.Name, r.Digest, "", m); err != nil {
				return err
			}
			withdrawn, err := v.enforce(true)
			if i := slices.IndexFunc(withdrawn, func(w Withdrawal) bool { return w.Folder == d.Path() }); i >= 0 {
				r.Displaced = withdrawn[i].Displaced
			}
			return err
		}
	}
	if r.Delivered = d.Path(); rel != nil {
		r.ApprovedBy = rel.approval.By
	}
	return nil
}

// Repair vets again, from the quarantine, the delivered skill that has a name
// or whose digest starts with ref, and delivers it afresh under a new clearance.
// What was added to its folder is kept in the state folder. Of o it uses Date,
// and Out to choose one volume among all that have the skill.
func (v *Vetter) Repair(ctx context.Context, ref string, o VetOptions) iter.Seq2[*skill.Result, error] {
	return func(yield func(*skill.Result, error) bool) {
		live, err := v.deliveries(ref, o.Out)
		if err != nil {
			yield(nil, err)
		}
		for _, d := range live {
			var r *skill.Result
			j, err := v.reopen(ctx, d, o.Date)
			if err == nil {
				r, err = v.conclude(ctx, j)
			}
			if !yield(r, err) || ctx.Err() != nil {
				return
			}
		}
	}
}

func (v *Vetter) deliveries(ref, out string) ([]*quarantine.Delivery, error) {
	live, err := v.store.DeliveriesOf(ref)
	if err == nil && out != "" {
		out, err = resolveFuture(out)
		live = slices.DeleteFunc(live, func(d *quarantine.Delivery) bool { return d.Volume != out })
	}
	if len(live) == 0 && (err == nil || errors.Is(err, quarantine.ErrNotFound)) {
		return nil, notDelivered(ref)
	}
	return live, err
}

// reopen examines the input of a delivery, as a job that would deliver it afresh.
func (v *Vetter) reopen(ctx context.Context, d *quarantine.Delivery, date time.Time) (*job, error) {
	c := d.Clearance
	b, err := v.store.Get(c.Input, d.InputFolder)
	if err != nil {
		return nil, &SourceError{d.Path(), err}
	}
	to := &target{VetOptions: VetOptions{Layout: delivery.Layout(d.Layout), Date: date}, volume: v.volume(d.Volume)}
	j := &job{target: to, source: c.Origin.Source, origin: c.Origin, input: b, reopened: d, previous: d.Previous}
	return j, v.examine(ctx, j)
}
