//go:build linux || darwin

package delivery

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

func rename(from, to place) error { return move(unix.Renameat, from, to) }

// exchange swaps two places in one step, where the file system can.
func exchange(from, to place) error {
	err := move(swapat, from, to)
	if errors.Is(err, unix.EINVAL) {
		return errors.ErrUnsupported
	}
	return err
}

func move(call func(int, string, int, string) error, from, to place) error {
	fromDir, fromName := from.at()
	toDir, toName := to.at()
	if err := call(fromDir, fromName, toDir, toName); err != nil {
		return &os.LinkError{Op: "rename", Old: from.path, New: to.path, Err: err}
	}
	return nil
}

func (p place) at() (int, string) {
	if p.parent == nil {
		return unix.AT_FDCWD, p.path
	}
	return int(p.parent.Fd()), filepath.Base(p.path)
}
