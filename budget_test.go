package skillcdr_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/skillcdr/skillcdr/policy"
	"github.com/skillcdr/skillcdr/skill"
)

func TestWorkThatOutgrowsItsInputIsRefused(t *testing.T) {
	// chain repeats a line, whose verbs stand for its number and the next.
	chain := func(n int, line string) string {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, line+"\n", i, i+1)
		}
		return text.String()
	}
	long := strings.Repeat("word ", 20_000)
	p := newPipeline(t, policy.Default())
	for _, c := range []struct{ name, file, code, want string }{
		{"shell_calls", "a.sh", chain(5000, `f%d() { f%d; }`) + "f0\n", "nests too deeply"},
		{"shell_text", "a.sh", "v0='" + long + "'\n" + chain(3000, `v%[2]d="$v%[1]d x"`), "too much text"},
		{"python_text", "a.py", "v0='" + long + "'\n" + chain(3000, `v%[2]d = v%[1]d + 'x'`), "too much text"},
		{"powershell_text", "a.ps1", "$v0 = '" + long + "'\n" + chain(3000, `$v%[2]d = $v%[1]d + 'x'`), "too much text"},
		{"wrappers", "a.sh", strings.Repeat("sudo ", 20_000) + "ls\n", "too much text"},
		{"python_lists", "a.py", "v0 = [1]\n" + chain(3000, `v%[2]d = [*v%[1]d, *v%[1]d]`), "too much text"},
		{"flows", "a.sh", "curl -o f0 https://example.com\n" + chain(3000, "cp f%d f%d\nsh f%[2]d"), "too many paths"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := examineText(t, p, "Go.\n-- "+c.file+" --\n"+c.code)
			says := func(f skill.Finding) bool { return f.Rule == skill.Incomplete && strings.Contains(f.Message, c.want) }
			if !r.Incomplete || !slices.ContainsFunc(r.Findings, says) {
				t.Errorf("incomplete is %v, with %v", r.Incomplete, slices.Compact(rulesOf(r)))
			}
		})
	}
}
