// Package delivery puts signed skills on a volume, and verifies them there on
// the agent's side. It imports no parser.
//
// A [Volume] changes one folder at a time, atomically. It never lists the
// volume, trusts nothing that it finds there, and follows no link planted there.
// A [Verifier] accepts a folder only if it holds exactly what was signed.
package delivery

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/skillcdr/skillcdr/internal/fileset"
	"github.com/skillcdr/skillcdr/sign"
	"github.com/skillcdr/skillcdr/skill"
)

// ClearanceFile is the name of the signed report in a delivered skill.
const ClearanceFile = "clearance.sigstore.json"

// A Layout says where on a volume a skill goes. The zero value is [ByName].
type Layout string

// The layouts.
const (
	ByName   Layout = "name"   // <name>/, where agents look
	ByDigest Layout = "digest" // <digest>/<name>/, for mirrors, where names repeat
)

// Folder returns the slash-separated place of a skill on a volume.
func (l Layout) Folder(name string, input skill.Digest) string {
	if l == ByDigest {
		return string(input) + "/" + name
	}
	return name
}

// A Volume is a folder that skills are delivered to, as one issuer sees it.
// That issuer must make one change at a time. Each method's folder comes from
// [Layout.Folder].
type Volume struct {
	Dir    string
	Issuer string
}

// Path returns the path of a folder.
func (v Volume) Path(folder string) string { return filepath.Join(v.Dir, filepath.FromSlash(folder)) }

// Occupied reports whether anything is in a folder's place.
func (v Volume) Occupied(folder string) (bool, error) {
	_, err := os.Lstat(v.Path(folder))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

// Holds reports whether a folder has the signed clearance with that digest.
func (v Volume) Holds(folder string, clearance skill.Digest) bool {
	root, err := v.open(folder)
	if err != nil {
		return false
	}
	defer closeQuietly(root)
	signed, err := readSigned(root, ClearanceFile)
	return err == nil && skill.Sum(signed) == clearance
}

// Intact reports whether a folder holds exactly those contents and a clearance.
func (v Volume) Intact(folder string, want Contents) bool {
	root, err := v.open(folder)
	if err != nil {
		return false
	}
	defer closeQuietly(root)
	return len(compare(root, want).faults) == 0
}

// Deliver puts a bundle and its signed clearance in a folder, in the place of
// whatever is there. Of that it keeps the state in old; see [Volume.Salvage]
// for keeping the rest.
func (v Volume) Deliver(folder string, b *skill.Bundle, clearance []byte, old Contents) error {
	return v.change(func(w *workshop) error {
		if err := w.stage(b, clearance); err != nil {
			return err
		}
		if err := v.carryState(folder, old, w); err != nil {
			return fmt.Errorf("keeping the skill's state: %w", err)
		}
		if digest := path.Dir(folder); digest != "." {
			if err := os.Mkdir(v.Path(digest), 0o755); err != nil && !errors.Is(err, fs.ErrExist) {
				return err
			}
		}
		to, err := v.place(folder)
		if err != nil {
			return err
		}
		defer to.close()
		return w.install(staged, to)
	})
}

// Withdraw removes a folder, if it is there.
func (v Volume) Withdraw(folder string) error {
	if occupied, err := v.Occupied(folder); !occupied {
		return err
	}
	return v.change(func(w *workshop) error {
		from, err := v.place(folder)
		if err != nil {
			return err
		}
		defer from.close()
		if err := rename(from, w.place(retired)); err != nil {
			return err
		}
		if digest := path.Dir(folder); digest != "." {
			_ = os.Remove(v.Path(digest)) // it stays if it has the same input under another name
		}
		return nil
	})
}

// Published returns the sequence number of the issuer's list on the volume, if
// there is one that key has signed.
func (v Volume) Published(key *sign.PublicKey) (sequence int64, ok bool) {
	list, _, err := readList(v.Dir, v.Issuer, []*sign.PublicKey{key})
	if err != nil {
		return 0, false
	}
	return list.Sequence, true
}

// HasList reports whether a file is in the place of the issuer's list.
func (v Volume) HasList() bool {
	info, err := os.Lstat(listPath(v.Dir, v.Issuer))
	return err == nil && info.Mode().IsRegular()
}

// Publish puts the issuer's signed revocation list on the volume.
func (v Volume) Publish(signed []byte) error {
	return v.change(func(w *workshop) error {
		if err := w.root.WriteFile(staged, signed, 0o644); err != nil {
			return err
		}
		return w.install(staged, place{path: listPath(v.Dir, v.Issuer)})
	})
}

// Tidy removes what a change that was killed has left on the volume.
func (v Volume) Tidy() error {
	if occupied, err := v.Occupied(workPrefix + v.Issuer); !occupied {
		return err
	}
	return v.change(func(*workshop) error { return nil })
}

// CheckBundle returns an error unless a bundle can be delivered.
func CheckBundle(b *skill.Bundle) error {
	if len(b.Files()) == 0 {
		return errors.New("no file is left to deliver")
	}
	entries := []fileset.Entry{{Path: ClearanceFile}}
	for _, f := range b.Files() {
		if err := fileset.CheckPath(f.Path); err != nil {
			return fmt.Errorf("%q cannot be delivered: %w", f.Path, err)
		}
		entries = append(entries, fileset.Entry{Path: f.Path})
	}
	if _, refused := fileset.Clean(entries); refused != nil {
		return fmt.Errorf("%q cannot be delivered: %s", refused[0].Path, refused[0].Detail)
	}
	return nil
}

func (v Volume) open(folder string) (*os.Root, error) {
	if digest := path.Dir(folder); digest != "." {
		parent, err := openFolder(v.Path(digest))
		if err != nil {
			return nil, err
		}
		closeQuietly(parent)
	}
	return openFolder(v.Path(folder))
}

func (v Volume) place(folder string) (place, error) {
	digest, _, nested := strings.Cut(folder, "/")
	if !nested {
		return place{path: v.Path(folder)}, nil
	}
	parent, err := openFolder(v.Path(digest))
	if err != nil {
		return place{}, err
	}
	defer closeQuietly(parent)
	dir, err := parent.Open(".")
	return place{dir, v.Path(folder)}, err
}
