package data

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/internal/value"
	"github.com/skillcdr/skillcdr/internal/invisible"
)

// CSV reads comma-separated values, or tab-separated ones from a ".tsv" file.
// They have no escapes, so invisible characters are dropped, and no root.
func CSV(src format.Source) (*format.Document, error) {
	return parse(src, func(f *file) error {
		f.source = invisible.Strip(f.source)
		r := csv.NewReader(strings.NewReader(f.source))
		r.FieldsPerRecord, r.LazyQuotes, r.ReuseRecord = -1, true, true
		if strings.EqualFold(path.Ext(src.Path), ".tsv") {
			r.Comma = '\t'
		}
		const maxColumns = 100_000 // the reader spends 100 bytes on each
		if strings.Count(f.source, string(r.Comma)) > maxValues {
			return errTooMany
		}
		for line := range strings.Lines(f.source) {
			if strings.Count(line, string(r.Comma)) > maxColumns {
				return fmt.Errorf("%w: more than %d columns", format.ErrLimit, maxColumns)
			}
		}
		for {
			cells, err := r.Read()
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return errors.Join(errSyntax, err)
			}
			for i, cell := range cells {
				line, _ := r.FieldPos(i)
				value.Add(f.doc, cell, line)
			}
		}
	})
}
