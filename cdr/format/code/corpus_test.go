package code_test

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
	"mvdan.cc/sh/v3/syntax"

	"github.com/skillcdr/skillcdr/cdr/format/code"
	"github.com/skillcdr/skillcdr/skill"
)

// TestCorpus rebuilds every script below the folder that SKILLCDR_CORPUS names.
// A script that changes must keep its syntax tree. No script is run.
func TestCorpus(t *testing.T) {
	dir := os.Getenv("SKILLCDR_CORPUS")
	if dir == "" {
		t.Skip("SKILLCDR_CORPUS does not name a corpus")
	}
	languages := map[string]skill.Language{
		".py": skill.Python, ".sh": skill.Shell,
		".js": skill.JavaScript, ".mjs": skill.JavaScript, ".cjs": skill.JavaScript, ".ts": skill.JavaScript, ".tsx": skill.JavaScript,
	}
	counts := map[skill.Language]map[string]int{skill.Python: {}, skill.Shell: {}, skill.JavaScript: {}}
	root := os.DirFS(dir)
	err := fs.WalkDir(root, "skills", func(name string, entry fs.DirEntry, err error) error {
		language := languages[path.Ext(name)]
		if err != nil || !entry.Type().IsRegular() || language == "" {
			return err
		}
		data, err := fs.ReadFile(root, name)
		if err == nil && utf8.Valid(data) {
			counts[language][rebuildOutcome(t, name, language, data)]++
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Log(counts)
}

func rebuildOutcome(t *testing.T, name string, language skill.Language, data []byte) string {
	src := source(language, string(data))
	src.Path = name
	doc, err := code.Parse(src)
	var out []byte
	if err == nil {
		out, err = doc.Syntax.Emit(nil)
	}
	switch {
	case err != nil:
		t.Logf("%s: %v", name, err)
		return held
	case slices.Contains(doc.Lines, skill.Unrecognised):
		t.Logf("%s:%d: unrecognised", name, slices.Index(doc.Lines, skill.Unrecognised)+1)
		return "unrecognised"
	case bytes.Equal(out, data):
		return "same bytes"
	}
	if again, err := mustParse(t, language, string(out)).Syntax.Emit(nil); err != nil || !bytes.Equal(again, out) {
		t.Errorf("%s: the rebuild is no fixpoint (%v)", name, err)
	}
	before, ok := tree(language, data)
	if !ok {
		t.Logf("%s: the outside parser cannot read the original", name)
		return "not compared"
	}
	if after, _ := tree(language, out); after != before {
		t.Errorf("%s: the trees differ", name)
		return "other tree"
	}
	return "same tree"
}

// tree prints a script's syntax tree, as an outside parser reads it.
func tree(language skill.Language, data []byte) (string, bool) {
	switch language {
	case skill.Python:
		python := exec.Command("python3", "-I", "-c", "import ast, sys; print(ast.dump(ast.parse(sys.stdin.buffer.read())))")
		python.Stdin = bytes.NewReader(data)
		out, err := python.Output()
		return string(out), err == nil
	case skill.Shell:
		var b strings.Builder
		file, err := syntax.NewParser().Parse(bytes.NewReader(data), "")
		if err == nil {
			err = syntax.NewPrinter(syntax.Minify(true)).Print(&b, file)
		}
		return b.String(), err == nil
	}
	ast, err := js.Parse(parse.NewInputBytes(bytes.Clone(data)), js.Options{})
	if err != nil {
		return "", false
	}
	// The language reads "\r\n" in a template as "\n"; this parser keeps it.
	return strings.ReplaceAll(ast.String(), "\r\n", "\n"), true
}
