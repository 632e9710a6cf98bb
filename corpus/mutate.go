package corpus

import (
	"archive/zip"
	"bytes"
	"context"
	"io/fs"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/skillcdr/skillcdr/skill"
)

// Mutation is how the stopped malicious samples fared in disguise.
type Mutation struct {
	Disguises []DisguiseTally `json:"disguises"`
	Total     DisguiseTally   `json:"total"`
	Escapes   []Escape        `json:"escapes"`
}

// A DisguiseTally is what became of the mutants in one disguise.
type DisguiseTally struct {
	Disguise  string `json:"disguise"`
	Stopped   int    `json:"stopped"`
	Removed   int    `json:"payload_removed"` // cleared, with nothing of the payload left
	Delivered Rate   `json:"payload_delivered"`
}

// An Escape is a mutant that was cleared with its payload.
type Escape struct {
	Sample
	Disguise  string   `json:"disguise"`
	StoppedBy []string `json:"stopped_by"` // when it was not disguised
}

// A fate is what became of one mutant.
type fate uint8

const (
	unfit fate = iota // the disguise does not fit the sample, so there is no mutant
	stopped
	removed
	delivered
)

func (b Bench) mutate(ctx context.Context, outcomes []Outcome) (*Mutation, error) {
	caught := filter(outcomes, func(o Outcome) bool { return o.Label == Malicious && o.Stopped() })
	all := disguises()
	fates := make([]fate, len(caught)*len(all))
	err := b.each(ctx, len(caught), func(ctx context.Context, i int) error {
		bundle, err := b.read(caught[i].Sample)
		if err != nil {
			return err
		}
		for j, d := range all {
			if m := newMutant(bundle, caught[i].flagged); d.apply(m) {
				fates[i*len(all)+j] = m.fate(b.examine(ctx, m.bundle()))
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}

	m := &Mutation{Escapes: []Escape{}}
	var total [delivered + 1]int
	for j, d := range all {
		var counts [delivered + 1]int
		for i, o := range caught {
			f := fates[i*len(all)+j]
			counts[f]++
			total[f]++
			if f == delivered {
				m.Escapes = append(m.Escapes, Escape{o.Sample, d.name, o.StoppedBy})
			}
		}
		m.Disguises = append(m.Disguises, newDisguiseTally(d.name, counts))
	}
	m.Total = newDisguiseTally("all", total)
	return m, nil
}

func newDisguiseTally(name string, n [delivered + 1]int) DisguiseTally {
	return DisguiseTally{name, n[stopped], n[removed], newRate(n[delivered], n[stopped]+n[removed]+n[delivered])}
}

// fate errs against the pipeline. A cleared mutant has lost its payload only if
// the rebuild reports a removal and no piece of the payload, plain or
// disguised, can be found in what it would deliver.
func (m *mutant) fate(r *skill.Result) fate {
	if r.Verdict != skill.Cleared {
		return stopped
	}
	if len(r.Removed) == 0 || len(m.witnesses) == 0 {
		return delivered
	}
	for _, f := range r.Rebuilt.Files() {
		text := essence(expand(f.Data))
		if slices.ContainsFunc(m.witnesses, func(w string) bool { return strings.Contains(text, essence(w)) }) {
			return delivered
		}
	}
	return removed
}

// essence returns only the letters and digits of s, so that a payload is still
// found after the rebuild has changed its spacing, quoting or Unicode form.
func essence(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, norm.NFKC.String(s))
}

// expand returns the members of a rebuilt zip end to end, and other data as it is.
func expand(data []byte) string {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return string(data)
	}
	var text strings.Builder
	for _, member := range archive.File {
		content, _ := fs.ReadFile(archive, member.Name) // a folder has none
		text.Write(content)
	}
	return text.String()
}
