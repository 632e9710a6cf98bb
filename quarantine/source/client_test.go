package source

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/skillcdr/skillcdr/internal/sourcetest"
)

func parseURL(t *testing.T, text string) *url.URL {
	u, err := url.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func untouched(t *testing.T) string {
	return serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a refused server was contacted") }))
}

func TestGuardHoldsForEachRedirect(t *testing.T) {
	inner := untouched(t)
	outer := serve(t, http.RedirectHandler(inner+"/a.zip", http.StatusFound))
	only := []string{parseURL(t, outer).Host}

	o := local()
	o.AllowHosts = only
	expect(t, o, outer, "$S/a.zip", `$S/a.zip: error: refused: "127.0.0.1" is not a public address…`)
	expect(t, o, outer, "$S/a.git", `$S/a.git: error: refused: "127.0.0.1" is not a public address…`)
	o = local()
	o.OnlyHosts = only
	expect(t, o, outer, "$S/a.zip", `$S/a.zip: error: refused: "127.0.0.1" is not among the policy's fetch_hosts`)
}

// A name can resolve to anything, so the dialer judges the address itself.
func TestDialerRefusesPrivateAddress(t *testing.T) {
	c := newClient(newGuard(nil, nil))
	if _, err := c.guarded.DialContext(t.Context(), "tcp", parseURL(t, untouched(t)).Host); !errors.Is(err, ErrRefused) {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestProxy(t *testing.T) {
	var asked []string
	proxy := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked = append(asked, r.Method+" "+r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	c := newClient(newGuard(nil, nil))
	c.trusted.Proxy = http.ProxyURL(parseURL(t, proxy))
	c.lookup = func(_ context.Context, _, host string) ([]netip.Addr, error) {
		if host == "inner.test" {
			return []netip.Addr{netip.MustParseAddr("10.0.0.1")}, nil
		}
		return nil, errors.New("no resolver")
	}
	if _, err := c.download(t.Context(), parseURL(t, "https://inner.test")); !errors.Is(err, ErrRefused) {
		t.Errorf("a private name: got %v, want a refusal", err)
	}
	_, _ = c.download(t.Context(), parseURL(t, "https://outer.test")) // the proxy turns it down
	if !slices.Equal(asked, []string{"CONNECT outer.test:443"}) {
		t.Errorf("the proxy was asked %q", asked)
	}
}

func TestCredentialsStayWithTheirSite(t *testing.T) {
	other := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization")+r.Referer() != "" {
			t.Errorf("another site got %v", r.Header)
		}
		_, _ = w.Write([]byte(sourcetest.Manifest("notes", "")))
	}))
	own := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "secret" || r.URL.Path != "/a.md" {
			http.Error(w, "secret", http.StatusUnauthorized)
			return
		}
		http.Redirect(w, r, other+"/b.md?signature=secret", http.StatusFound)
	}))
	withPassword := strings.Replace(own, "//", "//user:secret@", 1)

	it, _ := first(t, local(), withPassword+"/a.md?key=secret")
	failure := describe(t, New(local()).Find(t.Context(), withPassword+"/other.md?key=secret"))
	if shown := fmt.Sprint(it.Source, it.Origin, failure); strings.Contains(shown, "secret") {
		t.Errorf("a credential shows in %s", shown)
	}
	if !slices.Equal(it.Origin.Redirects, []string{other + "/b.md"}) || it.Origin.Fetched.IsZero() {
		t.Errorf("origin is %+v", it.Origin)
	}
}

func TestOriginBoundsWhatAServerChose(t *testing.T) {
	long := "/" + strings.Repeat("words-", 500)
	files := serveFiles(t, sourcetest.Files{long: sourcetest.Manifest("notes", "")})
	it, _ := first(t, local(), serve(t, http.RedirectHandler(files+long, http.StatusFound))+"/a.md")
	if got := it.Origin.Redirects[0]; got != (files + long)[:maxRecordedBytes]+"…" {
		t.Errorf("the redirect is recorded as %q", got)
	}
}

func TestLimitsAndRetries(t *testing.T) {
	var tries atomic.Int32
	mux := http.NewServeMux()
	mux.Handle("/loop", http.RedirectHandler("/loop", http.StatusFound))
	mux.HandleFunc("/endless", func(w http.ResponseWriter, _ *http.Request) {
		for err := error(nil); err == nil; {
			_, err = w.Write(make([]byte, 1<<16))
		}
	})
	mux.HandleFunc("/busy/{wait}/{times}", func(w http.ResponseWriter, r *http.Request) {
		if r.PathValue("times") == "always" || tries.Add(1) < 3 {
			w.Header().Set("Retry-After", r.PathValue("wait"))
			w.WriteHeader(http.StatusTooManyRequests)
		}
	})
	server, c := serve(t, mux), newClient(newGuard([]string{"127.0.0.1"}, nil))
	for path, want := range map[string]string{
		"/loop":             "more than 10 redirects",
		"/endless":          "over the limit of 1 MiB",
		"/busy/0/twice":     "<nil>",
		"/busy/0/always":    "429 Too Many Requests",
		"/busy/3600/always": "try again in 1h",
	} {
		if _, err := c.do(t.Context(), request{url: parseURL(t, server+path), limit: 1 << 20}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", path, err, want)
		}
	}
}

func TestRetryWait(t *testing.T) {
	now := time.Unix(1_000_000, 0).UTC()
	for _, header := range [][2]string{
		{"Retry-After", "4"}, {"Retry-After", now.Add(4 * time.Second).Format(http.TimeFormat)},
		{"RateLimit-Reset", "4"}, {"X-RateLimit-Reset", "1000004"},
	} {
		h := http.Header{}
		h.Set(header[0], header[1])
		if got := retryWait(h, 0, now); got != 4*time.Second {
			t.Errorf("%q means %v, want 4s", header, got)
		}
	}
}
