package service

import (
	"bytes"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/skillcdr/skillcdr/internal/report"
	"github.com/skillcdr/skillcdr/skill"
)

const (
	typeJSON  = "application/json"
	typeLines = "application/x-ndjson"
	typeText  = "text/plain; charset=utf-8"
)

var errStopping = errors.New("the service is stopping")

// An answer is a whole response.
type answer struct {
	Status int    `json:"status"`
	Type   string `json:"type"`
	Strays int    `json:"strays,omitempty"`
	Body   []byte `json:"-"`
}

func success(contentType string, body []byte) answer {
	return answer{Status: http.StatusOK, Type: contentType, Body: body}
}

func object(status int, key, value string) answer {
	var body bytes.Buffer
	_ = report.WriteJSON(&body, map[string]string{key: value}) // a buffer takes everything
	return answer{Status: status, Type: typeJSON, Body: body.Bytes()}
}

func failure(status int, err error) answer { return object(status, "error", err.Error()) }

// fault is the answer to an error that is the service's own. Its text may name
// the service's files, so it goes only to the log.
func (s *server) fault(err error) answer {
	s.Log.Error("a request failed", "error", err)
	return failure(http.StatusInternalServerError, errors.New("the service failed; its log says why"))
}

// verdicts prints results as the command line does. The worst comes first, so
// that a caller who expects one skill does not miss it.
func verdicts(results ...*skill.Result) answer {
	rank := func(r *skill.Result) int {
		return slices.Index([]skill.Verdict{skill.Rejected, skill.Held, skill.Cleared}, r.Verdict)
	}
	slices.SortStableFunc(results, func(a, b *skill.Result) int { return rank(a) - rank(b) })

	var body bytes.Buffer
	var run report.Run
	run.To(report.JSONL, &body, report.Options{})
	for _, r := range results {
		_ = run.Add(r) // a buffer takes everything
	}
	if len(results) > 1 {
		return success(typeLines, body.Bytes())
	}
	return success(typeJSON, body.Bytes())
}

func (s *server) send(w http.ResponseWriter, a answer) {
	h := w.Header()
	h.Set("Content-Type", a.Type)
	h.Set("Content-Length", strconv.Itoa(len(a.Body)))
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Cache-Control", "no-store") // a revocation must show at once
	if a.Strays > 0 {
		h.Set("Skillcdr-Stray-Files", strconv.Itoa(a.Strays))
	}
	switch a.Status {
	case http.StatusAccepted, http.StatusTooManyRequests, http.StatusServiceUnavailable:
		h.Set("Retry-After", "1")
	}
	// A connection that fails here has nobody left to tell.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(s.Patience + transferTime(int64(len(a.Body)))))
	w.WriteHeader(a.Status)
	_, _ = w.Write(a.Body)
}
