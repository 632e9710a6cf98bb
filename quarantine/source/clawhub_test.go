package source

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/skillcdr/skillcdr/internal/sourcetest"
)

// pointedHash is the contentHash of pointed, with "x" in each file, as Node.js computes it.
const pointedHash = "62b29b972172d8ec7f643c498c04fcc241f825f1e1b0f1b1efd83a73933a3f16"

var pointed = strings.Fields("SKILL.md a-b.md a_b.md a.md a/b.md B.md b2.md b10.md _x.md .env.example é.md")

const hubToken = "token-for-the-hub"

func startHub(t *testing.T) string {
	commit := sourcetest.Files{"repo-abc/README.md": "other"}
	for _, name := range pointed {
		commit["repo-abc/skills/p/"+name] = "x"
	}
	forge := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the hub's token reached another site")
		}
		_, _ = w.Write(commit.Zip())
	}))
	pointer := func(hash string) map[string]string {
		return map[string]string{"sourceRef": "public-github", "commit": "abc", "path": "skills/p", "contentHash": hash, "archiveUrl": forge + "/zipball/abc"}
	}
	small, large := sourcetest.Files{"SKILL.md": "one"}, sourcetest.Files{"SKILL.md": "two", "a/b.txt": "b"}
	return serve(t, &sourcetest.Hub{Token: hubToken, Releases: []sourcetest.Release{
		{Owner: "acme", Slug: "notes", Version: "1.0.0", Tag: "stable", Files: small},
		{Owner: "acme", Slug: "notes", Version: "2.0.0", Tag: "1.0.0", Files: large},
		{Owner: "acme", Slug: "shared", Version: "1.0.0", Files: small},
		{Owner: "other", Slug: "shared", Version: "3.0.0", Files: large, Suspicious: true},
		{Owner: "acme", Slug: "pointed", Handoff: pointer(pointedHash)},
		{Owner: "acme", Slug: "moved", Handoff: pointer(strings.Repeat("0", 64))},
		{Owner: "acme", Slug: "lost", Version: "1.0.0", Files: large, Served: sourcetest.Files{"SKILL.md": "two"}},
		{Owner: "acme", Slug: "pending", Version: "1.0.0", Status: http.StatusLocked},
	}})
}

func TestHubSkill(t *testing.T) {
	server := startHub(t)
	o := local("CLAWHUB_REGISTRY", server, "CLAWHUB_TOKEN", hubToken)
	for source, want := range map[string]string{
		"@acme/notes":        "@acme/notes@2.0.0: SKILL.md a/b.txt",
		"clawhub:notes":      "@acme/notes@2.0.0: SKILL.md a/b.txt",
		"@acme/notes@1.0.0":  "@acme/notes@1.0.0: SKILL.md",
		"@acme/notes@stable": "@acme/notes@1.0.0: SKILL.md",
		"@acme/notes@beta":   "@acme/notes@beta: error: no such skill or version…",
		"clawhub:shared":     "clawhub:shared: error: several publishers use this slug; choose from [@acme/shared @other/shared]",
		"@acme/pointed":      "@acme/pointed: .env.example B.md SKILL.md…",
		"@acme/moved":        "@acme/moved: error: the download does not match its digest",
		"@acme/lost":         `@acme/lost@1.0.0: error: the download lacks "a/b.txt"…`,
		"@acme/pending":      "@acme/pending@1.0.0: error: ClawHub's own scan is pending…",
	} {
		expect(t, o, server, source, want)
	}

	old, _ := first(t, o, "@acme/notes@1.0.0")
	latest, _ := first(t, o, "clawhub:notes")
	if old.Origin.Source != server+"/acme/notes" || latest.Origin.Source != old.Origin.Source || latest.Origin.Version != "2.0.0" {
		t.Errorf("origins are %+v and %+v", old.Origin, latest.Origin)
	}
	var warned string
	o.Warn = func(source, _ string) { warned = source }
	if first(t, o, "@other/shared"); warned != "@other/shared@3.0.0" {
		t.Errorf("warned of %q", warned)
	}
}

func TestHubRefusals(t *testing.T) {
	files := sourcetest.Files{"SKILL.md": "one"}
	for want, release := range map[string]sourcetest.Release{
		`does not match its digest: "SKILL.md"`: {Served: sourcetest.Files{"SKILL.md": "two"}},
		`does not match its digest: "extra"`:    {Served: sourcetest.Files{"SKILL.md": "one", "extra": ""}},
		"blocked this skill as malware":         {Malware: true},
		"hidden this skill":                     {Status: http.StatusForbidden},
		"was removed":                           {Status: http.StatusGone},
		"neither an archive nor a pointer":      {Handoff: map[string]string{"sourceRef": "other"}},
	} {
		release.Owner, release.Slug, release.Version, release.Files = "acme", "notes", "1.0.0", files
		o := local("CLAWHUB_REGISTRY", serve(t, &sourcetest.Hub{Releases: []sourcetest.Release{release}}))
		if got := describe(t, New(o).Find(t.Context(), "@acme/notes")); !strings.Contains(got[0], want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestHubInBulk(t *testing.T) {
	server := startHub(t)
	want := []string{
		"@acme/notes@2.0.0: SKILL.md a/b.txt",
		"@acme/shared@1.0.0: SKILL.md",
		"@other/shared@3.0.0: SKILL.md a/b.txt",
		"@acme/pointed: .env.example…",
		"@acme/moved: error: the download does not match…",
		"@acme/lost@1.0.0: error: the download lacks…",
	}
	o := local("CLAWHUB_REGISTRY", server, "CLAWHUB_TOKEN", hubToken)
	expect(t, o, server, "clawhub:/listing", slices.Concat(want, []string{"@acme/pending@1.0.0: error: …"})...)
	expect(t, o, server, "clawhub:/export", slices.Concat(want, []string{`clawhub:/export: error: ClawHub could not export "pending"`})...)
	expect(t, local("CLAWHUB_REGISTRY", server), server, "clawhub:/export", "clawhub:/export: error: page 1: set CLAWHUB_TOKEN…")
}

func TestHubPagesInACircle(t *testing.T) {
	server := serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`{"items":[],"nextCursor":"again"}`))
	}))
	expect(t, local("CLAWHUB_REGISTRY", server), server, "clawhub:/listing", "clawhub:/listing: error: ClawHub's pages go round in a circle")
}
