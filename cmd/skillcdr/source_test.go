package main

import (
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/skillcdr/skillcdr/internal/sourcetest"
)

// sites starts two HTTPS servers and points the environment at them. $SITE
// serves the script's folder "www", and ClawHub's API with @acme/notes and
// @acme/plans. $GH_HOST serves the repositories in its folder "git".
func sites(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) > 0 {
		ts.Fatalf("usage: sites")
	}
	if runtime.GOOS != "linux" {
		ts.Fatalf("only Linux reads SSL_CERT_FILE: start the script with [!linux] skip")
	}
	release := func(slug, version, body string) sourcetest.Release {
		return sourcetest.Release{Owner: "acme", Slug: slug, Version: version, Files: sourcetest.Files{"SKILL.md": sourcetest.Manifest(slug, body)}}
	}
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(ts.MkAbs("www"))))
	mux.Handle("/api/", &sourcetest.Hub{Token: "hub-token", Releases: []sourcetest.Release{
		release("notes", "1.0.0", "Summarise the notes."),
		release("notes", "1.1.0", "Summarise the notes in three sentences."),
		release("plans", "1.0.0", "List the open questions."),
	}})
	backend, err := sourcetest.Git(ts.MkAbs("git"))
	ts.Check(err)
	site, forge := httptest.NewTLSServer(mux), httptest.NewTLSServer(backend)
	ts.Defer(site.Close)
	ts.Defer(forge.Close)

	roots := ts.MkAbs("roots.pem")
	ts.Check(os.WriteFile(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: site.Certificate().Raw}), 0o666))
	env := []string{"SSL_CERT_FILE=" + roots, "SITE=" + site.URL, "CLAWHUB_REGISTRY=" + site.URL, "GH_HOST=" + forge.URL}
	for _, pair := range append(env, sourcetest.GitEnv()...) {
		name, value, _ := strings.Cut(pair, "=")
		ts.Setenv(name, value)
	}
}
