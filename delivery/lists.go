package delivery

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/skillcdr/skillcdr/internal/atomicfile"
	"github.com/skillcdr/skillcdr/sign"
)

// Each issuer has a list of its own, so that several can share a volume.
const (
	listPrefix = ".revocations-"
	listSuffix = ".sigstore.json"
)

// MemoryDir returns where a state folder keeps the newest revocation lists.
func MemoryDir(state string) string { return filepath.Join(state, "revocations") }

// Remember keeps an issuer's signed list in a [Verifier.Memory].
func Remember(memory, issuer string, signed []byte) error {
	if err := os.MkdirAll(memory, 0o700); err != nil {
		return err
	}
	return atomicfile.Write(listPath(memory, issuer), signed, 0o644)
}

func listPath(dir, issuer string) string { return filepath.Join(dir, listPrefix+issuer+listSuffix) }

func listIssuer(name string) (string, bool) {
	name, prefixed := strings.CutPrefix(name, listPrefix)
	issuer, suffixed := strings.CutSuffix(name, listSuffix)
	return issuer, prefixed && suffixed
}

// lists holds the revocation lists of one verification, each read once.
type lists struct {
	*Verifier
	volumes  []string
	required bool // the volume must hold the newest list that is known

	loads sync.Map // by issuer, a func() (*sign.Revocations, Faults)
}

func (l *lists) check(c *sign.Clearance) Faults {
	list, faults := l.of(c.Revocations.Issuer)
	switch {
	case list != nil && list.Revokes(c):
		return fail(Revoked, "its issuer has withdrawn it")
	case faults != nil:
		return append(Faults(nil), faults...) // the caller owns what it gets
	case l.required && list.Sequence < c.Revocations.Sequence:
		return fail(OldList, "the volume has number %d, and the skill was cleared under %d", list.Sequence, c.Revocations.Sequence)
	}
	return nil
}

// of returns the newest list of an issuer, or nil, and what is wrong with the volume's.
func (l *lists) of(issuer string) (*sign.Revocations, Faults) {
	load, _ := l.loads.LoadOrStore(issuer, sync.OnceValues(func() (*sign.Revocations, Faults) { return l.load(issuer) }))
	return load.(func() (*sign.Revocations, Faults))()
}

func (l *lists) load(issuer string) (*sign.Revocations, Faults) {
	var newest *sign.Revocations
	if l.Memory != "" {
		newest, _, _ = readList(l.Memory, issuer, l.Keys) // there may be none, or one under a retired key
	}
	for _, volume := range l.volumes {
		list, signed, err := readList(volume, issuer, l.Keys)
		switch {
		case errors.Is(err, fs.ErrNotExist) && !l.required:
		case errors.Is(err, fs.ErrNotExist):
			return newest, fail(NoList, "the volume has no %s", filepath.Base(listPath("", issuer)))
		case errors.Is(err, sign.ErrUnknownKey):
			return newest, fail(WrongKey, "the revocation list is %v", err)
		case err != nil:
			return newest, fail(BadList, "%v", err)
		case newest == nil || list.Sequence > newest.Sequence:
			newest = list
			if l.Memory != "" && list.Sequence > 0 {
				_ = Remember(l.Memory, issuer, signed) // on a read-only system the verifier has no state
			}
		case list.Sequence < newest.Sequence && l.required:
			return newest, fail(OldList, "the volume has number %d, and %d has been seen", list.Sequence, newest.Sequence)
		}
	}
	return newest, nil
}

func readList(dir, issuer string, keys []*sign.PublicKey) (*sign.Revocations, []byte, error) {
	signed, err := readSigned(anywhere{}, listPath(dir, issuer))
	if err != nil {
		return nil, nil, err
	}
	list, err := sign.OpenRevocations(signed, keys)
	if err == nil && list.Issuer != issuer {
		return nil, nil, errors.New("it is the list of another issuer")
	}
	return list, signed, err
}
