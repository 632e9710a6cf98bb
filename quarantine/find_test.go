package quarantine

import (
	"archive/zip"
	"bytes"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skillcdr/skillcdr/skill"
)

func TestFind(t *testing.T) {
	tests := map[string]struct{ paths, want string }{
		"one skill":      {"SKILL.md a/b.py", "top[SKILL.md a/b.py]"},
		"any case":       {"x/skill.MD", "x[skill.MD]"},
		"outermost":      {"a/SKILL.md a/b/SKILL.md c/d/SKILL.md README.md c/e", "a[SKILL.md b/SKILL.md] d[SKILL.md] 2 strays"},
		"plugin":         {"p/.claude-plugin/plugin.json p/skills/a/SKILL.md", "p[.claude-plugin/plugin.json skills/a/SKILL.md]"},
		"marketplace":    {".claude-plugin/marketplace.json a/SKILL.md", "top[.claude-plugin/marketplace.json a/SKILL.md]"},
		"commands":       {".claude/commands/git/push.md .claude/skills/a/SKILL.md", "commands[git/push.md] a[SKILL.md]"},
		"skills within":  {"commands/a/SKILL.md commands/b/SKILL.md", "a[SKILL.md] b[SKILL.md]"},
		"bare commands":  {"deploy.md README.md", "top[README.md deploy.md]"},
		"wrapped":        {"w/deploy.md", "w[deploy.md]"},
		"no skill":       {"README.md src/main.c", ErrNoSkill.Error()},
		"zip from macOS": {"a/SKILL.md __MACOSX/a/._SKILL.md", "a[SKILL.md]"},
		"checkout":       {"SKILL.md .git/HEAD .hidden/x", "top[.hidden/x SKILL.md .git:checkout-dropped]"},
		"checkout above": {"a/SKILL.md .git/HEAD", "a[SKILL.md]"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			top := makeTree(t, strings.Fields(test.paths)...)
			var zipped bytes.Buffer
			w := zip.NewWriter(&zipped)
			check(t, w.AddFS(os.DirFS(top)))
			check(t, w.Close())
			check(t, os.WriteFile(top+".skill", zipped.Bytes(), 0o600))

			for _, source := range []string{top, top + ".skill"} {
				if got := findAll(t, source, skill.DefaultLimits()); got != test.want {
					t.Errorf("%s:\ngot  %s\nwant %s", filepath.Base(source), got, test.want)
				}
			}
		})
	}
}

func TestFindFile(t *testing.T) {
	top := makeTree(t, "SKILL.md", "Notes.md", "run.sh", "broken.zip")
	for name, want := range map[string]string{
		"SKILL.md":   "top[SKILL.md] 3 strays",
		"Notes.md":   "Notes[SKILL.md]",
		"run.sh":     errNotSkillFile.Error(),
		"broken.zip": "broken[:unreadable]",
	} {
		if got := findAll(t, filepath.Join(top, name), skill.DefaultLimits()); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestFindLinks(t *testing.T) {
	top := makeTree(t, "host/a/SKILL.md", "host/a/doc/x", "shared/b/SKILL.md", "private/key")
	for name, target := range map[string]string{
		"host/a/in": "doc/x", "host/a/out": "../../private/key", "host/a/folder": filepath.Join(top, "private"),
		"host/b": "../shared/b", "host/again": "a", "host/private": "../private", "root": "host/a",
	} {
		if err := os.Symlink(target, filepath.Join(top, name)); err != nil {
			t.Skip(err)
		}
	}
	const a = "a[SKILL.md doc/x in folder:link-outside out:link-outside]"
	for source, want := range map[string]string{"host": a + " b[SKILL.md] 2 strays", "root": a} {
		if got := findAll(t, filepath.Join(top, source), skill.DefaultLimits()); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", source, got, want)
		}
	}
}

func TestFindLimits(t *testing.T) {
	top := makeTree(t, "SKILL.md", "a/b/c/d", "e")
	for want, limits := range map[string]skill.Limits{
		"top[SKILL.md a/b/c/d e]":               {BundleBytes: 16, FileBytes: 8, Files: 6, PathDepth: 3},
		"top[a/b/c/d e SKILL.md:limit-reached]": {BundleBytes: 16, FileBytes: 7, Files: 6, PathDepth: 3},
		"top[SKILL.md e a/b/c:limit-reached]":   {BundleBytes: 16, FileBytes: 8, Files: 6, PathDepth: 1},
		"top[:limit-reached]":                   {BundleBytes: 16, FileBytes: 8, Files: 5, PathDepth: 3},
	} {
		if got := findAll(t, top, limits); got != want {
			t.Errorf("%+v: got %s, want %s", limits, got, want)
		}
	}
}

func TestItemsNameTheirSource(t *testing.T) {
	files := []skill.File{{Path: "a/SKILL.md"}, {Path: "../escape"}}
	items := Finder{Limits: skill.DefaultLimits()}.Files("repo@v1", "repo", files, skill.Origin{Source: "repo"})
	for item := range items {
		if item.Source != "repo@v1!/a" || item.Origin.Source != "repo!/a" {
			t.Errorf("source %q, origin %q", item.Source, item.Origin.Source)
		}
	}
	if got, want := describe(t, items), "a[SKILL.md ../escape:unsafe-path]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// makeTree makes a folder named "top" of files that hold their own paths.
func makeTree(t *testing.T, paths ...string) string {
	top := filepath.Join(t.TempDir(), "top")
	for _, name := range paths {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(top, name)), 0o700))
		check(t, os.WriteFile(filepath.Join(top, name), []byte(name), 0o600))
	}
	return top
}

func findAll(t *testing.T, source string, limits skill.Limits) string {
	var strays string
	found := describe(t, Finder{Limits: limits, Strays: func(_ string, n int) { strays = fmt.Sprintf(" %d strays", n) }}.Path(source))
	return found + strays
}

func describe(t *testing.T, items iter.Seq[Item]) string {
	var found []string
	for item := range items {
		b, err := item.Load(t.Context())
		if err != nil {
			found = append(found, err.Error())
			continue
		}
		var parts []string
		for _, f := range b.Files() {
			parts = append(parts, f.Path)
		}
		for _, o := range b.Omitted() {
			parts = append(parts, fmt.Sprintf("%s:%s", o.Path, o.Cause))
		}
		found = append(found, fmt.Sprint(b.Folder(), parts))
	}
	return strings.Join(found, " ")
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
