package skillcdr

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"path/filepath"
	"time"

	"github.com/skillcdr/skillcdr/delivery"
	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/sign"
	"github.com/skillcdr/skillcdr/skill"
)

// A Vetter runs the whole pipeline: it examines skills, keeps them and its
// decisions in quarantine, and signs and delivers those that clear. It is safe
// for concurrent use, and any number of processes may share its state folder.
// A kill at any point leaves each volume in its old state or its new one.
type Vetter struct {
	pipeline *Pipeline
	policy   skill.Digest // of the pipeline's
	config   Config
	store    *quarantine.Store
	// published holds the list that this Vetter last put or saw on each volume.
	// The store's lock guards it.
	published map[string]int64
}

// Config is what a [Vetter] needs besides a pipeline.
type Config struct {
	State    string    // the folder of the quarantine and the default volume
	Key      *sign.Key // signs clearances and revocation lists
	Tool     string    // the program and its version, for clearances
	Operator string    // who is at work, for the ledger and approvals

	// Examine, if set, stands in for [Pipeline.Examine], so that a process
	// without the key can do the parsing. It must apply the same catalogue and
	// policy, and set Rebuilt. It is trusted for the verdict; its result is
	// checked to be about the bundle and fit to deliver.
	Examine func(context.Context, *skill.Bundle, Circumstances) *skill.Result
}

// VetOptions say where skills go, and when they are judged.
type VetOptions struct {
	Out    string // the volume; by default "deliveries" in the state folder
	Layout delivery.Layout
	// Replace lets a skill take a folder that belongs to another source, or that
	// the ledger does not know.
	Replace bool
	// Reinstate lets an input through again that an operator has denied or revoked.
	Reinstate bool
	Date      time.Time // see [Circumstances]
}

// NewVetter opens the state folder, and finishes what a killed process left undone.
func NewVetter(p *Pipeline, config Config) (*Vetter, error) {
	if config.State == "" || config.Key == nil {
		return nil, errors.New("a vetter needs a state folder and a key")
	}
	if config.Examine == nil {
		config.Examine = p.Examine
	}
	store, err := quarantine.Open(config.State)
	if err != nil {
		return nil, err
	}
	v := &Vetter{p, p.Policy().Digest(), config, store, map[string]int64{}}
	if err := v.exclusively(func() error {
		_, _ = v.enforce(false) // a volume that cannot be written must not stop work on others; Revoke reports it
		return nil
	}); err != nil {
		return nil, errors.Join(err, store.Close())
	}
	return v, nil
}

// Close closes the ledger.
func (v *Vetter) Close() error { return v.store.Close() }

// Store returns the quarantine, for reading.
func (v *Vetter) Store() *quarantine.Store { return v.store }

// Vet takes one skill through the whole pipeline. A result that could not be
// stored or delivered says why in its Error. The error is the cause of the end
// of ctx, or says that the ledger or the volume cannot be used at all.
//
// What the ledger has already decided on the same basis is not examined again,
// and such a result has no Rebuilt and no Listings.
func (v *Vetter) Vet(ctx context.Context, b *skill.Bundle, origin skill.Origin, o VetOptions) (*skill.Result, error) {
	to, err := v.target(o)
	if err != nil {
		return nil, err
	}
	j := &job{target: to, source: origin.Source, origin: origin, input: b}
	if err := v.judge(ctx, j); err != nil {
		return nil, err
	}
	return v.conclude(ctx, j)
}

// VetAll is to [Vetter.Vet] what [Pipeline.Scan] is to Examine. Skills are
// examined in parallel and delivered in order, so a name goes to the first
// that asks for it.
func (v *Vetter) VetAll(ctx context.Context, items iter.Seq[Item], jobs int, o VetOptions) iter.Seq2[*skill.Result, error] {
	return func(yield func(*skill.Result, error) bool) {
		to, err := v.target(o)
		if err != nil {
			yield(nil, err)
			return
		}
		for j, err := range inOrder(ctx, items, jobs, func(ctx context.Context, item Item) (*job, int64, error) {
			b, err := item.Load(ctx)
			if err != nil {
				return nil, 0, &SourceError{item.Source, err}
			}
			j := &job{target: to, source: item.Source, origin: item.Origin, input: b}
			return j, b.Size(), v.judge(ctx, j)
		}) {
			var r *skill.Result
			if err == nil {
				r, err = v.conclude(ctx, j)
			}
			if !yield(r, err) || err != nil && ctx.Err() != nil {
				return
			}
		}
	}
}

