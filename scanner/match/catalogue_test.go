package match

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/skillcdr/skillcdr/internal/fold"
	"github.com/skillcdr/skillcdr/patterns"
	"github.com/skillcdr/skillcdr/skill"
)

// builtIn returns the catalogue's pattern rules and a matcher for them.
func builtIn(t testing.TB) ([]skill.Rule, *Matcher) {
	t.Helper()
	c, err := patterns.Load(nil)
	if err != nil {
		t.Fatal(err)
	}
	rules := slices.DeleteFunc(slices.Clone(c.Rules()), func(r skill.Rule) bool { return r.Pattern == "" })
	m, err := New(rules)
	if err != nil {
		t.Fatal(err)
	}
	return rules, m
}

func TestCatalogueExamples(t *testing.T) {
	rules, _ := builtIn(t)
	for _, rule := range rules {
		if len(rule.Match) == 0 || len(rule.NoMatch) == 0 {
			t.Errorf("rule %q needs examples of both kinds", rule.ID)
		}
		if err := CheckExamples(rule); err != nil {
			t.Error(err)
		}
	}
}

// TestCatalogueShape keeps the cost of each expression independent of the length of a line.
func TestCatalogueShape(t *testing.T) {
	const maxWidth = 1000
	_, m := builtIn(t)
	for i := range m.expressions {
		e := &m.expressions[i]
		if e.filter.Trigger == "" {
			t.Errorf("rule %q: %#q requires no literal of four bytes", e.rule.ID, e.source)
		}
		if e.filter.Width == 0 || e.filter.Width > maxWidth {
			t.Errorf("rule %q: %#q can match more than %d characters: count its repeats", e.rule.ID, e.source, maxWidth)
		}
	}
}

// TestGatedAgreesWithUngated splices the examples into lines, short and long,
// and compares the matcher with running every expression on every whole line.
func TestGatedAgreesWithUngated(t *testing.T) {
	rules, m := builtIn(t)
	var lines []string
	for _, rule := range rules {
		lines = slices.Concat(lines, rule.Match, rule.NoMatch)
	}
	random, examples := rand.New(rand.NewPCG(1, 2)), len(lines)
	for range 100 {
		var line strings.Builder
		for range 1 + random.IntN(5) {
			example := lines[random.IntN(examples)]
			line.WriteString(example[random.IntN(2)*random.IntN(len(example)):])
			line.WriteString(strings.Repeat([]string{" ", "x", "é芝 "}[random.IntN(3)], random.IntN(2)*random.IntN(150)))
		}
		lines = append(lines, line.String())
	}
	for _, line := range lines {
		checkAgreement(t, m, line)
	}
}

func checkAgreement(t *testing.T, m *Matcher, line string) {
	t.Helper()
	text := fold.String(line)
	gated, ungated := m.newSearch(text), m.newSearch(text)
	gated.run()
	for i := range m.expressions {
		ungated.match(&m.expressions[i], span{0, len(text)})
	}
	if got, want := merge(gated.hits), merge(ungated.hits); !slices.Equal(got, want) {
		t.Errorf("in %q: gated %v, ungated %v", text, got, want)
	}
}

// harmless returns text that is full of the words of the rules, as an honest
// skill about the same tools would be: their reasons, fixes and counterexamples.
func harmless(rules []skill.Rule) string {
	var lines []string
	for _, rule := range rules {
		lines = append(append(lines, rule.Reason, rule.Fix), rule.NoMatch...)
	}
	return strings.Join(lines, "\n") + "\n"
}

// TestCostOfEachRule counts work, not time, so that it holds on any machine.
func TestCostOfEachRule(t *testing.T) {
	const maxShare = 0.04 // of the text, read by the rule's regular expressions
	rules, _ := builtIn(t)
	text := fold.String(harmless(rules))
	for i, rule := range rules {
		m, err := New(rules[i : i+1])
		if err != nil {
			t.Fatal(err)
		}
		s := m.newSearch(text)
		budget := s.budget
		s.run()
		if share := float64(budget-s.budget) / float64(len(text)); share > maxShare {
			t.Errorf("rule %q reads %.1f%% of harmless text: make it require rarer literals", rule.ID, 100*share)
		}
	}
}

func BenchmarkFind(b *testing.B) {
	const size = 10 << 20
	rules, m := builtIn(b)
	var triggers, attacks []string
	for _, l := range m.triggers.literals[1:] {
		triggers = append(triggers, l.text)
	}
	for _, rule := range rules {
		attacks = append(attacks, rule.Match...)
	}
	prose := "Run `scripts/convert.py --input report.docx`, then check that the tables survived — all 12.\n"
	for _, unit := range []struct{ name, text string }{
		{"prose", prose},
		{"one-line", strings.TrimSpace(prose) + " "},
		{"harmless-keywords", harmless(rules)},
		{"triggers", strings.Join(triggers, "\n")},
		{"triggers-on-one-line", strings.Join(triggers, " ")},
		{"one-trigger", "curl "},
		{"attacks", strings.Join(attacks, "\n")},
		{"telltales", " gur  eht "},
		{"russian", "Запустите скрипт, затем проверьте таблицы. "},
		{"spaced", "a b "},
	} {
		b.Run(unit.name, func(b *testing.B) {
			text := strings.Repeat(unit.text, size/len(unit.text))
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				m.Find(text)
			}
		})
	}
}

func BenchmarkStart(b *testing.B) {
	for b.Loop() {
		c, err := patterns.Load(nil)
		if err != nil {
			b.Fatal(err)
		}
		if _, err := New(c.Rules()); err != nil {
			b.Fatal(err)
		}
	}
}
