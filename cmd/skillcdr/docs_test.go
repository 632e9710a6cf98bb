package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestDocs runs the console blocks of each page of the manual as one session,
// in a folder with the examples. A command exits 0 unless it ends in a comment
// such as "# exits 1", and prints the lines below it, where "…" is any text.
func TestDocs(t *testing.T) {
	params := scriptParams()
	params.Dir = t.TempDir()
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		if err := os.CopyFS(filepath.Join(env.WorkDir, "examples"), os.DirFS("../../examples")); err != nil {
			return err
		}
		return setup(env)
	}
	for _, page := range []string{"README", "docs/benchmark", "docs/cli", "docs/installing", "docs/policy", "docs/publishing", "docs/registry", "docs/writing-rules"} {
		text, err := os.ReadFile("../../" + page + ".md")
		if err != nil {
			t.Fatal(err)
		}
		script := session(string(text))
		if script == "" {
			t.Errorf("%s.md has no console block", page)
		}
		if err := os.WriteFile(filepath.Join(params.Dir, filepath.Base(page)+".txtar"), []byte(script), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	testscript.Run(t, params)
}

// session turns the console blocks of a page into a script. A YAML block that
// starts with a version becomes the file policy.yaml.
func session(page string) string {
	var script strings.Builder
	for _, block := range regexp.MustCompile("(?s)```console\r?\n(.*?)```").FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(block[1]) {
			line = strings.TrimSpace(line)
			if command, ok := strings.CutPrefix(line, "$ "); ok {
				command, code, _ := strings.Cut(command+"# exits 0", "# exits ")
				fmt.Fprintf(&script, "exits %s %s\n", code[:1], command)
			} else if line != "" {
				pattern := strings.NewReplacer("…", ".*", "/", `[/\\]`, "'", "''").Replace(regexp.QuoteMeta(line))
				fmt.Fprintf(&script, "stdout '%s'\n", pattern)
			}
		}
	}
	if policy := regexp.MustCompile("(?s)```yaml\n(version: .*?)```").FindStringSubmatch(page); policy != nil {
		script.WriteString("-- policy.yaml --\n" + policy[1])
	}
	return script.String()
}
