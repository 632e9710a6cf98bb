// Package watch vets what is dropped into a folder. It only reads that folder,
// follows no link in it, and leaves the unpacking and the parsing to workers.
//
// An entry is taken once it has stopped changing. What has taken effect is
// marked in the state folder by its content, so that it does not again, however
// often the watcher is restarted.
package watch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/skillcdr/skillcdr"
	"github.com/skillcdr/skillcdr/internal/service/wire"
	"github.com/skillcdr/skillcdr/skill"
)

// Config is what a watcher works with.
type Config struct {
	Workers *wire.Client
	Vetter  *skillcdr.Vetter // its Examine is that of Workers
	State   string
	Inbox   string
	Target  skillcdr.VetOptions // with Out set
	Now     func() time.Time    // gives each batch its date
	Jobs    int

	// Settle is how long an entry must stay the same before it is taken.
	Settle time.Duration
	// Once ends the watch when nothing is left to settle.
	Once bool
}

// These are multiples of [Config.Settle].
const (
	// An archive that cannot be opened may be an upload that has stalled.
	damagedWait = 30
	// The wait after a failure to store or deliver doubles from first to last.
	firstRetry, lastRetry = 30, 1800
)

// An entry is a file or a folder at the top of the inbox.
type entry struct {
	name     string
	stamp    stamp
	since    time.Time // when it was first seen with that stamp
	due      time.Time // zero once it has been dealt with
	failures int
}

type watcher struct {
	Config
	root    *os.Root
	marks   marks
	entries map[string]*entry
}

// Watch yields the result of each skill that arrives, until ctx ends. A
// [*skillcdr.SourceError] is about one entry; any other error is the last.
func Watch(ctx context.Context, c Config) iter.Seq2[*skill.Result, error] {
	return func(yield func(*skill.Result, error) bool) {
		w, err := open(c)
		if err == nil {
			err = errors.Join(w.run(ctx, yield), w.root.Close())
		}
		if err != nil && ctx.Err() == nil && !errors.Is(err, errEnough) {
			yield(nil, err)
		}
	}
}

var errEnough = errors.New("the consumer wants no more")

func open(c Config) (*watcher, error) {
	w := &watcher{Config: c}
	var err error
	if w.Inbox, err = resolve(c.Inbox); err != nil {
		return nil, err
	}
	state, err := resolve(c.State)
	if err != nil {
		return nil, err
	}
	if within(w.Inbox, state) {
		return nil, errors.New("the state folder, which holds the key, must not be in the inbox")
	}
	if _, err := w.Vetter.Publish(c.Target.Out); err != nil {
		return nil, err
	}
	out, err := resolve(c.Target.Out)
	if err != nil {
		return nil, err
	}
	w.Target.Out = out // as the ledger names it
	if within(w.Inbox, out) || within(out, w.Inbox) {
		return nil, errors.New("the inbox and the deliveries must not be one inside the other")
	}
	w.marks = marks(filepath.Join(state, "watch", hash(w.Inbox, out, string(c.Target.Layout))))
	w.root, err = os.OpenRoot(w.Inbox)
	return w, err
}

func (w *watcher) run(ctx context.Context, yield func(*skill.Result, error) bool) error {
	for {
		start := time.Now()
		if err := w.poll(); err != nil {
			return err
		}
		// However large the inbox is, looking at it takes a tenth of the time at most.
		pause := max(w.Settle/4, 10*time.Since(start))

		var due []*entry
		waiting := false
		for _, e := range w.entries {
			if !e.due.IsZero() && e.due.Before(start) {
				due = append(due, e)
			}
		}
		// Oldest first, so that the newest version of a skill is the one that stays.
		slices.SortFunc(due, func(a, b *entry) int {
			return cmp.Or(cmp.Compare(a.stamp.modified, b.stamp.modified), cmp.Compare(a.name, b.name))
		})
		if err := w.vet(ctx, due, yield); err != nil {
			return err
		}
		for _, e := range w.entries {
			waiting = waiting || !e.due.IsZero() && e.failures == 0
		}
		if w.Once && !waiting {
			return nil
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// poll brings the entries up to date with the inbox.
func (w *watcher) poll() error {
	found, err := fs.ReadDir(w.root.FS(), ".")
	if err != nil {
		return fmt.Errorf("reading the inbox: %w", err)
	}
	entries := make(map[string]*entry, len(found))
	kept := 0
	for _, f := range found {
		name := f.Name()
		if ignored(name) {
			continue
		}
		e, s := w.entries[name], w.stamp(name)
		if e != nil {
			kept++
		}
		if e == nil || e.stamp != s {
			now := time.Now()
			e = &entry{name: name, stamp: s, since: now, due: now.Add(w.Settle)}
		}
		entries[name] = e
	}
	gone := w.entries == nil || kept < len(w.entries)
	if w.entries = entries; gone {
		return w.marks.keepOnly(maps.Keys(entries))
	}
	return nil
}

// vet takes the skills of some entries through the pipeline, and marks each as
// soon as it is concluded. A kill between the two repeats only that skill, for
// which the ledger has nothing left to do.
func (w *watcher) vet(ctx context.Context, due []*entry, yield func(*skill.Result, error) bool) error {
	if len(due) == 0 {
		return nil
	}
	for _, e := range due {
		e.due = time.Time{}
	}
	var batch queue
	to := w.Target
	to.Date = w.Now()
	for result, err := range w.Vetter.VetAll(ctx, w.items(ctx, due, &batch), w.Jobs, to) {
		if _, ok := errors.AsType[*skillcdr.SourceError](err); err != nil && !ok {
			return err
		}
		switch d := batch.pop(); {
		case errors.Is(err, errDone):
			continue
		case errors.Is(err, errUnsettled):
			d.entry.due = time.Now().Add(w.Settle)
			continue
		case err == nil && result.Error != "":
			d.entry.due = time.Now().Add(w.Settle * time.Duration(min(firstRetry<<min(d.entry.failures, 10), lastRetry)))
			d.entry.failures++
		case err == nil:
			if err := w.marks.put(d, result); err != nil {
				return err
			}
		}
		if !yield(result, err) {
			return errEnough
		}
	}
	return nil
}

func resolve(name string) (string, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(name)
}

func within(dir, name string) bool {
	relative, err := filepath.Rel(dir, name)
	return err == nil && filepath.IsLocal(relative)
}
