// Package pool parses in child processes of the same program. A child gets no
// key, no environment and a cap on its memory; on Linux, Landlock also takes the
// file system and the network from it. One that dies or hangs costs only its job.
//
// Parent and child exchange frames over standard input and output: a length as
// four big-endian bytes, then a message of package wire. The first frame each
// way sets the child up.
package pool

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/skillcdr/skillcdr/policy"
)

// Options describe the workers.
type Options struct {
	// Args make this program call [Serve]. The first is the program's name.
	Args    []string
	Tool    string
	Policy  *policy.Policy
	Workers int
	Memory  int64         // the most that one worker may use, in bytes
	Timeout time.Duration // for one job
}

// A Pool is a fixed number of workers. It is safe for concurrent use.
type Pool struct {
	options Options
	// idle has one element for each worker that is not at work. A nil stands for
	// one that has ended, and is started when it is next needed.
	idle     chan *process
	confined bool
	lost     atomic.Int64
}

// Start starts the workers.
func Start(ctx context.Context, o Options) (*Pool, error) {
	first, err := start(ctx, o)
	if err != nil {
		return nil, err
	}
	p := &Pool{options: o, idle: make(chan *process, o.Workers), confined: first.confined}
	p.idle <- first
	for range o.Workers - 1 {
		p.idle <- nil
	}
	return p, nil
}

// Confined reports whether the kernel keeps the workers from the file system.
func (p *Pool) Confined() bool { return p.confined }

// Lost returns how many workers have died, hung or run out of memory.
func (p *Pool) Lost() int64 { return p.lost.Load() }

// Do implements [wire.Transport].
func (p *Pool) Do(ctx context.Context, request []byte) (reply []byte, err error) {
	var worker *process
	select {
	case worker = <-p.idle:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	defer func() { p.idle <- worker }()

	// A death may be none of the job's doing, so it gets one more worker.
	for range 2 {
		if worker == nil {
			if worker, err = start(ctx, p.options); err != nil {
				return nil, err
			}
		}
		if reply, err = worker.call(ctx, request, p.options.Timeout); err == nil {
			return reply, nil
		}
		if worker = nil; ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if p.lost.Add(1); !errors.Is(err, errDied) {
			break
		}
	}
	return nil, err
}

// Close waits for the jobs in hand and ends the workers.
func (p *Pool) Close() error {
	for range cap(p.idle) {
		if worker := <-p.idle; worker != nil {
			worker.stop()
		}
	}
	return nil
}
