package skill

import "time"

// An Origin says where a skill came from. It goes into the ledger and the
// signed clearance, so it never holds a token or a password.
type Origin struct {
	// Source is the resolved path, or the address without its version. It stays
	// the same from one version to the next, and owns the name that the skill
	// is delivered under.
	Source string `json:"source"`

	Address   string    `json:"address,omitempty"`   // what was downloaded
	Redirects []string  `json:"redirects,omitempty"` // where that led, in order
	Version   string    `json:"version,omitempty"`   // as resolved
	Commit    string    `json:"commit,omitempty"`
	Fetched   time.Time `json:"fetched,omitzero"`
}
