// Package checkout relates skills to the git checkout that the program runs in.
//
// It asks git only to list a commit, and compares the content itself. So no
// hook, filter or file monitor runs, and no ignore file can hide a change.
package checkout

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"iter"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/skill"
)

// Root returns the top of the checkout that holds the working folder, or else
// the working folder, without links.
func Root() (string, error) {
	here, err := os.Getwd()
	if err != nil {
		return "", err
	}
	if here, err = filepath.EvalSymlinks(here); err != nil {
		return "", err
	}
	for dir := here; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, nil
		}
	}
	return here, nil
}

// A Snapshot is the list of files in one commit.
type Snapshot struct {
	root    string
	entries []entry // in order of path
}

type entry struct{ path, mode, object string }

// At lists the commit that ref names in the checkout at root.
func At(ctx context.Context, root, ref string) (*Snapshot, error) {
	var stderr bytes.Buffer
	git := exec.CommandContext(ctx, "git", "-C", root, "ls-tree", "-r", "-z", "--end-of-options", ref)
	git.Env = append(os.Environ(), "GIT_ALLOW_PROTOCOL=none") // a partial clone would fetch what it lacks
	git.Stderr = &stderr
	out, err := git.Output()
	if err != nil {
		return nil, fmt.Errorf("listing %q: %s", ref, cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	s := &Snapshot{root: root}
	for record := range strings.SplitSeq(string(out), "\x00") {
		head, name, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(head); len(fields) == 3 {
			s.entries = append(s.entries, entry{name, fields[0], fields[2]})
		}
	}
	slices.SortFunc(s.entries, func(a, b entry) int { return strings.Compare(a.path, b.path) })
	return s, nil
}

// Changed returns items without the skill folders that are exactly as they were
// in the commit, and calls skipped for each of those. In doubt it keeps an item.
func (s *Snapshot) Changed(ctx context.Context, items iter.Seq[quarantine.Item], skipped func()) iter.Seq[quarantine.Item] {
	return func(yield func(quarantine.Item) bool) {
		for item := range items {
			bundle, err := item.Load(ctx)
			if err == nil && s.has(item.Origin.Source, bundle) {
				skipped()
				continue
			}
			item.Load = func(context.Context) (*skill.Bundle, error) { return bundle, err }
			if !yield(item) {
				return
			}
		}
	}
}

// has reports whether the commit holds the files of b, and no others, in dir.
func (s *Snapshot) has(dir string, b *skill.Bundle) bool {
	relative, err := filepath.Rel(s.root, dir)
	if err != nil || slices.ContainsFunc(b.Omitted(), func(o skill.Omission) bool { return o.Cause != skill.Checkout }) {
		return false
	}
	relative = filepath.ToSlash(relative)
	entries := s.entries
	if relative != "." {
		entries = entries[s.index(relative+"/"):s.index(relative+"0")] // "0" follows "/"
	}
	return len(entries) > 0 && slices.EqualFunc(entries, b.Files(), func(e entry, f skill.File) bool {
		return e.path == path.Join(relative, f.Path) && e.matches(f)
	})
}

func (s *Snapshot) index(name string) int {
	i, _ := slices.BinarySearchFunc(s.entries, name, func(e entry, name string) int { return strings.Compare(e.path, name) })
	return i
}

func (e entry) matches(f skill.File) bool {
	mode, sum := "100644", sha1.New()
	if f.Executable {
		mode = "100755"
	}
	if len(e.object) == 2*sha256.Size {
		sum = sha256.New()
	}
	sum.Write(fmt.Appendf(nil, "blob %d\x00", len(f.Data)))
	sum.Write(f.Data)
	return e.mode == mode && e.object == hex.EncodeToString(sum.Sum(nil))
}
