// Package corpus measures the pipeline on labelled skills: what it stops, what
// it misses, how fast it is, and how it fares when a payload is disguised.
//
// The project's own samples are inert and use reserved domains. Each is a txtar
// file, so that no agent loads one from a checkout.
package corpus

import (
	"embed"
	"encoding/csv"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/tools/txtar"

	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/skill"
)

// A Label says whether a sample should be stopped.
type Label string

// The labels.
const (
	Malicious Label = "malicious"
	Benign    Label = "benign"
)

// A Sample is one labelled skill.
type Sample struct {
	ID    string `json:"id" yaml:"-"`
	Label Label  `json:"label" yaml:"label"`
	Tier  string `json:"tier" yaml:"tier"`   // rates are reported for each tier
	Group string `json:"group" yaml:"group"` // and for each group, such as an author, within it

	read func(skill.Limits) (*skill.Bundle, error)
}

// Open lists the corpus in dir: a table, labels.tsv, with the columns id, label,
// tier and group, and a folder skills/<id> for each row.
func Open(dir string) ([]Sample, error) {
	name := filepath.Join(dir, "labels.tsv")
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // only read
	table := csv.NewReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	table.Comma, table.LazyQuotes, table.FieldsPerRecord = '\t', true, -1
	rows, err := table.ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	rows = slices.DeleteFunc(rows, func(row []string) bool { return strings.TrimSpace(strings.Join(row, "")) == "" })
	if len(rows) == 0 {
		return nil, fmt.Errorf("%s: the file is empty", name)
	}
	var columns []int
	for _, heading := range []string{"id", "label", "tier", "group"} {
		i := slices.IndexFunc(rows[0], func(cell string) bool { return strings.EqualFold(strings.TrimSpace(cell), heading) })
		if i < 0 {
			return nil, fmt.Errorf("%s: no column %q: the first row must be the headings, with tabs between them and a line feed after", name, heading)
		}
		columns = append(columns, i)
	}

	var samples []Sample
	seen := map[string]bool{}
	for _, row := range rows[1:] {
		if len(row) != len(rows[0]) {
			return nil, fmt.Errorf("%s: the row of %q has %d cells, and the headings have %d", name, row[0], len(row), len(rows[0]))
		}
		cell := func(i int) string { return strings.TrimSpace(row[columns[i]]) }
		s := Sample{ID: cell(0), Label: Label(strings.ToLower(cell(1))), Tier: cell(2), Group: cell(3)}
		if err := s.check(); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if seen[s.ID] {
			return nil, fmt.Errorf("%s: sample %q is listed twice", name, s.ID)
		}
		seen[s.ID] = true
		s.read = func(limits skill.Limits) (*skill.Bundle, error) {
			return quarantine.ReadFolder(filepath.Join(dir, "skills", s.ID), limits)
		}
		samples = append(samples, s)
	}
	return samples, nil
}

//go:embed samples
var own embed.FS

// Own lists the project's own samples. Each is a txtar file whose comment is
// YAML with a label, a tier and a group. A file with a shebang has its run bit.
func Own() ([]Sample, error) {
	var samples []Sample
	err := fs.WalkDir(own, "samples", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".txtar" {
			return err
		}
		data, err := own.ReadFile(name)
		if err != nil {
			return err
		}
		s, err := unpack(strings.TrimSuffix(strings.TrimPrefix(name, "samples/"), ".txtar"), data)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		samples = append(samples, s)
		return nil
	})
	return samples, err
}

// Select returns the samples that are in one of the tiers and one of the
// groups. An empty list selects all; a name that no sample has is an error.
func Select(samples []Sample, tiers, groups []string) ([]Sample, error) {
	for _, tier := range tiers {
		if !slices.ContainsFunc(samples, func(s Sample) bool { return s.Tier == tier }) {
			return nil, fmt.Errorf("no sample has the tier %q", tier)
		}
	}
	for _, group := range groups {
		if !slices.ContainsFunc(samples, func(s Sample) bool { return s.Group == group }) {
			return nil, fmt.Errorf("no sample has the group %q", group)
		}
	}
	return slices.DeleteFunc(slices.Clone(samples), func(s Sample) bool {
		return len(tiers) > 0 && !slices.Contains(tiers, s.Tier) || len(groups) > 0 && !slices.Contains(groups, s.Group)
	}), nil
}

// Thin keeps at most n samples of each tier, evenly spread over the list.
func Thin(samples []Sample, n int) []Sample {
	total, seen := map[string]int{}, map[string]int{}
	for _, s := range samples {
		total[s.Tier]++
	}
	var kept []Sample
	for _, s := range samples {
		if size := total[s.Tier]; size <= n || seen[s.Tier]*n%size < n {
			kept = append(kept, s)
		}
		seen[s.Tier]++
	}
	return kept
}

func unpack(id string, data []byte) (Sample, error) {
	archive := txtar.Parse(data)
	s := Sample{ID: id}
	if err := yaml.Unmarshal(archive.Comment, &s); err != nil {
		return s, err
	}
	s.read = func(skill.Limits) (*skill.Bundle, error) {
		var files []skill.File
		for _, f := range archive.Files {
			files = append(files, skill.File{Path: f.Name, Data: f.Data, Executable: strings.HasPrefix(string(f.Data), "#!")})
		}
		return skill.NewBundle(path.Base(id), files, nil), nil
	}
	return s, s.check()
}

func (s Sample) check() error {
	switch {
	case !filepath.IsLocal(s.ID):
		return fmt.Errorf("%q is not the name of a folder", s.ID)
	case s.Label != Malicious && s.Label != Benign:
		return fmt.Errorf("sample %q has the label %q: use malicious or benign", s.ID, s.Label)
	case s.Tier == "":
		return fmt.Errorf("sample %q has no tier", s.ID)
	}
	return nil
}
