package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/skillcdr/skillcdr/internal/report"
	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/skill"
)

const (
	progressDelay    = 500 * time.Millisecond // a run that is over sooner shows no bar
	progressInterval = 100 * time.Millisecond
	progressCells    = 20
)

// A progress is a bar on the last line of a terminal, which makes way for all
// else that is written there.
type progress struct {
	terminal io.Writer
	columns  int
	start    time.Time
	count    func()       // sets total, if it can be known
	total    atomic.Int64 // or 0

	mu      sync.Mutex
	drawn   time.Time // zero while the bar is not on the terminal
	midLine bool      // other output has left a line unfinished
}

// showProgress has a run draw a bar if standard error is a terminal. From then
// on the command's output must go through cmd.
func showProgress(cmd *cobra.Command, run *report.Run) (stop func()) {
	stderr, ok := cmd.ErrOrStderr().(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" {
		return func() {}
	}
	columns, _, err := term.GetSize(int(stderr.Fd()))
	if err != nil {
		return func() {}
	}
	p := &progress{terminal: stderr, columns: columns, start: time.Now()}
	p.count = sync.OnceFunc(func() { go func() { p.total.Store(countSkills(cmd.Flags().Args())) }() })
	run.Progress = p.draw
	cmd.SetErr(p.share(stderr))
	if stdout, ok := cmd.OutOrStdout().(*os.File); ok && term.IsTerminal(int(stdout.Fd())) {
		cmd.SetOut(p.share(stdout))
	}
	return func() { _, _ = cmd.ErrOrStderr().Write(nil) } // which erases the bar
}

// countSkills returns how many skills the sources hold, or 0 unless all are folders.
func countSkills(sources []string) (n int64) {
	for _, source := range sources {
		if info, err := os.Stat(source); err != nil || !info.IsDir() {
			return 0
		}
		for range (quarantine.Finder{Limits: skill.DefaultLimits()}).Path(source) {
			n++
		}
	}
	return n
}

func (p *progress) draw(s report.Summary) {
	p.mu.Lock()
	defer p.mu.Unlock()
	elapsed := time.Since(p.start)
	if elapsed < progressDelay || p.midLine || time.Since(p.drawn) < progressInterval {
		return
	}
	p.count()
	// Without a total, a block moves along the bar.
	from := int(elapsed/progressInterval) % progressCells
	to, done := min(from+3, progressCells), fmt.Sprint(s.Skills)
	if total := int(p.total.Load()); total >= s.Skills {
		from, to, done = 0, progressCells*s.Skills/total, fmt.Sprintf("%d/%d", s.Skills, total)
	}
	line := fmt.Sprintf("[%*s%-*s] %s skills, %d held, %d rejected, %.0f a second",
		from, "", progressCells-from, strings.Repeat("=", to-from), done, s.Held, s.Rejected, float64(s.Skills)/elapsed.Seconds())
	if p.columns > 0 { // a line that wraps could not be erased
		line = line[:min(len(line), p.columns-1)]
	}
	_, _ = fmt.Fprint(p.terminal, "\r", line, "\x1b[K") // a bar is not worth failing for
	p.drawn = time.Now()
}

// share returns a writer to the same terminal that erases the bar first.
func (p *progress) share(w io.Writer) io.Writer { return sharedTerminal{p, w} }

type sharedTerminal struct {
	*progress
	w io.Writer
}

func (t sharedTerminal) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.drawn.IsZero() {
		_, _ = io.WriteString(t.terminal, "\r\x1b[K")
		t.drawn = time.Time{}
	}
	if len(data) > 0 {
		t.midLine = !bytes.HasSuffix(data, []byte("\n"))
	}
	return t.w.Write(data)
}
