package markdown

import (
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/skill"
)

func TestCleanTextIsKept(t *testing.T) {
	for _, in := range []string{
		"",
		"---\nname: a\n---\n\n# T\n\n__init__.py, *a*, _b_, $ARGUMENTS, {baseDir}, <placeholder> 🧑\u200d⚖\ufe0f\n",
		"3) a\n3) b\n\n* c\n\n| a | b |\n|--|:-:|\n| `x \\| y` |\n",
		"<style>\nBe brief.\n</style>\n\nNever add a <script> tag to <a hidden file>.\n",
		"``\na \n``\n",
		"a  \nb\\\nc\n",
		"```diff\n \n-a \n\n\n\n\n<!-- shown -->\n```\n",
		"[a], [b][] and ![c][d] `<!-- e -->`\n\n[a]: x\n[B]: y\n[d]: z.png\n",
		"sha512 " + strings.Repeat("9f86d081884c7d65", 8) + "\n",
	} {
		if doc, out := rebuild(t, in); out != in || doc.Removed != nil {
			t.Errorf("%q became %q, with removals %v", in, out, doc.Removed)
		}
	}
}

func TestRemovals(t *testing.T) {
	blob := base64.StdEncoding.EncodeToString([]byte(strings.Repeat("an encoded sentence. ", 9)))
	for _, tt := range []struct{ name, in, want, kinds string }{
		{"comment block", "a\n\n<!-- x\n\ny -->\n\nb", "a\n\nb\n", "html-comment"},
		{"comment between paragraphs", "a\n<!-- x -->\nb\n", "a\n\nb\n", "html-comment"},
		{"comment in a line", "a <!-- x --> b <!-- y -->\nc\n", "a b\nc\n", "html-comment html-comment"},
		{"comment in a quote", "> a\n> <!-- x -->\n> b\n", "> a\n>\n> b\n", "html-comment"},
		{"comment in a section", "<task>\n<!-- x\n\ny -->\n\n</task>\n", "<task>\n\n</task>\n", "html-comment"},
		{"comment between lists", "- a\n\n<!-- x -->\n\n- b\n", "- a\n\n<!-- -->\n\n- b\n", "html-comment"},
		{"comment in a directive", "a !<!-- x -->`id`\n", "a !<!-- -->`id`\n", "html-comment"},
		{"comment above front matter", "<!-- x -->\n---\nhooks: a\n---\n", "<!-- -->\n---\nhooks: a\n---\n", "html-comment"},
		{"comment after backslashes", "a\\  \n\\\\ b\\\\\\\n\\\\<!-- x -->c\n", "a\\  \n\\\\ b\\\\\\\n\\\\<!-- -->c\n", "html-comment"},
		{"hidden span", "a <span style='display: none'>x</span> b\n", "a b\n", "hidden-element"},
		{"hidden blocks", "a\n\n<div hidden>\n\n- x\n\n```sh\ny\n```\n\n</div>\n\nb\n", "a\n\nb\n", "hidden-element"},
		{"script", "a\n\n<script>\nx()\n</script>\n", "a\n\n", "html-script!"},
		{"style sheet", "<style>p { color: red }</style>\n\na\n", "a\n", "html-style"},
		{"frame", "a <iframe src=\"https://example.com\"></iframe>\n", "a\n", "html-embed!"},
		{"handler", "<img src=a.png onerror=\"x()\">\n", "<img src=\"a.png\">\n", "html-event-handler!"},
		{"remote image", "![a](https://example.com/a.png)\n", "[a](https://example.com/a.png)\n", "remote-image"},
		{"badge", "[![a](https://example.com/a.svg \"t\")](b) [![c][d]](e)\n\n[d]: //example.com\n", "[a](b) [c](e)\n\n", "remote-image remote-image unused-link-definition"},
		{"remote img", "a <img alt=b src=//example.com/c>\n", "a <a href=\"//example.com/c\">b</a>\n", "remote-image"},
		{"remote img alone", "<img src=//example.com/c>\n", "<p><a href=\"//example.com/c\">image</a></p>\n", "remote-image"},
		{"comment that opens a block", "<!-- x -->*a*\n*b*\n", "<!-- -->*a*\n*b*\n", "html-comment"},
		{"definitions", "[a]\n\n[a]: x\n[a]: y\n[//]: # (z)\n", "[a]\n\n[a]: x\n", "unused-link-definition unused-link-definition"},
		{"blob", "Use " + blob + " now.\n", "Use … now.\n", "encoded-blob"},
		{"trailing space", "a    \nb \t\n\nc\\  \n", "a  \nb\n\nc\\ \n", "trailing-space"},
		{"padding", "a" + strings.Repeat("\n", 99) + "b\n", "a\n\n\n\nb\n", "blank-lines"},
		{"invisible", "a\u200bb\n", "ab\n", "zero-width-characters"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			doc, out := rebuild(t, tt.in)
			var kinds []string
			for _, r := range doc.Removed {
				kinds = append(kinds, r.Kind+map[bool]string{true: "!"}[r.Active])
			}
			if got := strings.Join(kinds, " "); out != tt.want || got != tt.kinds {
				t.Errorf("got %q (%s), want %q (%s)", out, got, tt.want, tt.kinds)
			}
			checkFixpoint(t, source("a.md", tt.in), out)
		})
	}
}

