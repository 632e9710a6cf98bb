package source

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"syscall"
	"time"
)

// Limits on one request.
const (
	maxDownloadBytes = 256 << 20 // an archive, a git pack or a page of an export
	maxExpandedBytes = 512 << 20 // what one of those expands to
	maxListedFiles   = 500_000
	maxDocumentBytes = 16 << 20 // an index or an answer of an API
	maxErrorBytes    = 64 << 10
	maxRedirects     = 10
	maxRetries       = 5
	maxRetryWait     = 2 * time.Minute
	answerTimeout    = 60 * time.Second // to connect, and again until the headers
	requestTimeout   = 10 * time.Minute // retries, redirects and the body included
)

// A client makes HTTP requests under a guard. Every byte that this package
// fetches, git's included, comes through it.
type client struct {
	guard  guard
	lookup func(ctx context.Context, network, host string) ([]netip.Addr, error)

	guarded *http.Transport // checks the very address that it dials
	trusted *http.Transport // for the hosts and the proxy that the operator named

	// authorization holds the Authorization header by [site]. It is looked up
	// anew for each redirect, so that no token follows one to another site.
	authorization map[string]string
}

type request struct {
	url         *url.URL
	contentType string // of body, which makes the request a POST
	body        []byte
	limit       int64
}

type response struct {
	url       *url.URL // after redirects
	redirects []string // without credentials
	status    int
	header    http.Header
	body      []byte
}

// A statusError is an answer other than 200. Its message never quotes the
// server, whose words could be hostile or repeat a token.
type statusError struct{ *response }

func (e statusError) Error() string {
	return fmt.Sprintf("%s answered %d %s", e.url.Host, e.status, http.StatusText(e.status))
}

func statusOf(err error) int {
	if e, ok := errors.AsType[statusError](err); ok {
		return e.status
	}
	return 0
}

func newClient(g guard) client {
	c := client{
		guard:         g,
		lookup:        net.DefaultResolver.LookupNetIP,
		authorization: map[string]string{},
	}
	c.trusted = &http.Transport{
		Proxy:                 http.ProxyFromEnvironment,
		DialContext:           (&net.Dialer{Timeout: answerTimeout}).DialContext,
		ForceAttemptHTTP2:     true,
		TLSHandshakeTimeout:   answerTimeout,
		ResponseHeaderTimeout: answerTimeout,
		IdleConnTimeout:       answerTimeout,
		MaxIdleConnsPerHost:   parallelFetches,
	}
	c.guarded = c.trusted.Clone()
	c.guarded.Proxy = nil
	c.guarded.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		host, _, _ := net.SplitHostPort(address) // the transport joined the two
		dialer := net.Dialer{Timeout: answerTimeout, Control: func(_, resolved string, _ syscall.RawConn) error {
			to, err := netip.ParseAddrPort(resolved)
			if err != nil {
				return err
			}
			return g.checkIP(host, to.Addr())
		}}
		return dialer.DialContext(ctx, network, address)
	}
	return c
}

func (c *client) download(ctx context.Context, u *url.URL) (*response, error) {
	return c.do(ctx, request{url: u, limit: maxDownloadBytes})
}

func (c *client) getJSON(ctx context.Context, u *url.URL, v any) (*response, error) {
	resp, err := c.do(ctx, request{url: u, limit: maxDocumentBytes})
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(resp.body, v); err != nil {
		return nil, fmt.Errorf("%s did not answer with the expected JSON: %w", resp.url.Host, err)
	}
	return resp, nil
}

