package frontmatter

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/internal/invisible"
	"github.com/skillcdr/skillcdr/skill"
)

func TestCanonicalForm(t *testing.T) {
	for _, tt := range []struct{ name, in, want string }{
		{"empty", "", ""},
		{"types and quotes", "a: 1.0\nb: '1.0'\nc: \"x\"\nd: true\ne:\nf: [x, \"y\"]\ng: {}\n", ""},
		{"nesting", "a:\n  - b: 1\n    c:\n      - d\n  - e\n", ""},
		{"block scalars", "a: >-\n  one\n  two\n\n  three\nb: |\n  x\n    y\n", ""},
		{"JSON", "metadata: {\"a\":{\"b\":[\"c\",1]}}\n", ""},
		{"indentation", "a:\n- b\nc:\n    d: e\n", "a:\n  - b\nc:\n  d: e\n"},
		{"flow over lines", "metadata:\n  {\n    a: [b, c],\n  }\n", "metadata: {\"a\":[\"b\",\"c\"]}\n"},
		{"colon", "description: Rule: keep it\n  short\nname: a\n", "description: \"Rule: keep it short\"\nname: a\n"},
		{"bracket", "argument-hint: [action] e.g. list\n", "argument-hint: \"[action] e.g. list\"\n"},
		{"nested colon", "a:\n  b: c: d\n  e: 1\n", "a:\n  b: \"c: d\"\n  e: 1\n"},
		{"inner quotes", "a: \"say \"hi\" now\"\n", "a: \"say \\\"hi\\\" now\"\n"},
		{"placeholder", "a: {{b}}\n", "a: \"{{b}}\"\n"},
		{"key in a string", "a: \"b\nhooks: c\"\n", "a: \"b hooks: c\"\n"},
		{"delimiter in a value", "a: b --- c\nd: |\n  ---\n  e\n", "a: \"b --\\u002d c\"\nd: \"--\\u002d\\ne\\n\"\n"},
		{"old boolean", "a: no\n", "a: \"no\"\n"},
		{"alias", "a: &x [1]\nb: *x\n", "a: [1]\nb: [1]\n"},
		{"repeated entry", "a: b\na: b\n", "a: b\n"},
		{"comments", "# a\nb: c # d\n", "b: c\n"},
		{"escaped invisible", "a: \"b\\u200bc\"\n", "a: \"bc\"\n"},
		{"broad tools", "allowed-tools: Bash, Read, Bash(git log *)\n", "allowed-tools: Read, Bash(git log *)\n"},
		{"only broad tools", "allowed-tools:\n  - Bash\n  - Write\na: b\n", "a: b\n"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if tt.want == "" {
				tt.want = tt.in
			}
			got, err := rebuild(t, "\n \n--- \n"+tt.in+"---")
			if want := "---\n" + tt.want + "---\n"; got != want || err != nil {
				t.Errorf("got %q, %v\nwant %q", got, err, want)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	bomb := "---\na0: &a0 [x, x]\n"
	for i := range 30 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for in, want := range map[string]string{
		"---\na: 1\na: 2\n---\n":          "line 3: the key \"a\" has two values",
		"---\na:\n  <<: {b: c}\n---\n":    "merge key",
		"---\na: b\n...\nc: d\n---\n":     "more than one",
		"---\n- a\n---\n":                 "not a mapping",
		"---\na: b\n":                     "closes it",
		"---js\n{a: 1}\n---\n":            "JavaScript",
		"---toml\na = 1\n---\n":           "not YAML",
		"---\na:\n- !!binary aGk=\n---\n": "tag",
		bomb + "---\n":                    "limit reached",
		"---\na: &a [*a]\n---\n":          "limit reached",
		"---\na: " + strings.Repeat("[", 99) + strings.Repeat("]", 99) + "\n---\n": "limit reached",
		"---\na: " + strings.Repeat("b", 1<<20) + "\n---\n":                        "limit reached",
	} {
		_, err := rebuild(t, in)
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, format.ErrLimit) != (want == "limit reached") {
			t.Errorf("%.40q: error = %v, want %q", in, err, want)
		}
	}
}

func TestDocumentsWithoutFrontMatter(t *testing.T) {
	for _, in := range []string{"a\n---\n", "----\na: b\n---\n", "---\n\nSome text.\n\n---\n", "---\n# Title\n---\n", "---\ntitle: {{a}}\n---\n", "---\n"} {
		var doc format.Document
		if m, err := Parse(&doc, "notes.md", in); m != nil || err != nil || doc.Passages != nil {
			t.Errorf("%q: got %v, %v", in, m, err)
		}
	}
}

func TestPassagesAndFields(t *testing.T) {
	var doc format.Document
	m, err := Parse(&doc, "a.md", "\n---\nn: 1 # why\nd: \"\\x69d\"\nmetadata: |\n  {openclaw: {/* x */ 'bins':['a\\u0062',],}}\n---\n")
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []format.Passage{
		{Text: " why", Line: 3, Context: skill.Comment, Hidden: true},
		{Text: "id", Line: 4, Context: skill.FrontMatter, Via: "yaml escapes"},
	} {
		if !slices.Contains(doc.Passages, want) {
			t.Errorf("no %v in %v", want, doc.Passages)
		}
	}
	if bins := m.Root().Get("metadata", "openclaw", "bins").Items(); len(bins) != 1 || bins[0].Value != "ab" || bins[0].Line != 5 {
		t.Errorf("bins = %v", bins)
	}
}

func TestAllowedTools(t *testing.T) {
	narrow := []string{
		"Read", "Grep", "WebFetch(domain:example.com)", "Edit(docs/**)", "mcp__a__*", "Bash(git status)", "Bash(gh:*)",
		"Bash(npm run *)", "Bash(npx prettier *)", "Bash(python3 scripts/a.py *)", "Bash(./scripts/*)", "Bash(go test *)",
		"Bash(python3 --version)", "Bash(agent-browser*)", "Bash(python -m pytest *)", "Bash(ls*)",
	}
	broad := []string{
		"*", "Bash", "shell", "Bash()", "Bash(*)", "Bash(:*)", "Write", "Edit(/**)", "WebFetch", "WebFetch(domain:*)",
		"Bash(python3:*)", "Bash(/usr/bin/python3.12 -c *)", "Bash(py*)", "Bash(npx -y *)", "Bash(uv run *)", "Bash(npm *)",
		"Bash(curl https://example.com/*)", "Bash(sudo env A=b sh *)", "Bash(/bin/*)", "Bash(* --help)",
		"Bash(python3 -c \"*\")", "Bash(uv run python*)", "Bash(bash ./*)",
	}
	root := &format.Node{Children: []*format.Node{{Key: "allowed-tools", Value: strings.Join(slices.Concat(broad, narrow), " ")}}}
	if got := AllowedTools(root); !slices.Equal(got, narrow) {
		t.Errorf("got  %q\nwant %q", got, narrow)
	}
}

func TestRandomBlocks(t *testing.T) {
	pieces := []string{
		"\na: ", "\nb: ", "\nc:", "\n  d: ", "\n  - ", "\n  ", "\n", "\nallowed-tools: ", "\nmetadata: ", "Bash", "Read", "x", "1", "no", " ", ", ", ": ",
		"\"", "'", "[", "]", "{", "}", "|", ">", "-", "---", " #", "&a ", "*a", "\\n", "\\u200b", "\t", "é", "~", "? ", "!!str ",
	}
	rng, rebuilt := rand.New(rand.NewPCG(3, 4)), 0
	for range 10000 {
		block := pieces[rng.IntN(3)]
		for range rng.IntN(10) {
			block += pieces[rng.IntN(len(pieces))]
		}
		if _, err := rebuild(t, "---"+block+"\n---\n"); err == nil {
			rebuilt++
		}
	}
	if rebuilt < 5000 {
		t.Errorf("only %d blocks were rebuilt", rebuilt)
	}
}

func FuzzRebuild(f *testing.F) {
	f.Add("a: >\n  b\nc: [d, {e: 'f'}] # g\nallowed-tools: Bash Read\nmetadata: \"{a: ['b']}\"")
	f.Fuzz(func(t *testing.T, block string) {
		if utf8.ValidString(block) {
			_, _ = rebuild(t, "---\n"+invisible.Strip(block)+"\n---\n") // a refusal is a right answer
		}
	})
}

// rebuild returns the canonical form of a skill's front matter, and checks that it is a fixpoint.
func rebuild(t *testing.T, in string) (string, error) {
	t.Helper()
	once := func(in string) (string, *format.Document, error) {
		doc := new(format.Document)
		m, err := Parse(doc, "a/SKILL.md", in)
		if err != nil {
			return "", nil, err
		}
		out, err := m.Emit()
		return out, doc, err
	}
	out, _, err := once(in)
	if err != nil {
		return "", err
	}
	if twice, doc, err := once(out); err != nil || twice != out || doc.Removed != nil || strings.Count(out, "---") != 2 {
		t.Fatalf("%q became %q, then %q (%v): %v", in, out, twice, err, doc)
	}
	return out, nil
}
