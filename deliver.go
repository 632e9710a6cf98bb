package skillcdr

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/skillcdr/skillcdr/delivery"
	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/sign"
	"github.com/skillcdr/skillcdr/skill"
)

// errStale means that a job must be examined again before it is concluded.
var errStale = errors.New("the delivered version changed in the meantime")

// exclusively calls do under the store's lock, once the delivery of any process
// that died holding it has been settled one way or the other.
func (v *Vetter) exclusively(do func() error) error {
	return v.store.Exclusively(func() error {
		d, err := v.store.Promised()
		if err != nil {
			return err
		}
		if d != nil {
			var cause error
			if !v.volume(d.Volume).Holds(d.Folder, d.Signed) {
				cause = errors.New("interrupted")
			}
			_ = v.volume(d.Volume).Tidy() // the next change to that volume reports what is in its way
			if err := v.store.Settle(d, cause); err != nil {
				return err
			}
		}
		return do()
	})
}

// conclude records a judged job, and delivers it if it may be.
func (v *Vetter) conclude(ctx context.Context, j *job) (*skill.Result, error) {
	for {
		err := v.exclusively(func() error { return v.record(j) })
		if !errors.Is(err, errStale) {
			if err != nil {
				j.result.Error = err.Error()
			}
			return j.result, nil
		}
		if err := v.examine(ctx, j); err != nil {
			return nil, err
		}
	}
}

func (v *Vetter) record(j *job) error {
	there, err := v.occupant(j)
	if err != nil {
		return err
	}
	if j.reopened != nil && (there == nil || there.Clearance.Input != j.input.Digest()) {
		return errors.New("the ledger no longer has this version under this name; vet it from its source")
	}
	rel := standing(there, j.result)
	c, err := v.decide(j, rel != nil)
	if err != nil || j.result.Verdict != skill.Cleared && rel == nil {
		return err
	}
	err = v.deliver(j, there, rel)
	if err != nil && !errors.Is(err, errStale) && !errors.As(err, new(settledError)) {
		return errors.Join(err, v.store.Fail(c, err))
	}
	return err
}

// occupant returns the delivery in the job's folder, or nil. It fails with
// [errStale] if the job is an update of something else than it was judged against.
func (v *Vetter) occupant(j *job) (*quarantine.Delivery, error) {
	there, err := v.store.DeliveryAt(j.volume.Dir, j.folder())
	if err != nil {
		return nil, err
	}
	before := there
	if _, taken := j.taken[j.folder()]; there == nil || there.Clearance.Origin.Source != j.origin.Source && (!j.Replace || taken) {
		if before, err = v.store.DeliveryFrom(j.volume.Dir, j.origin.Source, j.input.Digest()); err != nil {
			return nil, err
		}
	}
	if previous := previousOf(before, j.input.Digest()); fingerprint(previous) != fingerprint(j.previous) {
		j.previous = previous
		return nil, errStale
	}
	return there, nil
}

// decide keeps the input, and records the decision unless the ledger has it already.
func (v *Vetter) decide(j *job, approved bool) (*quarantine.Case, error) {
	r := j.result
	if err := v.store.Put(j.input); err != nil {
		return nil, fmt.Errorf("storing the skill: %w", err)
	}
	c := &quarantine.Case{
		Status: quarantine.Waiting, Decided: time.Now().UTC(), Result: r,
		Origin: j.origin, Folder: j.input.Folder(), Volume: j.volume.Dir, Layout: string(j.Layout), Replace: j.Replace,
		Catalogue: v.pipeline.Catalogue(), Policy: v.policy, Basis: v.basis(j),
	}
	bar, err := v.store.Barred(r.Digest)
	if err == nil && bar != "" && j.Reinstate {
		bar, err = "", v.store.Reinstate(c, v.config.Operator)
	}
	switch {
	case err != nil:
		return nil, err
	case r.Verdict == skill.Cleared:
		c.Status = quarantine.Passed
	case approved:
		c.Status = quarantine.Approved
	case bar == quarantine.BarDenied:
		c.Status = quarantine.Denied
	}

	old, err := v.store.Case(r.Digest, j.origin.Source, j.volume.Dir)
	if err != nil {
		return nil, err
	}
	if old != nil && old.Basis == c.Basis && old.Status == c.Status && old.Layout == c.Layout && old.Replace == c.Replace &&
		!old.Result.Incomplete && !r.Incomplete && (c.Status != quarantine.Waiting || !expired(old, j.Date)) {
		return c, nil
	}
	return c, v.store.Decide(c)
}

// deliver puts a job in its folder, in the place of the delivery there, which
// may be nil. rel is what lets a held skill through.
func (v *Vetter) deliver(j *job, there *quarantine.Delivery, rel *release) error {
	if err := v.admit(j, there, rel); err != nil {
		return err
	}
	if err := v.publish(j.volume); err != nil {
		return err
	}
	if j.reopened != nil || !v.upToDate(j, there, rel) {
		if j.recalled {
			return errStale
		}
		if err := v.replace(j, there, rel); err != nil {
			return err
		}
	}
	j.result.Delivered = j.volume.Path(j.folder())
	if rel != nil {
		j.result.ApprovedBy = rel.approval.By
	}
	if j.Replace {
		j.taken[j.folder()] = j.origin.Source
	}
	return nil
}

