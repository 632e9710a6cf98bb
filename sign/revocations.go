package sign

import (
	"slices"

	"github.com/skillcdr/skillcdr/skill"
)

// RevocationsType is the predicate type of a revocation list.
const RevocationsType = "https://github.com/skillcdr/skillcdr/revocations/v1"

// An Edition identifies one state of a revocation list.
type Edition struct {
	Issuer   string `json:"issuer"`   // the ledger that keeps the list; it outlives a key
	Sequence int64  `json:"sequence"` // rises with each revocation
}

// Revocations lists all that an issuer has withdrawn.
type Revocations struct {
	Edition
	Revoked []Revocation `json:"revoked"`
}

// A Revocation voids the clearances of a name that were issued before it.
// Sequence numbers and not clocks decide which those are.
type Revocation struct {
	Name     string       `json:"name"`
	Input    skill.Digest `json:"input,omitempty"` // if set, only the clearances of this input
	Sequence int64        `json:"sequence"`
}

// Revokes reports whether the list voids a clearance.
func (l *Revocations) Revokes(c *Clearance) bool {
	return l.Issuer == c.Revocations.Issuer && slices.ContainsFunc(l.Revoked, func(r Revocation) bool {
		return r.Name == c.Name && r.Sequence > c.Revocations.Sequence && (r.Input == "" || r.Input == c.Input)
	})
}

// Sign returns the list as a Sigstore bundle.
func (l *Revocations) Sign(key *Key) ([]byte, error) {
	issuer := subject{Name: l.Issuer} // a statement must have a subject
	issuer.Digest.SHA256, issuer.Annotations.Size = skill.Sum([]byte(l.Issuer)), int64(len(l.Issuer))
	return seal(key, RevocationsType, []subject{issuer}, l)
}

// OpenRevocations returns the list in a bundle that one of keys has signed.
func OpenRevocations(data []byte, keys []*PublicKey) (*Revocations, error) {
	s, err := open[Revocations](data, keys, RevocationsType)
	if err != nil {
		return nil, err
	}
	return &s.Predicate, nil
}
