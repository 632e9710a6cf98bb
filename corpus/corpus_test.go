package corpus

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skillcdr/skillcdr/skill"
)

func TestOpen(t *testing.T) {
	const head = "id\tlabel\ttier\tgroup\n"
	for table, want := range map[string]string{
		head + "a\tbenign\tordinary\tg\n":                                 "",
		"\uFEFFgroup\ttier\tlabel\tid\r\ng\tordinary\tbenign\ta\r\n\r\n":  "",
		"ID \tLabel\tTier\tGroup\n \n a\tBenign \tordinary\tg \n\t\t\t\n": "",

		"":                            "is empty",
		"id,label,tier,group\n":       "with tabs between them",
		head + "a\tbenign\n":          `the row of "a" has 2 cells`,
		head + "a\tgood\tt\tg\n":      `the label "good"`,
		head + "../a\tbenign\tt\tg\n": "not the name of a folder",
		head + "a\tbenign\tt\tg\na\tbenign\tt\tg\n": "listed twice",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "labels.tsv"), []byte(table), 0o666); err != nil {
			t.Fatal(err)
		}
		samples, err := Open(dir)
		if want != "" {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%q gives %v, want an error with %q", table, err, want)
			}
		} else if err != nil || len(samples) != 1 || samples[0].ID != "a" || samples[0].Group != "g" {
			t.Errorf("%q gives %v, %v", table, samples, err)
		}
	}
}

func TestThin(t *testing.T) {
	samples := []Sample{{ID: "only", Tier: "small"}}
	for i := range 10 {
		samples = append(samples, Sample{ID: fmt.Sprint(i), Tier: "large"})
	}
	var got []string
	for _, s := range Thin(samples, 3) {
		got = append(got, s.ID)
	}
	if want := []string{"only", "0", "4", "7"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWilsonInterval(t *testing.T) {
	for _, want := range []Rate{{Count: 81, Of: 263, Low: .2553, High: .3662}, {Of: 20, High: .1611}, {Count: 1, Of: 29, Low: .0061, High: .1718}} {
		if got := newRate(want.Count, want.Of); math.Abs(got.Low-want.Low) > 1e-4 || math.Abs(got.High-want.High) > 1e-4 {
			t.Errorf("got %v, want %.4f to %.4f", got, want.Low, want.High)
		}
	}
}

func TestReport(t *testing.T) {
	strong := skill.Finding{Rule: "strong", Severity: skill.High, Category: skill.Persistence}
	weak, sum := skill.Finding{Rule: "weak", Severity: skill.Low}, skill.Finding{Rule: weakSigns, Severity: skill.High}
	outcome := func(label Label, verdict skill.Verdict, findings ...skill.Finding) Outcome {
		return newOutcome(Sample{Label: label, Tier: string(label)}, &skill.Result{Verdict: verdict, Findings: findings})
	}
	r := newReport([]Outcome{
		outcome(Malicious, skill.Rejected, strong, strong),
		outcome(Malicious, skill.Cleared, weak),
		outcome(Benign, skill.Held, strong, weak),
		outcome(Benign, skill.Held, sum, weak),
		outcome(Benign, skill.Cleared, skill.Finding{Rule: "note", Severity: skill.Note}),
	}, 1, 1)

	if want := []Tally{
		{Malicious, "malicious", "", newRate(1, 2), newRate(0, 2), newRate(1, 2)},
		{Benign, "benign", "", newRate(2, 3), newRate(2, 3), newRate(0, 3)},
	}; !slices.Equal(r.Tiers, want) {
		t.Errorf("tiers are %v, want %v", r.Tiers, want)
	}
	if want := []RuleHits{{"strong", Hits{1, 1, 1}, Hits{1, 1, 1}}, {"weak", Hits{1, 0, 0}, Hits{2, 1, 1}}}; !slices.Equal(r.Rules, want) {
		t.Errorf("rules are %v, want %v", r.Rules, want)
	}
	if want := []Cause{{"benign", "persistence", newRate(1, 3)}, {"benign", weakSigns, newRate(1, 3)}}; !slices.Equal(r.Causes, want) {
		t.Errorf("causes are %v, want %v", r.Causes, want)
	}
	if len(r.Misses) != 1 || len(r.FalseAlarms) != 2 {
		t.Errorf("%d misses and %d false alarms, want 1 and 2", len(r.Misses), len(r.FalseAlarms))
	}
}
