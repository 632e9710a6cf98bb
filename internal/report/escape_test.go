package report

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestEscape(t *testing.T) {
	for in, want := range map[string]string{
		"naïve 周报 🙂\ttab":          "naïve 周报 🙂\ttab",
		"\x1b[2J\r\n":              "<U+001B>[2J<U+000D><U+000A>",
		"a\u009bb\x7f":             "a<U+009B>b<U+007F>",
		"a\u202eb\u200b\u2028":     "a<U+202E>b<U+200B><U+2028>",
		"\u3164\ufe0f":             "<U+3164><U+FE0F>",
		"\xff\ufffd":               "<0xFF>\ufffd",
		"a\U000E0068\U000E0069b":   "a<tags:hi>b",
		"##[error] ##vso[task] [x": "##<U+005B>error] ##vso<U+005B>task] [x",

		"\U000E0023\U000E0023\U000E005B": "<tags:##<U+005B>>",
	} {
		if got := Escape(in); got != want {
			t.Errorf("Escape(%q) = %q, want %q", in, got, want)
		}
	}
	if got := Clip("周报\x00abc", 3); got != "周报<U+0000>…" {
		t.Errorf("Clip = %q", got)
	}
}

func FuzzEscape(f *testing.F) {
	f.Add("a\x1b\u202e\U000E0041##[x]`")
	f.Fuzz(func(t *testing.T, s string) {
		if once := Escape(s); Escape(once) != once {
			t.Errorf("Escape(%q) = %q, which is still not safe", s, once)
		}
		data, err := marshal(s)
		if err != nil {
			t.Fatal(err)
		}
		var back string
		if err := json.Unmarshal(data, &back); err != nil || back != string([]rune(s)) {
			t.Errorf("%q came back from %s as %q, %v", s, data, back, err)
		}
		if Escape(string(data)) != string(data) || strings.Contains(string(data), "<") {
			t.Errorf("%s is not safe to print", data)
		}
	})
}
