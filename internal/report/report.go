// Package report writes the results of a run for people and for programs.
//
// Every string in a result may come from a hostile skill. In every format it
// stays text: no terminal escape, markup, link, mention or workflow command in
// it takes effect.
package report

import (
	"bufio"
	"errors"
	"io"

	"github.com/skillcdr/skillcdr/skill"
)

// A Format is a kind of report.
type Format string

// The formats.
const (
	Text     Format = "text"
	JSON     Format = "json"
	JSONL    Format = "jsonl"
	SARIF    Format = "sarif"
	Markdown Format = "markdown"
	HTML     Format = "html"
	GitHub   Format = "github" // workflow annotations
	GitLab   Format = "gitlab" // a Code Quality report
)

// Formats returns all the formats.
func Formats() []Format { return []Format{Text, JSON, JSONL, SARIF, Markdown, HTML, GitHub, GitLab} }

// Options say what a report shows.
type Options struct {
	Version string // of the program
	Root    string // the absolute path that annotations are relative to
	Color   bool
	// Original says that the skill will be used as it is and not as rebuilt, so
	// that one which needs a rebuild does not pass.
	Original bool
	Lines    bool // show the class of every line
	Diff     bool // show what the rebuild changes
}

// A Summary counts the results of a run.
type Summary struct {
	Skills       int `json:"skills"`
	Cleared      int `json:"cleared"`
	Held         int `json:"held"`
	Rejected     int `json:"rejected"`
	NeedsRebuild int `json:"needs_rebuild"` // cleared, but only as rebuilt
	Failed       int `json:"failed"`        // could not be stored or delivered
	Stray        int `json:"stray_files"`   // files that belong to no skill, and were not examined
	Unchanged    int `json:"unchanged"`     // skills left out because they have not changed

	Error string `json:"error,omitempty"` // why the run ended early
}

// A Run streams results to any number of reports. It keeps no skill's files.
// The zero Run has no reports yet. It is not safe for concurrent use.
type Run struct {
	Summary Summary
	// Progress, if set, is called after each result has been written.
	Progress func(Summary)
	outputs  []output
}

// A writer is one format. It may ignore the errors of its buffer, which keeps
// the first until it is flushed.
type writer interface {
	result(*skill.Result) error
	end(Summary) error
}

type output struct {
	writer
	buffer *bufio.Writer
}

// To adds a report, before the first result. An unknown format is text.
func (r *Run) To(format Format, w io.Writer, o Options) {
	out := output{buffer: bufio.NewWriter(w)}
	switch format {
	case JSON:
		out.writer = &jsonWriter{w: out.buffer, Options: o}
	case JSONL:
		out.writer = &jsonlWriter{w: out.buffer, Options: o}
	case SARIF:
		out.writer = &sarifWriter{w: out.buffer, alerts: alerts{Options: o}}
	case Markdown:
		out.writer = &markdownWriter{w: out.buffer, Options: o}
	case HTML:
		out.writer = &htmlWriter{w: out.buffer, Options: o}
	case GitHub:
		out.writer = &githubWriter{printer{w: out.buffer}, alerts{Options: o}}
	case GitLab:
		out.writer = &gitlabWriter{out.buffer, alerts{Options: o}}
	default:
		out.writer = &textWriter{printer{out.buffer, o.Color}, o}
	}
	r.outputs = append(r.outputs, out)
}

// Add counts a result and writes it to every report.
func (r *Run) Add(result *skill.Result) error {
	r.Summary.count(result)
	for _, out := range r.outputs {
		if err := errors.Join(out.result(result), out.buffer.Flush()); err != nil {
			return err
		}
	}
	if r.Progress != nil {
		r.Progress(r.Summary)
	}
	return nil
}

// Close finishes the reports. cause is what ended the run early, or nil; the
// reports record it, and Close returns it in preference to an error of its own.
func (r *Run) Close(cause error) (Summary, error) {
	if cause != nil {
		r.Summary.Error = cause.Error()
	}
	for _, out := range r.outputs {
		if err := errors.Join(out.end(r.Summary), out.buffer.Flush()); cause == nil {
			cause = err
		}
	}
	return r.Summary, cause
}

// A Threshold is the mildest verdict that fails a gate.
type Threshold string

// The thresholds.
const (
	FailOnHeld     Threshold = "held" // a skill that needs a rebuild too
	FailOnRejected Threshold = "rejected"
	FailNever      Threshold = "never"
)

// Fails reports whether skills that are used as they are fail the gate.
func (s Summary) Fails(t Threshold) bool {
	return t != FailNever && s.Rejected > 0 || t == FailOnHeld && s.Held+s.NeedsRebuild > 0
}

func (s *Summary) count(r *skill.Result) {
	s.Skills++
	switch r.Verdict {
	case skill.Cleared:
		s.Cleared++
		if r.NeedsRebuild {
			s.NeedsRebuild++
		}
	case skill.Rejected:
		s.Rejected++
	default:
		s.Held++
	}
	if r.Error != "" {
		s.Failed++
	}
}
