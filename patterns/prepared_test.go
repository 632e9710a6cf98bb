package patterns

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

var update = flag.Bool("update", false, "write the prepared forms again")

type writer struct{ strings.Builder }

func (w *writer) number(n *int)  { fmt.Fprintf(&w.Builder, "%d:", *n) }
func (w *writer) text(s *string) { fmt.Fprintf(&w.Builder, "%d:%s\n", len(*s), *s) }

// preparedForm returns the prepared form of a file of rules.
func preparedForm(t *testing.T, source []byte) string {
	t.Helper()
	rules, err := parse(source)
	if err != nil {
		t.Fatal(err)
	}
	var w writer
	w.text(new(digestOf(source)))
	for i := range rules {
		code(&w, &rules[i])
	}
	form := w.String()
	// Printing compares every field, and takes an empty list for a missing one.
	if back, _ := appendPrepared(nil, form, digestOf(source)); fmt.Sprintf("%q", back) != fmt.Sprintf("%q", rules) {
		t.Fatal("the prepared form loses a field of skill.Rule: add it to func code")
	}
	return form
}

func TestPreparedIsCurrent(t *testing.T) {
	const remedy = "run: go generate ./patterns"
	files, _ := filepath.Glob("rules/*.yaml") // the patterns are well formed
	orphans, _ := filepath.Glob("prepared/*")
	for _, file := range files {
		name := filepath.FromSlash(preparedName(filepath.ToSlash(file)))
		orphans = slices.DeleteFunc(orphans, func(other string) bool { return other == name })
		t.Run(filepath.Base(file), func(t *testing.T) {
			source, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			want := preparedForm(t, source)
			if got, err := os.ReadFile(name); err == nil && string(got) == want {
				return
			}
			if !*update {
				t.Fatalf("%s is stale; %s", name, remedy)
			}
			if err := os.WriteFile(name, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		})
	}
	for _, name := range orphans {
		if !*update {
			t.Errorf("%s has no file of rules; %s", name, remedy)
		} else if err := os.Remove(name); err != nil {
			t.Error(err)
		}
	}
}

func TestBadPreparedFormIsIgnored(t *testing.T) {
	const source = "- {id: new, category: policy, severity: low, reason: Why., fix: How., pattern: sesame}"
	current := preparedForm(t, []byte(source))
	for name, form := range map[string]string{
		"current":   current,
		"stale":     preparedForm(t, []byte(strings.Replace(source, "new", "old", 1))),
		"truncated": current[:len(current)-20],
		"empty":     "",
	} {
		c, err := load(fstest.MapFS{"rules/a.yaml": {Data: []byte(source)}, "prepared/a.rules": {Data: []byte(form)}}, nil)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if rules := c.Rules(); len(rules) != 1 || rules[0].ID != "new" || !strings.Contains(rules[0].Prepared, "sesame") {
			t.Errorf("%s: got %q", name, rules)
		}
	}
}
