package service

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/skillcdr/skillcdr"
	"github.com/skillcdr/skillcdr/internal/service/wire"
	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/skill"
)

// A job is an upload that has been accepted for vetting. It does not depend on
// its caller staying.
type job struct {
	id       string
	upload   wire.Upload
	place    *place
	detached bool // the answer is kept on disk, because nobody waits for it

	done   chan struct{}
	answer answer
}

func (s *server) postScan(w http.ResponseWriter, r *http.Request) answer {
	u, place, refusal := s.receive(w, r)
	if place == nil {
		return refusal
	}
	defer place.leave()
	return s.judge(r.Context(), "scan", u, func(item quarantine.Item, b *skill.Bundle) (*skill.Result, error) {
		result := s.Workers.Scan(r.Context(), b, skillcdr.Circumstances{Date: s.Now()})
		result.Source = item.Source
		return result, nil
	})
}

func (s *server) postVet(w http.ResponseWriter, r *http.Request) answer {
	u, place, refusal := s.receive(w, r)
	if place == nil {
		return refusal
	}
	j := &job{id: newJobID(), upload: u, place: place, detached: strings.Contains(r.Header.Get("Prefer"), "respond-async")}
	if err := s.spool.put(j); err != nil {
		place.leave()
		return s.fault(err)
	}
	s.start(j)
	if j.detached {
		w.Header().Set("Location", "/v1/jobs/"+j.id)
		return object(http.StatusAccepted, "job", j.id)
	}
	<-j.done
	return j.answer
}

func (s *server) getJob(_ http.ResponseWriter, r *http.Request) answer {
	id := r.PathValue("id")
	s.mu.Lock()
	pending := s.pending[id]
	s.mu.Unlock()
	if pending {
		return object(http.StatusAccepted, "job", id)
	}
	a, err := s.spool.answer(id)
	if errors.Is(err, fs.ErrNotExist) {
		return failure(http.StatusNotFound, errors.New("there is no such job, or its answer has expired"))
	} else if err != nil {
		return s.fault(err)
	}
	return a
}

// resume starts the jobs that an earlier run accepted and did not finish.
func (s *server) resume() error {
	jobs, err := s.spool.unfinished()
	if err != nil {
		return err
	}
	if len(jobs) > 0 {
		s.Log.Info("resuming", "jobs", len(jobs))
	}
	for _, j := range jobs {
		j.place, j.detached = s.enter(true), true
		j.place.grow(len(j.upload.Data))
		s.start(j)
	}
	return nil
}

// start runs a job after those of the same source, so that an old version
// never lands on a new one.
func (s *server) start(j *job) {
	j.done = make(chan struct{})
	s.mu.Lock()
	before := s.latest[j.upload.Source]
	s.latest[j.upload.Source], s.pending[j.id] = j, true
	s.mu.Unlock()

	s.jobs.Go(func() {
		defer close(j.done)
		defer j.place.leave()
		if before != nil {
			<-before.done
		}
		if j.answer = s.vet(j.upload); j.answer.Status == http.StatusServiceUnavailable {
			return // it stays on disk for the next start
		}
		if err := s.spool.finish(j); err != nil {
			s.Log.Error("a job will be done again at the next start", "job", j.id, "error", err)
			return
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if delete(s.pending, j.id); s.latest[j.upload.Source] == j {
			delete(s.latest, j.upload.Source)
		}
	})
}

func (s *server) vet(u wire.Upload) answer {
	to := s.Target
	to.Date = s.Now()
	return s.judge(s.work, "vet", u, func(item quarantine.Item, b *skill.Bundle) (*skill.Result, error) {
		return s.Vetter.Vet(s.work, b, item.Origin, to)
	})
}

// judge unpacks an upload, and answers with the result that do gives for each skill.
func (s *server) judge(ctx context.Context, operation string, u wire.Upload, do func(quarantine.Item, *skill.Bundle) (*skill.Result, error)) answer {
	select {
	case s.active <- struct{}{}:
		defer func() { <-s.active }()
	case <-ctx.Done():
		return failure(http.StatusServiceUnavailable, errStopping)
	}

	items, strays := s.Workers.Unpack(ctx, u)
	if len(items) == 1 { // the folder around a skill often has its version in its name
		items[0].Source, items[0].Origin = u.Source, u.Origin
	}
	bundles := make([]*skill.Bundle, len(items))
	for i, item := range items {
		var err error
		if bundles[i], err = item.Load(ctx); err != nil {
			return failure(http.StatusUnprocessableEntity, &skillcdr.SourceError{Source: item.Source, Err: err})
		}
	}

	results := make([]*skill.Result, len(items))
	for i, item := range items {
		var err error
		if results[i], err = do(item, bundles[i]); ctx.Err() != nil { // what was cut short is no verdict
			return failure(http.StatusServiceUnavailable, errStopping)
		} else if err != nil {
			return s.fault(err)
		}
		s.metrics.skill(operation, results[i])
	}
	a := verdicts(results...)
	if a.Strays = strays; slices.ContainsFunc(results, func(r *skill.Result) bool { return r.Error != "" }) {
		a.Status = http.StatusConflict
	}
	return a
}

// sweep removes old answers from time to time.
func (s *server) sweep(ctx context.Context) {
	for {
		if err := s.spool.expire(time.Now().Add(-answerLife)); err != nil {
			s.Log.Error("removing old answers", "error", err)
		}
		select {
		case <-time.After(time.Hour):
		case <-ctx.Done():
			return
		}
	}
}
