package policy

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/skillcdr/skillcdr/skill"
)

// A Baseline is a file of exceptions, kept apart from the policy so that a
// program can write it. The zero Baseline is empty.
type Baseline struct {
	Version    int               `yaml:"version"`
	Exceptions []skill.Exception `yaml:"exceptions"`
}

// LoadBaseline reads a baseline, as strictly as [Load] reads a policy.
func LoadBaseline(path string) (*Baseline, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("reading the baseline: %w", err)
	}
	b := new(Baseline)
	doc, err := decode(path, data, b)
	if err != nil {
		return nil, err
	}
	checkExceptions(doc, b.Exceptions)
	if err := doc.err(); err != nil {
		return nil, err
	}
	return b, nil
}

// With returns a copy of the policy that has the baseline's exceptions too.
func (p *Policy) With(b *Baseline) *Policy {
	merged := *p
	merged.Exceptions = slices.Concat(p.Exceptions, b.Exceptions)
	return &merged
}

// Accept adds an exception for each finding that counts against a held skill.
// It leaves out a rejected or an incomplete one, which is not to be waved
// through in bulk. expires is the last day, or "".
func (b *Baseline) Accept(r *skill.Result, reason, expires string) {
	if r.Verdict != skill.Held || r.Incomplete {
		return
	}
	for _, f := range r.Findings {
		file, digest := r.Input.Subject(f.File)
		// The weak signs are excepted one by one. To except their sum would hide
		// those that other files gain later.
		if !f.Excepted && f.Severity > skill.Note && f.Rule != "weak-signs" {
			b.Exceptions = append(b.Exceptions, skill.Exception{Rule: f.Rule, File: file, Digest: digest, Reason: reason, Expires: expires})
		}
	}
}

// Save writes the baseline in a fixed order, replacing the file at path only
// once all of it is written. Of two exceptions for one finding, the later stays.
func (b *Baseline) Save(path string) error {
	order := func(a, b skill.Exception) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Digest, b.Digest), cmp.Compare(a.Rule, b.Rule))
	}
	list := slices.Clone(b.Exceptions)
	slices.Reverse(list)
	slices.SortStableFunc(list, order)
	list = slices.CompactFunc(list, func(a, b skill.Exception) bool { return order(a, b) == 0 })

	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(Baseline{formatVersion, list}), encoder.Close()); err != nil {
		return err
	}
	draft := fmt.Sprintf("%s.%d.tmp", path, os.Getpid())
	err := os.WriteFile(draft, text.Bytes(), 0o666)
	if err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft) // it may not exist
		return fmt.Errorf("writing the baseline: %w", err)
	}
	return nil
}
