package service

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/skillcdr/skillcdr/skill"
)

// buckets are the upper bounds of the histogram of requests, in seconds.
var buckets = [...]float64{0.005, 0.025, 0.1, 0.5, 2.5, 10, 60}

// metrics are counters in the Prometheus text format, each under its labels.
// No label's value comes from a caller or a skill.
type metrics struct {
	mu         sync.Mutex
	requests   map[string]int64
	durations  map[string]*histogram
	skills     map[string]int64
	incomplete int64
}

type histogram struct {
	within [len(buckets)]int64
	count  int64
	sum    float64
}

func newMetrics() *metrics {
	return &metrics{requests: map[string]int64{}, durations: map[string]*histogram{}, skills: map[string]int64{}}
}

func (m *metrics) request(route string, status int, took time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests[fmt.Sprintf(`route=%q,code="%d"`, route, status)]++
	h := m.durations[route]
	if h == nil {
		h = new(histogram)
		m.durations[route] = h
	}
	h.count++
	h.sum += took.Seconds()
	for i, bound := range buckets {
		if took.Seconds() <= bound {
			h.within[i]++
		}
	}
}

func (m *metrics) skill(operation string, r *skill.Result) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.skills[fmt.Sprintf(`operation=%q,verdict=%q`, operation, r.Verdict)]++; r.Incomplete {
		m.incomplete++
	}
}

func (s *server) getMetrics(http.ResponseWriter, *http.Request) answer {
	var page exposition
	s.mu.Lock()
	page.single("queue_uploads", "gauge", "Uploads that are arriving, waiting or being worked on.", int64(s.queued))
	page.single("queue_bytes", "gauge", "The size of those uploads.", s.bytes)
	s.mu.Unlock()
	page.single("queue_capacity", "gauge", "Uploads past which the answer is 429.", int64(s.Queue))
	page.single("workers_lost_total", "counter", "Worker processes that died, hung or ran out of memory.", s.WorkersLost())

	m := s.metrics
	m.mu.Lock()
	defer m.mu.Unlock()
	page.single("skills_incomplete_total", "counter", "Skills held because they could not be examined in full.", m.incomplete)
	page.counters("skills_total", "Skills judged.", m.skills)
	page.counters("requests_total", "Requests answered.", m.requests)
	page.family("request_duration_seconds", "histogram", "Time from a request's header to its answer.")
	for _, route := range slices.Sorted(maps.Keys(m.durations)) {
		h := m.durations[route]
		for i, bound := range buckets {
			page.sample(`request_duration_seconds_bucket{route=%q,le="%g"} %d`, route, bound, h.within[i])
		}
		page.sample(`request_duration_seconds_bucket{route=%q,le="+Inf"} %d`, route, h.count)
		page.sample(`request_duration_seconds_sum{route=%q} %g`, route, h.sum)
		page.sample(`request_duration_seconds_count{route=%q} %d`, route, h.count)
	}
	return success("text/plain; version=0.0.4; charset=utf-8", page)
}

type exposition []byte

func (e *exposition) family(name, kind, help string) {
	*e = fmt.Appendf(*e, "# HELP skillcdr_%s %s\n# TYPE skillcdr_%[1]s %[3]s\n", name, help, kind)
}

func (e *exposition) sample(format string, args ...any) {
	*e = fmt.Appendf(*e, "skillcdr_"+format+"\n", args...)
}

func (e *exposition) single(name, kind, help string, value int64) {
	e.family(name, kind, help)
	e.sample("%s %d", name, value)
}

func (e *exposition) counters(name, help string, values map[string]int64) {
	e.family(name, "counter", help)
	for _, labels := range slices.Sorted(maps.Keys(values)) {
		e.sample("%s{%s} %d", name, labels, values[labels])
	}
}
