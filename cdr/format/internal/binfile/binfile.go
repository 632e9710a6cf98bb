// Package binfile holds what the parsers of binary files share: finding the
// text in bytes, and accounting for the parts that a rebuild leaves out.
package binfile

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/skill"
)

// Rebuilt is the [format.Syntax] of a file that was written again as it was parsed.
type Rebuilt []byte

// Emit implements [format.Syntax].
func (r Rebuilt) Emit([]skill.File) ([]byte, error) { return r, nil }

// A Report fills in the document of a binary file.
type Report struct {
	format.Document
}

// Drop records that data is left out, and hands over the text in it.
func (r *Report) Drop(kind string, data []byte) {
	if len(data) > 0 {
		// An archive at the end of another file is how one file passes for two.
		r.Remove(kind, len(data), bytes.Contains(data, []byte("PK\x03\x04")))
		r.Carry(strings.ReplaceAll(kind, "-", " "), Text(data))
	}
}

// Remove records that size bytes are left out. Removals of one kind add up.
func (r *Report) Remove(kind string, size int, active bool) {
	for i := range r.Removed {
		if sum := &r.Removed[i]; sum.Kind == kind {
			sum.Bytes += size
			sum.Active = sum.Active || active
			return
		}
	}
	r.Removed = append(r.Removed, skill.Removal{Kind: kind, Bytes: size, Active: active})
}

// Carry hands over text that a viewer of the file does not show.
func (r *Report) Carry(via, text string) {
	if text != "" {
		r.Passages = append(r.Passages, format.Passage{Text: text, Context: skill.Metadata, Hidden: true, Via: via})
	}
}

// Keep hands over any sentences in data, which is kept although it is not
// decoded. Pixels and outlines do not spell words by chance.
func (r *Report) Keep(via string, data []byte) {
	const minBytes, minSpaces = 32, 4
	var found []byte
	start := 0
	for i := 0; i <= len(data); i++ {
		if i < len(data) && (data[i]-' ' < 0x5f || data[i] == '\n') {
			continue
		}
		if i-start >= minBytes && bytes.Count(data[start:i], []byte(" ")) >= minSpaces {
			found = append(append(found, data[start:i]...), '\n')
		}
		start = i + 1
	}
	r.Carry(via, string(found))
}

// Text returns the runs of UTF-8 text in data, one to a line. A single zero
// byte does not end a run, so Latin text in UTF-16 is found as well.
func Text(data []byte) string {
	const minRun = 6
	var text []byte
	start := 0
	endRun := func() {
		if len(text)-start < minRun {
			text = text[:start]
		} else {
			text = append(text, '\n')
		}
		start = len(text)
	}
	for i := 0; i < len(data); {
		r, size := utf8.DecodeRune(data[i:])
		switch {
		case r == '\r', r == 0 && i > 0 && data[i-1] != 0:
		case r == '\n', r == '\t', r != utf8.RuneError && !unicode.IsControl(r):
			text = append(text, data[i:i+size]...)
		default:
			endRun()
		}
		i += size
	}
	endRun()
	return string(text)
}

// ReadAll reads r to its end and takes what it read from the budget.
func ReadAll(r io.Reader, budget *int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, *budget+1))
	if int64(len(data)) > *budget {
		return nil, fmt.Errorf("%w: compressed data expands past the %d bytes that are left for it", format.ErrLimit, *budget)
	}
	*budget -= int64(len(data))
	return data, err
}

// Inflate expands a zlib stream and takes its size from the budget.
func Inflate(data []byte, budget *int64) ([]byte, error) {
	const setUp = 1 << 10 // so that a flood of tiny streams meets the limit too
	*budget = max(*budget-setUp, 0)
	r, err := zlib.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return ReadAll(r, budget)
}

// A Deflater makes zlib streams. It keeps its tables from one to the next,
// because they cost more than a short stream does.
type Deflater struct {
	w *zlib.Writer
}

// Deflate returns data as a zlib stream.
func (d *Deflater) Deflate(data []byte) []byte {
	var out bytes.Buffer
	if d.w == nil {
		d.w = zlib.NewWriter(nil)
	}
	d.w.Reset(&out)
	// Writing to a buffer cannot fail.
	_, _ = d.w.Write(data)
	_ = d.w.Close()
	return out.Bytes()
}
