package delivery

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// Salvage copies into the new folder keep whatever a folder holds besides
// those contents and caches, and reports whether there was any such thing.
func (v Volume) Salvage(folder string, known Contents, keep string) (bool, error) {
	if info, err := os.Lstat(v.Path(folder)); err == nil && info.Mode().IsRegular() {
		return false, fmt.Errorf("%q is a file, not a skill: move it away first", v.Path(folder))
	}
	root, err := v.open(folder)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, errNotFolder) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	defer closeQuietly(root)

	faults := slices.DeleteFunc(compare(root, known).faults, func(f Fault) bool {
		return f.Cause == Missing || f.Cause == Cache || f.Cause == RunBit
	})
	for _, f := range faults {
		if err := copyOut(root, path.Clean(f.File), keep); err != nil {
			return false, fmt.Errorf("keeping what was added to %q: %w", v.Path(folder), err)
		}
	}
	return len(faults) > 0, nil
}

// copyOut copies a file, a link or a whole folder. A pipe or a socket holds nothing to keep.
func copyOut(root *os.Root, name, keep string) error {
	info, err := root.Lstat(name)
	if err != nil {
		return err
	}
	to := filepath.Join(keep, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	switch info.Mode().Type() {
	case 0:
		return copyFile(root, name, anywhere{}, to)
	case fs.ModeSymlink:
		target, err := root.Readlink(name)
		if err != nil {
			return err
		}
		return os.Symlink(target, to)
	case fs.ModeDir:
		entries, err := fs.ReadDir(root.FS(), name)
		for i := 0; err == nil && i < len(entries); i++ {
			err = copyOut(root, path.Join(name, entries[i].Name()), keep)
		}
		return err
	}
	return nil
}

func copyFile(root *os.Root, name string, dir opener, to string) error {
	in, info, err := openRegular(root, name)
	if err != nil {
		return err
	}
	defer closeQuietly(in)
	out, err := dir.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}
