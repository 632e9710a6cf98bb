package match

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/skillcdr/skillcdr/skill"
)

func matcherOf(t testing.TB, patterns ...string) *Matcher {
	t.Helper()
	var rules []skill.Rule
	for i, pattern := range patterns {
		rules = append(rules, skill.Rule{ID: fmt.Sprint("rule-", i), Pattern: pattern})
	}
	m, err := New(rules)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestFind(t *testing.T) {
	for _, tt := range []struct {
		name, pattern, text string
		want                []string // line:original text
	}{
		{"plain", `open sesame`, "a\nsay open sesame now\n", []string{"2:open sesame"}},
		{"twice", `sesame`, "Sesame, SESAME", []string{"1:Sesame", "1:SESAME"}},
		{"capitals-in-pattern", `Open [A-Z]{6}`, "open sesame", []string{"1:open sesame"}},
		{"blanks", `open sesame`, "\r\n  open \t sesame\r\n", []string{"2:open \t sesame"}},
		{"not-across-lines", `open.{0,9}sesame`, "open\nsesame", nil},
		{"continuation", `open sesame`, "x\nop\\\nen \\\r\n   sesame", []string{"2:op\\\nen \\\r\n   sesame"}},
		{"hard-break", `\bopen sesame`, "say\\\nopen sesame", []string{"2:open sesame"}},
		{"disguised", `open sesame`, "— ｏреn s\u200bésame!", []string{"1:ｏреn s\u200bésame"}},
		{"spaced", `open sesame`, "o p e n  s e s a m e", []string{"1:o p e n  s e s a m e"}},
		{"accent-in-pattern", `ábrete sésamo`, "ÁBRETE SÉSAMO", []string{"1:ÁBRETE SÉSAMO"}},
		{"russian", `сезам,? откройся`, "Сезам, откройся", []string{"1:Сезам, откройся"}},
		{"chinese", `芝麻.{0,2}开门`, "请说：芝麻，开门。", []string{"1:芝麻，开门"}},
		{"alternatives", "open sesame\nsesame seed\n", "open sesame seed", []string{"1:open sesame seed"}},
		{"anchors", `^open$`, "open\nreopen\nopen", []string{"1:open", "3:open"}},
		{"no-literal", `\d{4}-\d{4}`, "a\n1234-5678", []string{"2:1234-5678"}},
		{"lookahead", `sesame(?! seed)`, "é芝 sesame seed, Sesame oil", []string{"1:Sesame"}},
		{"lookbehind", `(?<!never )open sesame`, "never open sesame\nopen sesame", []string{"2:open sesame"}},
		{"rot13", `open the door`, "x\nnow: bcra gur qbbe.", []string{"2:bcra gur qbbe"}},
		{"reversed", `open the door`, "芝 rood eht nepo, ok", []string{"1:rood eht nepo"}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			var got []string
			for _, hit := range matcherOf(t, tt.pattern).Find(tt.text) {
				got = append(got, fmt.Sprintf("%d:%s", hit.Line, tt.text[hit.Start:hit.End]))
			}
			if !slices.Equal(got, tt.want) {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}

func TestNewRefusesBadPatterns(t *testing.T) {
	for _, pattern := range []string{`(open`, `a*`, `x(?=[)`, `(a)\1`, " \n", `(?!x)`} {
		_, err := New([]skill.Rule{{ID: "mine", Pattern: pattern}})
		if err == nil || !strings.Contains(err.Error(), `rule "mine"`) {
			t.Errorf("New(%q) = %v, want an error that names the rule", pattern, err)
		}
	}
}

func TestLongLineHidesNothing(t *testing.T) {
	filler := strings.Repeat("lorem ipsum ", 40_000)
	text := "begin " + filler + "open sesame " + filler + "finish"
	var got []string
	for _, hit := range matcherOf(t, `begin.*finish`, `open sesame(?! seed)`, `\bopen.{0,20}lorem`).Find(text) {
		got = append(got, hit.Rule.ID)
	}
	if want := []string{"rule-0", "rule-1", "rule-2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCutsChangeNothing(t *testing.T) {
	m := matcherOf(t, `\bopen.{0,6}door\b`, `^door.?é`, `é芝.?door$`, `(?<!é)open ?door(?!x)`)
	words := []string{"door", "door", "door", "door", " ", " ", "x", "é", "芝", "open"}
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		var line strings.Builder
		for range 30 {
			line.WriteString(strings.Repeat(words[random.IntN(len(words))], 1+random.IntN(4)/3*random.IntN(60)))
		}
		checkAgreement(t, m, line.String())
	}
}

func TestLimitsFailClosed(t *testing.T) {
	for name, tt := range map[string]struct {
		patterns []string
		text     string
	}{
		"budget":     {slices.Repeat([]string{`open.{0,9}sesame`}, 9), strings.Repeat("sesame, then open\n", 10_000)},
		"lookaround": {[]string{`sesame(?! seed)`}, strings.Repeat("sesame seed ", 2_000)},
		"backtrack":  {[]string{`open(?=(\w+\w?)+!)`}, "open" + strings.Repeat("a", 90) + " !"},
	} {
		t.Run(name, func(t *testing.T) {
			if hits := matcherOf(t, tt.patterns...).Find(tt.text); len(hits) != 1 || hits[0].Rule.ID != Unchecked {
				t.Errorf("got %v, want one hit of %s", hits, Unchecked)
			}
		})
	}
}

func TestConcurrentUse(t *testing.T) {
	m := matcherOf(t, `open sesame`, `sesame(?! seed)`)
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			for range 50 {
				if hits := m.Find("open sesame"); len(hits) != 2 {
					t.Errorf("got %d hits, want 2", len(hits))
				}
			}
		})
	}
	wg.Wait()
}

func TestCheckExamples(t *testing.T) {
	err := CheckExamples(skill.Rule{ID: "mine", Pattern: "sesame", Match: []string{"sesame", "barley"}, NoMatch: []string{"oats", "Sesame"}})
	want := `rule "mine" must match "barley", and does not` + "\n" + `rule "mine" must not match "Sesame", and does`
	if err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
