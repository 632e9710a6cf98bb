package source

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	f, err := newFetcher(local())
	if err != nil {
		t.Fatal(err)
	}
	const repo = "repository https://github.com/acme/tools.git"
	for source, want := range map[string]string{
		"@Acme/notes":                          "hubSkill @acme/notes",
		"@acme/notes@1.2.0":                    "hubSkill @acme/notes@1.2.0",
		"clawhub:notes@beta":                   "hubSkill clawhub:notes@beta",
		"clawhub:@acme/notes":                  "hubSkill @acme/notes",
		"https://clawhub.ai/acme/notes":        "hubSkill @acme/notes",
		"https://clawhub.ai/acme/skills/notes": "hubSkill @acme/notes",
		"clawhub:/listing":                     "hubListing clawhub:/listing",
		"clawhub:/export?since=2026-01-02":     "hubExport clawhub:/export",

		"Acme/Tools":                                     repo,
		"github:acme/tools/skills/a#v1":                  repo + "/skills/a#v1",
		"acme/tools@notes":                               repo + " skill notes",
		"acme/tools#v1@notes":                            repo + "#v1 skill notes",
		"git:acme/tools@v1":                              repo + "#v1",
		"git:https://user:secret@example.com/r@v1":       "repository https://example.com/r#v1",
		"git@github.com:acme/tools.git":                  repo,
		"ssh://git@github.com:22/acme/tools":             repo,
		"https://user:secret@github.com/acme/tools/":     repo,
		"https://github.com/acme/tools/tree/main/a":      repo + "/main/a with ref",
		"https://github.com/acme/tools/blob/main/a/b.md": repo + "/main/a/b.md with ref",
		"https://github.com/acme/notes.md":               "repository https://github.com/acme/notes.md.git",
		"gitlab:group/sub/tools":                         "repository https://gitlab.com/group/sub/tools.git",
		"https://git.example.com/g/s/r/-/tree/v1/a":      "repository https://git.example.com/g/s/r.git/v1/a with ref",
		"git+https://example.com/Tools#v1":               "repository https://example.com/Tools#v1",
		"https://example.com/r.git/a/b":                  "repository https://example.com/r.git/a/b",

		"https://github.com/acme/tools/archive/v1.zip":     "webAddress https://github.com/acme/tools/archive/v1.zip",
		"https://gitlab.com/g/r/-/raw/main/SKILL.md":       "webAddress https://gitlab.com/g/r/-/raw/main/SKILL.md",
		"https://user:secret@example.com/a.zip?key=secret": "webAddress https://example.com/a.zip?query-",
		"https://example.com":                              "webAddress https://example.com",

		"@acme/../x":                         "error",
		"@acme/notes@":                       "error",
		"acme/tools/../x":                    "error",
		"github:acme":                        "error",
		"file:///etc/passwd":                 "error",
		"clawhub:/export?since=soon":         "error",
		"https://example.com/a.zip#sha256=1": "error",
		"https://user:secret@exa mple.com":   "error",
	} {
		a, err := f.parse(source)
		got := strings.TrimPrefix(fmt.Sprintf("%T %v", a, a), "source.")
		if r, ok := a.(repository); ok {
			if got = suffixed(got, " skill ", r.skill); r.refInPath {
				got += " with ref"
			}
		}
		if err != nil {
			got = "error"
		}
		if i := strings.Index(got, "?query-"); i >= 0 {
			got = got[:i+len("?query-")]
		}
		if got != want || strings.Contains(fmt.Sprint(a, err), "secret") {
			t.Errorf("%s is %s (%v), want %s", source, got, err, want)
		}
	}
}

func TestIsRemote(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, dir := range []string{"skills", "@local/skill"} {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			t.Fatal(err)
		}
	}
	for source, want := range map[string]bool{
		"acme/tools": true, "@acme/notes": true, "clawhub:notes": true, "https://example.com": true, "git@example.com:a/b": true,
		"skills/mistyped": false, "@local/skill": false, "./a/b": false, "../a": false, "/a/b": false, "missing": false,
		"missing/": false, `C:\skills`: false, "C://skills": false, "~/a": false, ".claude/skills": false, "": false,
	} {
		if IsRemote(source) != want {
			t.Errorf("IsRemote(%q) is %t", source, !want)
		}
	}
}
