package skillcdr

import (
	"context"
	"fmt"
	"iter"
	"runtime"
	"sync/atomic"

	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/skill"
)

// An Item is a skill that has been located but not yet read. A
// [quarantine.Finder] makes them.
type Item = quarantine.Item

// A SourceError says that one item of a batch gave no skill to judge.
type SourceError struct {
	Source string
	Err    error
}

func (e *SourceError) Error() string { return fmt.Sprintf("%q: %v", e.Source, e.Err) }
func (e *SourceError) Unwrap() error { return e.Err }

// Scan examines items, jobs at a time or one a core if jobs is 0, and yields
// their results in the order of items, in bounded memory. An item that cannot
// be loaded yields a [*SourceError] and the batch goes on. If ctx ends first,
// the last thing yielded is its cause. items runs on another goroutine.
func (p *Pipeline) Scan(ctx context.Context, items iter.Seq[Item], jobs int, c Circumstances) iter.Seq2[*skill.Result, error] {
	return inOrder(ctx, items, jobs, func(ctx context.Context, item Item) (*skill.Result, int64, error) {
		b, err := item.Load(ctx)
		if err != nil {
			return nil, 0, &SourceError{item.Source, err}
		}
		r := p.Examine(ctx, b, c)
		r.Source = item.Source
		return r, b.Size(), nil
	})
}

// How far work may run ahead of a slow item or a slow consumer. A result
// retains a few times the size of its input.
const (
	backlogItems = 1024
	backlogBytes = 16 << 20
)

// inOrder calls work on each input in parallel and yields the outputs in order.
// work also returns the size of what it read. When the sequence ends, no call
// of work is running.
func inOrder[In, Out any](ctx context.Context, inputs iter.Seq[In], jobs int,
	work func(context.Context, In) (Out, int64, error),
) iter.Seq2[Out, error] {
	type outcome struct {
		out  Out
		size int64
		err  error
	}
	if jobs <= 0 {
		jobs = runtime.GOMAXPROCS(0)
	}
	return func(yield func(Out, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		var (
			queue   = make(chan chan outcome, backlogItems)
			running = make(chan struct{}, jobs)
			backlog atomic.Int64 // the size of what is done but not yet yielded
			drained = make(chan struct{}, 1)
		)
		defer func() {
			// The goroutine below is not waited for: inputs may be blocked on a terminal.
			cancel()
			for range jobs {
				running <- struct{}{}
			}
		}()

		go func() {
			defer close(queue)
			for in := range inputs {
				for backlog.Load() > backlogBytes && ctx.Err() == nil {
					receive(ctx, drained)
				}
				done := make(chan outcome, 1)
				if !send(ctx, queue, done) || !send(ctx, running, struct{}{}) {
					return
				}
				go func() {
					out, size, err := work(ctx, in)
					backlog.Add(size)
					done <- outcome{out, size, err}
					<-running
				}()
			}
		}()

		for {
			done, ok := receive(ctx, queue)
			var o outcome
			if ok {
				o, _ = receive(ctx, done)
			}
			if ctx.Err() != nil { // what was cut short is no verdict on its skill
				yield(*new(Out), context.Cause(ctx))
				return
			}
			if !ok || !yield(o.out, o.err) {
				return
			}
			backlog.Add(-o.size)
			select {
			case drained <- struct{}{}:
			default:
			}
		}
	}
}

func send[T any](ctx context.Context, c chan<- T, v T) bool {
	select {
	case c <- v:
		return true
	case <-ctx.Done():
		return false
	}
}

func receive[T any](ctx context.Context, c <-chan T) (v T, ok bool) {
	select {
	case v, ok = <-c:
	case <-ctx.Done():
	}
	return v, ok
}
