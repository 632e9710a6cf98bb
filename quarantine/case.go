package quarantine

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/skillcdr/skillcdr/skill"
)

// A Status says what has become of a case.
type Status string

// The statuses.
const (
	Passed    Status = "passed"    // it cleared
	Waiting   Status = "waiting"   // it was held or rejected
	Approved  Status = "approved"  // it was held, and an operator has released it
	Denied    Status = "denied"    // an operator has refused it
	Collected Status = "collected" // it was waiting when its payload was removed
)

// A Case is the latest decision on one input from one source, bound for one volume.
type Case struct {
	Seq     int64        `json:"seq"` // of the decision's entry
	Status  Status       `json:"status"`
	Decided time.Time    `json:"decided"`
	Origin  skill.Origin `json:"origin"`
	Folder  string       `json:"folder"` // see [skill.Bundle.Folder]
	Volume  string       `json:"volume"`
	Layout  string       `json:"layout"`
	Replace bool         `json:"replace,omitempty"` // the operator let it take a folder over

	Catalogue string       `json:"catalogue"`
	Policy    skill.Digest `json:"policy"`
	// Basis identifies all that the result depends on besides the input.
	Basis  skill.Digest  `json:"basis"`
	Result *skill.Result `json:"result"`
}

// ErrNotFound means that the ledger has nothing under a name or a digest.
var ErrNotFound = errors.New("not in the ledger")

// The record comes first, because the other columns are the newer.
const selectCase = `SELECT record, seq, status FROM cases `

func (c *Case) columns() []any { return []any{fromJSON{c}, &c.Seq, &c.Status} }

func (c *Case) entry(kind Kind) Entry {
	return Entry{Kind: kind, Name: c.Result.Name, Digest: c.Result.Digest, Source: c.Origin.Source}
}

// Decide records a decision, in the place of the last one on the same case.
func (s *Store) Decide(c *Case) error {
	e := c.entry(Decision)
	e.Verdict, e.Catalogue, e.Policy = c.Result.Verdict, c.Catalogue, c.Policy
	for _, f := range c.Result.Findings {
		if f.Severity > skill.Note && !f.Excepted && !slices.Contains(e.Rules, f.Rule) {
			e.Rules = append(e.Rules, f.Rule)
		}
	}
	return s.commit([]Entry{e}, do(`REPLACE INTO cases VALUES (last_insert_rowid(), ?, ?, ?, ?, ?)`,
		e.Digest, e.Source, c.Volume, c.Status, toJSON(c)))
}

// Case returns the case of an input from a source for a volume, or nil.
func (s *Store) Case(input skill.Digest, source, volume string) (*Case, error) {
	return first(s, (*Case).columns, selectCase+`WHERE digest = ? AND source = ? AND volume = ?`, input, source, volume)
}

// Cases returns a page of the cases that have a status, or of all if it is "",
// newest first. The page starts below the number before, unless that is 0.
func (s *Store) Cases(status Status, before int64, limit int) ([]*Case, error) {
	before = cmp.Or(before, math.MaxInt64)
	if status == "" {
		return all(s, (*Case).columns, selectCase+`WHERE seq < ? ORDER BY seq DESC LIMIT ?`, before, limit)
	}
	return all(s, (*Case).columns, selectCase+`WHERE status = ? AND seq < ? ORDER BY seq DESC LIMIT ?`, status, before, limit)
}

// MinPrefix is the fewest digits by which an input may be named.
const MinPrefix = 8

// IsDigestPrefix reports whether ref could be the start of a digest.
func IsDigestPrefix(ref string) bool {
	return len(ref) >= MinPrefix && strings.Trim(ref, "0123456789abcdef") == ""
}

// Find returns the case of the input whose digest starts with prefix. Of
// several sources or volumes it takes the latest that is waiting.
func (s *Store) Find(prefix string) (*Case, error) {
	input, err := s.complete(prefix)
	if err != nil {
		return nil, err
	}
	return first(s, (*Case).columns, selectCase+`WHERE digest = ? ORDER BY status = ? DESC, seq DESC`, input, Waiting)
}

func (s *Store) complete(prefix string) (skill.Digest, error) {
	prefix = strings.TrimPrefix(strings.ToLower(prefix), "sha256:")
	if !IsDigestPrefix(prefix) {
		return "", fmt.Errorf("%q is not a digest or its first %d digits or more", prefix, MinPrefix)
	}
	inputs, err := all(s, oneColumn[skill.Digest], `SELECT DISTINCT digest FROM cases WHERE digest >= ? AND digest < ? LIMIT 2`, prefix, prefix+"g")
	switch {
	case err != nil:
		return "", err
	case len(inputs) == 0:
		return "", fmt.Errorf("%s is %w", prefix, ErrNotFound)
	case len(inputs) > 1:
		return "", fmt.Errorf("more than one digest starts with %s", prefix)
	}
	return *inputs[0], nil
}

// Fail records that a case could not be delivered.
func (s *Store) Fail(c *Case, cause error) error {
	e := c.entry(Failure)
	e.Reason = cause.Error()
	return s.commit([]Entry{e})
}

// Deny ends a waiting case and every other of its input, and bars that input.
func (s *Store) Deny(c *Case, m Motive) error {
	if c.Status != Waiting && c.Status != Collected {
		return fmt.Errorf("%s is not waiting for review: its status is %s", c.Result.Name, c.Status)
	}
	e := c.entry(Denial)
	e.By, e.Reason = m.By, m.Reason
	return errors.Join(s.commit([]Entry{e},
		do(`UPDATE cases SET status = ? WHERE digest = ? AND +status IN (?, ?)`, Denied, e.Digest, Waiting, Collected),
		do(`REPLACE INTO bars VALUES (?, ?)`, e.Digest, BarDenied),
	), s.sync())
}

// A Bar says why an operator wants an input never to be delivered.
type Bar string

// The bars.
const (
	BarDenied  Bar = "denied"
	BarRevoked Bar = "revoked"
)

// Barred returns the bar on an input, or "".
func (s *Store) Barred(input skill.Digest) (Bar, error) {
	bar, err := first(s, oneColumn[Bar], `SELECT why FROM bars WHERE digest = ?`, input)
	if bar == nil {
		return "", err
	}
	return *bar, nil
}

// Reinstate lifts the bar on the input of a case.
func (s *Store) Reinstate(c *Case, by string) error {
	e := c.entry(Reinstatement)
	e.By = by
	return s.commit([]Entry{e}, do(`DELETE FROM bars WHERE digest = ?`, e.Digest))
}
