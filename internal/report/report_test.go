package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/skillcdr/skillcdr/patterns"
	"github.com/skillcdr/skillcdr/skill"
)

func render(t *testing.T, format Format, o Options, results ...*skill.Result) string {
	t.Helper()
	var out bytes.Buffer
	var run Run
	run.To(format, &out, o)
	for _, r := range results {
		if err := run.Add(r); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := run.Close(nil); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func bundle(name, text string) *skill.Bundle {
	return skill.NewBundle("a", []skill.File{{Path: name, Data: []byte(text)}}, nil)
}

// resultOf returns a result with s in every place that a skill controls.
func resultOf(s string) *skill.Result {
	at := skill.Position{File: s, Line: 1}
	return &skill.Result{
		Source: s, Name: "a", Verdict: skill.Held, Error: s, Delivered: s, Outside: []string{s},
		Findings: []skill.Finding{{
			Rule: "some-rule", Severity: skill.High, Category: skill.Exfiltration, Position: at,
			Message: s, Excerpt: s, Techniques: []string{"T1041"}, Chain: []skill.Step{{Position: at, Action: s}},
		}},
		Removed:      []skill.Removal{{Position: at, Kind: "bytecode", Active: true}},
		Capabilities: skill.Capabilities{Hosts: []string{s}},
		Input:        bundle(s, s+"\n"),
		Rebuilt:      bundle(s, "\n"),
		Listings:     []skill.Listing{{File: s, Text: s + "\n", Contexts: []skill.Context{skill.Prose}}},
	}
}

func TestTextStaysText(t *testing.T) {
	const hostile = "::stop-commands::x\n::error::\x1b]8;;\u009b\u202e ##[error] `` ` </template><img src=x> [link](https://example.com) @team |%0A"
	for _, format := range Formats() {
		t.Run(string(format), func(t *testing.T) {
			out := render(t, format, Options{Original: true, Lines: true, Diff: true}, resultOf(hostile))
			if !strings.Contains(out, "stop-commands") {
				t.Fatal("the text is not shown at all")
			}
			for line := range strings.SplitSeq(out, "\n") {
				if Escape(line) != line {
					t.Errorf("not safe to print: %q", line)
				}
				isOurs := format == GitHub && regexp.MustCompile(`^::error file=[^:,]*,line=1,title=[a-z-]+::`).MatchString(line)
				if strings.HasPrefix(strings.TrimSpace(line), "::") && !isOurs {
					t.Errorf("a workflow command: %q", line)
				}
			}

			var live []string
			switch format {
			case Markdown:
				out = regexp.MustCompile("``` .*? ```").ReplaceAllString(out, "")
				live = []string{"<img", "[link]", "@team"}
			case GitHub:
				live = []string{"|%0A", "https://"}
			case SARIF:
				out = strings.Join(regexp.MustCompile(`"text":"[^"]*"`).FindAllString(out, -1), "")
				live = []string{"[link]", "https://", "@team"}
			case HTML:
				tokens := html.NewTokenizer(strings.NewReader(out))
				for tokens.Next() != html.ErrorToken {
					if token := tokens.Token(); token.Type == html.StartTagToken && (token.Data == "img" || token.Data == "a") {
						t.Errorf("a live element: %v", token)
					}
				}
			}
			for _, s := range live {
				if strings.Contains(out, s) {
					t.Errorf("%q is live in:\n%s", s, out)
				}
			}
		})
	}
}

func TestSourceIsMasked(t *testing.T) {
	const password, keyLine = "hunter2hunter2", "abcdabcdabcdabcdabcd"
	r := resultOf("a")
	text := "password = \"" + password + "\"\n-----BEGIN PRIVATE" + " KEY-----\n" + keyLine + "\n"
	r.Input, r.Listings[0].Text, r.Listings[0].Contexts = bundle("a", text), text, make([]skill.Context, 3)
	for _, format := range Formats() {
		if out := render(t, format, Options{Lines: true, Diff: true}, r); strings.Contains(out, password) || strings.Contains(out, keyLine) {
			t.Errorf("%s shows a secret:\n%s", format, out)
		}
	}
}

func TestJSON(t *testing.T) {
	for n := range 3 {
		var got struct {
			Version int
			Skills  []map[string]any
			Summary Summary
		}
		out := render(t, JSON, Options{}, slices.Repeat([]*skill.Result{{Verdict: skill.Cleared}}, n)...)
		if err := json.Unmarshal([]byte(out), &got); err != nil {
			t.Fatalf("%v in %s", err, out)
		}
		if got.Version != 1 || len(got.Skills) != n || got.Summary != (Summary{Skills: n, Cleared: n}) || strings.Contains(out, "null") {
			t.Errorf("%d skills give %s", n, out)
		}
	}
}

func TestAlertPlaces(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(root)
	if err := errors.Join(os.MkdirAll("skills/a b", 0o777), os.WriteFile("one.md", nil, 0o666), os.WriteFile("a.zip", nil, 0o666)); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct{ source, file, want string }{
		{"./skills/a b", "run.sh", "skills/a b/run.sh:7"},
		{filepath.Join(root, "skills/a b"), "", "skills/a b/skill.md:7"},
		{"skills/a b", "x.docx!/word/document.xml", "skills/a b/x.docx:1"},
		{"one.md", "SKILL.md", "one.md:7"},
		{"a.zip", "SKILL.md", "a.zip:1"},
	} {
		a := alerts{Options: Options{Root: root}}
		locate := a.locator(&skill.Result{Source: test.source, Input: bundle("skill.md", "")})
		if got := place(locate(skill.Position{File: test.file, Line: 7})); got != test.want {
			t.Errorf("%s in %s is at %s, want %s", test.file, test.source, got, test.want)
		}
	}
}

func TestFingerprints(t *testing.T) {
	fingerprints := func(firstLine int) []string {
		r := resultOf("a")
		r.Findings = slices.Repeat(r.Findings, 2)
		r.Findings[0].Line, r.Findings[1].Line = firstLine, firstLine+1
		return regexp.MustCompile(`"fingerprint":"[^"]+"`).FindAllString(render(t, GitLab, Options{}, r), -1)
	}
	before, after := fingerprints(1), fingerprints(20)
	if len(before) != 2 || before[0] == before[1] || !slices.Equal(before, after) {
		t.Errorf("fingerprints are %q, and %q once the lines have moved", before, after)
	}
}

func TestLimits(t *testing.T) {
	var results []*skill.Result
	for i := range maxAlerts + 1 {
		results = append(results, resultOf(fmt.Sprint(i, strings.Repeat("[", 300))))
	}
	last := results[maxAlerts]
	last.Name, last.Verdict, last.Findings[0].Severity = "worst", skill.Rejected, skill.Critical
	for format, limit := range map[Format]int{SARIF: 10_000_000, Markdown: 1 << 20} {
		out := render(t, format, Options{}, results...)
		if len(out) > limit || !strings.Contains(out, "worst") || !regexp.MustCompile(`\d+ (lesser findings|more skills)`).MatchString(out) {
			t.Errorf("%s has %d bytes, and must keep the worst and count the rest", format, len(out))
		}
	}
}

func TestRows(t *testing.T) {
	got := rows(hunks([]byte("a\nb\nc\nd\n"), []byte("a\nB\nd\n")))
	want := [][2]sourceLine{
		{{1, "a", false}, {1, "a", false}},
		{{2, "b", true}, {2, "B", true}},
		{{3, "c", true}, {}},
		{{4, "d", false}, {3, "d", false}},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCapabilitiesAreAllShown(t *testing.T) {
	kinds, shown := reflect.TypeFor[skill.Capabilities](), Capabilities(skill.Capabilities{})
	for field := range kinds.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if !slices.ContainsFunc(shown, func(c Capability) bool { return c.Name == name }) {
			t.Errorf("reports leave out %s", name)
		}
	}
}

func TestColor(t *testing.T) {
	if out := render(t, Text, Options{Color: true}, resultOf("a")); !strings.Contains(out, "\x1b[33mHELD") {
		t.Errorf("no colour in %q", out)
	}
}

func TestMatrixHasEveryTactic(t *testing.T) {
	catalogue, err := patterns.Load(nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range catalogue.Rules() {
		for _, id := range rule.Attack {
			want, _ := patterns.LookupTechnique(id)
			if got := matrix(map[string]int{id: 1}); len(got) != max(len(want.Tactics), 1) {
				t.Errorf("%s is in %v, want %q", id, got, want.Tactics)
			}
		}
	}
}
