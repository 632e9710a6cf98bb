package quarantine

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/skillcdr/skillcdr/internal/archive"
	"github.com/skillcdr/skillcdr/internal/fileset"
	"github.com/skillcdr/skillcdr/skill"
)

// ErrNoSkill means that a source holds nothing that an agent would load.
var ErrNoSkill = errors.New("no skill found: expected a SKILL.md, a plugin or a folder of commands")

// An Item is a skill that has been located but not yet read.
type Item struct {
	Source string // the skill's own path or address, as results show it
	Origin skill.Origin
	// Load reads the skill. It may be called from any goroutine, also after the
	// sequence that gave the item has ended. An error means that there is no
	// skill to judge; a part that cannot be read is an omission instead.
	Load func(context.Context) (*skill.Bundle, error)
}

// Failed returns an item that stands for a source that could not be used, so
// that the failure keeps its place in a batch and does not end it.
func Failed(source string, err error) Item {
	return Item{Source: source, Load: func(context.Context) (*skill.Bundle, error) { return nil, err }}
}

// A Finder locates skills. Each outermost folder with a SKILL.md in any letter
// case is one, and so is the root of a plugin or a marketplace, and a folder of
// commands. Its sequences are in order of path, and never empty: a source
// without a skill gives one [Failed] item.
type Finder struct {
	Limits skill.Limits
	// Strays, if set, is told how many files of a source belong to no skill,
	// when there are any and the source has been searched to its end.
	Strays func(source string, files int)
	// Volume, if set, is the folder that the skills are delivered to. A search
	// from above does not enter it, so that a run never finds its own output.
	Volume string
}

// Path returns the skills in a folder, a Markdown file or an archive on disk.
// name may be a link. Only the folders on the way to one skill are held in memory.
func (f Finder) Path(name string) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		items, err := f.open(name)
		if err != nil {
			yield(Failed(name, err))
			return
		}
		items(yield)
	}
}

// Bytes returns the skills in the content of a Markdown file or an archive.
// name is the file's name, and source is how results show it. A skill in a
// subfolder has that folder added to source and to origin.Source.
func (f Finder) Bytes(source, name string, data []byte, origin skill.Origin) iter.Seq[Item] {
	switch {
	case archive.Detect(data) != "" || isArchiveName(name):
		return func(yield func(Item) bool) {
			entries, unsafe, err := archive.List(data, f.Limits)
			if err != nil {
				yield(unread(source, name, origin, err))
				return
			}
			f.search(&listing{source, stem(name), origin, entries, unsafe, f.Limits})(yield)
		}
	case isMarkdown(name):
		entry := fileset.Entry{Path: skill.Manifest, Size: int64(len(data)), Read: func() ([]byte, error) { return data, nil }}
		return f.search(&listing{source, stem(name), origin, []fileset.Entry{entry}, nil, f.Limits})
	}
	return only(Failed(source, errNotSkillFile))
}

// Files returns the skills among files that are already in memory, such as
// those of a download. folder names the folder that they would be in.
func (f Finder) Files(source, folder string, files []skill.File, origin skill.Origin) iter.Seq[Item] {
	entries := make([]fileset.Entry, len(files))
	for i, file := range files {
		entries[i] = fileset.Entry{Path: file.Path, Size: int64(len(file.Data)), Read: func() ([]byte, error) { return file.Data, nil }}
		if file.Executable {
			entries[i].Mode = 0o111
		}
	}
	return f.Entries(source, folder, entries, origin)
}

// Entries is like [Finder.Files] for a listing that may hold links, or whose
// files are read on demand. It takes ownership of entries.
func (f Finder) Entries(source, folder string, entries []fileset.Entry, origin skill.Origin) iter.Seq[Item] {
	entries, unsafe := fileset.Clean(entries)
	return f.search(&listing{source, folder, origin, entries, unsafe, f.Limits})
}

var errNotSkillFile = errors.New("not a folder, a Markdown file, or a zip, tar or tar.gz archive")

func (f Finder) open(name string) (iter.Seq[Item], error) {
	resolved, err := resolve(name)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(resolved)
	switch {
	case err != nil:
		return nil, cause(err)
	case info.IsDir():
		return f.search(&disk{name, resolved, f.Volume, f.Limits}), nil
	case !info.Mode().IsRegular():
		return nil, errNotSkillFile
	}

	base, origin := filepath.Base(name), skill.Origin{Source: resolved}
	if skill.IsManifest(base) {
		base = filepath.Base(filepath.Dir(resolved)) + ".md" // the folder names the skill
	}
	if err := fileset.CheckTotals(1, info.Size(), f.Limits); err != nil {
		return only(unread(name, base, origin, err)), nil
	}
	file, err := os.OpenFile(resolved, readFlags, 0)
	if err != nil {
		return nil, cause(err)
	}
	data, err := readAndClose(file, info.Size())
	if err != nil {
		return nil, cause(err)
	}
	if skill.IsManifest(filepath.Base(name)) {
		// The skill has been named by one of its files, and the rest would go unread.
		beside, _ := os.ReadDir(filepath.Dir(resolved))
		if part := partBeside(resolved, data, beside); part != "" {
			return nil, fmt.Errorf("it refers to %q beside it: name the skill's folder, so that all of it is read", part)
		}
		if len(beside) > 1 && f.Strays != nil {
			f.Strays(name, len(beside)-1)
		}
	}
	return f.Bytes(name, base, data, origin), nil
}

// partBeside returns a file that a manifest's text names within its folder, or "".
// The folder cannot simply be taken for the skill: it may be one of downloads.
func partBeside(manifest string, text []byte, beside []os.DirEntry) string {
	tops := make(map[string]bool, len(beside))
	for _, e := range beside {
		tops[e.Name()] = !skill.IsManifest(e.Name())
	}
	for word := range strings.FieldsFuncSeq(string(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-/", r)
	}) {
		word = path.Clean("/" + strings.TrimRight(word, "."))[1:] // "./a" and the "/a" of "{baseDir}/a" are "a"
		if top, _, _ := strings.Cut(word, "/"); !tops[top] || !strings.ContainsAny(word, "./") {
			continue
		}
		if info, err := os.Lstat(filepath.Join(filepath.Dir(manifest), word)); err == nil && !info.IsDir() {
			return word
		}
	}
	return ""
}

// resolve returns the absolute path of name, without links.
func resolve(name string) (string, error) {
	if name == "" {
		return "", errors.New("the path is empty")
	}
	absolute, err := filepath.Abs(name)
	if err != nil {
		return "", fmt.Errorf("finding the working folder: %w", err)
	}
	resolved, err := filepath.EvalSymlinks(absolute)
	return resolved, cause(err)
}

// cause drops the path from an error, since an item already names its source.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*os.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// unread returns an item of which nothing could be read, to be held for that.
func unread(source, name string, origin skill.Origin, err error) Item {
	return Item{source, origin, func(context.Context) (*skill.Bundle, error) {
		return skill.NewBundle(stem(name), nil, []skill.Omission{fileset.Omit("", err)}), nil
	}}
}

func only(item Item) iter.Seq[Item] { return func(yield func(Item) bool) { yield(item) } }

func isArchiveName(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".zip", ".skill", ".tar", ".tgz", ".gz":
		return true
	}
	return false
}

// stem returns a file's name without the extensions that say what it is.
func stem(name string) string {
	name = path.Base(name)
	for isArchiveName(name) || isMarkdown(name) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}
