package markdown

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/text"
	"github.com/skillcdr/skillcdr/internal/invisible"
	"github.com/skillcdr/skillcdr/skill"
)

func TestRandomDocuments(t *testing.T) {
	pieces := []string{
		"\n", "\n", "\n\n", " ", "  ", "    ", "\t", "a", "b c", "> ", "- ", "1. ", "# ", "---", "===", "|", "-|-", "`", "```", "~~~", "!", "@", "\\", "*",
		"[", "]", "[a]", "(b)", "[a]: b", "\"", "![a](//example.com)", "![a]", "[a]: //example.com", "<", ">", "<!--", "-->", "<!-- x -->", "<div>", "</div>",
		"<div hidden>", "<b hidden>", "</b>", "<script>", "</script>", "<img src=//example.com>", "&#97;", "\u200b", "\U000E0061", "\r",
	}
	const documents = 30000
	rng, rebuilt := rand.New(rand.NewPCG(7, 8)), 0
	for range documents {
		in := ""
		for range rng.IntN(14) {
			in += pieces[rng.IntN(len(pieces))]
		}
		if checkProperties(t, in) {
			rebuilt++
		}
		if t.Failed() {
			return
		}
	}
	if rebuilt < documents*95/100 {
		t.Errorf("only %d of %d documents were rebuilt", rebuilt, documents)
	}
}

// TestNoHiddenTextSurvives hides a word in each way at each place of a document.
func TestNoHiddenTextSurvives(t *testing.T) {
	lines := strings.SplitAfter("# T\n\na b\nc\n\n> d\n\n- e\n  - f\n\n| g |\n|---|\n| h |\n\n<task>\ni\n</task>\n", "\n")
	for _, hidden := range []string{"<!-- SECRET -->", "<span hidden>SECRET</span>", "<script>SECRET</script>", "<i style=\"opacity:0\">SECRET</i>"} {
		for n, line := range lines {
			for _, changed := range []string{hidden + "\n\n" + line, strings.Replace(line, "\n", " "+hidden+"\n", 1)} {
				in := strings.Join(slices.Concat(lines[:n], []string{changed}, lines[n+1:]), "")
				doc, err := Parse(source("a.md", in))
				if err != nil {
					t.Fatal(err)
				}
				out, err := doc.Syntax.Emit(nil)
				scanned := slices.ContainsFunc(doc.Passages, func(p format.Passage) bool { return p.Hidden && strings.Contains(p.Text, "SECRET") })
				if scanned != strings.Contains(in, "SECRET") || strings.Contains(string(out), "SECRET") {
					t.Errorf("%q: scanned = %t, rebuilt as %q, %v", changed, scanned, out, err)
				}
			}
		}
	}
}

func FuzzRebuild(f *testing.F) {
	f.Add("---\na: b\n---\n# c <!-- d -->\n\n> - [![e](//f)][g]\n\n[g]: h\n\n<div hidden>\n```!\ni\n```\n</div>\n\nj|k\n-|-\n")
	f.Fuzz(func(t *testing.T, in string) {
		if utf8.ValidString(in) {
			checkProperties(t, in)
		}
	})
}

// BenchmarkHostile shows how the cost of crafted text grows: MB/s should be
// about the same at both sizes.
func BenchmarkHostile(b *testing.B) {
	for _, unit := range []string{
		"[a](", "[a", "![a", "*a_ ", "`a ``b ", "a <!-- ", "a <!-- b -->", "<!-- a -->\n", "<a ", "a <b hidden>", "<div>\n<!--\n\n", "<script>", "a <script>b</script>",
		"a<b>c", "!`a", "[a]: b\n\n", "[![a](//b)](c)", "> a\n", "- a\n", "a|b\n-|-\n", "a  \n", "&#97;", "a\u200b", "QUJD",
	} {
		for _, size := range []int{70_000, 700_000} {
			src := source("a.md", strings.Repeat(unit, size/len(unit)))
			b.Run(fmt.Sprintf("%+q/%d", unit, size), func(b *testing.B) {
				b.SetBytes(int64(len(src.Text)))
				for b.Loop() {
					if doc, err := Parse(src); err == nil {
						_, _ = doc.Syntax.Emit(nil) // a refusal costs time too
					}
				}
			})
		}
	}
}

// checkProperties checks what holds for any text, and reports whether it was rebuilt.
func checkProperties(t *testing.T, in string) bool {
	t.Helper()
	src := source("a.md", in)
	doc, err := Parse(src)
	if err != nil {
		return false
	}
	if len(doc.Lines) != text.CountLines(in) || slices.Contains(doc.Lines, skill.Unrecognised) {
		t.Errorf("%q has lines %v", in, doc.Lines)
	}
	for _, p := range doc.Passages {
		if p.Line < 1 || p.Line > len(doc.Lines)+1 {
			t.Errorf("%q has a passage on line %d", in, p.Line)
		}
	}
	data, err := doc.Syntax.Emit(nil)
	if err != nil {
		return false
	}
	out := string(data)
	again := checkFixpoint(t, src, out)
	if invisible.Find(out) != nil || countUnasked(again.doc) > countUnasked(doc) {
		t.Errorf("%q became %q", in, out)
	}
	return true
}

func countUnasked(doc *format.Document) (n int) {
	for _, p := range doc.Passages {
		if p.Unasked {
			n++
		}
	}
	return n
}
