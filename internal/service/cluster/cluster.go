// Package cluster shares the examining of skills through NATS JetStream. A
// [Dispatcher] puts requests of package wire on a work queue, any number of
// processes [Work] through them, and the replies come back on a second queue. A
// message too large for NATS goes by way of its object store.
//
// A job is acknowledged only once its reply is stored, and a dispatcher offers
// it again until it has that reply. So any job may be done twice, which is
// harmless: a worker changes nothing, and a second reply finds nobody waiting.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/skillcdr/skillcdr/internal/service/wire"
)

// Options say how to reach the cluster, and on what basis to take part.
type Options struct {
	URL         string // one or several, with commas between
	Token       string
	Credentials string // the path of a NATS credentials file
	CA          string // the path of the certificates to trust instead of the system's

	Basis      wire.Basis
	MaxMessage int64
	// Lease is how long a worker may be silent before its job goes to another.
	// The service's counts.
	Lease time.Duration
	Log   *slog.Logger
}

// DefaultLease is a lease that a busy machine does not let run out by accident.
const DefaultLease = 10 * time.Second

// Subjects end in the dispatcher's name and the job's.
const (
	jobStream     = "SKILLCDR_JOBS"
	jobSubjects   = "skillcdr.jobs."
	replyStream   = "SKILLCDR_REPLIES"
	replySubjects = "skillcdr.replies."
	bucket        = "skillcdr"
	workers       = "workers" // the one consumer of jobs

	basisKey     = "skillcdr.basis" // in the metadata of that consumer
	objectHeader = "Skillcdr-Object"

	// life is how long NATS keeps what a dispatcher that has gone left behind.
	life       = time.Hour
	retryPause = 250 * time.Millisecond
)

// A link is a connection that outlasts the server at its other end.
type link struct {
	Options
	conn *nats.Conn
	js   jetstream.JetStream
}

func connect(o Options) (*link, error) {
	options, err := o.security()
	if err != nil {
		return nil, err
	}
	conn, err := nats.Connect(o.URL, append(options,
		nats.Name("skillcdr"), nats.MaxReconnects(-1), nats.ReconnectWait(retryPause), nats.IgnoreAuthErrorAbort(),
		nats.ReconnectBufSize(-1), // fail at once, since every step is retried
		nats.NoCallbacksAfterClientClose(),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) { o.Log.Warn("lost NATS", "error", err) }),
		nats.ReconnectHandler(func(*nats.Conn) { o.Log.Info("reached NATS again") }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { o.Log.Warn("NATS", "error", err) }),
	)...)
	if err != nil {
		return nil, fmt.Errorf("connecting to NATS: %w", err)
	}
	js, err := jetstream.New(conn)
	if err != nil {
		conn.Close()
		return nil, err
	}
	return &link{o, conn, js}, nil
}

// security refuses a server off loopback that would take anyone's word: whoever
// can write to the queues decides what is signed.
func (o Options) security() (options []nats.Option, err error) {
	secure := true
	for address := range strings.SplitSeq(o.URL, ",") {
		if address = strings.TrimSpace(address); !strings.Contains(address, "://") {
			address = "nats://" + address
		}
		u, err := url.Parse(address)
		if err != nil || u.Hostname() == "" {
			return nil, errors.New("the address of NATS is malformed") // and may hold a password
		}
		if ip, _ := netip.ParseAddr(u.Hostname()); !ip.IsLoopback() && u.Hostname() != "localhost" &&
			(u.Scheme != "tls" || u.User.Username() == "" && o.Token == "" && o.Credentials == "") {
			return nil, fmt.Errorf("%q is not a loopback address, so NATS needs a tls:// address and credentials", u.Hostname())
		}
		secure = secure && u.Scheme == "tls"
	}
	if !secure {
		options = append(options, nats.IgnoreDiscoveredServers()) // they need not be on loopback
	}
	if o.Token != "" {
		options = append(options, nats.Token(o.Token))
	}
	if o.Credentials != "" {
		options = append(options, nats.UserCredentials(o.Credentials))
	}
	if o.CA != "" {
		options = append(options, nats.RootCAs(o.CA))
	}
	return options, nil
}

// publish stores a message under a subject. It is no error if one is there already.
func (l *link) publish(ctx context.Context, subject string, message []byte) error {
	msg := &nats.Msg{Subject: subject, Data: message}
	if int64(len(message)) > l.conn.MaxPayload()/2 {
		store, err := l.js.ObjectStore(ctx, bucket)
		if err != nil {
			return err
		}
		if _, err = store.GetInfo(ctx, subject); errors.Is(err, jetstream.ErrObjectNotFound) {
			_, err = store.PutBytes(ctx, subject, message)
		}
		if err != nil {
			return err
		}
		msg.Data, msg.Header = nil, nats.Header{objectHeader: {"true"}}
	}
	_, err := l.js.PublishMsg(ctx, msg, jetstream.WithExpectLastSequencePerSubject(0))
	if refusal, ok := errors.AsType[*jetstream.APIError](err); ok && refusal.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequence {
		return nil
	}
	return err
}

// errLost means that a message's content cannot be had, now or later.
var errLost = errors.New("its content is gone or too large")

// open returns what was published.
func (l *link) open(ctx context.Context, msg jetstream.Msg) ([]byte, error) {
	if msg.Headers().Get(objectHeader) == "" {
		return msg.Data(), nil
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	store, err := l.js.ObjectStore(ctx, bucket)
	if err != nil {
		return nil, err
	}
	info, err := store.GetInfo(ctx, msg.Subject())
	if errors.Is(err, jetstream.ErrObjectNotFound) || err == nil && info.Size > uint64(l.MaxMessage) {
		return nil, errLost
	} else if err != nil {
		return nil, err
	}
	return store.GetBytes(ctx, msg.Subject())
}

// finish takes a message off its queue. A failure costs only a redelivery, or
// space until the object expires.
func (l *link) finish(ctx context.Context, msg jetstream.Msg) {
	if msg.Headers().Get(objectHeader) != "" {
		if store, err := l.js.ObjectStore(ctx, bucket); err == nil {
			_ = store.Delete(ctx, msg.Subject())
		}
	}
	_ = msg.Ack()
}

// pause waits, and reports whether ctx is still alive.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
