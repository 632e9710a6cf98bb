package quarantine

import (
	"iter"
	"path/filepath"

	"github.com/skillcdr/skillcdr/sign"
	"github.com/skillcdr/skillcdr/skill"
)

// A Delivery is what the ledger knows of one folder on a volume.
type Delivery struct {
	ID     int64  `json:"-"` // rises with each delivery
	Volume string `json:"volume"`
	Layout string `json:"layout"`
	Folder string `json:"folder"` // on the volume, slash-separated

	Clearance *sign.Clearance `json:"clearance"`
	Files     []sign.File     `json:"files"`
	Signed    skill.Digest    `json:"signed"` // of the clearance's file
	Key       string          `json:"key"`

	InputFolder string `json:"input_folder"` // see [skill.Bundle.Folder]
	// Previous is what the version before this one could do. The input is judged
	// against that for as long as it stays delivered.
	Previous *skill.Capabilities `json:"previous,omitempty"`
	// Accepted identifies each thing that an approval let pass.
	Accepted []string `json:"accepted,omitempty"`
	// Fresh says that this delivery spends the approval in its clearance.
	Fresh bool `json:"fresh,omitempty"`
}

// Path returns where the folder is.
func (d *Delivery) Path() string { return filepath.Join(d.Volume, filepath.FromSlash(d.Folder)) }

const selectDelivery = `SELECT record, id FROM deliveries `

func (d *Delivery) columns() []any { return []any{fromJSON{d}, &d.ID} }

func deliveryRecord(d *Delivery) []any { return []any{fromJSON{d}} }

func (d *Delivery) entry(kind Kind) Entry {
	c := d.Clearance
	return Entry{Kind: kind, Name: c.Name, Digest: c.Input, Source: c.Origin.Source, Folder: d.Path(), Clearance: d.Signed}
}

// DeliveryAt returns the delivery in a folder of a volume, or nil.
func (s *Store) DeliveryAt(volume, folder string) (*Delivery, error) {
	return first(s, (*Delivery).columns, selectDelivery+`WHERE volume = ? AND folder = ?`, volume, folder)
}

// DeliveryFrom returns a source's delivery on a volume, or nil: that of the
// input if there is one, or else the latest.
func (s *Store) DeliveryFrom(volume, source string, input skill.Digest) (*Delivery, error) {
	return first(s, (*Delivery).columns, selectDelivery+`WHERE source = ? AND volume = ? ORDER BY digest = ? DESC, id DESC`, source, volume, input)
}

// DeliveriesOf returns the deliveries of the input whose digest starts with ref
// or, if there is none, those of that name, on every volume. A digest goes
// first, because an author could name a skill after another's.
func (s *Store) DeliveriesOf(ref string) ([]*Delivery, error) {
	named, err := all(s, (*Delivery).columns, selectDelivery+`WHERE name = ? ORDER BY id`, ref)
	if err != nil || !IsDigestPrefix(ref) {
		return named, err
	}
	input, err := s.complete(ref)
	if err != nil {
		if len(named) > 0 {
			return named, nil
		}
		return nil, err
	}
	return s.DeliveriesFor(input)
}

// DeliveriesFor returns the deliveries of an input on every volume, oldest first.
func (s *Store) DeliveriesFor(input skill.Digest) ([]*Delivery, error) {
	return all(s, (*Delivery).columns, selectDelivery+`WHERE digest = ? ORDER BY id`, input)
}

// Deliveries yields every live delivery, oldest first.
func (s *Store) Deliveries() iter.Seq2[*Delivery, error] {
	return pages(s, (*Delivery).columns, func(d *Delivery) int64 { return d.ID }, selectDelivery+`WHERE id > ? ORDER BY id`)
}

// Promise records that a delivery is about to be made, so that the folder is
// known as ours even if the process dies right after making it. [Store.Settle]
// ends the promise.
func (s *Store) Promise(d *Delivery) error {
	return s.commit(nil, do(`INSERT INTO promises VALUES (?)`, toJSON(d)))
}

// Promised returns the delivery that was promised and not settled, or nil.
func (s *Store) Promised() (*Delivery, error) {
	return first(s, deliveryRecord, `SELECT record FROM promises`)
}

// Settle records that the promised delivery was made or, given a cause, that it was not.
func (s *Store) Settle(d *Delivery, cause error) error {
	kept := do(`DELETE FROM promises`)
	if cause != nil {
		e := d.entry(Failure)
		e.Clearance, e.Reason = "", cause.Error()
		return s.commit([]Entry{e}, kept)
	}

	c := d.Clearance
	entries := []Entry{d.entry(Delivered)}
	changes := []change{
		kept,
		do(`DELETE FROM withdrawals WHERE volume = ? AND folder = ?`, d.Volume, d.Folder),
		do(`REPLACE INTO deliveries VALUES (NULL, ?, ?, ?, ?, ?, ?)`, d.Volume, d.Folder, c.Name, c.Input, c.Origin.Source, toJSON(d)),
	}
	if !d.Fresh {
		return s.commit(entries, changes...)
	}
	approval := d.entry(Approval)
	approval.By, approval.Reason = c.Approval.By, c.Approval.Reason
	approval.Catalogue, approval.Policy = c.Catalogue, c.Policy
	if err := s.commit(append([]Entry{approval}, entries...), append(changes,
		do(`UPDATE cases SET status = ? WHERE digest = ? AND +status = ?`, Approved, c.Input, Waiting),
		do(`DELETE FROM bars WHERE digest = ?`, c.Input),
	)...); err != nil {
		return err
	}
	return s.sync()
}
