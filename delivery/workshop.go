package delivery

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/skillcdr/skillcdr/skill"
)

// workPrefix and an issuer name the folder in which a change is prepared. It is
// on the volume because a rename cannot cross file systems, and has a fixed
// name so that it can be found again without listing the volume.
const workPrefix = ".skillcdr-"

// The names within that folder.
const (
	staged  = "new"
	retired = "old"
	partial = "partial"
)

// A workshop is the private folder of one change. At no time does it hold a
// SKILL.md that is not covered by the clearance next to it: see [Verifier.leftovers].
type workshop struct {
	root *os.Root
	dir  *os.File
}

// A place is a path whose parent, if set, is held open, so that a link which
// takes the parent's place has no effect.
type place struct {
	parent *os.File
	path   string
}

func (p place) close() {
	if p.parent != nil {
		closeQuietly(p.parent)
	}
}

func (v Volume) change(do func(*workshop) error) error {
	work := v.Path(workPrefix + v.Issuer)
	err := os.Mkdir(work, 0o700)
	if errors.Is(err, fs.ErrExist) {
		if err = demolish(work); err == nil {
			err = os.Mkdir(work, 0o700)
		}
	}
	if err != nil {
		return err
	}
	err = withWorkshop(work, do)
	if os.Remove(work) != nil { // it is empty after a first delivery
		_ = demolish(work) // the change stands, and the next one reports what is in its way
	}
	return err
}

func withWorkshop(work string, do func(*workshop) error) error {
	root, err := openFolder(work)
	if err != nil {
		return err
	}
	defer closeQuietly(root)
	dir, err := root.Open(".")
	if err != nil {
		return err
	}
	defer closeQuietly(dir)
	return do(&workshop{root, dir})
}

// demolish removes a workshop, each SKILL.md first.
func demolish(work string) error {
	root, err := openFolder(work)
	if errors.Is(err, errNotFolder) {
		return os.Remove(work)
	} else if err != nil {
		return err
	}
	err = fs.WalkDir(root.FS(), ".", func(name string, e fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case e.IsDir():
			_ = root.Chmod(name, 0o700) // a folder that was replaced may have been read-only
		case skill.IsManifest(e.Name()):
			return root.Remove(name)
		}
		return nil
	})
	for _, name := range []string{staged, retired, partial} {
		err = errors.Join(err, root.RemoveAll(name))
	}
	if err := errors.Join(err, root.Close()); err != nil {
		return err
	}
	return os.Remove(work) // fails if it holds what no change has put there
}

func (w *workshop) place(name string) place { return place{w.dir, filepath.Join(w.root.Name(), name)} }

// stage writes a skill, each SKILL.md last and whole.
func (w *workshop) stage(b *skill.Bundle, clearance []byte) error {
	if err := w.root.Mkdir(staged, 0o755); err != nil {
		return err
	}
	root, err := w.root.OpenRoot(staged)
	if err != nil {
		return err
	}
	defer closeQuietly(root)

	var manifests []skill.File
	made := "."
	for _, f := range b.Files() {
		if dir := path.Dir(f.Path); dir != made && dir != "." {
			if err := root.MkdirAll(dir, 0o755); err != nil {
				return err
			}
			made = dir
		}
		if skill.IsManifest(path.Base(f.Path)) {
			manifests = append(manifests, f)
		} else if err := create(root, f.Path, f); err != nil {
			return err
		}
	}
	if err := create(root, ClearanceFile, skill.File{Data: clearance}); err != nil {
		return err
	}
	for _, f := range manifests {
		if err := create(w.root, partial, f); err != nil {
			return err
		}
		if err := w.root.Rename(partial, path.Join(staged, f.Path)); err != nil {
			return err
		}
	}
	return nil
}

// install moves name to a place, and what was there into the workshop.
func (w *workshop) install(name string, to place) error {
	from := w.place(name)
	if _, err := os.Lstat(to.path); errors.Is(err, fs.ErrNotExist) {
		return rename(from, to)
	}
	if err := exchange(from, to); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	// Here the place is empty for a moment, though never half filled.
	if err := rename(to, w.place(retired)); err != nil {
		return err
	}
	if err := rename(from, to); err != nil {
		return errors.Join(err, rename(w.place(retired), to))
	}
	return nil
}

func create(root *os.Root, name string, f skill.File) error {
	perm := fs.FileMode(0o644)
	if f.Executable {
		perm = 0o755
	}
	out, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	_, err = out.Write(f.Data)
	return errors.Join(err, out.Close())
}
