// Package source finds skills by path or by address: on ClawHub, in git
// repositories, in archives and Markdown files on the web, and in well-known
// indexes. It is the only package that fetches anything.
//
// Each request, redirects included, uses HTTPS, has limits on size and time,
// and may not reach a private address that the operator did not name. Every
// digest that a source offers is checked. A credential is sent only to its own
// site, and appears in no origin and no error. Nothing fetched is run, or
// written to disk other than by [Deposit].
package source

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"iter"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/skill"
)

// parallelFetches is how many skills of a listing or an index are fetched at once.
const parallelFetches = 8

type item = quarantine.Item

// Options configure a [Resolver].
type Options struct {
	Finder quarantine.Finder
	// AllowHosts names the hosts, as "host" or "host:port", that may have a
	// private, loopback or link-local address.
	AllowHosts []string
	// OnlyHosts, if not empty, holds the exact names of the only hosts to contact.
	OnlyHosts []string
	// Getenv, if set, supplies CLAWHUB_REGISTRY, GH_HOST, GITLAB_HOST and the
	// tokens for those sites. Proxy and CA variables come from the process.
	Getenv func(string) string
	// Warn, if set, is told what a registry holds against a skill that it still
	// serves. It may be called from any goroutine.
	Warn func(source, warning string)
}

// A Resolver turns sources into skills. It is safe for concurrent use.
type Resolver struct {
	options Options
	fetcher func() (*fetcher, error) // made on first use, so that a path pays nothing
}

// New returns a resolver.
func New(o Options) *Resolver {
	if o.Getenv == nil {
		o.Getenv = func(string) string { return "" }
	}
	if o.Warn == nil {
		o.Warn = func(string, string) {}
	}
	return &Resolver{o, sync.OnceValues(func() (*fetcher, error) { return newFetcher(o) })}
}

// Find returns the skills of a path or an address; see [IsRemote]. It fetches
// as the sequence advances. What cannot be fetched is a [quarantine.Failed]
// item, so that one bad skill never ends a listing.
func (r *Resolver) Find(ctx context.Context, source string) iter.Seq[quarantine.Item] {
	if !IsRemote(source) {
		return r.options.Finder.Path(source)
	}
	return func(yield func(item) bool) {
		// Until it has been parsed, any part after a colon could be a password.
		shown := source
		if scheme, _, ok := strings.Cut(source, "://"); ok {
			shown = scheme + "://" + skill.Hole
		}
		f, err := r.fetcher()
		if err != nil {
			yield(quarantine.Failed(shown, err))
			return
		}
		a, err := f.parse(source)
		if err != nil {
			yield(quarantine.Failed(shown, err))
			return
		}
		f.find(ctx, a)(yield)
	}
}

type fetcher struct {
	client
	sites
	finder quarantine.Finder
	warn   func(source, warning string)
}

func newFetcher(o Options) (*fetcher, error) {
	f := &fetcher{client: newClient(newGuard(o.AllowHosts, o.OnlyHosts)), finder: o.Finder, warn: o.Warn}
	for _, s := range []struct {
		url                       **url.URL
		variable, fallback, token string
		user                      string // for basic authentication, which git needs
	}{
		{&f.hub, "CLAWHUB_REGISTRY", "clawhub.ai", o.Getenv("CLAWHUB_TOKEN"), ""},
		{&f.github, "GH_HOST", "github.com", gitHubToken(o.Getenv), "x-access-token"},
		{&f.gitlab, "GITLAB_HOST", "gitlab.com", o.Getenv("GITLAB_TOKEN"), "oauth2"},
	} {
		text := cmp.Or(o.Getenv(s.variable), s.fallback)
		if !strings.Contains(text, "://") {
			text = "https://" + text
		}
		u, err := url.Parse(text)
		if err != nil || u.Host == "" {
			return nil, fmt.Errorf("%s is not a host or an address", s.variable)
		}
		*s.url = &url.URL{Scheme: u.Scheme, Host: strings.ToLower(u.Host), Path: cmp.Or(u.Path, "/")}
		if token := strings.TrimSpace(s.token); token != "" && s.user != "" {
			f.authorization[site(*s.url)] = basicAuth(s.user, token)
		} else if token != "" {
			f.authorization[site(*s.url)] = "Bearer " + token
		}
	}
	return f, nil
}

// gitHubToken follows the gh command, which keeps github.com's token from other hosts.
func gitHubToken(getenv func(string) string) string {
	if host := getenv("GH_HOST"); host != "" && host != "github.com" {
		return getenv("GH_ENTERPRISE_TOKEN")
	}
	return cmp.Or(getenv("GH_TOKEN"), getenv("GITHUB_TOKEN"))
}

func basicAuth(user, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}

func (f *fetcher) find(ctx context.Context, a address) iter.Seq[item] {
	var items iter.Seq[item]
	var err error
	switch a := a.(type) {
	case hubSkill:
		items = one(f.hubSkill(ctx, a))
	case hubListing:
		shared := new(sync.Map)
		items = paged(a, func(cursor string) (iter.Seq[item], string, error) { return f.listingPage(ctx, cursor, shared) })
	case hubExport:
		until := time.Now()
		items = paged(a, func(cursor string) (iter.Seq[item], string, error) { return f.exportPage(ctx, a.since, until, cursor) })
	case repository:
		items, err = f.loggedIn(a.url).repository(ctx, a)
	case webAddress:
		items, err = f.loggedIn(a.url).web(ctx, a)
	}
	if err != nil {
		return one(quarantine.Failed(a.String(), err))
	}
	return items
}

// loggedIn returns a fetcher that presents the credentials in u to its site.
func (f *fetcher) loggedIn(u *url.URL) *fetcher {
	if u.User == nil {
		return f
	}
	password, _ := u.User.Password()
	with := *f
	with.authorization = maps.Clone(f.authorization)
	with.authorization[site(u)] = basicAuth(u.User.Username(), password)
	return &with
}

// originOf describes the download of u, which gave resp.
func originOf(source string, u *url.URL, resp *response) skill.Origin {
	return skill.Origin{Source: source, Address: clipped(redact(u)), Redirects: resp.redirects, Fetched: time.Now().UTC().Truncate(time.Second)}
}

// each calls fetch on a few inputs at once, and yields their items in order.
func each[T any](inputs []T, fetch func(T) iter.Seq[item]) iter.Seq[item] {
	return func(yield func(item) bool) {
		for chunk := range slices.Chunk(inputs, parallelFetches) {
			fetched := make([][]item, len(chunk))
			var wg sync.WaitGroup
			for i, input := range chunk {
				wg.Go(func() { fetched[i] = slices.Collect(fetch(input)) })
			}
			wg.Wait()
			for _, it := range slices.Concat(fetched...) {
				if !yield(it) {
					return
				}
			}
		}
	}
}

func one(it item) iter.Seq[item] { return slices.Values([]item{it}) }

func loaded(source string, origin skill.Origin, b *skill.Bundle) item {
	return item{Source: source, Origin: origin, Load: func(context.Context) (*skill.Bundle, error) { return b, nil }}
}

// listLimits are for an archive that holds many skills, each under limits of its own.
func listLimits(limits skill.Limits) skill.Limits {
	limits.BundleBytes, limits.Files = max(limits.BundleBytes, maxExpandedBytes), max(limits.Files, maxListedFiles)
	return limits
}