// admit decides whether a job may have its folder.
func (v *Vetter) admit(j *job, there *quarantine.Delivery, rel *release) error {
	bar, err := v.store.Barred(j.input.Digest())
	if err != nil {
		return err
	}
	if approving := rel != nil && rel.fresh; bar != "" && !approving {
		return fmt.Errorf("this input was %s; use --reinstate to deliver it all the same", bar)
	}
	if first, taken := j.taken[j.folder()]; taken && first != j.origin.Source && j.Layout == delivery.ByName {
		return fmt.Errorf("the name %q went to %q earlier in this run; use --layout digest to deliver both", j.result.Name, first)
	}
	switch {
	case j.Replace:
		return nil
	case there != nil && there.Clearance.Origin.Source != j.origin.Source && j.Layout == delivery.ByName:
		return fmt.Errorf("the name %q belongs to %q; use --replace to take it over", j.result.Name, there.Clearance.Origin.Source)
	case there != nil:
		return nil
	}
	occupied, err := j.volume.Occupied(j.folder())
	if occupied {
		return fmt.Errorf("%q exists and the ledger does not know it; use --replace to take it over", j.volume.Path(j.folder()))
	}
	return err
}

// upToDate reports whether delivering a job would change nothing but the date.
func (v *Vetter) upToDate(j *job, d *quarantine.Delivery, rel *release) bool {
	if d == nil || rel != nil && rel.fresh {
		return false
	}
	c := d.Clearance
	return c.Input == j.input.Digest() && (c.Origin.Source == j.origin.Source || j.Layout == delivery.ByDigest) &&
		c.Tool == v.config.Tool && c.Catalogue == v.pipeline.Catalogue() && c.Policy == v.policy &&
		d.Key == v.config.Key.Public().ID() && (c.Approval == nil) == (rel == nil) &&
		j.volume.Holds(d.Folder, d.Signed) && j.volume.Intact(d.Folder, delivery.Contents{Files: d.Files, State: c.State})
}

// A settledError is a failure that the ledger has recorded.
type settledError struct{ error }

func (v *Vetter) replace(j *job, there *quarantine.Delivery, rel *release) error {
	b, err := deliverable(j.result, rel)
	if err != nil {
		return err
	}
	c := sign.NewClearance(j.result, b)
	c.Origin, c.Issued = j.origin, time.Now().UTC().Truncate(time.Second)
	c.Tool, c.Catalogue, c.Policy = v.config.Tool, v.pipeline.Catalogue(), v.policy
	c.State = v.pipeline.Policy().State[c.Name]
	c.Revocations = sign.Edition{Issuer: v.store.Issuer(), Sequence: v.published[j.volume.Dir]}
	d := &quarantine.Delivery{
		Volume: j.volume.Dir, Layout: string(j.Layout), Folder: j.folder(), Clearance: c, Files: c.Files,
		Key: v.config.Key.Public().ID(), InputFolder: j.input.Folder(), Previous: j.previous,
	}
	if rel != nil {
		c.Approval, d.Accepted, d.Fresh = rel.approval, rel.accepted, rel.fresh
	}
	signed, err := c.Sign(v.config.Key)
	if err != nil {
		return err
	}
	d.Signed = skill.Sum(signed)

	var old delivery.Contents
	if there != nil {
		old.Files = there.Files
		if there.Clearance.Origin.Source == j.origin.Source { // another source's skill does not inherit the data
			old.State = c.State
		}
	}
	if j.result.Displaced, err = v.salvage(j.volume, d.Folder, old); err != nil {
		return err
	}
	if err := v.store.Promise(d); err != nil {
		return err
	}
	err = j.volume.Deliver(d.Folder, b, signed, old)
	if err := errors.Join(err, v.store.Settle(d, err)); err != nil {
		return settledError{err}
	}
	return nil
}

// deliverable returns the rebuilt files, and those that an approval passes as they are.
func deliverable(r *skill.Result, rel *release) (*skill.Bundle, error) {
	if r.Incomplete || r.Rebuilt == nil || rel == nil && len(r.Unrebuilt) > 0 {
		return nil, errors.New("the skill was not rebuilt in full")
	}
	b := r.Rebuilt
	if len(r.Unrebuilt) > 0 || slices.ContainsFunc(b.Files(), func(f skill.File) bool { return skill.DeliveredPath(f.Path) != f.Path }) {
		files := slices.Clone(b.Files())
		for _, name := range r.Unrebuilt {
			f, ok := r.Input.File(name)
			if !ok {
				return nil, fmt.Errorf("%q is not a file of the skill", name)
			}
			files = append(files, f)
		}
		for i, f := range files {
			files[i].Path = skill.DeliveredPath(f.Path)
		}
		b = skill.NewBundle(b.Folder(), files, nil)
	}
	return b, delivery.CheckBundle(b)
}

// salvage keeps what a folder holds besides the known contents, and returns
// where, or "" if there was nothing to keep.
func (v *Vetter) salvage(volume delivery.Volume, folder string, known delivery.Contents) (string, error) {
	name := path.Base(folder) + time.Now().UTC().Format("-20060102-150405-") + rand.Text()[:4]
	keep := filepath.Join(v.config.State, "displaced", name)
	if kept, err := volume.Salvage(folder, known, keep); !kept {
		return "", errors.Join(err, os.RemoveAll(keep))
	}
	return keep, nil
}
