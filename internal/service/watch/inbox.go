package watch

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/skillcdr/skillcdr/delivery"
	"github.com/skillcdr/skillcdr/internal/fileset"
	"github.com/skillcdr/skillcdr/internal/service/wire"
	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/quarantine/source"
	"github.com/skillcdr/skillcdr/skill"
)

var (
	errDone      = errors.New("it has taken effect already")
	errUnsettled = errors.New("it is still being written")
	errNotPlain  = errors.New("an inbox takes only plain files and folders, and no link")
)

// ignored reports whether a name is a receipt's, or one that programs give to
// a file until it is whole.
func ignored(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".part", ".partial", ".filepart", ".tmp", ".crdownload", ".download":
		return true
	}
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, source.ReceiptSuffix)
}

// A stamp differs whenever a file, or anything in a folder, has been written.
type stamp struct {
	kind              fs.FileMode
	files, bytes      int64
	modified, changed int64 // the latest; see [changeTime]
}

func (w *watcher) stamp(name string) (s stamp) {
	w.walk(name, func(found string, info fs.FileInfo) {
		if found == name {
			s.kind = info.Mode().Type()
		}
		s.files, s.bytes = s.files+1, s.bytes+info.Size()
		s.modified, s.changed = max(s.modified, info.ModTime().UnixNano()), max(s.changed, changeTime(info))
	})
	return s
}

// walk visits a file, or a folder and all in it. What cannot be listed is left
// for intake to report.
func (w *watcher) walk(name string, visit func(string, fs.FileInfo)) {
	info, err := w.root.Lstat(name)
	if err != nil {
		return
	}
	// Intake gives up at twice the policy's depth: once to find a skill, once within it.
	if visit(name, info); !info.IsDir() || strings.Count(name, "/") > 2*w.limits().PathDepth+2 {
		return
	}
	children, _ := fs.ReadDir(w.root.FS(), name)
	for _, child := range children {
		w.walk(name+"/"+child.Name(), visit)
	}
}

// unsettled reports whether a part of an entry has changed since the entry was
// stamped, or is open for writing.
func (w *watcher) unsettled(e *entry, part string) bool {
	seen, busy := false, false
	w.walk(part, func(name string, info fs.FileInfo) {
		seen = true
		busy = busy || changeTime(info) > e.stamp.changed || info.Mode().IsRegular() && openForWriting(w.root, name)
	})
	return busy || !seen
}

func (w *watcher) limits() skill.Limits { return w.Workers.Pipeline.Policy().Limits }

// A drop is one skill of an entry.
type drop struct {
	entry  *entry
	source string
	origin skill.Origin
}

// A queue holds the drops of a batch in the order of their results.
type queue struct {
	mu    sync.Mutex
	drops []drop
}

func (q *queue) push(d drop) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.drops = append(q.drops, d)
}

func (q *queue) pop() drop {
	q.mu.Lock()
	defer q.mu.Unlock()
	d := q.drops[0]
	q.drops = q.drops[1:]
	return d
}

// items yields the skills of some entries, and notes each in batch. One that is
// to be passed over fails to load with [errDone] or [errUnsettled].
func (w *watcher) items(ctx context.Context, entries []*entry, batch *queue) iter.Seq[quarantine.Item] {
	return func(yield func(quarantine.Item) bool) {
		for _, e := range entries {
			for item := range w.find(ctx, e) {
				d, load := drop{e, item.Source, item.Origin}, item.Load
				item.Load = func(ctx context.Context) (*skill.Bundle, error) {
					b, err := load(ctx)
					if err != nil {
						return nil, err
					}
					return b, w.check(d, b.Digest())
				}
				if batch.push(d); !yield(item) {
					return
				}
			}
		}
	}
}

// check returns [errDone] if a drop has taken effect, or if a later download
// from its source has, while this one was waiting to be tried again.
func (w *watcher) check(d drop, input skill.Digest) error {
	if err := w.marks.check(d, input); err != nil || d.origin.Fetched.IsZero() || w.Target.Layout == delivery.ByDigest {
		return err
	}
	live, err := w.Vetter.Store().DeliveryFrom(w.Target.Out, d.origin.Source, input)
	if live != nil && live.Clearance.Origin.Fetched.After(d.origin.Fetched) {
		return errDone
	}
	return err
}

func (w *watcher) find(ctx context.Context, e *entry) iter.Seq[quarantine.Item] {
	name := filepath.Join(w.Inbox, e.name)
	if e.stamp.kind.IsDir() {
		return w.findInFolder(e, name)
	}
	items, err := w.findInFile(ctx, e, name)
	if err != nil {
		items = []quarantine.Item{quarantine.Failed(name, err)}
	}
	return slices.Values(items)
}

func (w *watcher) findInFolder(e *entry, name string) iter.Seq[quarantine.Item] {
	return func(yield func(quarantine.Item) bool) {
		for item := range (quarantine.Finder{Limits: w.limits()}).Path(name) {
			load, folder := item.Load, item.Origin.Source
			if folder != "" { // or else the item stands for a failure
				item.Load = func(ctx context.Context) (*skill.Bundle, error) {
					if !within(name, folder) {
						return nil, errNotPlain
					}
					b, err := load(ctx)
					if part, _ := filepath.Rel(w.Inbox, folder); w.unsettled(e, filepath.ToSlash(part)) {
						return nil, errUnsettled
					}
					return b, err
				}
			}
			if !yield(item) {
				return
			}
		}
	}
}

func (w *watcher) findInFile(ctx context.Context, e *entry, name string) ([]quarantine.Item, error) {
	u := wire.Upload{Source: name, Name: e.name, Origin: skill.Origin{Source: name}}
	var err error
	if u.Receipt, err = w.read(e.name+source.ReceiptSuffix, 16<<20); errors.Is(err, fs.ErrNotExist) || err == nil {
		// An archive may be a little larger than the skill in it.
		u.Data, err = w.read(e.name, w.limits().BundleBytes+4<<20)
	}
	switch {
	case w.unsettled(e, e.name):
		return nil, errUnsettled
	case errors.As(err, new(*fileset.LimitError)):
		return []quarantine.Item{u.Unread(err)}, nil
	case err != nil:
		return nil, err
	}

	items, _ := w.Workers.Unpack(ctx, u)
	if b, err := items[0].Load(ctx); err == nil && damaged(b) && !w.Once && time.Since(e.since) < damagedWait*w.Settle {
		return nil, errUnsettled
	}
	if len(items) == 1 && u.Receipt == nil { // the folder around a skill often has its version in its name
		items[0].Origin = u.Origin
	}
	return items, nil
}

func damaged(b *skill.Bundle) bool {
	return len(b.Files()) == 0 && slices.ContainsFunc(b.Omitted(), func(o skill.Omission) bool { return o.Cause == skill.Unreadable })
}

// readFlags keep a pipe that has taken a file's place from blocking the open.
const readFlags = os.O_RDONLY | syscall.O_NONBLOCK

func (w *watcher) read(name string, limit int64) ([]byte, error) {
	info, err := w.root.Lstat(name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errNotPlain
	case info.Size() > limit:
		return nil, &fileset.LimitError{Limit: w.limits().BundleBytes, Unit: "bytes"}
	}
	file, err := w.root.OpenFile(name, readFlags, 0)
	if err != nil {
		return nil, err
	}
	data := make([]byte, info.Size())
	_, err = io.ReadFull(file, data)
	return data, errors.Join(err, file.Close())
}
