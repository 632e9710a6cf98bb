package delivery

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/skill"
)

// isState reports whether a file may hold whatever the skill writes to it: it
// lies in one of the state paths, and is plain data that no host would load.
func isState(state []string, name string, mode fs.FileMode) bool {
	if !inState(state, name) || !mode.IsRegular() || mode&0o111 != 0 || skill.IsManifest(path.Base(name)) || name == ClearanceFile {
		return false
	}
	switch strings.ToLower(path.Ext(name)) {
	case ".csv", ".db", ".db-journal", ".db-shm", ".db-wal", ".json", ".jsonl", ".lock", ".log", ".md",
		".sqlite", ".sqlite-journal", ".sqlite-shm", ".sqlite-wal", ".toml", ".tsv", ".txt", ".yaml", ".yml":
		return true
	}
	return false
}

// inState leaves out a name with a leading dot below a state path, since hosts
// look for configuration in such places.
func inState(state []string, name string) bool {
	return slices.ContainsFunc(state, func(top string) bool {
		return name == top || strings.HasPrefix(name, top+"/") && !strings.Contains(name[len(top):], "/.")
	})
}

// leadsToState reports whether a folder is in a state path, or on the way to one.
func leadsToState(state []string, folder string) bool {
	return inState(state, folder) || slices.ContainsFunc(state, func(top string) bool { return strings.HasPrefix(top, folder+"/") })
}

// carryState copies the state that a skill has written in a folder into the
// staged version, where it takes the place of any file that this comes with.
func (v Volume) carryState(folder string, old Contents, w *workshop) error {
	if len(old.State) == 0 {
		return nil
	}
	root, err := v.open(folder)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, errNotFolder) {
		return nil
	} else if err != nil {
		return err
	}
	defer closeQuietly(root)

	for _, name := range compare(root, old).written {
		to := path.Join(staged, name)
		if err := w.root.Remove(to); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err := w.root.MkdirAll(path.Dir(to), 0o755); err != nil {
			return err
		}
		if err := copyFile(root, name, w.root, to); err != nil {
			return err
		}
	}
	return nil
}
