package quarantine

import (
	"github.com/skillcdr/skillcdr/sign"
	"github.com/skillcdr/skillcdr/skill"
)

// Revoke adds a revocation under the next sequence number, and returns the
// deliveries that it voids, which become [Store.Withdrawals]. An empty input
// stands for every version of the name. bar, if set, is put on their inputs.
func (s *Store) Revoke(name string, input skill.Digest, bar Bar, m Motive) ([]*Delivery, error) {
	voided, err := all(s, (*Delivery).columns, selectDelivery+`WHERE name = ? AND ? IN ('', digest) ORDER BY id`, name, input)
	if err != nil || len(voided) == 0 {
		return nil, err
	}
	edition, err := s.Edition()
	if err != nil {
		return nil, err
	}
	var entries []Entry
	changes := []change{do(`INSERT INTO revocations VALUES (?, ?, ?)`, edition.Sequence+1, name, input)}
	for _, d := range voided {
		e := d.entry(Revocation)
		e.By, e.Reason = m.By, m.Reason
		entries = append(entries, e)
		changes = append(changes,
			do(`DELETE FROM deliveries WHERE id = ?`, d.ID),
			do(`REPLACE INTO withdrawals VALUES (?, ?, ?)`, d.Volume, d.Folder, toJSON(d)))
		if bar != "" {
			changes = append(changes, do(`REPLACE INTO bars VALUES (?, ?)`, e.Digest, bar))
		}
	}
	if err := s.commit(entries, changes...); err != nil {
		return nil, err
	}
	return voided, s.sync()
}

// Edition returns the present edition of the revocation list.
func (s *Store) Edition() (sign.Edition, error) {
	sequence, err := first(s, oneColumn[int64], `SELECT coalesce(max(sequence), 0) FROM revocations`)
	if err != nil {
		return sign.Edition{}, err
	}
	return sign.Edition{Issuer: s.issuer, Sequence: *sequence}, nil
}

// Revocations returns the revocation list.
func (s *Store) Revocations() (*sign.Revocations, error) {
	rows, err := all(s, func(r *sign.Revocation) []any { return []any{&r.Sequence, &r.Name, &r.Input} },
		`SELECT sequence, name, input FROM revocations ORDER BY sequence`)
	list := &sign.Revocations{Edition: sign.Edition{Issuer: s.issuer}, Revoked: []sign.Revocation{}}
	for _, r := range rows {
		list.Sequence, list.Revoked = r.Sequence, append(list.Revoked, *r)
	}
	return list, err
}

// Withdrawals returns the revoked deliveries whose folders may still be there.
func (s *Store) Withdrawals() ([]*Delivery, error) {
	return all(s, deliveryRecord, `SELECT record FROM withdrawals ORDER BY volume, folder`)
}

// Withdrawn records that a revoked delivery's folder is gone.
func (s *Store) Withdrawn(d *Delivery) error {
	return s.commit(nil, do(`DELETE FROM withdrawals WHERE volume = ? AND folder = ?`, d.Volume, d.Folder))
}

// A Publication is the revocation list that a volume has.
type Publication struct {
	Volume   string
	Sequence int64
	Key      string // that signed it
}

// Behind returns the publications that are older than the ledger's list.
func (s *Store) Behind() ([]*Publication, error) {
	return all(s, func(p *Publication) []any { return []any{&p.Volume, &p.Sequence, &p.Key} },
		`SELECT path, published, key FROM volumes WHERE published < (SELECT max(sequence) FROM revocations) ORDER BY path`)
}

// Published records a publication.
func (s *Store) Published(p Publication) error {
	return s.commit(nil, do(`REPLACE INTO volumes VALUES (?, ?, ?)`, p.Volume, p.Sequence, p.Key))
}
