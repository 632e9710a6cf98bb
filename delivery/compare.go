package delivery

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"sync"

	"github.com/skillcdr/skillcdr/sign"
	"github.com/skillcdr/skillcdr/skill"
)

// A comparison finds how a folder differs from the files of a clearance.
type comparison struct {
	unseen  map[string]sign.File
	folders map[string]bool
	faults  Faults
}

// compare reports an added folder as one fault, without looking into it.
func compare(root *os.Root, files []sign.File) Faults {
	c := comparison{unseen: make(map[string]sign.File, len(files)), folders: map[string]bool{}}
	for _, f := range files {
		c.unseen[f.Path] = f
		for dir := path.Dir(f.Path); dir != "." && !c.folders[dir]; dir = path.Dir(dir) {
			c.folders[dir] = true
		}
	}
	c.folder(root, "")
	if len(c.unseen) > 0 {
		c.missing(root, files)
	}
	return c.faults
}

func (c *comparison) folder(dir *os.Root, prefix string) {
	entries, err := list(dir)
	if err != nil {
		c.faults = append(c.faults, Fault{Unreadable, prefix, err.Error()})
	}
	for _, info := range entries {
		name := prefix + info.Name()
		want, signed := c.unseen[name]
		delete(c.unseen, name)

		var cause Cause
		var err error
		switch {
		case info.Mode()&fs.ModeSymlink != 0:
			cause = Link
		case signed:
			cause, err = compareFile(dir, info, want)
		case info.IsDir() && c.folders[name]:
			var sub *os.Root
			if sub, err = dir.OpenRoot(info.Name()); err == nil {
				c.folder(sub, name+"/")
				err = sub.Close()
			}
		case isCache(dir, info):
			cause = Cache
		case name != ClearanceFile:
			cause = Added
		}
		if err != nil {
			c.faults = append(c.faults, Fault{Unreadable, name, err.Error()})
		} else if cause != "" {
			c.faults = append(c.faults, Fault{Cause: cause, File: name})
		}
	}
}

// missing reports the files that were not seen, as renamed if their content was.
func (c *comparison) missing(root *os.Root, files []sign.File) {
	var largest int64
	for _, f := range c.unseen {
		largest = max(largest, f.Size)
	}
	added := map[skill.Digest]int{}
	for i, fault := range c.faults {
		if info, err := root.Lstat(fault.File); err == nil && fault.Cause == Added && info.Mode().IsRegular() && info.Size() <= largest {
			if sum, err := sumFile(root, fault.File, largest); err == nil {
				added[sum] = i
			}
		}
	}
	for _, f := range files {
		if _, ok := c.unseen[f.Path]; !ok {
			continue
		}
		if i, ok := added[f.Digest]; ok {
			c.faults[i].Cause, c.faults[i].Detail = Renamed, "it was "+f.Path
			delete(added, f.Digest)
		} else {
			c.faults = append(c.faults, Fault{Cause: Missing, File: f.Path})
		}
	}
}

func compareFile(dir *os.Root, info fs.FileInfo, want sign.File) (Cause, error) {
	if !info.Mode().IsRegular() || info.Size() != want.Size {
		return Changed, nil
	}
	switch sum, err := sumFile(dir, info.Name(), want.Size); {
	case sum != want.Digest:
		return Changed, err
	case (info.Mode()&0o111 != 0) != want.Executable && runtime.GOOS != "windows": // which has no run bit
		return RunBit, nil
	}
	return "", nil
}

// isCache recognises what using or viewing a skill leaves behind, and what is
// made again on demand.
func isCache(dir *os.Root, info fs.FileInfo) bool {
	if info.Name() != "__pycache__" || !info.IsDir() {
		return info.Name() == ".DS_Store" && info.Mode().IsRegular()
	}
	entries, err := fs.ReadDir(dir.FS(), info.Name())
	return err == nil && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return path.Ext(e.Name()) != ".pyc" })
}

var buffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

// sumFile reads a file that was listed as regular, up to one byte past size, so
// that a longer file has another sum.
func sumFile(dir *os.Root, name string, size int64) (skill.Digest, error) {
	f, err := dir.OpenFile(name, readFlags, 0)
	if err != nil {
		return "", err
	}
	defer closeQuietly(f)
	buffer := buffers.Get().(*[64 << 10]byte)
	defer buffers.Put(buffer)

	h := sha256.New()
	_, err = io.CopyBuffer(h, io.LimitReader(f, size+1), buffer[:])
	return skill.Digest(hex.EncodeToString(h.Sum(nil))), err
}
