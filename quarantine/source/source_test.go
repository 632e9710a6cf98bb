package source

import (
	"fmt"
	"iter"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/skill"
)

func serve(t *testing.T, h http.Handler) string {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server.URL
}

// local returns options under which nothing but loopback can be reached.
// env holds names and values in turn.
func local(env ...string) Options {
	return Options{
		Finder:     quarantine.Finder{Limits: skill.DefaultLimits()},
		AllowHosts: []string{"127.0.0.1"},
		OnlyHosts:  []string{"127.0.0.1"},
		Getenv: func(name string) string {
			if i := slices.Index(env, name); i >= 0 {
				return env[i+1]
			}
			return ""
		},
	}
}

// describe gives a line for each item: its source, then its files or its error.
func describe(t *testing.T, items iter.Seq[item]) []string {
	var lines []string
	for it := range items {
		b, err := it.Load(t.Context())
		if err != nil {
			lines = append(lines, fmt.Sprintf("%s: error: %v", it.Source, err))
			continue
		}
		line := it.Source + ":"
		for _, f := range b.Files() {
			line += " " + f.Path
			if f.Executable {
				line += "*"
			}
		}
		for _, o := range b.Omitted() {
			line += fmt.Sprintf(" (%s %s)", o.Cause, o.Path)
		}
		lines = append(lines, line)
	}
	return lines
}

// expect checks what a source gives. In want, "$S" is the server, and a
// trailing "…" stands for the rest of a line.
func expect(t *testing.T, o Options, server, source string, want ...string) {
	t.Helper()
	got := describe(t, New(o).Find(t.Context(), strings.ReplaceAll(source, "$S", server)))
	if !slices.EqualFunc(got, want, func(got, want string) bool {
		prefix, open := strings.CutSuffix(strings.ReplaceAll(want, "$S", server), "…")
		return got == prefix || open && strings.HasPrefix(got, prefix)
	}) {
		t.Errorf("%s gives\n\t%s\nwant\n\t%s", source, strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
	}
}

func first(t *testing.T, o Options, source string) (item, *skill.Bundle) {
	t.Helper()
	it := slices.Collect(New(o).Find(t.Context(), source))[0]
	b, err := it.Load(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return it, b
}
