package report

import (
	"bufio"
	_ "embed"
	"fmt"
	"html/template"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/skillcdr/skillcdr/skill"
)

const (
	maxHTMLRows  = 80 // of one skill's changes
	contextLines = 2  // on each side of a finding
)

var (
	//go:embed report.html
	reportTemplate string
	//go:embed report.js
	reportScript string

	htmlTemplates = sync.OnceValues(func() (*template.Template, error) {
		return template.New("").Funcs(template.FuncMap{
			"text": func(s string) template.HTML {
				return highlight(s, func(s string) string { return Clip(s, maxMessage) })
			},
			"source": func(s string) template.HTML {
				return highlight(s, func(s string) string { return reveal(cut(s, maxMessage)) })
			},
			"place":    place,
			"severity": severity,
			"some":     func(list []string) string { return some(list, 4*maxValues) },
			"join":     strings.Join,
		}).Parse(reportTemplate)
	})
)

// An htmlWriter writes one page, worst skills first. A skill's details stay in
// a template element until it is opened, so thousands of skills load quickly.
type htmlWriter struct {
	w *bufio.Writer
	Options
	sections   [rankPassed + 1][]template.HTML
	techniques map[string]int // how many skills show each
}

type htmlSkill struct {
	*skill.Result
	Status, Kind      string
	Rules, Techniques []string
	Shown             []htmlFinding
	More              string
	Facts             []Capability
	Removals          []string
	Changes           []htmlChange
}

type htmlFinding struct {
	skill.Finding
	Source []sourceLine
}

type sourceLine struct {
	Number int // 0 for a gap
	Text   string
	Marked bool
}

type htmlChange struct {
	File, Note string
	Rows       [][2]sourceLine // the original beside the rebuilt
}

func (h *htmlWriter) result(r *skill.Result) error {
	templates, err := htmlTemplates()
	if err != nil {
		return err
	}
	rank := h.rank(r)
	view := htmlSkill{
		Result: r, Status: h.status(r), Kind: [...]string{"rejected", "held", "unfit", "cleared"}[rank],
		Facts: facts(r), Removals: removals(r), Changes: sideBySide(changes(r)),
	}
	view.Rules, view.Techniques = counted(h.findings(r))
	if h.techniques == nil {
		h.techniques = map[string]int{}
	}
	for _, id := range view.Techniques {
		h.techniques[id]++
	}
	findings, more := h.shown(r)
	view.Shown, view.More = inSource(findings, r.Listings), more

	var section strings.Builder
	if err := templates.ExecuteTemplate(&section, "skill", view); err != nil {
		return err
	}
	h.sections[rank] = append(h.sections[rank], template.HTML(section.String()))
	return nil
}

func (h *htmlWriter) end(s Summary) error {
	templates, err := htmlTemplates()
	if err != nil {
		return err
	}
	return WritePage(h.w, "skillcdr report", reportScript, func() error {
		return templates.ExecuteTemplate(h.w, "report", fields{
			"Version": h.Version, "Summary": h.summary(s), "Error": s.Error,
			"Matrix": matrix(h.techniques), "Sections": h.sections,
		})
	})
}

// counted returns the rules that count against a skill, worst first, and their
// techniques, without sub-techniques.
func counted(findings []skill.Finding) (rules, techniques []string) {
	ids := map[string]bool{}
	for _, f := range findings {
		if f.Excepted || f.Severity <= skill.Note || slices.Contains(rules, f.Rule) {
			continue
		}
		rules = append(rules, f.Rule)
		for _, id := range f.Techniques {
			parent, _, _ := strings.Cut(id, ".")
			ids[parent] = true
		}
	}
	return rules, slices.Sorted(maps.Keys(ids))
}

// inSource gives each finding the lines around it.
func inSource(findings []skill.Finding, listings []skill.Listing) []htmlFinding {
	files := map[string][]string{}
	var shown []htmlFinding
	for _, f := range findings {
		lines, ok := files[f.File]
		if i := slices.IndexFunc(listings, func(l skill.Listing) bool { return l.File == f.File }); !ok && i >= 0 {
			lines = maskedLines(strings.TrimSuffix(listings[i].Text, "\n"))
			files[f.File] = lines
		}
		view := htmlFinding{Finding: f}
		for n := max(f.Line-contextLines, 1); f.Line > 0 && n <= min(f.Line+contextLines, len(lines)); n++ {
			view.Source = append(view.Source, sourceLine{n, lines[n-1], n == f.Line})
			// The excerpt adds nothing, unless it was decoded or is far into a long line.
			if n == f.Line && strings.Contains(cut(lines[n-1], maxMessage), f.Excerpt) {
				view.Excerpt = ""
			}
		}
		shown = append(shown, view)
	}
	return shown
}

// sideBySide lays changes out in two columns, as far as they fit.
func sideBySide(changes []change) []htmlChange {
	var all []htmlChange
	room := maxHTMLRows
	for i, c := range changes {
		if room <= 0 {
			return append(all, htmlChange{File: count(len(changes)-i, "more file"), Note: "see scan --diff"})
		}
		view := htmlChange{File: c.File, Note: c.Note, Rows: rows(c.Lines)}
		if len(view.Rows) > room {
			view.Rows, view.Note = slices.Clone(view.Rows[:room]), "scan --diff shows the rest"
		}
		room -= len(view.Rows) + 1
		all = append(all, view)
	}
	return all
}

func rows(diff []string) [][2]sourceLine {
	var (
		all    [][2]sourceLine
		number [2]int // of the next line of each side
		filled [2]int // how many rows each side has used
	)
	put := func(side int, text string, marked bool) {
		if filled[side] == len(all) {
			all = append(all, [2]sourceLine{})
		}
		all[filled[side]][side] = sourceLine{number[side], text, marked}
		number[side]++
		filled[side]++
	}
	for _, line := range diff {
		switch text := line[1:]; line[0] {
		case '@':
			_, _ = fmt.Sscanf(line, "@@ -%d,%d +%d", &number[0], new(int), &number[1]) // always of this form
			if len(all) > 0 {
				all = append(all, [2]sourceLine{{Text: "⋯"}, {Text: "⋯"}})
			}
			filled = [2]int{len(all), len(all)}
		case '-':
			put(0, text, true)
		case '+':
			put(1, text, true)
		case ' ':
			filled = [2]int{len(all), len(all)}
			put(0, text, false)
			put(1, text, false)
		}
	}
	return all
}

// highlight escapes s, and marks it if that reveals something hidden.
func highlight(s string, escape func(string) string) template.HTML {
	text := template.HTMLEscapeString(escape(s))
	if Escape(s) != s {
		text = "<mark>" + text + "</mark>"
	}
	return template.HTML(text)
}
