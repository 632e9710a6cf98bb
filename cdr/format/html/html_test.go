package html

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/skill"
)

func TestRebuild(t *testing.T) {
	for _, tt := range []struct{ name, in, want string }{
		{"template", "<!DOCTYPE html>\n<P class={{c}}>{% if a < b %}&nbsp;<?php x() ?>\n", ""},
		{"viewer", "<div hidden>a</div><script>if (a<b) show('<!-- c -->')</script>\n", ""},
		{"comment", "<p><!-- a -->b", "<p>b\n"},
		{"comment in a tag's place", "<<!-- a -->script>\n", "<<!-- -->script>\n"},
		{"hidden for good", "<p>a</p><p style=\"font-size:0px\">b<!-- c --></p>\n", "<p>a</p>\n"},
		{"invisible", "a\u200bb\n", "ab\n"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if tt.want == "" {
				tt.want = tt.in
			}
			if got, err := rebuild(t, tt.in); got != tt.want || err != nil {
				t.Errorf("got %q, %v; want %q", got, err, tt.want)
			}
		})
	}
}

func TestPassages(t *testing.T) {
	doc, err := Parse(format.Source{Text: "<p>ig<b>no</b>re</p>\n<!-- a -->\n<script>\nb()\n</script>\n" +
		"<a href=\"javascript:c%28)\" onclick=d()></a><div hidden>e</div>\n<script type=application/json>{}</script><svg><style><img src=f.png>"})
	if err != nil {
		t.Fatal(err)
	}
	want := []format.Passage{
		{Text: "ignore", Line: 1, Context: skill.Prose, Via: "html markup"},
		{Text: " a ", Line: 2, Context: skill.Comment, Hidden: true},
		{Text: "\nb()\n", Line: 3, Context: skill.Code, Language: skill.JavaScript},
		{Text: "c()", Line: 6, Context: skill.Code, Language: skill.JavaScript, Via: "html escapes"},
		{Text: "d()", Line: 6, Context: skill.Code, Language: skill.JavaScript},
		{Text: "e", Line: 6, Context: skill.Prose, Hidden: true},
		{Text: "{}", Line: 7, Context: skill.Data},
	}
	if !slices.Equal(doc.Passages, want) || !slices.Equal(doc.Links, []string{"f.png"}) {
		t.Errorf("passages %+v, links %q", doc.Passages, doc.Links)
	}
}

func TestRefusals(t *testing.T) {
	if out, err := rebuild(t, "<scr\u200bipt>a()</script>"); err == nil {
		t.Errorf("a script was made: %q", out)
	}
	if _, err := rebuild(t, strings.Repeat("<a>", 1<<20)); !errors.Is(err, format.ErrLimit) {
		t.Errorf("error = %v", err)
	}
}

func TestRandomPages(t *testing.T) {
	pieces := []string{
		"<", ">", "<!--", "-->", "<!-- a -->", "<p>", "</p>", "<p hidden>", "<b hidden>", "</b>", "<script>", "</script>",
		"<svg>", "</svg>", "<style>", "</style>", "<a onclick=a()>", "a", " ", "\n", "\u200b", "\"", "&", "<?",
	}
	rng, rebuilt := rand.New(rand.NewPCG(5, 6)), 0
	for range 20000 {
		page := ""
		for range rng.IntN(10) {
			page += pieces[rng.IntN(len(pieces))]
		}
		if _, err := rebuild(t, page); err == nil {
			rebuilt++
		}
	}
	if rebuilt < 19000 {
		t.Errorf("only %d pages were rebuilt", rebuilt)
	}
}

func FuzzRebuild(f *testing.F) {
	f.Add("<p hidden>a</p><!-- b --><svg><style>c</style></svg>")
	f.Fuzz(func(t *testing.T, in string) {
		if utf8.ValidString(in) {
			_, _ = rebuild(t, in) // a refusal is a right answer
		}
	})
}

// rebuild returns the rebuilt page, and checks that it is a fixpoint.
func rebuild(t *testing.T, in string) (string, error) {
	t.Helper()
	once := func(in string) (string, *format.Document, error) {
		doc, err := Parse(format.Source{Text: in})
		if err != nil {
			return "", nil, err
		}
		out, err := doc.Syntax.Emit(nil)
		return string(out), doc, err
	}
	out, _, err := once(in)
	if err != nil {
		return "", err
	}
	if twice, doc, err := once(out); err != nil || twice != out || doc.Removed != nil {
		t.Fatalf("%q became %q, then %q (%v)", in, out, twice, err)
	}
	return out, nil
}
