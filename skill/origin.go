package skill

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"
)

// An Origin says where a skill came from. It goes into the ledger, so it never
// holds a token or a password.
type Origin struct {
	// Source is the resolved path, or the address without its version. It stays
	// the same from one version to the next, and owns the name that the skill
	// is delivered under.
	Source string `json:"source"`
	// Named is what the operator named, if the skill was found somewhere in that.
	Named string `json:"named,omitempty"`

	Address   string    `json:"address,omitempty"`   // what was downloaded
	Redirects []string  `json:"redirects,omitempty"` // where that led, in order
	Version   string    `json:"version,omitempty"`   // as resolved
	Commit    string    `json:"commit,omitempty"`
	Fetched   time.Time `json:"fetched,omitzero"`
}

// Public returns the origin of the skill with that name as an agent may read
// it. Nothing scans the folders around a skill or the addresses that a server
// points to, so a [Hole] takes the place of the words that those could carry.
func (o Origin) Public(name string) Origin {
	named := cmp.Or(o.Named, o.Source)
	found := strings.TrimPrefix(o.Source, named)
	folders := strings.FieldsFunc(found, func(r rune) bool { return strings.ContainsRune(`/\#`+MemberSeparator, r) })
	if slices.ContainsFunc(folders, func(folder string) bool { return folder != name && folder != "skills" }) {
		o.Source = named + "/" + Hole
	}
	if !strings.HasPrefix(named, o.Address) {
		o.Address = siteOf(o.Address)
	}
	o.Redirects = slices.Clone(o.Redirects)
	for i, address := range o.Redirects {
		o.Redirects[i] = siteOf(address)
	}
	if len(o.Version) > maxNameLength {
		o.Version = Hole
	}
	o.Named = ""
	return o
}

func siteOf(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || len(u.Host) > maxNameLength {
		return Hole
	}
	return u.Scheme + "://" + u.Host + "/" + Hole
}
