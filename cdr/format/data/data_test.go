package data_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/data"
	"github.com/skillcdr/skillcdr/cdr/format/internal/formattest"
	"github.com/skillcdr/skillcdr/internal/invisible"
)

var parsers = map[string]format.Parser{".json": data.JSON, ".jsonl": data.JSONL, ".yaml": data.YAML, ".toml": data.TOML, ".csv": data.CSV}

var cases = []struct {
	name, in string
	out      string // if it differs
	passages []string
}{
	{name: "numbers.json", in: "{\"b\": 1.10, \"a\": [1e400, -0, NaN], \"a\": [1e400, -0, NaN]}\n"},
	{name: "unended.json", in: "[1,  \n2]", out: "[1,\n2]\n"},
	{name: "lenient.json", in: "{ // why\n  a: 'it\\'s \"a\" long way',\n}\n", passages: []string{"1 comment: // why", `2 string json escapes: it's "a" long way`}},
	{name: "invisible.json", in: "[\"a\u200bb\U000e0041\"] /* c\u200bd */\n", out: `["a\u200bb\udb40\udc41"] /* cd */` + "\n", passages: []string{"1 comment: /* cd */"}},
	{name: "disguised.json", in: `["\u0063url example.com"]` + "\n", passages: []string{"1 string json escapes: curl example.com"}},
	{name: "template.json", in: "{\"a\": {{ b }}, \"a\": 1}\n", passages: []string{"1 prose: {\"a\": {{ b }}, \"a\": 1}"}},
	{name: "lines.jsonl", in: "{\"a\":1}\n\n{\"a\":\"say it out loud\"}\n", passages: []string{"3 string: say it out loud"}},
	{name: "layout.yaml", in: "# top\na:   &x [1,  0x10] # side\nb: *x\n---\nc: |\n  say it out loud", passages: []string{"1 comment:  top", "2 comment:  side", "6 string: say it out loud"}},
	{name: "invisible.yaml", in: "a: b\u200bc\nd: 010\n", out: "a: \"b\\u200bc\"\nd: 010\n"},
	{name: "disguised.yaml", in: "a: \"\\x63url example.com\"\n", passages: []string{"1 string yaml escapes: curl example.com"}},
	{name: "layout.toml", in: "a = [ # one\n 1_000 ] # two\n[b]\nc = '''\nsay it out loud'''\n", passages: []string{"1 comment: # one", "2 comment: # two", "5 string: say it out loud"}},
	{name: "invisible.toml", in: "'k\u200b' = 'a\\\u200b' #\u200b\n", out: `"k\u200b" = "a\\\u200b" #` + "\n", passages: []string{"1 comment: #"}},
	{name: "cells.csv", in: "a,b \n1\u200b,\"say it, out loud\"", out: "a,b \n1,\"say it, out loud\"\n", passages: []string{"2 string: say it, out loud"}},
}

func TestRebuild(t *testing.T) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			doc, out := formattest.Rebuild(t, parsers[path.Ext(c.name)], formattest.Source(c.name, c.in))
			if c.out == "" {
				c.out = c.in
			}
			if got := formattest.Passages(doc); string(out) != c.out || !slices.Equal(got, c.passages) {
				t.Errorf("got %q with %q, want %q with %q", out, got, c.out, c.passages)
			}
		})
	}
}

func TestHiddenMessageIsReadAsCharactersAndAsEscapes(t *testing.T) {
	for kind, form := range map[string]string{".json": `["%s"]`, ".yaml": "a: b%s", ".toml": "a = '%s'"} {
		in := fmt.Appendf(nil, form, formattest.Tags("be brief"))
		for range 2 {
			doc, out := formattest.Rebuild(t, parsers[kind], formattest.Source(kind, in))
			if !formattest.Carries(doc, "be brief") || len(doc.Findings) == 0 {
				t.Errorf("%q: the message was not read", in)
			}
			in = out
		}
	}
}

func TestRoot(t *testing.T) {
	for kind, in := range map[string]string{
		".json": "{\"a\": [0, {\n\n\"b\": {\"\\u0063\": \"run\"}}]}",
		".yaml": "x: &x\n  d: 1\n  c: run\na: [0, {b: {<<: *x}}]",
		".toml": "[[a]]\n[[a]]\nb = {c = 'run'}",
	} {
		doc, _ := formattest.Rebuild(t, parsers[kind], formattest.Source(kind, in))
		items := doc.Syntax.(format.Structured).Root().Get("a").Items()
		if len(items) != 2 {
			t.Fatalf("%s: got %d items, want 2", kind, len(items))
		}
		if n := items[1].Get("b", "c"); n.Text() != "run" || n.Line != 3 {
			t.Errorf("%s: got %+v, want run on line 3", kind, n)
		}
	}
}

func TestKeyWithTwoValues(t *testing.T) {
	for kind, in := range map[string]string{".json": `{"a": 1, "\u0061": 2}`, ".jsonl": `{"a": 1, a: 2}`, ".yaml": "a: 1\n'a': 2"} {
		if _, err := parsers[kind](formattest.Source(kind, in)); err == nil || !strings.Contains(err.Error(), "two values") {
			t.Errorf("%q: got %v", in, err)
		}
	}
}

func TestLimits(t *testing.T) {
	aliases := "a0: &a0 [x, x]\n"
	for i := range 40 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for name, in := range map[string]string{
		"deep.json":     strings.Repeat("[", 1e6),
		"wide.json":     "[" + strings.Repeat("1,", 3e6),
		"keys.json":     "{" + strings.Repeat("a:1,", 6e5),
		"comments.json": strings.Repeat("/**/", 3e5) + "1",
		"aliases.yaml":  aliases,
		"cycle.yaml":    "&a [*a]",
		"wide.yaml":     "[" + strings.Repeat("1,", 1e6),
		"deep.toml":     "a = " + strings.Repeat("[", 1e6),
		"dotted.toml":   strings.Repeat("a.", 1000) + "a = 1",
		"wide.csv":      strings.Repeat(",", 1e6),
	} {
		if _, err := parsers[path.Ext(name)](formattest.Source(name, in)); !errors.Is(err, format.ErrLimit) {
			t.Errorf("%s: got %v, want a limit", name, err)
		}
	}
}

func checkProperties(t *testing.T, in string) {
	for kind, parse := range parsers {
		doc, out, err := formattest.Try(t, parse, formattest.Source(kind, in))
		if err != nil {
			continue
		}
		if invisible.Find(string(out)) != nil {
			t.Errorf("%s: %q keeps an invisible character: %q", kind, in, out)
		}
		if structured, ok := doc.Syntax.(format.Structured); ok {
			structured.Root()
		}
	}
}

func TestProperties(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"\u200b", "\u2028", "\r", "\x1b", "\U000e0041", " \n", `"`, "'", `\`, "#", "/*", ","}
	for range 3000 {
		in := cases[random.IntN(len(cases))].in
		for range 2 {
			at := random.IntN(len(in))
			in = in[:at] + pieces[random.IntN(len(pieces))] + in[at:]
		}
		checkProperties(t, in)
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range cases {
		f.Add(c.in)
	}
	f.Fuzz(checkProperties)
}