// do follows redirects, waits when it is told to, and returns an answer of 200.
func (c *client) do(ctx context.Context, r request) (*response, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()

	var redirects []string
	for retries := 0; ; {
		resp, err := c.once(ctx, r)
		if err != nil {
			return nil, err
		}
		resp.redirects = redirects
		switch resp.status {
		case http.StatusOK:
			return resp, nil
		case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther,
			http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
			if len(redirects) == maxRedirects {
				return nil, fmt.Errorf("more than %d redirects", maxRedirects)
			}
			if r.url, err = r.url.Parse(resp.header.Get("Location")); err != nil {
				return nil, fmt.Errorf("%s redirects to an invalid address", resp.url.Host)
			}
			redirects = append(redirects, clipped(site(r.url)+r.url.EscapedPath()))
		case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
			wait := retryWait(resp.header, retries, time.Now())
			if retries++; retries > maxRetries || wait > maxRetryWait {
				return nil, fmt.Errorf("%w; try again in %v", statusError{resp}, wait.Round(time.Second))
			}
			select {
			case <-time.After(wait):
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		default:
			return nil, statusError{resp}
		}
	}
}

// once makes one round trip. It avoids [http.Client], which puts the address,
// with any token in its query, into errors and into the next site's Referer.
func (c *client) once(ctx context.Context, r request) (*response, error) {
	req := (&http.Request{Method: http.MethodGet, URL: r.url, Header: http.Header{}}).WithContext(ctx)
	req.Header.Set("User-Agent", "skillcdr")
	if r.body != nil {
		req.Method, req.ContentLength = http.MethodPost, int64(len(r.body))
		req.Body = io.NopCloser(bytes.NewReader(r.body))
		req.Header.Set("Content-Type", r.contentType)
	}
	if value, ok := c.authorization[site(r.url)]; ok {
		req.Header.Set("Authorization", value)
	}
	transport, err := c.route(req)
	if err != nil {
		return nil, err
	}
	resp, err := transport.RoundTrip(req)
	if err != nil {
		return nil, fmt.Errorf("contacting %s: %w", r.url.Host, err)
	}
	defer func() { _ = resp.Body.Close() }()

	answer := &response{url: r.url, status: resp.StatusCode, header: resp.Header}
	if resp.StatusCode != http.StatusOK {
		answer.body, _ = io.ReadAll(io.LimitReader(resp.Body, maxErrorBytes)) // the status is what counts
		return answer, nil
	}
	if resp.ContentLength <= r.limit {
		if answer.body, err = io.ReadAll(io.LimitReader(resp.Body, r.limit+1)); err != nil {
			return nil, fmt.Errorf("reading from %s: %w", r.url.Host, err)
		}
	}
	if max(resp.ContentLength, int64(len(answer.body))) > r.limit {
		return nil, fmt.Errorf("the answer of %s is over the limit of %d MiB", r.url.Host, r.limit>>20)
	}
	return answer, nil
}

// route applies the guard to a request, and picks its transport.
func (c *client) route(req *http.Request) (*http.Transport, error) {
	if err := c.guard.checkURL(req.URL); err != nil {
		return nil, err
	}
	if c.guard.isNamed(req.URL) {
		return c.trusted, nil
	}
	proxy, err := c.trusted.Proxy(req)
	if err != nil {
		return nil, errors.New("the proxy variables hold an invalid address")
	}
	if proxy == nil {
		return c.guarded, nil
	}
	// The proxy resolves the name. Behind a perimeter it may be the only one
	// that can, so a failure here leaves the decision to it.
	host := hostname(req.URL)
	addresses, _ := c.lookup(req.Context(), "ip", host)
	for _, ip := range addresses {
		if err := c.guard.checkIP(host, ip); err != nil {
			return nil, err
		}
	}
	return c.trusted, nil
}

// retryWait returns how long the server asks us to wait, or else a back-off.
func retryWait(h http.Header, retries int, now time.Time) time.Duration {
	for _, name := range []string{"Retry-After", "RateLimit-Reset"} {
		if seconds, err := strconv.ParseUint(h.Get(name), 10, 32); err == nil {
			return time.Duration(seconds) * time.Second
		}
	}
	if at, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		return at.Sub(now)
	}
	if epoch, err := strconv.ParseInt(h.Get("X-RateLimit-Reset"), 10, 64); err == nil {
		return time.Unix(epoch, 0).Sub(now)
	}
	return time.Second / 2 << retries
}

// site returns the scheme, host and port of u.
func site(u *url.URL) string { return u.Scheme + "://" + u.Host }
