package cluster

import (
	"context"
	"crypto/tls"
	"encoding/pem"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/skillcdr/skillcdr"
	"github.com/skillcdr/skillcdr/internal/service/servicetest"
	"github.com/skillcdr/skillcdr/internal/service/wire"
	"github.com/skillcdr/skillcdr/policy"
	"github.com/skillcdr/skillcdr/skill"
)

var check = servicetest.Check

type rig struct {
	*testing.T
	Options
	config server.Options
	nats   *server.Server
	local  *wire.Client // does a worker's part
	remote wire.Client
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	r := &rig{T: t, local: servicetest.Client(t, policy.Default())}
	r.config = server.Options{Host: "127.0.0.1", Port: -1, JetStream: true, StoreDir: t.TempDir(), MaxPayload: 256 << 10, NoSigs: true}
	r.Options = Options{Basis: r.local.Basis, MaxMessage: 1 << 20, Lease: 500 * time.Millisecond, Log: slog.New(slog.DiscardHandler)}
	t.Cleanup(func() { r.stopNATS() })
	return r
}

func (r *rig) startNATS() *rig {
	var err error
	r.nats, err = server.NewServer(r.config.Clone())
	check(r.T, err)
	if r.nats.Start(); !r.nats.ReadyForConnections(time.Minute) {
		r.Fatal("NATS did not start")
	}
	r.config.Port, r.URL = r.nats.Addr().(*net.TCPAddr).Port, r.nats.ClientURL()
	return r
}

func (r *rig) stopNATS() {
	r.nats.Shutdown()
	r.nats.WaitForShutdown()
}

func (r *rig) dispatch() *Dispatcher {
	d, err := Dispatch(r.Context(), r.Options)
	check(r.T, err)
	r.Cleanup(func() { check(r.T, d.Close()) })
	r.remote = *r.local
	r.remote.Examiner = d
	return d
}

// work starts a worker, which ends with the test.
func (r *rig) work(pool wire.Transport) <-chan error {
	done, o := make(chan error, 1), r.Options
	var worker sync.WaitGroup
	worker.Go(func() { done <- Work(r.Context(), o, pool, 2) })
	r.Cleanup(worker.Wait)
	return done
}

func (r *rig) examine(body string) *skill.Result {
	ctx, cancel := context.WithTimeout(r.Context(), 90*time.Second)
	defer cancel()
	return r.remote.Examine(ctx, servicetest.Bundle("notes", body), skillcdr.Circumstances{})
}

func (r *rig) expectCleared(body string) {
	r.Helper()
	if result := r.examine(body); result.Verdict != skill.Cleared || result.Rebuilt == nil {
		r.Errorf("got %+v", result)
	}
}

func TestWorkIsSharedAndLeavesNothing(t *testing.T) {
	r := newRig(t).startNATS()
	r.work(r.local.Examiner) // before there is a queue
	d := r.dispatch()
	r.work(r.local.Examiner)
	var jobs sync.WaitGroup
	for i := range 20 {
		jobs.Go(func() { r.expectCleared(fmt.Sprint(servicetest.Harmless, i)) })
	}
	jobs.Wait()
	r.expectCleared(strings.Repeat("Summarise the notes.\n\n", 15_000) + servicetest.Harmless) // past MaxPayload both ways
	if result := r.examine(servicetest.Harmful); result.Verdict != skill.Rejected {
		t.Errorf("got %+v", result)
	}

	servicetest.Await(t, "empty queues", func() bool {
		var left uint64
		for stream := range d.js.ListStreams(t.Context()).Info() {
			left += stream.State.Bytes
		}
		return left < 4096 // a deleted object leaves a marker
	})
}