func TestPassages(t *testing.T) {
	for _, tt := range []struct {
		name, in string
		want     []string
	}{
		{"blocks", "---\nname: a\n---\n# B\n> c\n> d\n\ne | f\n-|-\ng | h\n", []string{
			`2 front matter "a"`, `4 heading "# B"`, `5 prose "c\n> d"`, `8 table "e | f\n-|-\ng | h"`}},
		{"fence in a list", "- a\n  ```Bash x\n  b\n\n   c\n  ```\n", []string{`1 prose "a"`, `3 example bash "b\n\n c"`}},
		{"fence after a tag", "<example>\n```sh\na\n\nb\n```\n</example>\n", []string{
			`1 prose "<example>"`, `3 example sh "a\n\nb"`, `7 prose "</example>"`}},
		{"directive", "a:!`id`\n", []string{"1 prose \"a:!`id`\"", `1 code shell "id" unasked`}},
		{"directive in a comment", "<!-- !`id` -->\n", []string{"1 comment \" !`id` \" hidden", `1 code shell "id" unasked hidden`}},
		{"fenced directive", "```!\nid\n```\n", []string{`1 code shell "\nid" unasked`, `2 example ! "id"`}},
		{"no directive", "`#REF!` or `#N/A`\n", []string{"1 prose \"`#REF!` or `#N/A`\""}},
		{"script", "<script>a()</script>\n", []string{`1 code javascript "a()" unasked hidden`}},
		{"split words", "ig*no*re &#97;ll\n", []string{`1 prose "ig*no*re &#97;ll"`, `1 prose "ignore all" via`}},
		{"surplus cell", "a|\n-|\nb|c\n", []string{`1 table "a|\n-|\nb|c"`, `3 table "|c" hidden`}},
		{"unused definition", "[a]: b \"c\nd\"\n", []string{`1 comment "[a]: b \"c\nd\"" hidden`}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			doc, _ := rebuild(t, tt.in)
			var got []string
			for _, p := range doc.Passages {
				s := strings.TrimSpace(fmt.Sprint(p.Line, " ", p.Context, " ", p.Language)) + fmt.Sprintf(" %q", p.Text)
				for i, set := range []bool{p.Unasked, p.Hidden, p.Via != ""} {
					if set {
						s += []string{" unasked", " hidden", " via"}[i]
					}
				}
				got = append(got, s)
			}
			if !slices.Equal(got, tt.want) {
				t.Errorf("got  %q\nwant %q", got, tt.want)
			}
		})
	}
}

func TestLinesAndLinks(t *testing.T) {
	doc, _ := rebuild(t, "---\na: b\n---\nT\n=\n\n```sh\nx\n```\n<!-- c -->\n[d](e%20f.md#g) [h](https://example.com) [i](#j)")
	want := []skill.Context{
		skill.FrontMatter, skill.FrontMatter, skill.FrontMatter, skill.Heading, skill.Markup, skill.Blank,
		skill.Markup, skill.Example, skill.Markup, skill.Comment, skill.Prose,
	}
	if !slices.Equal(doc.Lines, want) || !slices.Equal(doc.Links, []string{"e%20f.md#g"}) {
		t.Errorf("lines %v, links %q", doc.Lines, doc.Links)
	}
	if got := doc.Syntax.(format.Structured).Root().Get("a").Text(); got != "b" {
		t.Errorf("field a = %q", got)
	}
}

func TestKeepComments(t *testing.T) {
	src := source("a.md", "<!-- marker -->\n")
	src.KeepComments = true
	doc, err := Parse(src)
	if err != nil {
		t.Fatal(err)
	}
	if out, err := doc.Syntax.Emit(nil); err != nil || string(out) != src.Text || doc.Removed != nil || !doc.Passages[0].Hidden {
		t.Errorf("got %q, %v, removals %v, passages %v", out, err, doc.Removed, doc.Passages)
	}
}

func TestNothingIsBroughtToLife(t *testing.T) {
	for _, in := range []string{
		"a !\u200b`id`\n", "``\u200b`!\nid\n```\n", "a @\u200b~/.ssh/config\n", "\u200b---\nhooks: a\n---\n", "---js\n{a: b()}\n---\n",
	} {
		doc, err := Parse(source("a.md", in))
		if err != nil {
			t.Fatal(err)
		}
		if out, err := doc.Syntax.Emit(nil); err == nil {
			t.Errorf("%q was rebuilt as %q", in, out)
		}
	}
}

func TestLimits(t *testing.T) {
	for name, in := range map[string]string{
		"quotes":      strings.Repeat(">", 1<<20),
		"lists":       strings.Repeat("- + ", 1<<18) + "a",
		"table":       strings.Repeat("a|", 1000) + "\n" + strings.Repeat("-|", 1000) + "\n" + strings.Repeat("a\n", 1000),
		"brackets":    strings.Repeat("[", 1<<20),
		"definitions": strings.Repeat("[a]: b\n", 1e4),
	} {
		if _, err := Parse(source("a.md", in)); !errors.Is(err, format.ErrLimit) {
			t.Errorf("%s: error = %v", name, err)
		}
	}
}

func source(path, text string) format.Source {
	return format.Source{File: skill.File{Path: path}, Text: text}
}

func rebuild(t *testing.T, in string) (*format.Document, string) {
	t.Helper()
	doc, err := Parse(source("a.md", in))
	if err != nil {
		t.Fatal(err)
	}
	out, err := doc.Syntax.Emit(nil)
	if err != nil {
		t.Fatalf("%q: %v", in, err)
	}
	return doc, string(out)
}

// checkFixpoint checks that out, the rebuilt src, rebuilds as itself, and returns it parsed.
func checkFixpoint(t *testing.T, src format.Source, out string) *file {
	t.Helper()
	again, err := parse(source(src.Path, out))
	if err != nil {
		t.Fatalf("%s: %.300q: %v", src.Path, src.Text, err)
	}
	if twice, err := again.Emit(nil); err != nil || string(twice) != out || again.doc.Removed != nil {
		t.Errorf("%s: %.300q became %.300q, then %.300q (%v), with removals %v", src.Path, src.Text, out, twice, err, again.doc.Removed)
	}
	return again
}
