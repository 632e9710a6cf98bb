package delivery

// Anything may have been planted on a volume, so nothing on it is opened
// before it is known to be a plain file or folder.

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"
)

const (
	// readFlags keep a planted pipe from blocking the open.
	readFlags = os.O_RDONLY | syscall.O_NONBLOCK
	// maxSignedBytes bounds a clearance or a revocation list.
	maxSignedBytes = 64 << 20
)

var errNotFolder = errors.New("a link or a file is in the place of a folder")

// An opener is an [os.Root], or the whole file system.
type opener interface {
	OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error)
	Lstat(name string) (fs.FileInfo, error)
}

// anywhere opens by path, which needs no right to list a folder.
type anywhere struct{}

func (anywhere) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(name) }

func (anywhere) OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error) {
	return os.OpenFile(name, flag, perm)
}

// openRegular opens a regular file, and nothing else.
func openRegular(dir opener, name string) (*os.File, fs.FileInfo, error) {
	info, err := dir.Lstat(name)
	if err != nil {
		return nil, nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, nil, errors.New("a link or a special file is in the place of a file")
	}
	f, err := dir.OpenFile(name, readFlags, 0)
	return f, info, err
}

// readSigned reads a clearance or a revocation list.
func readSigned(dir opener, name string) ([]byte, error) {
	f, info, err := openRegular(dir, name)
	if err != nil {
		return nil, err
	}
	defer closeQuietly(f)
	if info.Size() > maxSignedBytes {
		return nil, errors.New("the file is too large")
	}
	data := make([]byte, info.Size())
	_, err = io.ReadFull(f, data)
	return data, err
}

// openFolder opens the folder at name, and not one that a link there leads to.
func openFolder(name string) (*os.Root, error) {
	planted, err := os.Lstat(name)
	if err != nil {
		return nil, err
	}
	if planted.IsDir() {
		root, err := os.OpenRoot(name)
		if err != nil {
			return nil, err
		}
		if opened, err := root.Stat("."); err == nil && os.SameFile(planted, opened) {
			return root, nil
		}
		closeQuietly(root)
	}
	return nil, &fs.PathError{Op: "open", Path: name, Err: errNotFolder}
}

// list returns what a folder holds, in order of name.
func list(dir *os.Root) ([]fs.FileInfo, error) {
	f, err := dir.Open(".")
	if err != nil {
		return nil, err
	}
	defer closeQuietly(f)
	entries, err := f.Readdir(-1)
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

// closeQuietly closes what has only been read.
func closeQuietly(c io.Closer) { _ = c.Close() }
