package quarantine

import (
	"encoding/json"
	"fmt"
	"iter"
	"time"

	"github.com/skillcdr/skillcdr/skill"
)

// A Kind is what an entry records.
type Kind string

// The kinds of entry.
const (
	Decision      Kind = "decision"
	Delivered     Kind = "delivery"
	Failure       Kind = "failure"
	Approval      Kind = "approval"
	Denial        Kind = "denial"
	Revocation    Kind = "revocation"
	Reinstatement Kind = "reinstatement"
	Collection    Kind = "collection"
)

// An Entry is one event in the ledger.
type Entry struct {
	Seq    int64        `json:"seq"`
	Time   time.Time    `json:"time"`
	Kind   Kind         `json:"kind"`
	Name   string       `json:"name,omitempty"`
	Digest skill.Digest `json:"digest,omitempty"` // of the input
	Source string       `json:"source,omitempty"`

	Verdict   skill.Verdict `json:"verdict,omitempty"`
	Rules     []string      `json:"rules,omitempty"` // those that counted
	Catalogue string        `json:"catalogue,omitempty"`
	Policy    skill.Digest  `json:"policy,omitempty"`

	Folder    string       `json:"folder,omitempty"`
	Clearance skill.Digest `json:"clearance,omitempty"` // of the signed file

	By     string `json:"by,omitempty"`
	Reason string `json:"reason,omitempty"`

	// Hash is the digest of the previous entry's hash and this entry's stored JSON.
	Hash skill.Digest `json:"hash,omitempty"`
}

// A Motive says who took a decision, and why.
type Motive struct{ By, Reason string }

// A ChainError says where the ledger was tampered with.
type ChainError struct {
	Seq   int64
	Fault string
}

func (e *ChainError) Error() string {
	return fmt.Sprintf("the ledger's chain is broken: entry %d %s", e.Seq, e.Fault)
}

// Entries yields the ledger from its start, checking the chain as it goes. It
// ends at the first error, which is a [*ChainError] if the chain is broken.
func (s *Store) Entries() iter.Seq2[*Entry, error] {
	return func(yield func(*Entry, error) bool) {
		end, err := s.lastSeq()
		if err != nil {
			yield(nil, err)
			return
		}
		var last link
		for l, err := range pages(s, (*link).columns, func(l *link) int64 { return l.seq },
			`SELECT seq, body, hash FROM entries WHERE seq > ? ORDER BY seq`) {
			var e *Entry
			if err == nil {
				e, err = l.follow(last)
			}
			if !yield(e, err) || err != nil {
				return
			}
			last = *l
		}
		if last.seq < end {
			yield(nil, &ChainError{last.seq + 1, "is missing"})
		}
	}
}

// A link is an entry as it is stored.
type link struct {
	seq  int64
	body string
	hash skill.Digest
}

func (l *link) columns() []any { return []any{&l.seq, &l.body, &l.hash} }

func (l *link) follow(previous link) (*Entry, error) {
	e := &Entry{Hash: l.hash}
	switch {
	case l.seq != previous.seq+1:
		return nil, &ChainError{previous.seq + 1, "is missing"}
	case l.hash != chainHash(previous.hash, l.body) || json.Unmarshal([]byte(l.body), e) != nil:
		return nil, &ChainError{l.seq, "has been changed"}
	}
	return e, nil
}

func chainHash(previous skill.Digest, body string) skill.Digest {
	return skill.Sum([]byte(string(previous) + body))
}

// lastSeq returns the last number that was given out, even if its entry is gone,
// so that a new entry never closes a gap.
func (s *Store) lastSeq() (int64, error) {
	seq, err := first(s, oneColumn[int64], `SELECT seq FROM sqlite_sequence WHERE name = 'entries'`)
	if seq == nil {
		return 0, err
	}
	return *seq, nil
}

// chain returns the changes that append entries.
func (s *Store) chain(entries []Entry) ([]change, error) {
	if len(entries) == 0 {
		return nil, nil
	}
	seq, err := s.lastSeq()
	if err != nil {
		return nil, err
	}
	var hash skill.Digest
	if last, err := first(s, oneColumn[skill.Digest], `SELECT hash FROM entries ORDER BY seq DESC`); err != nil {
		return nil, err
	} else if last != nil {
		hash = *last
	}

	changes := make([]change, len(entries))
	for i, e := range entries {
		seq++
		e.Seq, e.Time = seq, time.Now().UTC().Truncate(time.Second)
		body := toJSON(e)
		hash = chainHash(hash, body)
		changes[i] = do(`INSERT INTO entries VALUES (?, ?, ?)`, seq, body, hash)
	}
	return changes, nil
}
