package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"github.com/skillcdr/skillcdr/internal/service/wire"
)

const (
	// maxAttempts is how many workers a job may outlast before its skill is held.
	maxAttempts = 4
	// drainTime is how long the jobs in hand get once a worker is told to stop.
	drainTime = 25 * time.Second
)

// A RefusedError says that a worker does not have the service's basis.
type RefusedError struct{ Difference error }

func (e *RefusedError) Error() string { return "refused: " + e.Difference.Error() }

type worker struct {
	*link
	pool  wire.Transport
	state atomic.Value // what was last logged of joining, a string
}

// Work passes jobs to pool, so many at a time, until ctx ends. It waits for a
// service to appear. It fails only if NATS cannot be reached at first, or with a
// [*RefusedError].
func Work(ctx context.Context, o Options, pool wire.Transport, jobs int) error {
	l, err := connect(o)
	if err != nil {
		return err
	}
	defer l.conn.Close() // which sends the last acknowledgements
	w := &worker{link: l, pool: pool}

	group, ctx := errgroup.WithContext(ctx)
	work, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(drainTime, abandon) })()
	for range jobs {
		group.Go(func() error { return w.run(ctx, work) })
	}
	return group.Wait()
}

// run takes one job at a time until ctx ends. The job in hand goes on until work does.
func (w *worker) run(ctx, work context.Context) error {
	for ctx.Err() == nil {
		queue, err := w.join(ctx)
		// Joining again after each idle spell or failure notices a new service.
		for err == nil && ctx.Err() == nil {
			var msg jetstream.Msg
			if msg, err = queue.Next(jetstream.FetchMaxWait(time.Second)); err == nil {
				err = w.do(work, msg, queue.CachedInfo().Config.AckWait)
			}
		}
		if _, ok := errors.AsType[*RefusedError](err); ok {
			return err
		}
		if !errors.Is(err, nats.ErrTimeout) {
			pause(ctx, retryPause)
		}
	}
	return nil
}

// join returns the queue, if this worker has the basis that the service has set on it.
func (w *worker) join(ctx context.Context) (jetstream.Consumer, error) {
	const waiting, working = "waiting for a service", "taking jobs"
	queue, err := w.js.Consumer(ctx, jobStream, workers)
	if err != nil {
		if ctx.Err() == nil && w.state.Swap(waiting) != waiting {
			w.Log.Info(waiting, "cause", err)
		}
		return nil, err
	}
	var service wire.Basis
	_ = json.Unmarshal([]byte(queue.CachedInfo().Config.Metadata[basisKey]), &service) // what cannot be read does not match
	if err := w.Basis.Match(service); err != nil {
		return nil, &RefusedError{err}
	}
	if w.state.Swap(working) != working {
		w.Log.Info(working)
	}
	return queue, nil
}

// do answers one job. After an error the job goes back on the queue.
func (w *worker) do(ctx context.Context, msg jetstream.Msg, lease time.Duration) error {
	alive, done := context.WithCancel(ctx)
	defer done()
	go func() {
		for pause(alive, lease/3) {
			_ = msg.InProgress() // at worst another worker does the job too
		}
	}()

	reply, err := w.answer(ctx, msg)
	if err == nil {
		err = w.publish(ctx, replySubjects+strings.TrimPrefix(msg.Subject(), jobSubjects), reply)
	}
	if err != nil {
		w.Log.Warn("giving a job back", "error", err)
		_ = msg.Nak() // or else its lease runs out
		return err
	}
	w.finish(ctx, msg)
	return nil
}

func (w *worker) answer(ctx context.Context, msg jetstream.Msg) ([]byte, error) {
	refuse := func(cause error) ([]byte, error) {
		w.Log.Warn("a skill will be held", "cause", cause)
		return wire.Refusal(wire.Ticket{Basis: w.Basis}, cause), nil
	}
	// This comes before anything that the job could have made a worker die of.
	if about, err := msg.Metadata(); err == nil && about.NumDelivered > maxAttempts {
		return refuse(fmt.Errorf("%d workers took the job and none finished it", maxAttempts))
	}
	request, err := w.open(ctx, msg)
	if errors.Is(err, errLost) {
		return refuse(fmt.Errorf("reading the job: %w", err))
	} else if err != nil {
		return nil, err
	}
	// Either this worker is out of date, or the job is, and the pool will refuse it.
	if ticket, err := wire.TicketOf(request); err == nil && ticket.Basis != w.Basis {
		if _, err := w.join(ctx); err != nil {
			return nil, err
		}
	}
	reply, err := w.pool.Do(ctx, request)
	if err != nil && ctx.Err() == nil {
		return refuse(err)
	}
	return reply, err
}
