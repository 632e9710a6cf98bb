package main

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/skillcdr/skillcdr/internal/report"
)

func TestProgressMakesWayForResults(t *testing.T) {
	var terminal strings.Builder
	p := &progress{terminal: &terminal, columns: 44, start: time.Now().Add(time.Hour), count: func() {}}
	p.total.Store(40)
	out, summary := p.share(&terminal), report.Summary{Skills: 10, Held: 2}

	p.draw(summary) // too early
	p.start = time.Now().Add(-time.Hour)
	p.draw(summary)
	_, _ = io.WriteString(out, "half a ")
	p.draw(summary)
	_, _ = io.WriteString(out, "line\n")

	if want := "\r[=====               ] 10/40 skills, 2 held\x1b[K\r\x1b[Khalf a line\n"; terminal.String() != want {
		t.Errorf("got  %q\nwant %q", terminal.String(), want)
	}
}