func TestJobOutlastsNATS(t *testing.T) {
	for _, storage := range []string{"kept", "lost"} {
		t.Run(storage, func(t *testing.T) {
			r := newRig(t).startNATS()
			d := r.dispatch()
			taken, resume := make(chan struct{}, 100), make(chan struct{})
			r.work(servicetest.Transport(func(ctx context.Context, request []byte) ([]byte, error) {
				taken <- struct{}{}
				<-resume
				return r.local.Examiner.Do(ctx, request)
			}))
			var job sync.WaitGroup
			job.Go(func() { r.expectCleared(servicetest.Harmless) })
			<-taken
			r.stopNATS()
			close(resume)
			servicetest.Await(t, "the loss to show", func() bool { return d.Ready() != nil })
			if storage == "lost" {
				check(t, os.RemoveAll(r.config.StoreDir))
			}
			r.startNATS()
			job.Wait()
		})
	}
}

func TestJobThatOutlastsWorkers(t *testing.T) {
	for deaths, want := range map[int]skill.Verdict{maxAttempts - 1: skill.Cleared, maxAttempts: skill.Held} {
		t.Run(string(want), func(t *testing.T) {
			r := newRig(t).startNATS()
			queue, err := r.dispatch().js.Consumer(t.Context(), jobStream, workers)
			check(t, err)
			result := make(chan *skill.Result)
			go func() { result <- r.examine(servicetest.Harmless) }()
			for range deaths { // to NATS, a worker that dies is one that takes a job and says nothing
				_, err := queue.Next(jetstream.FetchMaxWait(time.Minute))
				check(t, err)
			}
			r.work(r.local.Examiner)
			if got := <-result; got.Verdict != want || got.Incomplete != (want == skill.Held) {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestWorkerWithAnotherBasisIsRefused(t *testing.T) {
	r := newRig(t).startNATS()
	r.dispatch()
	old := r.work(r.local.Examiner)
	r.expectCleared(servicetest.Harmless)

	r.Basis.Catalogue = "other"
	expect := func(err error, text string) {
		t.Helper()
		if !errors.As(err, new(*RefusedError)) || !strings.Contains(err.Error(), text) {
			t.Errorf("got %v, want a refusal with %q", err, text)
		}
	}
	expect(<-r.work(r.local.Examiner), "the worker has catalogue other")
	r.dispatch() // an upgraded service
	expect(<-old, "and the service other")
}

func TestTLSAndToken(t *testing.T) {
	site := httptest.NewTLSServer(nil) // for its certificate
	site.Close()
	r := newRig(t)
	r.config.TLSConfig, r.config.TLSTimeout = &tls.Config{Certificates: site.TLS.Certificates}, 30
	r.config.Authorization, r.config.AuthTimeout = "secret", 30
	r.CA = filepath.Join(t.TempDir(), "ca.pem")
	check(t, os.WriteFile(r.CA, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: site.Certificate().Raw}), 0o600))
	if _, err := Dispatch(t.Context(), r.startNATS().Options); err == nil {
		t.Fatal("no token was needed")
	}
	r.Token = "secret"
	r.dispatch()
	r.work(r.local.Examiner)
	r.expectCleared(servicetest.Harmless)
}

func TestOffLoopbackNeedsTLSAndCredentials(t *testing.T) {
	for o, allowed := range map[Options]bool{
		{URL: "nats://127.0.0.1:4222, [::1]:4222,localhost"}:  true,
		{URL: "tls://user:word@nats.example.com"}:             true,
		{URL: "tls://nats.example.com", Token: "t"}:           true,
		{URL: "tls://nats.example.com", Credentials: "creds"}: true,
		{URL: "tls://nats.example.com"}:                       false,
		{URL: "nats://user:word@nats.example.com"}:            false,
		{URL: "127.0.0.1,203.0.113.7", Token: "t"}:            false,
		{URL: "nats://localhost.example.com"}:                 false,
		{URL: "nats://user:word@:4222"}:                       false,
	} {
		if _, err := o.security(); (err == nil) != allowed || err != nil && strings.Contains(err.Error(), "word") {
			t.Errorf("%+v gives %v", o, err)
		}
	}
}
