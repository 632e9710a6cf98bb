// Package service is the HTTP interface to the pipeline, as openapi.yaml
// describes it. It parses no upload, fetches no address, serves no quarantined
// file and approves nothing.
//
// An upload is either refused or seen through. One that is to be vetted is
// written to disk before any work is done on it, and is taken up again by the
// next start if the service is killed first.
package service

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/skillcdr/skillcdr"
	"github.com/skillcdr/skillcdr/internal/service/wire"
	"github.com/skillcdr/skillcdr/sign"
)

// Config is what a service works with.
type Config struct {
	Workers *wire.Client
	Vetter  *skillcdr.Vetter // its Examine is that of Workers
	Key     *sign.PublicKey
	State   string
	Target  skillcdr.VetOptions
	Now     func() time.Time // gives each job its date

	Token string
	TLS   *tls.Config // nil for plain HTTP
	Limits

	Ready       func() error // says why no work can be done now
	WorkersLost func() int64
	Log         *slog.Logger
}

// Limits bound what callers can make a service hold or wait for.
type Limits struct {
	Queue      int   // uploads that are arriving, waiting or being worked on
	QueueBytes int64 // their size together
	Active     int   // how many of them are unpacked at once
	// Patience is how long a transfer may stall, or lag behind [minRate].
	Patience time.Duration
	// Drain is how long the jobs in hand get once the service is told to stop.
	Drain time.Duration
}

// DefaultLimits returns the limits for a service with that many workers.
func DefaultLimits(workers int) Limits {
	return Limits{Queue: 256, QueueBytes: 256 << 20, Active: 4 * workers, Patience: 10 * time.Second, Drain: 25 * time.Second}
}

type server struct {
	Config
	token   [sha256.Size]byte
	spool   spool
	metrics *metrics

	work    context.Context // ends when the time to drain is up
	jobs    sync.WaitGroup
	active  chan struct{}
	mu      sync.Mutex
	queued  int
	bytes   int64
	latest  map[string]*job // by source, the last job that is not done
	pending map[string]bool // by id
}

// Serve answers requests until ctx ends, and then drains. It closes l.
func Serve(ctx context.Context, l net.Listener, c Config) error {
	work, abandon := context.WithCancelCause(context.WithoutCancel(ctx))
	defer abandon(nil)
	s := &server{
		Config: c, token: sha256.Sum256([]byte(c.Token)), spool: spool(filepath.Join(c.State, "jobs")), metrics: newMetrics(),
		work: work, active: make(chan struct{}, c.Active), latest: map[string]*job{}, pending: map[string]bool{},
	}
	if _, err := s.Vetter.Publish(s.Target.Out); err != nil {
		return errors.Join(err, l.Close())
	}
	if err := s.resume(); err != nil {
		return errors.Join(err, l.Close())
	}
	s.jobs.Go(func() { s.sweep(ctx) })

	web := &http.Server{
		Handler:        s.handler(),
		BaseContext:    func(net.Listener) context.Context { return work },
		ReadTimeout:    c.Patience, // an upload extends it
		IdleTimeout:    2 * time.Minute,
		MaxHeaderBytes: 16 << 10,
		ErrorLog:       slog.NewLogLogger(c.Log.Handler(), slog.LevelWarn),
	}
	if c.TLS != nil {
		l = tls.NewListener(l, c.TLS)
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(l) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	s.Log.Info("draining")
	defer time.AfterFunc(c.Drain, func() { abandon(errStopping) }).Stop()
	// Callers whose jobs are abandoned get a moment to hear so.
	last, cancel := context.WithTimeout(context.Background(), c.Drain+2*time.Second)
	defer cancel()
	if web.Shutdown(last) != nil {
		_ = web.Close() // only a connection's own error is left to report
	}
	s.jobs.Wait()
	return nil
}

// A route is one operation of openapi.yaml.
type route struct {
	pattern string
	answer  func(http.ResponseWriter, *http.Request) answer
	open    bool // it needs no token
}

func (s *server) routes() []route {
	return []route{
		{pattern: "POST /v1/scan", answer: s.postScan},
		{pattern: "POST /v1/vet", answer: s.postVet},
		{pattern: "GET /v1/jobs/{id}", answer: s.getJob},
		{pattern: "GET /v1/skills/{digest}", answer: s.getVerdict},
		{pattern: "GET /v1/skills/{digest}/bundle", answer: s.getBundle},
		{pattern: "GET /v1/skills/{digest}/clearance", answer: s.getClearance},
		{pattern: "GET /v1/key", answer: s.getKey},
		{pattern: "GET /v1/revocations", answer: s.getRevocations},
		{pattern: "GET /v1/openapi.yaml", answer: getDescription},
		{pattern: "GET /metrics", answer: s.getMetrics},
		{pattern: "GET /healthz", answer: getHealth, open: true},
		{pattern: "GET /readyz", answer: s.getReadiness, open: true},
	}
}

func (s *server) handler() http.Handler {
	mux := http.NewServeMux()
	for _, route := range s.routes() {
		_, path, _ := strings.Cut(route.pattern, " ")
		mux.HandleFunc(route.pattern, func(w http.ResponseWriter, r *http.Request) {
			start := time.Now()
			var a answer
			if route.open || s.authorized(r) {
				a = route.answer(w, r)
			} else {
				w.Header().Set("WWW-Authenticate", "Bearer")
				a = failure(http.StatusUnauthorized, errors.New("the bearer token is missing or wrong"))
			}
			s.metrics.request(path, a.Status, time.Since(start))
			s.send(w, a)
		})
	}
	return mux
}

func (s *server) authorized(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	sum := sha256.Sum256([]byte(token)) // so that not even the length shows in the time taken
	return strings.EqualFold(scheme, "Bearer") && token != "" && subtle.ConstantTimeCompare(sum[:], s.token[:]) == 1
}
