package watch

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/skillcdr/skillcdr/skill"
)

const markVersion = 1

// marks is the folder that records what has taken effect: a folder for each
// entry, with a file for each of its skills. The ledger alone would not do. With
// two versions of a skill in the inbox, it would deliver both in turn at each start.
type marks string

type mark struct {
	Version int          `json:"version"`
	Input   skill.Digest `json:"input"`
	// Fetched tells a second download, which is a new request, from the first.
	Fetched time.Time `json:"fetched,omitzero"`
	// Incomplete is the entry's time of change, if the skill could not be
	// examined in full. Touching the entry then has it tried again.
	Incomplete int64 `json:"incomplete,omitempty"`
}

func hash(names ...string) string { return string(skill.Sum([]byte(strings.Join(names, "\x00"))))[:32] }

func (m marks) path(d drop) string {
	return filepath.Join(string(m), hash(d.entry.name), hash(d.source))
}

func (m marks) put(d drop, r *skill.Result) error {
	done := mark{Version: markVersion, Input: r.Digest, Fetched: d.origin.Fetched}
	if r.Incomplete {
		done.Incomplete = d.entry.stamp.changed
	}
	data, err := json.Marshal(done)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(m.path(d)), 0o700); err != nil {
		return err
	}
	return os.WriteFile(m.path(d), data, 0o600)
}

// check returns [errDone] if a drop has taken effect with that input.
func (m marks) check(d drop, input skill.Digest) error {
	data, err := os.ReadFile(m.path(d))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var done mark
	_ = json.Unmarshal(data, &done) // one that a kill has cut short is as good as none
	switch {
	case done.Version > markVersion:
		return fmt.Errorf("%q has version %d, which needs a newer skillcdr", m.path(d), done.Version)
	case done.Input == input && done.Fetched.Equal(d.origin.Fetched) && (done.Incomplete == 0 || done.Incomplete == d.entry.stamp.changed):
		return errDone
	}
	return nil
}

// keepOnly forgets every entry that is not named.
func (m marks) keepOnly(names iter.Seq[string]) error {
	keep := map[string]bool{}
	for name := range names {
		keep[hash(name)] = true
	}
	marked, err := os.ReadDir(string(m))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, folder := range marked {
		if !keep[folder.Name()] {
			err = errors.Join(err, os.RemoveAll(filepath.Join(string(m), folder.Name())))
		}
	}
	return err
}
