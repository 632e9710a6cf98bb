package report

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/skill"
)

// maxMarkdownBytes is under the 1 MiB that a GitHub job summary may have.
const maxMarkdownBytes = 1_000_000

// A markdownWriter writes a page with the worst skills first. Whatever may come
// from a skill goes in a code span, where no markup, link or mention works.
type markdownWriter struct {
	w *bufio.Writer
	Options
	sections [rankPassed + 1][]string
}

func (m *markdownWriter) result(r *skill.Result) error {
	var text []byte
	linef := func(format string, args ...any) { text = fmt.Appendf(text, format+"\n", args...) }

	linef("### %s %s\n\nFrom %s\n", code(r.Name), m.status(r), code(r.Source))
	findings, more := m.shown(r)
	for _, f := range findings {
		linef("- **%s** %s at %s\n  - Why: %s", severity(f), code(f.Rule), code(place(f.Position)), code(f.Message))
		if f.Excerpt != "" {
			linef("  - Text: %s", code(f.Excerpt))
		}
		for i, step := range f.Chain {
			linef("  - Step %d: %s at %s", i+1, code(step.Action), code(place(step.Position)))
		}
		if f.Fix != "" && !f.Excepted {
			linef("  - Fix: %s", markdownProse(f.Fix))
		}
	}
	if more != "" {
		linef("- %s", more)
	}
	for _, fact := range facts(r) {
		linef("- %s: %s", fact.Name, code(some(fact.Values, maxValues)))
	}
	for _, removal := range removals(r) {
		linef("- the rebuild drops: %s", code(removal))
	}
	if r.Error != "" {
		linef("- **error**: %s", code(r.Error))
	}
	rank := m.rank(r)
	m.sections[rank] = append(m.sections[rank], strings.TrimSpace(string(text)))
	return nil
}

func (m *markdownWriter) end(s Summary) error {
	out := printer{w: m.w}
	out.linef("## skillcdr\n\n%s.", m.summary(s))
	if s.Error != "" {
		out.linef("\n**Error:** %s", code(s.Error))
	}
	sections, size := slices.Concat(m.sections[:]...), 0
	for i, section := range sections {
		if size += len(section) + 2; size > maxMarkdownBytes {
			out.linef("\nThe JSON report lists %s.", count(len(sections)-i, "more skill"))
			break
		}
		out.linef("\n%s", section)
	}
	return nil
}

// code returns s as a code span.
func code(s string) string {
	s = Clip(s, maxMessage)
	fence := "`"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	if fence != "`" || s == "" {
		s = " " + s + " "
	}
	return fence + s + fence
}

// markdownProse returns the words of a rule, which are not hostile, so that
// their punctuation shows as written.
func markdownProse(s string) string {
	var out strings.Builder
	for _, r := range Escape(strings.Join(strings.Fields(s), " ")) {
		if strings.ContainsRune("\\`*_[]<>&|~$", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
