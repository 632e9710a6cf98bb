package corpus

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/skillcdr/skillcdr/internal/report"
)

func (r Rate) String() string {
	return fmt.Sprintf("%d/%d %.1f%% (%.1f-%.1f)", r.Count, r.Of, 100*r.Rate, 100*r.Low, 100*r.High)
}

func (h Hits) String() string { return fmt.Sprintf("%d/%d/%d", h.Raised, h.Stopped, h.Alone) }

func (t Throughput) String() string {
	return fmt.Sprintf("%d skills, %.1f MB in %.2f s with %d jobs (%.0f skills/s), %.2f s of CPU; one skill: median %.1f ms, 99th percentile %.1f ms, slowest %.1f ms",
		t.Skills, float64(t.Bytes)/1e6, t.Seconds, t.Jobs, float64(t.Skills)/t.Seconds, t.CPUSeconds, t.Median, t.P99, t.Slowest)
}

// A table is a part of the report, as both text and HTML show it.
type table struct {
	Title string
	Rows  [][]string // the first holds the headings
}

func (t *table) add(cells ...any) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i] = report.Escape(strings.ReplaceAll(fmt.Sprint(cell), "\t", " "))
	}
	t.Rows = append(t.Rows, row)
}

// tables returns the parts that have rows, from the details to the totals,
// which are then what a terminal is left showing.
func (r *Report) tables() []*table {
	var all []*table
	start := func(title string, headings ...any) *table {
		all = append(all, &table{Title: title})
		all[len(all)-1].add(headings...)
		return all[len(all)-1]
	}

	t := start("Misses", "tier", "group", "id", "weak signs")
	for _, o := range r.Misses {
		t.add(o.Tier, o.Group, o.ID, strings.Join(o.Rules, ","))
	}
	t = start("False alarms", "tier", "id", "verdict", "stopped by")
	for _, o := range r.FalseAlarms {
		why := strings.Join(o.StoppedBy, ",")
		if f := o.Worst; f != nil {
			why += fmt.Sprintf(" at %s:%d: %s", f.File, f.Line, report.Clip(f.Excerpt, 120))
		}
		t.add(o.Tier, o.ID, o.Verdict, why)
	}
	t = start("Rules, as samples raised/stopped/stopped by it alone", "rule", Malicious, Benign)
	for _, rule := range r.Rules {
		t.add(rule.Rule, rule.Malicious, rule.Benign)
	}
	t = start("False alarms by cause", "tier", "cause", "stopped")
	for _, c := range r.Causes {
		t.add(c.Tier, c.Cause, c.Rate)
	}
	t = start("Groups", "tier", "group", "stopped", "held", "rejected")
	for _, g := range r.Groups {
		t.add(g.Tier, g.Group, g.Stopped, g.Held, g.Rejected)
	}
	if m := r.Mutation; m != nil {
		t = start("Mutants delivered with their payload", "tier", "id", "disguise", "first stopped by")
		for _, e := range m.Escapes {
			t.add(e.Tier, e.ID, e.Disguise, strings.Join(e.StoppedBy, ","))
		}
		t = start("Disguises", "disguise", "stopped", "payload removed", "payload delivered")
		for _, d := range append(slices.Clone(m.Disguises), m.Total) {
			t.add(d.Disguise, d.Stopped, d.Removed, d.Delivered)
		}
	}
	t = start("Tiers, with 95% intervals", "label", "tier", "stopped", "held", "rejected")
	for _, tier := range r.Tiers {
		t.add(tier.Label, tier.Tier, tier.Stopped, tier.Held, tier.Rejected)
	}
	return slices.DeleteFunc(all, func(t *table) bool { return len(t.Rows) == 1 })
}

// WriteText writes the report for a terminal.
func (r *Report) WriteText(w io.Writer) error {
	var text strings.Builder
	for _, t := range r.tables() {
		text.WriteString(t.Title + "\n")
		for _, row := range t.Rows {
			text.WriteString("| " + strings.Join(row, "\t") + "\n")
		}
		text.WriteString("\n")
	}
	buffer := bufio.NewWriter(w)
	columns := tabwriter.NewWriter(buffer, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintf(columns, "%s%s\n", &text, r.Throughput) // the buffer keeps the error
	_ = columns.Flush()
	return buffer.Flush()
}
