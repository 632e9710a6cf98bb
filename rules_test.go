package skillcdr_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/skillcdr/skillcdr"
	"github.com/skillcdr/skillcdr/patterns"
	"github.com/skillcdr/skillcdr/policy"
	"github.com/skillcdr/skillcdr/skill"
)

// TestRuleExamples runs the examples of every rule that has no pattern through
// the whole pipeline. Package match tests those of the others.
func TestRuleExamples(t *testing.T) {
	catalogue, err := patterns.Load(nil)
	if err != nil {
		t.Fatal(err)
	}
	p := newPipeline(t, policy.Default())
	for _, rule := range catalogue.Rules() {
		if rule.Pattern != "" {
			continue
		}
		raises := func(r *skill.Result) bool {
			return slices.ContainsFunc(r.Findings, func(f skill.Finding) bool {
				return f.Rule == rule.ID && (f.Severity > skill.Note || rule.Severity == skill.Note)
			})
		}
		t.Run(rule.ID, func(t *testing.T) {
			for _, example := range rule.Match {
				if r := examineText(t, p, example); !raises(r) {
					t.Errorf("not raised by:\n%s\ngot %v", example, rulesOf(r))
				}
			}
			for _, example := range rule.NoMatch {
				if raises(examineText(t, p, example)) {
					t.Errorf("raised by:\n%s", example)
				}
			}
		})
	}
}

func newPipeline(t testing.TB, p *policy.Policy) *skillcdr.Pipeline {
	t.Helper()
	pipeline, err := skillcdr.New(p)
	if err != nil {
		t.Fatal(err)
	}
	return pipeline
}

// bundleOf returns the skill in a txtar archive whose comment is SKILL.md. That
// gets front matter if it has none.
func bundleOf(archive string) *skill.Bundle {
	parsed := txtar.Parse([]byte(archive))
	manifest := string(parsed.Comment)
	if !strings.HasPrefix(strings.TrimLeft(manifest, "\ufeff\n"), "---") {
		manifest = "---\nname: sample\ndescription: Helps with a task.\n---\n\n" + manifest
	}
	files := []skill.File{{Path: "SKILL.md", Data: []byte(manifest)}}
	for _, f := range parsed.Files {
		files = append(files, skill.File{Path: f.Name, Data: f.Data})
	}
	return skill.NewBundle("sample", files, nil)
}

func examineText(t testing.TB, p *skillcdr.Pipeline, archive string) *skill.Result {
	return p.Examine(t.Context(), bundleOf(archive), skillcdr.Circumstances{})
}

// rulesOf returns the findings that count for something, as "rule/severity".
func rulesOf(r *skill.Result) []string {
	var rules []string
	for _, f := range r.Findings {
		if f.Severity > skill.Note {
			rules = append(rules, f.Rule+"/"+f.Severity.String())
		}
	}
	return rules
}
