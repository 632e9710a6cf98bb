package skillcdr

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/delivery"
	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/sign"
)

// A Withdrawal is a folder that a revocation has removed.
type Withdrawal struct {
	Folder    string
	Displaced string // see [skill.Result.Displaced]
}

// Revoke withdraws from every volume the skill that has a name, or the one
// input whose digest starts with ref, and publishes the list that voids its
// copies. Those inputs are not delivered again unless they are reinstated.
// Revoking twice is harmless, and finishes what an error has left undone.
func (v *Vetter) Revoke(ref, reason string) (withdrawn []Withdrawal, err error) {
	err = v.exclusively(func() error {
		if err := v.revoke(ref, quarantine.Motive{By: v.config.Operator, Reason: reason}); err != nil {
			return err
		}
		withdrawn, err = v.enforce(true)
		return err
	})
	return withdrawn, err
}

// Publish makes a volume and puts the revocation list on it, so that it
// verifies before its first skill arrives. It returns the signed list.
func (v *Vetter) Publish(out string) (signed []byte, err error) {
	to, err := v.target(VetOptions{Out: out})
	if err != nil {
		return nil, err
	}
	err = v.exclusively(func() error {
		if err := v.publish(to.volume); err != nil {
			return err
		}
		signed, err = v.signedList()
		return err
	})
	return signed, err
}

func (v *Vetter) revoke(ref string, m quarantine.Motive) error {
	live, err := v.store.DeliveriesOf(ref)
	if err != nil {
		return err
	}
	if len(live) == 0 {
		return v.checkRevoked(ref)
	}
	if live[0].Clearance.Name == ref {
		_, err := v.store.Revoke(ref, "", quarantine.BarRevoked, m)
		return err
	}
	for _, d := range live { // one input can have several names
		if _, err := v.store.Revoke(d.Clearance.Name, d.Clearance.Input, quarantine.BarRevoked, m); err != nil {
			return err
		}
	}
	return nil
}

func (v *Vetter) checkRevoked(ref string) error {
	list, err := v.store.Revocations()
	if err != nil || slices.ContainsFunc(list.Revoked, func(r sign.Revocation) bool {
		return r.Name == ref || quarantine.IsDigestPrefix(ref) && strings.HasPrefix(string(r.Input), ref)
	}) {
		return err
	}
	return notDelivered(ref)
}

func notDelivered(ref string) error { return fmt.Errorf("no delivered skill is known as %q", ref) }

// enforce brings the volumes in line with the ledger's revocations. Folders go
// first, then the lists, then the verifier's memory, so that each volume
// verifies at every step. A volume that is not there is left for a later call.
// remember writes the memory even if no volume needed a list.
func (v *Vetter) enforce(remember bool) ([]Withdrawal, error) {
	withdrawn, err := v.withdraw()
	behind, listErr := v.store.Behind()
	if listErr != nil {
		return withdrawn, errors.Join(err, listErr)
	}
	for _, p := range behind {
		switch {
		case absent(p.Volume):
		case p.Key != v.config.Key.Public().ID(): // its verifiers would refuse this key's list, and every skill with it
			err = errors.Join(err, fmt.Errorf("the revocation list of %q is signed with another key; revoke again with that --key", p.Volume))
		default:
			err, remember = errors.Join(err, v.publish(v.volume(p.Volume))), true
		}
	}
	if !remember {
		return withdrawn, err
	}
	signed, signErr := v.signedList()
	if signErr != nil {
		return withdrawn, errors.Join(err, signErr)
	}
	return withdrawn, errors.Join(err, delivery.Remember(delivery.MemoryDir(v.config.State), v.store.Issuer(), signed))
}

func (v *Vetter) withdraw() (withdrawn []Withdrawal, failures error) {
	pending, failures := v.store.Withdrawals()
	for _, d := range pending {
		if absent(d.Volume) {
			continue
		}
		volume := v.volume(d.Volume)
		displaced, err := v.salvage(volume, d.Folder, delivery.Contents{Files: d.Files})
		if err == nil {
			err = volume.Withdraw(d.Folder)
		}
		if err == nil {
			withdrawn = append(withdrawn, Withdrawal{d.Path(), displaced})
			err = v.store.Withdrawn(d)
		}
		failures = errors.Join(failures, err)
	}
	return withdrawn, failures
}

// publish sees to it that a volume exists and has the present list.
func (v *Vetter) publish(volume delivery.Volume) error {
	edition, err := v.store.Edition()
	if err != nil {
		return err
	}
	if seen, ok := v.published[volume.Dir]; ok && seen == edition.Sequence && volume.HasList() {
		return nil
	}
	if err := os.MkdirAll(volume.Dir, 0o755); err != nil {
		return err
	}
	switch there, ok := volume.Published(v.config.Key.Public()); {
	case ok && there > edition.Sequence:
		return fmt.Errorf("%q has revocation list %d and the ledger only %d: was the state folder restored from an old copy?",
			volume.Dir, there, edition.Sequence)
	case !ok || there < edition.Sequence:
		signed, err := v.signedList()
		if err == nil {
			err = volume.Publish(signed)
		}
		if err != nil {
			return fmt.Errorf("publishing the revocation list: %w", err)
		}
	}
	v.published[volume.Dir] = edition.Sequence
	return v.store.Published(quarantine.Publication{Volume: volume.Dir, Sequence: edition.Sequence, Key: v.config.Key.Public().ID()})
}

func (v *Vetter) signedList() ([]byte, error) {
	list, err := v.store.Revocations()
	if err != nil {
		return nil, err
	}
	return list.Sign(v.config.Key)
}

func absent(dir string) bool {
	_, err := os.Stat(dir)
	return errors.Is(err, fs.ErrNotExist)
}
