package source

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"code.dny.dev/ssrf"
)

// ErrRefused is wrapped by the error for an address that may not be contacted.
var ErrRefused = errors.New("refused")

// A guard decides which addresses may be contacted. It does no I/O.
type guard struct {
	named  []string // hosts that may be private, as "host" or "host:port"
	only   []string // if not empty, no other host may be contacted
	public *ssrf.Guardian
}

func newGuard(named, only []string) guard {
	return guard{named: named, only: only, public: ssrf.New(ssrf.WithAnyPort())}
}

// checkURL judges what can be judged before the host's name is resolved.
func (g guard) checkURL(u *url.URL) error {
	host := hostname(u)
	ip, err := netip.ParseAddr(host)
	loopback := ip.IsLoopback() || host == "localhost" || strings.HasSuffix(host, ".localhost")
	switch {
	case u.Scheme != "https" && (u.Scheme != "http" || !loopback):
		return fmt.Errorf("%w: only HTTPS is used", ErrRefused)
	case len(g.only) > 0 && !listed(g.only, u):
		return fmt.Errorf("%w: %q is not among the policy's fetch_hosts", ErrRefused, host)
	case g.isNamed(u):
		return nil
	case err == nil:
		return g.checkIP(host, ip)
	case loopback, !plainName(host):
		return errNotPublic(host)
	}
	return nil
}

// checkIP judges an address that host resolved to.
func (g guard) checkIP(host string, ip netip.Addr) error {
	if ssrf.IPv6NAT64Prefix.Contains(ip) {
		ip = netip.AddrFrom4([4]byte(ip.AsSlice()[12:]))
	}
	if g.public.SafeAddr(ip.Unmap()) != nil {
		return errNotPublic(host)
	}
	return nil
}

func (g guard) isNamed(u *url.URL) bool { return listed(g.named, u) }

func errNotPublic(host string) error {
	return fmt.Errorf("%w: %q is not a public address; if you mean it, name it with --allow-host", ErrRefused, host)
}

// plainName reports whether host can only be a DNS name. A proxy may read
// "0x7f.1", or digits of another script, as an IP address.
func plainName(host string) bool {
	last := host[strings.LastIndexByte(host, '.')+1:]
	return last != "" && 'a' <= last[0] && last[0] <= 'z' &&
		!strings.ContainsFunc(host, func(r rune) bool { return r > 'z' })
}

func listed(hosts []string, u *url.URL) bool {
	return slices.ContainsFunc(hosts, func(h string) bool {
		return strings.EqualFold(h, u.Host) || strings.EqualFold(strings.Trim(h, "[]"), hostname(u))
	})
}

func hostname(u *url.URL) string { return strings.TrimSuffix(strings.ToLower(u.Hostname()), ".") }
