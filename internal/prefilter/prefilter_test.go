package prefilter

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func filterOf(t interface{ Fatal(...any) }, pattern string) (filter Filter) {
	prepared, err := Prepare(pattern)
	if err != nil {
		t.Fatal(err)
	}
	for _, filter = range Filters(pattern, prepared) {
	}
	return filter
}

func TestPrepare(t *testing.T) {
	for _, tt := range []struct {
		pattern, trigger, others string
		width                    int
	}{
		{`\b(?:curl|wget) .{0,9}\| ?sh`, "curl ,wget ", "| sh,|sh", 18},
		{`Open (?:the )?door`, "open door,open the door", "", 13},
		{`(?<!\(no\) )sesame(?=[)]| (oil))`, "sesame", "", 6},
		{`id=\w+`, "", "id=", 0},
		{`[a-z]{3}`, "", "", 3},
		{`ＫÉＹ（s）`, "key(s)", "", 6},
	} {
		f := filterOf(t, tt.pattern)
		commas := strings.NewReplacer(betweenLiterals, ",")
		if commas.Replace(string(f.Trigger)) != tt.trigger || commas.Replace(f.others) != tt.others || f.Width != tt.width {
			t.Errorf("%#q: got %q, %q, %d; want %q, %q, %d", tt.pattern, f.Trigger, f.others, f.Width, tt.trigger, tt.others, tt.width)
		}
	}
}

// TestEveryMatchPassesItsFilter draws expressions, and then strings that match them.
func TestEveryMatchPassesItsFilter(t *testing.T) {
	for seed := range 500 {
		pattern := "q" + expressionOf(3).Example(seed)
		re, f := regexp.MustCompile(pattern), filterOf(t, pattern)
		for draw := range 5 {
			match := re.FindString(rapid.StringMatching(pattern).Example(draw))
			admitted, _ := f.Admits(match)
			triggered := slices.ContainsFunc(slices.Collect(f.Trigger.Literals()), func(l string) bool { return strings.Contains(match, l) })
			if !admitted || !triggered || f.Width > 0 && utf8.RuneCountInString(match) > f.Width {
				t.Fatalf("%#q matches %q, but its filter is %+v", pattern, match, f)
			}
		}
	}
}

func expressionOf(depth int) *rapid.Generator[string] {
	atom := rapid.SampledFrom([]string{"a", "ab", "abcd", "bcde", " ", "芝麻", "[ab]", "[a-z]", `\d`})
	if depth == 0 {
		return atom
	}
	return rapid.Custom(func(t *rapid.T) string {
		parts := rapid.SliceOfN(rapid.OneOf(atom, expressionOf(depth-1)), 1, 3).Draw(t, "parts")
		joint := rapid.SampledFrom([]string{"", "|"}).Draw(t, "joint")
		repeat := rapid.SampledFrom([]string{"", "", "", "?", "*", "+", "{2}", "{0,2}"}).Draw(t, "repeat")
		return "(?:" + strings.Join(parts, joint) + ")" + repeat
	})
}
