package xml_test

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/internal/formattest"
	"github.com/skillcdr/skillcdr/cdr/format/xml"
	"github.com/skillcdr/skillcdr/internal/invisible"
)

var cases = []struct {
	name, in string
	out      string // if it differs
	passages []string
}{
	{name: "layout", in: "<a  b = '>'><!-- why -->\n<c/>say it out loud</a>", passages: []string{"1 comment:  why ", "2 string: say it out loud"}},
	{name: "encoding", in: `<?xml version="1.0" encoding="UTF-16"?><a/>`, out: `<?xml version="1.0" encoding="UTF-8"?><a/>`},
	{name: "public type", in: `<!DOCTYPE svg PUBLIC "x" "http://www.w3.org/svg.dtd"[<!ENTITY n "http://ns.adobe.com/x">]><svg/>`,
		passages: []string{`1 string:  svg PUBLIC "x" "http://www.w3.org/svg.dtd"[<!ENTITY n "http://ns.adobe.com/x">]`}},
	{name: "invisible", in: "<a b='\"\u200b'>\u200b<![CDATA[\u200b]]></a>", out: `<a b="&quot;&#x200B;">&#x200B;<![CDATA[]]></a>`},
	{name: "split", in: "<a>&#99;url <![CDATA[example]]>.com</a>", passages: []string{"1 string xml escapes: curl example.com"}},
	{name: "picture comment", in: "<!--a--><svg>b<!--c-->d</svg>", out: "<svg>b<!---->d</svg>", passages: []string{"1 comment: a", "1 comment: c"}},
	{name: "scripts", in: "<svg onload='a()'>\n<s:script>b(<!---->)</s:script><a x:href='javascript:c()'/></svg>",
		passages: []string{"1 code: a()", "2 code xml escapes: b()", "2 code: c()"}},
	{name: "template", in: "<svg onload='a()'><{{ b }}>", passages: []string{"1 prose: <svg onload='a()'><{{ b }}>", "1 code: a()"}},
}

func TestRebuild(t *testing.T) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			doc, out := formattest.Rebuild(t, xml.Parse, formattest.Source("a.xml", c.in))
			want := cmp.Or(c.out, c.in) + "\n"
			if got := formattest.Passages(doc); string(out) != want || !slices.Equal(got, c.passages) {
				t.Errorf("got %q with %q, want %q with %q", out, got, want, c.passages)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	for in, want := range map[string]string{
		`<!DOCTYPE a [<!ENTITY b SYSTEM "notes.txt">]><a>&b;</a>`:     "outside the skill",
		`<!DOCTYPE a SYSTEM "https://example.com/a.dtd"><a/>`:         "outside the skill",
		`<?xml-stylesheet href="https://example.com/a.xsl"?><a/>`:     "outside the skill",
		`<!DOCTYPE a [<!ENTITY b "c"><!ENTITY d "&b;&b;">]><a/>`:      "defines entities",
		`<!DOCTYPE svg [<!ATTLIST svg onload CDATA "a()">]><svg/>`:    "default values",
		`<?xml version="1.0" encoding="UTF-7"?><a/>`:                  "encoding",
		"<a><![CDATA[]]\u200b><script>b()</script><![CDATA[]]></a>\n": "end early",
		"<a\u200b/>": "invisible",
	} {
		if _, err := xml.Parse(formattest.Source("a.xml", in)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", in, err, want)
		}
	}
	for _, in := range []string{strings.Repeat("<a>", 300), strings.Repeat("<a/>", 1e6+1)} {
		if _, err := xml.Parse(formattest.Source("a.xml", in)); !errors.Is(err, format.ErrLimit) {
			t.Errorf("%.20q: got %v, want a limit", in, err)
		}
	}
}

func checkProperties(t *testing.T, in string) {
	if _, out, err := formattest.Try(t, xml.Parse, formattest.Source("a.xml", in)); err == nil && invisible.Find(string(out)) != nil {
		t.Errorf("%q keeps an invisible character: %q", in, out)
	}
}

func TestProperties(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"\u200b", "\u2028", "\r", "\x1b", " \n", `"`, "'", "<!--a-->", "<b>", "&#x200b;"}
	for range 5000 {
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
