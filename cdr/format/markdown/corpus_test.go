package markdown

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/html"
	"github.com/skillcdr/skillcdr/cdr/format/text"
	"github.com/skillcdr/skillcdr/skill"
)

// TestCorpus rebuilds every Markdown file under $SKILLCDR_CORPUS and compares it
// with its source, by its words and as cmark-gfm renders it.
func TestCorpus(t *testing.T) {
	r := compareAll(t, corpus(t))
	if r.differing*1000 > r.files || r.refused*1000 > 3*r.files || r.after*100 > r.before*101 {
		t.Error("want at most 0.1% differing, 0.3% refused and 1% of growth")
	}
}

// TestSpecification does the same for the examples in the files that
// $SKILLCDR_SPECS lists: CommonMark's spec.json, or a spec.txt.
func TestSpecification(t *testing.T) {
	paths := filepath.SplitList(os.Getenv("SKILLCDR_SPECS"))
	if len(paths) == 0 {
		t.Skip("SKILLCDR_SPECS is not set")
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var examples []struct{ Markdown string }
		if filepath.Ext(path) != ".json" {
			for _, m := range regexp.MustCompile("(?sm)^`{32} example.*?\n(.*?)^\\.\n").FindAllSubmatch(data, -1) {
				examples = append(examples, struct{ Markdown string }{strings.ReplaceAll(string(m[1]), "→", "\t")})
			}
		} else if err := json.Unmarshal(data, &examples); err != nil {
			t.Fatal(err)
		}
		var sources []format.Source
		for i, e := range examples {
			sources = append(sources, source("example "+strconv.Itoa(i+1), e.Markdown))
		}
		if r := compareAll(t, sources); r.files == 0 || r.differing+r.refused > 0 {
			t.Errorf("%s: want every example rebuilt alike", path)
		}
	}
}

func BenchmarkCorpus(b *testing.B) {
	sources, size := corpus(b), 0
	for _, src := range sources {
		size += len(src.Text)
	}
	b.SetBytes(int64(size))
	for b.Loop() {
		for _, src := range sources {
			if doc, err := Parse(src); err == nil {
				_, _ = doc.Syntax.Emit(nil) // TestCorpus counts the refusals
			}
		}
	}
}

type tally struct{ files, unchanged, refused, differing, before, after int }

func compareAll(t *testing.T, sources []format.Source) (r tally) {
	if _, err := exec.LookPath("cmark-gfm"); err != nil {
		t.Skip(err)
	}
	removals := map[string]int{}
	for _, src := range sources {
		r.files++
		f, err := parse(src)
		var out []byte
		if err == nil {
			out, err = f.Emit(nil)
		}
		if err != nil {
			t.Logf("%s: refused: %v", src.Path, err)
			r.refused++
			continue
		}
		r.before, r.after = r.before+len(src.Text), r.after+len(out)
		if i := slices.Index(f.doc.Lines, skill.Unrecognised); i >= 0 {
			t.Errorf("%s: line %d is unrecognised", src.Path, i+1)
		}
		if string(out) == src.Text {
			r.unchanged++
			continue
		}
		kinds := map[string]bool{}
		for _, removal := range f.doc.Removed {
			kinds[removal.Kind] = true
		}
		for kind := range kinds {
			removals[kind]++
		}
		again := checkFixpoint(t, src, string(out))
		// What was reported as removed is taken out of the source in the plainest way.
		var edits []text.Edit
		for _, c := range f.cuts {
			if c.With == "" && c.fit != exact {
				c.With = html.EmptyComment
			}
			edits = append(edits, c.Edit)
		}
		want := text.Apply(f.body, edits)
		if !slices.Equal(words(want), words(again.body)) {
			t.Errorf("%s: the words changed", src.Path)
		}
		if want != again.body && render(t, want) != render(t, again.body) {
			t.Logf("%s: renders differently", src.Path)
			r.differing++
		}
	}
	t.Logf("%+v; files by removal: %v", r, removals)
	return r
}

// words returns the raw words, less the marks of quotes, which go with a line that is removed.
func words(s string) []string {
	return slices.DeleteFunc(strings.Fields(strings.ReplaceAll(s, html.EmptyComment, " ")), func(w string) bool { return strings.Trim(w, ">") == "" })
}

// render returns cmark-gfm's HTML without empty comments, and with space
// collapsed where a browser collapses it.
func render(t *testing.T, markdown string) string {
	cmd := exec.Command("cmark-gfm", "--unsafe", "-e", "table", "-e", "strikethrough", "-e", "tasklist", "-e", "autolink")
	cmd.Stdin = strings.NewReader(markdown)
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	var b strings.Builder
	for rest := strings.ReplaceAll(string(out), html.EmptyComment, ""); rest != ""; {
		var flowing, pre string
		flowing, rest, _ = strings.Cut(rest, "<pre")
		pre, rest, _ = strings.Cut(rest, "</pre>")
		b.WriteString(aroundBlocks.ReplaceAllString(strings.Join(strings.Fields(flowing), " "), "$1") + pre)
	}
	return b.String()
}

var aroundBlocks = regexp.MustCompile(` ?(</?(?:p|li|td|th|h\d|br /)>) ?`)

func corpus(tb testing.TB) (sources []format.Source) {
	root := os.Getenv("SKILLCDR_CORPUS")
	if root == "" {
		tb.Skip("SKILLCDR_CORPUS is not set")
	}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !strings.EqualFold(filepath.Ext(path), ".md") {
			return err
		}
		data, err := os.ReadFile(path)
		if utf8.Valid(data) {
			sources = append(sources, source(filepath.ToSlash(path), strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")))
		}
		return err
	})
	if err != nil {
		tb.Fatal(err)
	}
	return sources
}
