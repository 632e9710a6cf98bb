package patterns

import (
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/skillcdr/skillcdr/skill"
)

func mustLoad(t *testing.T, extra ...skill.Rule) *Catalogue {
	t.Helper()
	c, err := Load(extra)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func ownRule() skill.Rule {
	return skill.Rule{ID: "own", Category: skill.OperatorPolicy, Severity: skill.High, Reason: "Why.", Fix: "How.", Pattern: "sesame"}
}

func TestPatternsCoverEachKindOfHarm(t *testing.T) {
	count := make(map[skill.Category]int)
	for _, rule := range mustLoad(t).Rules() {
		if rule.Pattern == "" {
			continue
		}
		count[rule.Category]++
		if len(rule.Attack) == 0 {
			t.Errorf("rule %q names no ATT&CK technique", rule.ID)
		}
	}
	for _, category := range Categories() {
		want := 5
		switch category {
		case skill.PromptInjection:
			want = 20
		case skill.UnaskedExecution, skill.Structure, skill.OperatorPolicy: // parsers find these
			want = 0
		}
		if count[category] < want {
			t.Errorf("%s has %d patterns, want at least %d", category, count[category], want)
		}
	}
}

func TestOwnRules(t *testing.T) {
	own := []skill.Rule{ownRule()}
	c := mustLoad(t, own...)
	if rule, ok := c.Rule("own"); !ok || rule.Pattern != "sesame" {
		t.Errorf(`Rule("own") = %v, %v`, rule, ok)
	}
	if !reflect.DeepEqual(own[0], ownRule()) {
		t.Error("Load changed its argument")
	}
	if c.Version() != mustLoad(t, own...).Version() {
		t.Error("the same rules have two versions")
	}
	own[0].Severity = skill.Low
	if c.Version() == mustLoad(t, own...).Version() || c.Version() == mustLoad(t).Version() {
		t.Error("different rules have one version")
	}
}

func TestInvalidRules(t *testing.T) {
	for want, spoil := range map[string]func(*skill.Rule){
		"lower-case letters":       func(r *skill.Rule) { r.ID = "my Rule" },
		"another rule has this id": func(r *skill.Rule) { r.ID = "fork-bomb" },
		"unknown category":         func(r *skill.Rule) { r.Category = "misc" },
		"no severity":              func(r *skill.Rule) { r.Severity = 0 },
		"no reason":                func(r *skill.Rule) { r.Reason = " " },
		"no fix":                   func(r *skill.Rule) { r.Fix = "" },
		"not of the form T1059":    func(r *skill.Rule) { r.Attack = []string{"1059"} },
		"missing closing )":        func(r *skill.Rule) { r.Pattern = "(sesame" },
		"matches the empty string": func(r *skill.Rule) { r.Pattern = "sesame|" },
	} {
		rule := ownRule()
		spoil(&rule)
		if _, err := Load([]skill.Rule{rule}); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), rule.ID) {
			t.Errorf("got %v, want an error with %q and the rule's id", err, want)
		}
	}
}

func TestMisspeltFieldNamesItsFile(t *testing.T) {
	_, err := load(fstest.MapFS{"rules/a.yaml": {Data: []byte("- id: a\n  patern: x\n")}}, nil)
	if err == nil || !strings.Contains(err.Error(), "rules/a.yaml") || !strings.Contains(err.Error(), "patern") {
		t.Errorf("got %v", err)
	}
}

func TestTechniques(t *testing.T) {
	got, ok := LookupTechnique("T1059.004")
	want := Technique{"T1059.004", "Command and Scripting Interpreter: Unix Shell", []string{"Execution"}}
	if !ok || !reflect.DeepEqual(got, want) || got.URL() != "https://attack.mitre.org/techniques/T1059/004/" {
		t.Errorf("got %v, %v at %s; want %v", got, ok, got.URL(), want)
	}
	if got, ok := LookupTechnique("T0000"); ok || got.ID != "T0000" {
		t.Errorf("an unknown id gave %v, %v", got, ok)
	}
	for _, rule := range mustLoad(t).Rules() {
		for _, id := range rule.Attack {
			if _, ok := LookupTechnique(id); !ok {
				t.Errorf("rule %q: add %s and its parent to attack.tsv, as ATT&CK %s names them", rule.ID, id, AttackVersion)
			}
		}
	}
}
