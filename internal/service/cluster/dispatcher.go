package cluster

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/skillcdr/skillcdr/internal/service/wire"
)

// A Dispatcher is the service's end of a cluster. It is safe for concurrent use.
type Dispatcher struct {
	*link
	name    string
	waiting sync.Map // by job, a chan []byte
	stop    func()
}

// Dispatch joins a cluster, making its queues if need be. From then on the
// cluster takes only workers with the basis of o.
func Dispatch(ctx context.Context, o Options) (*Dispatcher, error) {
	l, err := connect(o)
	if err != nil {
		return nil, err
	}
	d := &Dispatcher{link: l, name: rand.Text()}
	replies, err := d.prepare(ctx)
	if err != nil {
		l.conn.Close()
		return nil, fmt.Errorf("setting up JetStream: %w", err)
	}

	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx)) // replies are needed while the service drains
	var collector sync.WaitGroup
	collector.Go(func() {
		for ctx.Err() == nil {
			if replies != nil {
				d.collect(ctx, replies)
			}
			if pause(ctx, retryPause) {
				replies, _ = d.prepare(ctx) // NATS may have come back empty
			}
		}
	})
	d.stop = func() { cancel(); collector.Wait() }
	return d, nil
}

// Ready returns an error while NATS cannot be reached.
func (d *Dispatcher) Ready() error {
	if !d.conn.IsConnected() {
		return errors.New("NATS cannot be reached")
	}
	return nil
}

// Do implements [wire.Transport]. It waits for as long as there is no worker or no NATS.
func (d *Dispatcher) Do(ctx context.Context, request []byte) ([]byte, error) {
	ticket, err := wire.TicketOf(request)
	if err != nil {
		return nil, err
	}
	reply := make(chan []byte, 1)
	d.waiting.Store(ticket.Job, reply)
	defer d.waiting.Delete(ticket.Job)

	for failures := 0; ; {
		wait := 2 * d.Lease
		if err := d.publish(ctx, jobSubjects+d.name+"."+ticket.Job, request); err != nil {
			if failures++; failures == 20 && d.conn.IsConnected() {
				d.Log.Warn("a job cannot be queued", "error", err)
			}
			wait = retryPause
		}
		select {
		case message := <-reply:
			return message, nil
		case <-time.After(wait):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// Close takes this dispatcher's jobs off the queue, and leaves the cluster.
func (d *Dispatcher) Close() error {
	d.stop()
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	// What stays behind expires.
	if jobs, err := d.js.Stream(ctx, jobStream); err == nil {
		_ = jobs.Purge(ctx, jetstream.WithPurgeSubject(jobSubjects+d.name+".*"))
	}
	_ = d.js.DeleteConsumer(ctx, replyStream, d.name)
	d.conn.Close()
	return nil
}

// prepare makes what is missing, and returns the consumer of this dispatcher's
// replies. A stream that exists keeps the operator's settings, such as its replicas.
func (d *Dispatcher) prepare(ctx context.Context) (jetstream.Consumer, error) {
	for _, queue := range [][2]string{{jobStream, jobSubjects}, {replyStream, replySubjects}} {
		_, err := d.js.CreateStream(ctx, jetstream.StreamConfig{
			Name: queue[0], Subjects: []string{queue[1] + "*.*"}, Retention: jetstream.WorkQueuePolicy, MaxAge: life,
		})
		if err != nil && !errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) {
			return nil, err
		}
	}
	_, err := d.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: bucket, TTL: life})
	if err != nil && !errors.Is(err, jetstream.ErrBucketExists) {
		return nil, err
	}
	basis, err := json.Marshal(d.Basis)
	if err != nil {
		return nil, err
	}
	if _, err := d.js.CreateOrUpdateConsumer(ctx, jobStream, jetstream.ConsumerConfig{
		Durable: workers, AckWait: d.Lease, MaxAckPending: -1, MaxWaiting: 1 << 14, Metadata: map[string]string{basisKey: string(basis)},
	}); err != nil {
		return nil, err
	}
	return d.js.CreateOrUpdateConsumer(ctx, replyStream, jetstream.ConsumerConfig{
		Durable: d.name, FilterSubject: replySubjects + d.name + ".*", AckWait: d.Lease, InactiveThreshold: life,
	})
}

// collect hands replies to those who wait for them, until something goes wrong.
func (d *Dispatcher) collect(ctx context.Context, replies jetstream.Consumer) {
	messages, err := replies.Messages(jetstream.PullMaxMessages(64), jetstream.PullHeartbeat(time.Second))
	if err != nil {
		return
	}
	defer messages.Stop()
	for {
		msg, err := messages.Next(jetstream.NextContext(ctx))
		if err != nil {
			return
		}
		job := msg.Subject()[strings.LastIndexByte(msg.Subject(), '.')+1:]
		if waiter, ok := d.waiting.Load(job); ok {
			message, err := d.open(ctx, msg)
			if errors.Is(err, errLost) {
				message = wire.Refusal(wire.Ticket{}, fmt.Errorf("reading the worker's reply: %w", err))
			} else if err != nil {
				continue // it comes again
			}
			select {
			case waiter.(chan []byte) <- message:
			default:
			}
		}
		d.finish(ctx, msg)
	}
}
