package report

import (
	"maps"
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/skill"
)

// Bounds on what the text of one skill lists. JSON has everything.
const (
	maxTextFindings = 50
	maxTextValues   = 8
)

// A textWriter writes for a terminal. No line starts with a skill's text, even
// after spaces, because a CI runner would obey one that starts with "::".
type textWriter struct {
	printer
	Options
}

func (t *textWriter) result(r *skill.Result) error {
	verdict := t.paint(bold, t.paint(t.verdictStyle(r), strings.ToUpper(t.status(r))))
	t.linef("%s  %s  %s", verdict, t.paint(bold, Escape(r.Name)), t.paint(faint, Escape(r.Source)))
	for _, f := range r.Findings[:min(len(r.Findings), maxTextFindings)] {
		t.finding(f)
	}
	if more := len(r.Findings) - maxTextFindings; more > 0 {
		t.linef("\n  and %s, which --format json lists", count(more, "more finding"))
	}
	if len(r.Findings) > 0 {
		t.linef("")
	}
	for _, fact := range facts(r) {
		t.field(fact.Name, Clip(some(fact.Values, maxTextValues), maxMessage))
	}
	t.removals(r)
	if r.Delivered != "" {
		t.field("delivered", Escape(r.Delivered))
	}
	if r.Error != "" {
		t.field("error", t.paint(red, Escape(r.Error)))
	}
	if t.Lines {
		for _, l := range r.Listings {
			t.listing(l)
		}
	}
	if t.Diff {
		for _, c := range changes(r) {
			t.change(c)
		}
	}
	t.linef("")
	return nil
}

func (t *textWriter) end(s Summary) error {
	if s.Skills > 0 || s.Error == "" {
		t.linef("%s", t.summary(s))
	}
	return nil
}

func (t *textWriter) finding(f skill.Finding) {
	t.linef("\n  %s  %s  %s", t.paint(severityStyle(f), severity(f)), t.paint(bold, Escape(f.Rule)), Clip(place(f.Position), maxMessage))
	if f.Excerpt != "" {
		t.linef("    %s %s", t.paint(faint, "│"), Clip(f.Excerpt, maxExcerpt))
	}
	t.linef("    why: %s", Clip(f.Message, maxMessage))
	for i, step := range f.Chain {
		t.linef("    %3d. %s  %s", i+1, Clip(step.Action, maxExcerpt), t.paint(faint, Clip(place(step.Position), maxMessage)))
	}
	if f.Fix != "" && !f.Excepted {
		t.linef("    fix: %s", Escape(f.Fix))
	}
}

func (t *textWriter) removals(r *skill.Result) {
	places := map[string][]string{}
	for _, removal := range r.Removed {
		if t.Original && removal.Active {
			t.field("delete", Clip(place(removal.Position), maxMessage)+" ("+Escape(removal.Kind)+"), or use the copy that vet delivers")
		} else {
			places[removal.Kind] = append(places[removal.Kind], place(removal.Position))
		}
	}
	label := "removed"
	if r.Delivered == "" {
		label = "to remove"
	}
	for _, kind := range slices.Sorted(maps.Keys(places)) {
		t.field(label, Clip(kind+" at "+some(places[kind], maxTextValues), maxMessage))
	}
}

func (t *textWriter) listing(l skill.Listing) {
	t.linef("\n  lines of %s", t.paint(bold, Escape(l.File)))
	lines := strings.Split(l.Text, "\n")
	for i := range min(len(lines), len(l.Contexts)) {
		class, reason := l.Line(i + 1)
		name := t.paint([...]style{green, yellow, red}[class], class.String())
		t.linef("  %5d %s%*s %-12s │ %s", i+1, name, len("SUSPICIOUS")-len(class.String()), "", Clip(reason, maxExcerpt), Clip(lines[i], maxExcerpt))
	}
}

func (t *textWriter) change(c change) {
	t.linef("\n  rebuild of %s%s", t.paint(bold, Escape(c.File)), c.suffix())
	for _, line := range c.Lines {
		s := plain
		switch line[0] {
		case '-':
			s = red
		case '+':
			s = green
		case '@':
			s = faint
		}
		t.linef("  │%s", t.paint(s, line[:1]+reveal(line[1:])))
	}
}

func (t *textWriter) field(label, value string) {
	t.linef("  %s%*s %s", t.paint(faint, label), len("remote_code")-len(label), "", value)
}

func (t *textWriter) verdictStyle(r *skill.Result) style {
	switch {
	case r.Verdict == skill.Rejected:
		return red
	case r.Verdict == skill.Held, t.unfit(r):
		return yellow
	}
	return green
}

func severityStyle(f skill.Finding) style {
	switch {
	case f.Excepted, f.Severity <= skill.Note:
		return faint
	case f.Severity == skill.Critical:
		return red
	case f.Severity == skill.High:
		return yellow
	}
	return plain
}
