// Package atomicfile writes small files so that a crash or a power cut leaves
// either the whole file or what was there before.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Write makes or replaces the file at name. It replaces a link, not its target.
func Write(name string, data []byte, perm fs.FileMode) error {
	return write(name, data, perm, os.Rename)
}

// Create is like [Write], but fails with [fs.ErrExist] if name exists.
func Create(name string, data []byte, perm fs.FileMode) error {
	return write(name, data, perm, os.Link)
}

func write(name string, data []byte, perm fs.FileMode, place func(from, to string) error) error {
	temp := filepath.Join(filepath.Dir(name), ".partial-"+rand.Text())
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp) }() // gone already after a rename
	_, err = f.Write(data)
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	return place(temp, name)
}