// A target is where one run delivers.
type target struct {
	VetOptions
	volume delivery.Volume
	// taken holds the source of each folder that this run has delivered to,
	// which even Replace must respect.
	taken map[string]string
}

func (v *Vetter) target(o VetOptions) (*target, error) {
	dir, err := resolveFuture(cmp.Or(o.Out, filepath.Join(v.config.State, "deliveries")))
	if err != nil {
		return nil, fmt.Errorf("finding the volume: %w", err)
	}
	o.Layout = cmp.Or(o.Layout, delivery.ByName)
	return &target{o, v.volume(dir), map[string]string{}}, nil
}

func (v *Vetter) volume(dir string) delivery.Volume {
	return delivery.Volume{Dir: dir, Issuer: v.store.Issuer()}
}

// resolveFuture returns the absolute path without links of a folder that need
// not exist yet, so that the ledger knows a volume by one name.
func resolveFuture(name string) (string, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(name)
	if parent := filepath.Dir(name); errors.Is(err, fs.ErrNotExist) && parent != name {
		resolved, err = resolveFuture(parent)
		return filepath.Join(resolved, filepath.Base(name)), err
	}
	return resolved, err
}

// A job is one skill on its way to a target.
type job struct {
	*target
	source string // as results show it
	origin skill.Origin
	input  *skill.Bundle
	// reopened is the delivery that input was taken from, if it was. Such a job
	// is delivered afresh even if its folder is in order.
	reopened *quarantine.Delivery

	previous *skill.Capabilities // what result was judged against
	result   *skill.Result
	recalled bool // result comes from the ledger
}

func (j *job) folder() string { return j.Layout.Folder(j.result.Name, j.result.Digest) }

// judge gives a job its result. It takes no lock, so [Vetter.conclude] checks
// that what it assumed still holds.
func (v *Vetter) judge(ctx context.Context, j *job) error {
	earlier, err := v.store.DeliveryFrom(j.volume.Dir, j.origin.Source, j.input.Digest())
	if err != nil {
		return err
	}
	j.previous = previousOf(earlier, j.input.Digest())

	c, err := v.store.Case(j.input.Digest(), j.origin.Source, j.volume.Dir)
	if err != nil {
		return err
	}
	delivered := earlier != nil && earlier.Clearance.Input == j.input.Digest()
	if c != nil && c.Basis == v.basis(j) && !c.Result.Incomplete &&
		(c.Result.Verdict != skill.Cleared || delivered && j.volume.Holds(earlier.Folder, earlier.Signed)) {
		j.result, j.recalled = c.Result, true
		j.result.Source, j.result.Input = j.source, j.input
		return nil
	}
	return v.examine(ctx, j)
}

func (v *Vetter) examine(ctx context.Context, j *job) error {
	r := v.config.Examine(ctx, j.input, Circumstances{Date: j.Date, Previous: j.previous})
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if r == nil || r.Digest != j.input.Digest() {
		return &SourceError{j.source, errors.New("the result is not about this skill")}
	}
	if !skill.ValidName(r.Name) {
		return &SourceError{j.source, fmt.Errorf("%q is not a valid name for a skill", r.Name)}
	}
	r.Source, r.Input = j.source, j.input
	r.Delivered, r.Displaced, r.ApprovedBy, r.Error = "", "", "", ""
	j.result, j.recalled = r, false
	return nil
}

// previousOf returns what an input is an update of, given the delivery before it.
func previousOf(d *quarantine.Delivery, input skill.Digest) *skill.Capabilities {
	switch {
	case d == nil:
		return nil
	case d.Clearance.Input == input:
		return d.Previous
	}
	return &d.Clearance.Capabilities
}

// basis identifies all that a job's result depends on besides its input.
func (v *Vetter) basis(j *job) skill.Digest {
	p, today := v.pipeline.Policy(), j.Date.UTC().Format(time.DateOnly)
	expired := 0 // they expire in order, so the number says which
	for _, e := range p.Exceptions {
		if e.Expires != "" && e.Expires < today {
			expired++
		}
	}
	return fingerprint(v.config.Tool, v.pipeline.Catalogue(), v.policy, expired, j.input.Folder(), j.previous)
}

func fingerprint(values ...any) skill.Digest {
	data, _ := json.Marshal(values) // callers pass nothing that JSON cannot express
	return skill.Sum(data)
}
