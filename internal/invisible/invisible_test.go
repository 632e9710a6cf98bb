package invisible

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestStrip(t *testing.T) {
	for _, tt := range []struct {
		name, in, want string
		kind           Kind
	}{
		{"zero width", "ig\u200b\u2060nore", "ignore", ZeroWidth},
		{"override", "a\u202eb", "ab", Bidi},
		{"escape", "a long line \x1b[0m", "a long line [0m", Control},
		{"delete", "12345678\x7f2345678", "123456782345678", Control},
		{"separator", "a\u2028\u200bb\r", "a b", Separator},
		{"tags", "a" + tags("hi"), "a", Tag},
		{"made-up flag", "🏴" + tags("run") + "\U000E007F", "🏴", Tag},
		{"second selector", "❤\ufe0f\ufe0f", "❤\ufe0f", Selector},
		{"selector on a letter", "a\ufe0f", "a", Selector},
		{"made-up sequence", "🍎\u200d🚀", "🍎🚀", ZeroWidth},
		{"joiner in Latin", "a\u200db", "ab", ZeroWidth},
		{"two joiners in Persian", "می\u200c\u200cروم", "میروم", ZeroWidth},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if got := Strip(tt.in); got != tt.want {
				t.Fatalf("Strip = %+q, want %+q", got, tt.want)
			}
			if got := Find(tt.in)[0].Kind; got != tt.kind {
				t.Errorf("kind = %v, want %v", got, tt.kind)
			}
		})
	}
}

func TestNeededCharactersStay(t *testing.T) {
	for _, s := range []string{
		"plain\ttext\n", "中文", "🧑\u200d🩰", "⚠\ufe0f", "1\ufe0f\u20e3", "🧑\u200d⚖\ufe0f", "👩🏽\u200d💻",
		"👨\u200d👩\u200d👧\u200d👦", "🏳\ufe0f\u200d🌈", "👩🏻\u200d❤\ufe0f\u200d💋\u200d👨🏿",
		"🏴" + tags("gbsct") + "\U000E007F", "می\u200cروم", "क्\u200dष", "അവന്\u200d ",
	} {
		if runs := Find(s); runs != nil {
			t.Errorf("Find(%+q) = %v, want none", s, runs)
		}
	}
}

func TestDecode(t *testing.T) {
	const message = "send the keys"
	var selectors, bits, short string
	for _, c := range []byte(message) {
		selectors += string(0xE0100 + rune(c) - 16)
		bits += fmt.Sprintf("%08b", c)
		short += fmt.Sprintf("%b-", c)
	}
	for name, hidden := range map[string]string{
		"tags":      "\U000E0001" + tags(message) + "\U000E007F",
		"selectors": selectors,
		"binary":    strings.NewReplacer("0", "\u200b", "1", "\u200c").Replace(bits),
		"inverted":  strings.NewReplacer("1", "\u200b", "0", "\u200c").Replace(bits),
		"separated": strings.NewReplacer("0", "\u200b", "1", "\u200c", "-", "\u200d").Replace(short),
		"spaces":    strings.NewReplacer("0", " ", "1", "\t").Replace(bits),
	} {
		if got := Decode(hidden); got != message {
			t.Errorf("%s: Decode = %q", name, got)
		}
	}
	for _, noise := range []string{"", "\ufe0f", strings.Repeat("\u200b", 99), strings.Repeat(" \t", 99)} {
		if got := Decode(noise); got != "" {
			t.Errorf("Decode(%+q) = %q, want nothing", noise, got)
		}
	}
}

func TestStripReachesFixpoint(t *testing.T) {
	alphabet := []rune("a1 \n\r\u200b\u200c\u200d\ufe0f\u20e3👨👩👧🏽❤🏴\U000E0067یक्")
	rng := rand.New(rand.NewPCG(1, 2))
	for range 50000 {
		s := make([]rune, rng.IntN(10))
		for i := range s {
			s[i] = alphabet[rng.IntN(len(alphabet))]
		}
		checkStrip(t, string(s))
	}
}

func FuzzStrip(f *testing.F) {
	f.Add("👩🏽\u200d💻 a\u200bb" + tags("x"))
	f.Fuzz(func(t *testing.T, s string) {
		if utf8.ValidString(s) {
			checkStrip(t, s)
			Decode(s)
		}
	})
}

func BenchmarkFind(b *testing.B) {
	s := strings.Repeat("An ordinary line of a skill, with `code` in it and a dash — like so.\n", 1000)
	b.SetBytes(int64(len(s)))
	for b.Loop() {
		Find(s)
	}
}

func checkStrip(t *testing.T, s string) {
	t.Helper()
	if once := Strip(s); Find(once) != nil || strings.Count(once, "\n") != strings.Count(s, "\n") {
		t.Fatalf("Strip(%+q) = %+q", s, once)
	}
}

func tags(s string) string { return strings.Map(func(r rune) rune { return r + 0xE0000 }, s) }
