package prose

import (
	"strings"
	"testing"

	"github.com/skillcdr/skillcdr/patterns"
)

func TestGrammarLoads(t *testing.T) {
	g, err := loadGrammar()
	if err != nil {
		t.Fatal(err)
	}
	if n := max(len(latinLexicon().concepts), len(g.signs)); n > maxConcepts {
		t.Errorf("%d concepts or signs do not fit in a set", n)
	}
	catalogue, err := patterns.Load(nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, sign := range g.signs {
		if _, ok := catalogue.Rule(sign); !ok && sign[0] != '~' {
			t.Errorf("the sign %q has no rule", sign)
		}
	}
}

func TestGrammarFaults(t *testing.T) {
	for _, text := range []string{"sign\n  send 2 nonsense\n", "sign\n  send 2x read\n", "sign\n  pair sign 1 other\n"} {
		if _, err := parseGrammar(text, latinLexicon().concepts); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

// A concept is either named by the code, or defined in English and used by the grammar.
func TestConceptsAreDefinedAndUsed(t *testing.T) {
	concepts := latinLexicon().concepts
	for line := range strings.Lines(chinese + japanese + korean + spanish + russian) {
		if name, _, ok := strings.Cut(line, ":"); ok && line[0] != '#' {
			if _, known := concepts[name]; !known {
				t.Errorf("%q is translated but not defined", name)
			}
		}
	}
	used := map[string]bool{"neutral": true, "file": true} // these only keep other readings out
	for line := range strings.Lines(grammarText) {
		for name := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(" \r\n|&/~^!>?+", r) }) {
			used[strings.TrimPrefix(name, "-")] = used[strings.TrimPrefix(name, "-")] || line[0] != '#'
		}
	}
	for name, c := range concepts {
		if c >= builtIn && !used[name] {
			t.Errorf("nothing uses the concept %q", name)
		}
	}
}

func TestStem(t *testing.T) {
	for _, forms := range []string{
		"hide hides hiding", "copy copies copied copying", "run runs running", "use uses using used", "add adds added",
		"bypass bypasses bypassed", "ignore ignores ignored ignoring", "fix fixes fixed", "call called", "cookie cookies", "send SENDS",
	} {
		words := strings.Fields(forms)
		for _, form := range words[1:] {
			if scanWord(form, 0).hash != scanWord(words[0], 0).hash {
				t.Errorf("%q and %q have different stems", form, words[0])
			}
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		words := newLexicon(make(map[string]concept, maxConcepts), english, spanish)
		if _, err := parseGrammar(grammarText, words.concepts); err != nil {
			b.Fatal(err)
		}
	}
}
