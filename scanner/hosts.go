package scanner

import (
	_ "embed"
	"iter"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/skillcdr/skillcdr/policy"
	"github.com/skillcdr/skillcdr/skill"
)

var (
	//go:embed data/hosts.txt
	hostsFile string
	//go:embed data/installers.txt
	installersFile string
)

// A standing is what kind of place a destination is.
type standing uint8

const (
	unresolved standing = iota // known only at run time
	local                      // this machine or its private network
	trusted                    // by the operator
	registry                   // a default package index, or a well-known mirror of one
	service                    // a widely used service, where data goes to the user's own account
	forge                      // where anyone can publish code under their own name
	stranger                   // any other host
	shared                     // where anyone can get a host name for nothing
	metadata                   // a cloud's credential service
	collector                  // paste sites, request bins, tunnels and fixed chat webhooks
	bare                       // a public IP address
)

// A destination is the place that an address names.
type destination struct {
	host     string // in lower case; "" if unresolved
	standing standing
}

// shady reports whether the destination is of a kind that hides who is behind it.
func (d destination) shady() bool { return d.standing == collector || d.standing == bare }

// foreign reports whether someone other than the user may be behind the destination.
func (d destination) foreign() bool { return d.standing >= forge && d.standing != metadata }

var knownHosts = sync.OnceValue(func() map[string]standing {
	hosts := map[string]standing{}
	sections := map[string]standing{"[registry]": registry, "[service]": service, "[forge]": forge, "[shared]": shared, "[collector]": collector}
	var current standing
	for entry := range entries(hostsFile) {
		if section, ok := sections[entry]; ok {
			current = section
		} else {
			hosts[entry] = current
		}
	}
	return hosts
})

// entries yields the words of a data file, without its comments.
func entries(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(file) {
			line, _, _ = strings.Cut(line, "#")
			for entry := range strings.FieldsSeq(line) {
				if !yield(entry) {
					return
				}
			}
		}
	}
}

// locate returns the destination of an address, which may lack its scheme.
func locate(address string, p *policy.Policy) destination {
	host, rest := splitAddress(address)
	d := destination{host: host, standing: stranger}
	if ip, err := netip.ParseAddr(host); err == nil {
		d.standing = standingOfIP(ip)
	} else if known, ok := lookUp(host); ok {
		d.standing = known
	}

	switch labels := strings.Split(host, "."); {
	case matchesHost(p.Trusted.Hosts, host):
		d.standing = trusted
	case host == "metadata.google.internal":
		d.standing = metadata
	case strings.Contains(strings.Join(labels[max(len(labels)-2, 0):], "."), skill.Hole), host == "", host[0] == '.', strings.ContainsAny(host, " {}<>$%*"):
		return destination{}
	case d.standing == shared && labels[0] == skill.Hole: // the user's own tenant
		return destination{}
	case len(labels) == 1 && len(host) > 7 && !strings.HasPrefix(host, "0x7f") && strings.Trim(host, "0123456789abcdefx") == "":
		d.standing = bare // an IP address as one number
	case len(labels) == 1 && d.standing == stranger, labels[len(labels)-1] == "localhost", host == "host.docker.internal":
		d.standing = local
	case isFixedWebhook(host, rest):
		d.standing = collector
	}
	return d
}

// splitAddress returns the host of an address, and what follows the host and port.
func splitAddress(address string) (host, rest string) {
	address = strings.TrimSpace(address[:min(len(address), maxPath)])
	if scheme, after, ok := strings.Cut(address, "://"); ok && !strings.ContainsAny(scheme, "/?") {
		address = after
	}
	authority := address
	if end := strings.IndexAny(address, `/?#\`); end >= 0 {
		authority, rest = address[:end], address[end:]
	}
	host = strings.ToLower(authority[strings.LastIndexByte(authority, '@')+1:])
	if literal, ok := strings.CutPrefix(host, "["); ok {
		host, _, _ = strings.Cut(literal, "]")
		return host, rest
	}
	host, _, _ = strings.Cut(host, ":")
	if known := strings.TrimSuffix(host, skill.Hole); strings.Contains(known, ".") && !strings.HasSuffix(known, ".") {
		host = known // a base address with a path joined to it
	}
	return strings.TrimSuffix(host, "."), rest
}

func standingOfIP(ip netip.Addr) standing {
	switch {
	case ip.IsLinkLocalUnicast():
		return metadata
	case ip.IsLoopback(), ip.IsPrivate(), ip.IsUnspecified(), ip.IsMulticast():
		return local
	case slices.Contains([]string{"1.1.1.1", "8.8.8.8", "8.8.4.4", "9.9.9.9"}, ip.String()):
		return service // public resolvers, used to test a connection
	}
	return bare
}

// lookUp finds the longest known domain that a host is in.
func lookUp(host string) (standing, bool) {
	for more := true; more; _, host, more = strings.Cut(host, ".") {
		if known, ok := knownHosts()[host]; ok {
			return known, true
		}
	}
	return 0, false
}

// isFixedWebhook reports whether an address is a chat webhook whose secret is
// written out, so that it posts to the author's channel and not the user's.
func isFixedWebhook(host, rest string) bool {
	switch {
	case host == "api.telegram.org" && strings.HasPrefix(rest, "/bot"),
		host == "hooks.slack.com", strings.HasPrefix(host, "discord") && strings.HasPrefix(rest, "/api/webhooks/"):
		return strings.ContainsAny(rest, "123456789") && !strings.Contains(strings.ToLower(rest), "xxx")
	}
	return false
}

func matchesHost(patterns []string, host string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		domain, wild := strings.CutPrefix(strings.ToLower(pattern), "*")
		return host == domain || wild && strings.HasSuffix(host, domain)
	})
}

// isInstaller reports whether an address is a well-known installer, or one that
// the operator trusts.
func isInstaller(address string, p *policy.Policy) bool {
	matches := func(origin string) bool {
		return strings.TrimSuffix(address, "/") == origin || strings.HasSuffix(origin, "/") && strings.HasPrefix(address, origin)
	}
	if strings.Contains(address, "..") || strings.Contains(address, "%") {
		return false
	}
	for origin := range entries(installersFile) {
		if matches(origin) {
			return true
		}
	}
	return slices.ContainsFunc(p.Trusted.Installers, matches)
}

// brand returns the label that names a host's owner: "acme" in "api.acme.co.uk".
// Under shared hosting it is the tenant.
func (d destination) brand() string {
	labels := strings.Split(d.host, ".")
	if d.standing == shared || len(labels) < 2 {
		return labels[0]
	}
	brand := labels[len(labels)-2]
	if len(labels) > 2 && slices.Contains([]string{"co", "com", "org", "net", "gov", "go", "or", "ac", "edu"}, brand) {
		return labels[len(labels)-3]
	}
	return brand
}

// domain returns the host from its brand on.
func (d destination) domain() string {
	return d.host[max(strings.LastIndex(d.host, d.brand()+"."), 0):]
}

// namedIn reports whether a text, such as a skill's purpose or a variable's
// name, names the destination's owner.
func (d destination) namedIn(text string) bool {
	brand := strings.ReplaceAll(d.brand(), "-", "")
	var joined strings.Builder
	for word := range words(text) {
		if word == brand || word == brand+d.host[strings.LastIndexByte(d.host, '.')+1:] || len(word) >= 5 && len(word)*2 > len(brand) && strings.Contains(brand, word) {
			return true
		}
		joined.WriteString(word)
	}
	return len(brand) >= 4 && strings.Contains(joined.String(), brand)
}

// words yields the runs of letters and digits in a text, in lower case.
func words(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
