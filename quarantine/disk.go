package quarantine

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/skillcdr/skillcdr/internal/fileset"
	"github.com/skillcdr/skillcdr/skill"
)

// readFlags keep a pipe that has taken a file's place from blocking the open.
const readFlags = os.O_RDONLY | syscall.O_NONBLOCK

// ReadFolder reads a whole folder as one skill, whatever it holds. The folder
// may be a link. It fails only if the folder cannot be opened.
func ReadFolder(name string, limits skill.Limits) (*skill.Bundle, error) {
	root, err := os.OpenRoot(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	if absolute, err := filepath.Abs(name); err == nil {
		name = absolute // so that "." has a name
	}

	w := walk{root: root, limits: limits}
	if err := w.folder("."); err != nil {
		return skill.NewBundle(filepath.Base(name), nil, []skill.Omission{fileset.Omit("", err)}), nil
	}
	entries, unsafe := fileset.Clean(w.entries)
	files, omitted := fileset.Read(entries, limits)
	return skill.NewBundle(filepath.Base(name), files, append(append(w.omitted, unsafe...), omitted...)), nil
}

// A walk lists one skill's folder. Its root keeps every open inside the folder,
// even if a link is planted meanwhile.
type walk struct {
	root    *os.Root
	limits  skill.Limits
	entries []fileset.Entry
	omitted []skill.Omission
}

// folder fails only if the skill has too many files.
func (w *walk) folder(folder string) error {
	children, err := w.children(folder)
	if err != nil {
		w.omitted = append(w.omitted, fileset.Omit(folder, err))
		return nil
	}
	if err := fileset.CheckTotals(len(w.entries)+len(w.omitted)+len(children), 0, w.limits); err != nil {
		return err
	}

	var below []string
	for _, info := range children {
		name := path.Join(folder, info.Name())
		e := fileset.Entry{Path: name, Mode: info.Mode(), Size: info.Size()}
		switch {
		case e.Mode.IsRegular():
			e.Read = func() ([]byte, error) { return w.read(name, info.Size()) }
		case e.Mode&fs.ModeSymlink != 0:
			target, _ := w.root.Readlink(name) // without a target it is reported as leading nowhere
			e.Target = filepath.ToSlash(target)
		case e.Mode.IsDir() && !fileset.IsCheckout(name) && strings.Count(name, "/") <= w.limits.PathDepth:
			below = append(below, name)
		}
		w.entries = append(w.entries, e)
	}
	for _, name := range below {
		if err := w.folder(name); err != nil {
			return err
		}
	}
	return nil
}

// children stops as soon as there are too many.
func (w *walk) children(folder string) ([]fs.FileInfo, error) {
	dir, err := w.root.OpenFile(folder, readFlags, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = dir.Close() }()
	children, err := dir.Readdir(w.limits.Files + 1)
	if err == io.EOF {
		return nil, nil
	}
	return children, err
}

func (w *walk) read(name string, size int64) ([]byte, error) {
	file, err := w.root.OpenFile(name, readFlags, 0)
	if err != nil {
		return nil, err
	}
	return readAndClose(file, size)
}

// readAndClose reads a file that was listed as regular and of that size.
func readAndClose(file *os.File, size int64) ([]byte, error) {
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() != size {
		return nil, errors.New("the file changed while it was being read")
	}
	data := make([]byte, size)
	_, err = io.ReadFull(file, data)
	return data, err
}

// A disk is a tree in the file system.
type disk struct {
	source   string // as the operator wrote it
	resolved string
	volume   string // see [Finder.Volume]
	limits   skill.Limits
}

func (d *disk) list(folder string) ([]child, error) {
	if folder != "." && d.volume != "" && sameFile(filepath.Join(d.resolved, folder), d.volume) {
		return nil, nil
	}
	entries, err := os.ReadDir(filepath.Join(d.resolved, folder))
	children := make([]child, len(entries))
	for i, e := range entries {
		children[i] = child{e.Name(), e.Type()}
	}
	return children, err
}

func (d *disk) show(folder string) string {
	if folder == "." {
		return d.source
	}
	return filepath.Join(d.source, folder)
}

func (d *disk) leadsOut(link string) bool {
	target, err := filepath.EvalSymlinks(filepath.Join(d.resolved, link))
	if err != nil {
		return false
	}
	from, err := filepath.Rel(d.resolved, target)
	return err != nil || !filepath.IsLocal(from)
}

func (d *disk) item(folder string) Item {
	resolved, err := resolve(filepath.Join(d.resolved, folder))
	if err != nil {
		return Failed(d.show(folder), err)
	}
	origin := skill.Origin{Source: resolved}
	if folder != "." {
		origin.Named = d.resolved
	}
	return Item{d.show(folder), origin, func(context.Context) (*skill.Bundle, error) {
		b, err := ReadFolder(resolved, d.limits)
		return b, cause(err)
	}}
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
