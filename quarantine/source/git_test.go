package source

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skillcdr/skillcdr/internal/sourcetest"
)

func TestRepository(t *testing.T) {
	root := t.TempDir()
	backend, err := sourcetest.Git(root)
	if err != nil {
		t.Skip(err)
	}
	dir := filepath.Join(root, "acme", "tools.git")
	git := func(args ...string) string {
		t.Helper()
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), sourcetest.GitEnv()...)
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("git %q: %v", args, err)
		}
		return strings.TrimSpace(string(out))
	}
	write := func(name, text string) {
		name = filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(name), 0o777) != nil || os.WriteFile(name, []byte(text), 0o666) != nil {
			t.Fatalf("cannot write %s", name)
		}
	}
	long := strings.Repeat("Summarise the notes in three sentences.\n", 4000) // alike enough to travel as a delta
	write("skills/a/SKILL.md", sourcetest.Manifest("alpha", long))
	git("init", "-b", "main")
	git("add", ".")
	git("commit", "-m", "one")
	git("tag", "-a", "v1", "-m", "v1")
	git("branch", "feature/x")
	old := git("rev-parse", "HEAD")

	write("skills/b/SKILL.md", sourcetest.Manifest("beta", long+"More."))
	write("skills/b/run.sh", "../a/SKILL.md")
	write(".gitattributes", "*.sh export-ignore\n*.md eol=crlf\n")
	git("add", ".")
	git("update-index", "--chmod=+x", "skills/b/run.sh")
	git("update-index", "--add", "--cacheinfo", "120000,"+git("hash-object", "skills/b/run.sh")+",skills/b/link")
	git("update-index", "--add", "--cacheinfo", "160000,"+old+",skills/b/module")
	git("commit", "-m", "two")
	git("update-ref", "refs/heads/"+old, "HEAD")

	server := serve(t, backend)
	o := local("GH_HOST", server)
	const a, b = "$S/acme/tools.git/skills/a", "$S/acme/tools.git/skills/b: SKILL.md run.sh* (link-outside link) (link-outside module)"
	for source, want := range map[string][]string{
		"acme/tools":                                {a + ": SKILL.md", b},
		"acme/tools/skills/b":                       {b},
		"acme/tools@beta":                           {b},
		"acme/tools#v1":                             {a + "#v1: SKILL.md"},
		"acme/tools#" + old:                         {a + "#" + old + ": SKILL.md"},
		"$S/acme/tools/tree/feature/x/skills":       {a + "#feature/x: SKILL.md"},
		"$S/acme/tools/blob/main/skills/a/SKILL.md": {a + "#main: SKILL.md"},
		"acme/tools/skills/c":                       {"$S/acme/tools.git/skills/c: error: commit …"},
		"acme/tools#v9":                             {"$S/acme/tools.git#v9: error: no such branch or tag…"},
		"acme/tools@gamma":                          {`$S/acme/tools.git: error: no skill is named "gamma"…`},
		"acme/other":                                {"$S/acme/other.git: error: no such repository…"},
	} {
		expect(t, o, server, source, want...)
	}

	tagged, _ := first(t, o, "acme/tools/skills/a#v1")
	whole, bundle := first(t, o, "acme/tools")
	if tagged.Origin.Commit != old || tagged.Origin.Version != "v1" || tagged.Origin.Source != whole.Origin.Source {
		t.Errorf("origins are %+v and %+v", tagged.Origin, whole.Origin)
	}
	if file, _ := bundle.File("SKILL.md"); string(file.Data) != sourcetest.Manifest("alpha", long) {
		t.Error("the file is not as it was committed")
	}
}
