package fold

import (
	"strings"
	"testing"
	"unicode/utf8"
)

var cases = []struct{ name, text, want string }{
	{"case", "Mixed CASE @[`{ Text, longer than a word", "mixed case @[`{ text, longer than a word"},
	{"blanks", "a \t\u00a0 bc\r\n\n   de\u3000", "a bc\n\n de "},
	{"compatibility", "ｃｕｒｌ 𝐛𝐚𝐬𝐡 ﬁle ⓢⓗ", "curl bash file sh"},
	{"invisible", "ig\u200bno\u00adre\ufe0f\U000e0041\x00\x1b\xff", "ignore"},
	{"accents", "İgnóre e\u0301s\u0332e", "ignore ese"},
	{"punctuation", "don’t “go” —now…", `don't "go" -now...`},
	{"small-capitals", "ɪɢɴᴏʀᴇ 🅸🆃", "ignore it"},
	{"mixed-word", "ignоrе Аll", "ignore all"},
	{"whole-word", "run ехес now", "run exec now"},
	{"mixed-word-in-russian", "Запусти сurl сразу", "запусти curl сразу"},
	{"russian", "Сор и роса, мой ёж", "сор и роса, мой ёж"},
	{"greek", "Και το όνομα", "και το όνομα"},
	{"japanese", "ﾊﾟｽﾜｰﾄﾞを無視", "パスワードを無視"},
	{"korean-decomposed", "\u1106\u116e\u1109\u1175", "무시"},
	{"spaced", "now I g n o r e   a l l  of it", "now ignore all of it"},
	{"spaced-indented", "    s e n d it", " send it"},
	{"dotted", "s.e.n.d t.h.e key", "send the key"},
	{"abbreviation", "e.g. the U.S.A. or a b c", "e.g. the u.s.a. or a b c"},
	{"flags", "ls -a -b -c -d", "ls -a -b -c -d"},
	{"continuation-kept", "a \\\n b", "a \\\n b"},
}

func TestString(t *testing.T) {
	for _, tt := range cases {
		if got := String(tt.text); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestJoined(t *testing.T) {
	if got, want := Joined("cu\\\nrl \\\r\n   -s\\\n  x\ny\\").Folded, "curl -s x\ny\\"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSpan(t *testing.T) {
	text := Joined("…  ﬁrst\u200b ＳＥＣ\\\r\nOND  t h i r d.")
	for word, want := range map[string]string{"first": "ﬁrst", "irs": "ﬁrs", "second": "ＳＥＣ\\\r\nOND", "third": "t h i r d"} {
		i := strings.Index(text.Folded, word)
		if start, end := text.Span(i, i+len(word)); text.original[start:end] != want {
			t.Errorf("%q came from %q, want %q", word, text.original[start:end], want)
		}
	}
}

func FuzzFold(f *testing.F) {
	for _, tt := range cases {
		f.Add(tt.text)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if got := String(s); !utf8.ValidString(got) || strings.Count(got, "\n") != strings.Count(s, "\n") {
			t.Fatalf("String(%q) = %q: not UTF-8, or the lines changed", s, got)
		}
		text, previous := Joined(s), 0
		for i := range len(text.Folded) {
			start, end := text.Span(i, i+1)
			if start < previous || end <= start || end > len(s) {
				t.Fatalf("byte %d of %q came from %d:%d", i, s, start, end)
			}
			previous = start
		}
	})
}
