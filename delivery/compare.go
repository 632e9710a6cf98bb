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

// Contents are what a delivered folder should hold, besides its clearance.
type Contents struct {
	Files []sign.File
	State []string // see [sign.Clearance.State]
}

// A comparison is how a folder differs from its [Contents].
type comparison struct {
	faults  Faults
	written []string // the state files that are not as they were delivered

	state   []string
	unseen  map[string]sign.File
	folders map[string]bool
}

// compare reports an added folder as one fault, without looking into it.
func compare(root *os.Root, want Contents) *comparison {
	c := &comparison{state: want.State, unseen: make(map[string]sign.File, len(want.Files)), folders: map[string]bool{}}
	for _, f := range want.Files {
		c.unseen[f.Path] = f
		for dir := path.Dir(f.Path); dir != "." && !c.folders[dir]; dir = path.Dir(dir) {
			c.folders[dir] = true
		}
	}
	c.folder(root, "")
	if len(c.unseen) > 0 {
		c.missing(root, want.Files)
	}
	return c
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
		case info.IsDir() && (c.folders[name] || leadsToState(c.state, name)):
			var sub *os.Root
			if sub, err = dir.OpenRoot(info.Name()); err == nil {
				c.folder(sub, name+"/")
				err = sub.Close()
			}
		case isCache(dir, name, info):
			cause = Cache
		case name != ClearanceFile:
			cause = Added
		}
		switch {
		case cause != "" && isState(c.state, name, info.Mode()):
			c.written = append(c.written, name)
		case err != nil:
			c.faults = append(c.faults, Fault{Unreadable, name, err.Error()})
		case cause != "":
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
		} else if !isState(c.state, f.Path, 0) {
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

// isCache recognises what installing, using or viewing a skill leaves behind,
// and what it works as well without.
func isCache(dir *os.Root, name string, info fs.FileInfo) bool {
	holdsOnly := func(pattern string) bool {
		entries, err := fs.ReadDir(dir.FS(), info.Name())
		return err == nil && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
			matches, _ := path.Match(pattern, e.Name()) // the pattern is valid
			return !matches
		})
	}
	switch {
	case !info.IsDir():
		return info.Name() == ".DS_Store" && info.Mode().IsRegular()
	case name == ".openclaw": // the receipt of "openclaw skills install"
		return holdsOnly("source-origin.json")
	}
	return info.Name() == "__pycache__" && holdsOnly("*.pyc")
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
