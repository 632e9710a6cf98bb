// Package font rebuilds TrueType, OpenType, WOFF and WOFF2 fonts.
//
// A font is written again from the tables that shape and draw text, with a new
// directory and checksums. The names, which hold its licence, are scanned and
// packed again. Other tables, signatures and bytes between tables are scanned
// and dropped. Outlines, hints and layout rules are copied.
package font

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/internal/binfile"
)

const (
	maxTables   = 128
	maxExpanded = 32 << 20 // bytes in the tables of a compressed font
)

// The kinds of removal.
const (
	extraTable = "font-table"
	extraBytes = "font-metadata"
)

var (
	be = binary.BigEndian

	errTruncated = errors.New("the font is cut short")
)

// Is reports whether data starts as a font that [Parse] reads.
func Is(data []byte) bool {
	if len(data) < sfntHeader {
		return false
	}
	if magic := string(data[:4]); magic == "wOFF" || magic == "wOF2" {
		return isFlavour(data[4:8])
	}
	return isFlavour(data[:4]) && data[4] == 0 && data[5] > 0
}

// Parse is the [format.Parser] for fonts.
func Parse(src format.Source) (*format.Document, error) {
	if !Is(src.Data) {
		return nil, errors.New("not a TrueType, OpenType or WOFF font")
	}
	read, write := (*font).readSFNT, (*font).writeSFNT
	switch string(src.Data[:4]) {
	case "wOFF":
		read, write = (*font).readWOFF, (*font).writeWOFF
	case "wOF2":
		read, write = (*font).readWOFF2, (*font).writeWOFF2
	}
	f := &font{tables: map[string][]byte{}, transformed: map[string]transform{}, budget: maxExpanded}
	if err := read(f, src.Data); err != nil {
		return nil, err
	}
	if err := f.validate(); err != nil {
		return nil, err
	}
	f.Unchecked = []string{"font outlines and hints were not interpreted"}
	f.Syntax = binfile.Rebuilt(write(f))
	return &f.Document, nil
}

type font struct {
	binfile.Report
	flavour     []byte
	tables      map[string][]byte
	transformed map[string]transform // the tables that a WOFF2 file stores in its own form
	budget      int64                // what is left of maxExpanded
}

func isFlavour(tag []byte) bool {
	return string(tag) == "\x00\x01\x00\x00" || string(tag) == "OTTO" || string(tag) == "true"
}

func (f *font) tags() []string { return slices.Sorted(maps.Keys(f.tables)) }

// add takes a table from the file's directory.
func (f *font) add(tag string, data []byte) error {
	if _, ok := f.tables[tag]; ok {
		return fmt.Errorf("the font has two %q tables", tag)
	}
	if isKept(tag) {
		f.tables[tag] = data
	} else {
		f.Drop(extraTable, data)
	}
	return nil
}

// A span is the place of a table in the file.
type span struct{ offset, length uint64 }

// cut returns the bytes of each span, and drops those after the directory,
// which ends at start, that are in none.
func (f *font) cut(data []byte, start uint64, spans []span) ([][]byte, error) {
	end := start
	inOrder := slices.Clone(spans)
	slices.SortFunc(inOrder, func(a, b span) int { return int(a.offset) - int(b.offset) })
	for _, s := range append(inOrder, span{offset: uint64(len(data))}) {
		if s.offset+s.length > uint64(len(data)) {
			return nil, errTruncated
		}
		if s.offset >= end {
			f.dropSlack(data[end:s.offset])
			end = s.offset + s.length
		} else if s.length > 0 {
			return nil, errors.New("the font's tables overlap")
		}
	}
	parts := make([][]byte, len(spans))
	for i, s := range spans {
		parts[i] = data[s.offset:][:s.length]
	}
	return parts, nil
}

// dropSlack drops bytes that nothing refers to. Zeros are only padding.
func (f *font) dropSlack(data []byte) { f.Drop(extraBytes, bytes.Trim(data, "\x00")) }

// directory returns the entries that follow a header.
func directory(data []byte, header, count, entrySize int) ([][]byte, error) {
	if count > maxTables {
		return nil, fmt.Errorf("%w: the font has more than %d tables", format.ErrLimit, maxTables)
	}
	if len(data) < header+count*entrySize {
		return nil, errTruncated
	}
	return slices.Collect(slices.Chunk(data[header:][:count*entrySize], entrySize)), nil
}

func pad(data []byte) []byte { return append(data, make([]byte, -len(data)&3)...) }
