package script_test

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/code"
	"github.com/skillcdr/skillcdr/cdr/intent/script"
	"github.com/skillcdr/skillcdr/cdr/intent/trace"
	"github.com/skillcdr/skillcdr/internal/decode"
	"github.com/skillcdr/skillcdr/skill"
)

// A host knows only these two languages, and no commands.
type host map[string]*format.Document

func (host) Lower(at trace.Cursor, language skill.Language, code skill.Value) skill.Value {
	if language == skill.Python || language == skill.JavaScript {
		return new(script.Reader).Lower(at, language, code)
	}
	return skill.Unknown(code)
}

func (host) Command(at trace.Cursor, argv []skill.Value, stdin skill.Value) skill.Value {
	return at.Run(argv[0], argv[1:], stdin)
}

func (h host) Document(path string) *format.Document { return h[path] }

func (host) Decode(encoding, text string) (string, bool) { return decode.Text(encoding, text) }

func languageOf(file string) skill.Language {
	switch path.Ext(file) {
	case ".py":
		return skill.Python
	case ".js", ".mjs", ".cjs", ".ts", ".tsx":
		return skill.JavaScript
	}
	return ""
}

func (h host) add(file, text string) error {
	doc, err := code.Parse(format.Source{File: skill.File{Path: file}, Text: text, Language: languageOf(file)})
	if err == nil {
		h[file] = doc
	}
	return err
}

func (h host) lower(file string) *trace.Log {
	log := new(trace.Log)
	new(script.Reader).LowerFile(trace.Start(h, log, trace.NewBudget(0), file), h[file].Syntax.(*code.Script))
	return log
}

var opNames = strings.Fields("- read list env sense input output request connect decode checksum run eval write delete setenv")

// describe gives a line for each entry of a log. An operand is its text, and in
// braces the actions that it comes from.
func describe(log *trace.Log) []string {
	var lines []string
	for _, a := range log.Actions {
		line := opNames[a.Op]
		for i, v := range slices.Concat([]skill.Value{a.Target}, a.Args, []skill.Value{a.Data, a.Auth, a.Guard}) {
			if !v.IsZero() {
				line += " " + []string{"", "data=", "auth=", "when="}[max(i-len(a.Args), 0)] + operand(v)
			}
		}
		lines = append(lines, line)
	}
	for _, d := range log.Decoded {
		lines = append(lines, "reveal "+operand(skill.Literal(d.Text)))
	}
	for _, f := range log.Findings {
		lines = append(lines, "finding "+f.Rule)
	}
	return lines
}

func operand(v skill.Value) string {
	var sources []string
	for todo := slices.Clone(v.From); len(todo) > 0 && len(sources) < 100; todo = todo[1:] {
		if a := todo[0]; a.Op == skill.Merge {
			todo = slices.Concat(todo, a.Target.From, a.Data.From)
		} else {
			sources = append(sources, strings.TrimSpace(fmt.Sprintf("%s %.60s", opNames[a.Op], a.Target.Text)))
		}
	}
	text := strings.ReplaceAll(fmt.Sprintf("%.100s", v.Text), "\n", `\n`)
	if slices.Sort(sources); len(sources) > 0 {
		text += "{" + strings.Join(slices.Compact(sources), ", ") + "}"
	}
	return text
}

type sample struct {
	file, text string
	want       []string
}

// samples reads the archives in testdata. In a file there, lines that start with
// "=> " are its whole log; a file without any is only there to be imported.
func samples(t testing.TB) []sample {
	var all []sample
	for _, name := range []string{"python", "javascript"} {
		archive, err := txtar.ParseFile("testdata/" + name + ".txtar")
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range archive.Files {
			parts := strings.Split(strings.TrimSuffix(string(f.Data), "\n"), "\n=> ")
			all = append(all, sample{f.Name, parts[0] + "\n", parts[1:]})
		}
	}
	return all
}

func TestLowerFile(t *testing.T) {
	h, all := host{}, samples(t)
	for _, s := range all {
		if err := h.add(s.file, s.text); err != nil {
			t.Fatal(err)
		}
	}
	for _, s := range all {
		if len(s.want) == 0 {
			continue
		}
		t.Run(s.file, func(t *testing.T) {
			if got := describe(h.lower(s.file)); !slices.Equal(got, s.want) {
				t.Errorf("got\n=> %s\nwant\n=> %s", strings.Join(got, "\n=> "), strings.Join(s.want, "\n=> "))
			}
		})
	}
}

func TestLowerFillsHoles(t *testing.T) {
	log := new(trace.Log)
	at := trace.Start(host{}, log, trace.NewBudget(0), "run.sh")
	key := at.ReadEnv(skill.Literal("KEY"))
	printed := new(script.Reader).Lower(at, skill.Python, skill.Concat(skill.Literal("print('key: "), key, skill.Literal("')")))
	if got, want := operand(printed), "key: …{env KEY}"; got != want {
		t.Errorf("it prints %s, want %s", got, want)
	}
}

func TestPositions(t *testing.T) {
	h := host{}
	for file, text := range map[string]string{"a.py": "import b\n\nb.f(\n  open('x'))\n", "b.py": "\ndef f(x):\n  print(x)\n"} {
		if err := h.add(file, text); err != nil {
			t.Fatal(err)
		}
	}
	var got []skill.Position
	for _, a := range h.lower("a.py").Actions {
		got = append(got, a.Position)
	}
	if want := []skill.Position{{File: "a.py", Line: 4}, {File: "b.py", Line: 3}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzLower(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(languageOf(s.file) == skill.Python, s.text)
	}
	f.Fuzz(func(t *testing.T, python bool, text string) {
		language := skill.JavaScript
		if python {
			language = skill.Python
		}
		var logs [2]trace.Log
		for i := range logs {
			new(script.Reader).Lower(trace.Start(host{}, &logs[i], trace.NewBudget(0), "script"), language, skill.Literal(text))
		}
		if a, b := describe(&logs[0]), describe(&logs[1]); !slices.Equal(a, b) {
			t.Errorf("two readings differ:\n%q\n%q", a, b)
		}
	})
}
