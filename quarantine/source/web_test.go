package source

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skillcdr/skillcdr/internal/sourcetest"
	"github.com/skillcdr/skillcdr/skill"
)

func serveFiles(t *testing.T, files sourcetest.Files) string {
	return serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if text, ok := files[r.URL.Path]; ok {
			_, _ = w.Write([]byte(text))
		} else {
			http.NotFound(w, r)
		}
	}))
}

func TestWeb(t *testing.T) {
	manifest := sourcetest.Manifest("notes", "")
	packed := string(sourcetest.Files{"SKILL.md": manifest, "a.txt": "a"}.Zip())
	sum := func(text string) string { return string(skill.Sum([]byte(text))) }
	encode := func(schema string, entries ...indexEntry) string {
		data, _ := json.Marshal(index{schema, entries})
		return string(data)
	}
	server := serveFiles(t, sourcetest.Files{
		"/a.skill": packed, "/latest": packed, "/notes/SKILL.md": manifest, "/login.md": "<html>Sign in", "/old": "<html>",
		"/two.zip": string(sourcetest.Files{"x/SKILL.md": manifest, "y/SKILL.md": manifest}.Zip()),
		"/.well-known/agent-skills/index.json": encode(indexSchema,
			indexEntry{Name: "plain", Type: "skill-md", URL: "../../notes/SKILL.md", Digest: "sha256:" + sum(manifest)},
			indexEntry{Name: "packed", Type: "archive", URL: "/a.skill", Digest: "sha256:" + sum(packed)},
			indexEntry{Name: "changed", Type: "archive", URL: "/a.skill", Digest: "sha256:" + sum("")},
			indexEntry{Name: "unsummed", Type: "archive", URL: "/a.skill"}),
		"/new/index.json": encode("https://example.com/9.json"),
		"/old/.well-known/skills/index.json": encode("",
			indexEntry{Name: "notes", Files: []string{"SKILL.md", "a b.txt"}}, indexEntry{Name: "out", Files: []string{"../../x"}}),
		"/old/.well-known/skills/notes/SKILL.md": manifest, "/old/.well-known/skills/notes/a b.txt": "a",
	})
	const current, old = "$S/.well-known/agent-skills/index.json#", "$S/old/.well-known/skills/index.json#"
	for source, want := range map[string][]string{
		"$S/a.skill":                       {"$S/a.skill: SKILL.md a.txt"},
		"$S/latest":                        {"$S/latest: SKILL.md a.txt"},
		"$S/a.skill#sha256=" + sum(packed): {"$S/a.skill: SKILL.md a.txt"},
		"$S/a.skill#sha256=" + sum(""):     {"$S/a.skill: error: the download does not match its digest"},
		"$S/two.zip":                       {"$S/two.zip!/x: SKILL.md", "$S/two.zip!/y: SKILL.md"},
		"$S/notes/SKILL.md":                {"$S/notes/SKILL.md: SKILL.md"},
		"$S/login.md":                      {"$S/login.md: error: the server sent a web page…"},
		"$S/nothing":                       {"$S/nothing: error: no archive, Markdown file or index…"},
		"$S/new/index.json":                {"$S/new/index.json: error: the index has a schema…"},
		"$S#packed":                        {current + "packed: SKILL.md a.txt"},
		"$S/old":                           {old + "notes: SKILL.md a b.txt", old + "out: error: the index lists files that cannot be read…"},
		"$S": {
			current + "plain: SKILL.md", current + "packed: SKILL.md a.txt",
			current + "changed: error: the download does not match its digest", current + "unsummed: error: the digest is not…",
		},
	} {
		expect(t, local(), server, source, want...)
	}
	if _, b := first(t, local(), server+"/notes/SKILL.md"); b.Folder() != "notes" {
		t.Errorf("a raw SKILL.md is in folder %q", b.Folder())
	}
}

func TestInbox(t *testing.T) {
	files := []skill.File{{Path: "SKILL.md", Data: []byte("text")}, {Path: "bin/run", Executable: true}}
	b := skill.NewBundle("My Notes", files, []skill.Omission{{Path: "big", Cause: skill.LimitReached}})
	origin := skill.Origin{Source: "https://example.com/notes", Version: "1.0.0"}
	inbox := t.TempDir()
	name, err := Deposit(t.Context(), inbox, loaded("@acme/notes", origin, b))
	if err != nil {
		t.Fatal(err)
	}
	if all, _ := filepath.Glob(filepath.Join(inbox, "*")); !slices.Equal(all, []string{name, name + ReceiptSuffix}) {
		t.Errorf("the inbox holds %q", all)
	}
	redeem := func() item {
		note, _ := os.ReadFile(name + ReceiptSuffix) // both are known to exist
		packed, _ := os.ReadFile(name)
		return Redeem(name, note, packed, skill.DefaultLimits())
	}
	expectLine := func(want string) {
		t.Helper()
		if got := describe(t, one(redeem())); len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	write := func(name string, data []byte) {
		if err := os.WriteFile(name, data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	expectLine("@acme/notes: SKILL.md bin/run* (limit-reached big)")
	if got := redeem().Origin; got.Source != origin.Source || got.Version != origin.Version {
		t.Errorf("origin is %+v", got)
	}
	write(name, sourcetest.Files{"SKILL.md": "other"}.Zip())
	expectLine("does not match its receipt")
	write(name+ReceiptSuffix, []byte(`{"version":2}`))
	expectLine("it has version 2")
}
