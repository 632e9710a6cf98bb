package report

import (
	"strings"

	"github.com/skillcdr/skillcdr/skill"
)

// A textWriter writes for a terminal. No line starts with a skill's text, even
// after spaces, because a CI runner would obey one that starts with "::".
type textWriter struct {
	printer
	Options
}

func (t *textWriter) result(r *skill.Result) error {
	t.verdict(r)
	for _, fact := range facts(r) {
		t.field(fact.Name, Clip(some(fact.Values, maxValues), maxMessage))
	}
	label := "removed"
	if r.Delivered == "" {
		label = "would drop"
	}
	for _, removal := range removals(r) {
		t.field(label, Clip(removal, maxMessage))
	}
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

// verdict writes the verdict and the findings behind it.
func (t *textWriter) verdict(r *skill.Result) {
	verdict := t.paint(bold, t.paint(t.verdictStyle(r), strings.ToUpper(t.status(r))))
	t.linef("%s  %s  %s", verdict, t.paint(bold, Escape(r.Name)), t.paint(faint, Escape(r.Source)))
	findings, more := t.shown(r)
	for _, f := range findings {
		t.finding(f)
	}
	if more != "" {
		t.linef("\n  %s", more)
	}
	if len(findings) > 0 {
		t.linef("")
	}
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

func (t *textWriter) listing(l skill.Listing) {
	t.linef("\n  lines of %s", t.paint(bold, Escape(l.File)))
	lines := maskedLines(l.Text)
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
