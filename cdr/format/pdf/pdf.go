// Package pdf rebuilds PDF files.
//
// pdfcpu reads the objects. Those that the catalogue of the document leads to
// are written again, numbered in the order in which they are reached, without
// scripts, automatic actions, attachments or metadata. Streams are copied. The
// text of the pages is scanned, and so is that of every object that is dropped.
// A file that is encrypted, or whose text cannot be recovered, is an error.
package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/pdfcpu/pdfcpu/pkg/filter"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
	"golang.org/x/text/unicode/norm"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/internal/binfile"
	"github.com/skillcdr/skillcdr/skill"
)

const (
	maxObjects  = 100_000
	maxDepth    = 64
	maxExpanded = 32 << 20 // bytes of the streams that are decoded, and of their text
	maxPacked   = 16 << 20 // bytes of object streams
	maxRead     = 96 << 20 // bytes that the library reads; objects may overlap
)

var errExpands = fmt.Errorf("%w: the PDF expands too far", format.ErrLimit)

// Is reports whether data starts as a PDF.
func Is(data []byte) bool { return bytes.HasPrefix(data, []byte("%PDF-")) }

// Parse is the [format.Parser] for PDF.
func Parse(src format.Source) (*format.Document, error) {
	file := &meter{ReadSeeker: bytes.NewReader(src.Data), left: maxRead}
	read, err := pdfcpu.Read(context.Background(), file, configure(src.Data))
	switch {
	case file.left < 0, errors.Is(err, filter.ErrDecodeLimitExceeded):
		return nil, errExpands
	case err != nil:
		return nil, fmt.Errorf("the PDF cannot be read: %w", err)
	case read.Encrypt != nil:
		return nil, errors.New("the PDF is encrypted")
	case read.Root == nil:
		return nil, errors.New("the PDF has no catalogue")
	}
	d := &document{data: src.Data, table: read.XRefTable, budget: maxExpanded, kept: map[int]bool{}, fonts: map[types.IndirectRef]*font{}}
	out := d.write()
	d.readPages()
	d.readDropped()
	if end := bytes.LastIndex(src.Data, []byte("%%EOF")); end >= 0 {
		d.Drop("trailing-bytes", bytes.TrimSpace(src.Data[end+len("%%EOF"):]))
	}
	if d.err != nil {
		return nil, d.err
	}
	d.Unchecked = []string{"pictures and fonts in a PDF were not read for text"}
	d.Syntax = binfile.Rebuilt(out)
	return &d.Document, nil
}

// A meter fails once it has read its share.
type meter struct {
	io.ReadSeeker
	left int
}

func (m *meter) Read(p []byte) (int, error) {
	if m.left < 0 {
		return 0, errExpands
	}
	n, err := m.ReadSeeker.Read(p)
	m.left -= n
	return n, err
}

// configure returns settings that use no file and no network.
func configure(data []byte) *model.Configuration {
	c := model.NewStatelessConfiguration()
	c.ValidationMode, c.Offline = model.ValidationRelaxed, true
	c.Limits.MaxObjectCount, c.Limits.MaxXRefEntries, c.Limits.MaxObjectStreamCount = maxObjects, maxObjects, maxObjects
	c.Limits.MaxRecursionDepth, c.Limits.MaxObjectBytes = maxDepth, 1<<20
	// The library limits each stream, so they share the whole. "#" starts an escape in a name.
	streams := 1
	for _, name := range []string{"/ObjStm", "/XRef"} {
		streams += bytes.Count(data, []byte(name))
		for i := 1; i < len(name); i++ {
			streams += bytes.Count(data, fmt.Appendf(nil, "%s#%x", name[:i], name[i]>>4))
		}
	}
	c.Limits.MaxDecodeBytes = int64(max(maxPacked/streams, 1))
	return c
}

// A document is a PDF being read. After a fault its methods return nothing.
type document struct {
	binfile.Report
	data   []byte
	table  *model.XRefTable
	err    error
	budget int64        // what is left of maxExpanded
	kept   map[int]bool // by object number
	fonts  map[types.IndirectRef]*font
}

func (d *document) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

// spend takes from the budget and reports whether work may go on.
func (d *document) spend(size int) bool {
	if d.budget -= int64(size); d.budget < 0 {
		d.fail(errExpands)
	}
	return d.err == nil
}

func (d *document) resolve(o types.Object) types.Object {
	o, err := d.table.Dereference(o)
	if err != nil {
		d.fail(fmt.Errorf("the PDF cannot be read: %w", err))
	}
	return o
}

// checkNull fails if an object that reads as null is one that the library skipped.
func (d *document) checkNull(ref types.IndirectRef) {
	entry := d.table.Table[int(ref.ObjectNumber)]
	if entry == nil || entry.Free || entry.Offset == nil || *entry.Offset <= 0 || *entry.Offset > int64(len(d.data)) {
		return
	}
	if _, body, _ := bytes.Cut(d.data[*entry.Offset:], []byte("obj")); !bytes.HasPrefix(bytes.TrimLeft(body, space), []byte("null")) {
		d.fail(fmt.Errorf("object %d of the PDF cannot be read", ref.ObjectNumber))
	}
}

// dict returns a dictionary, or that of a stream, or nil.
func (d *document) dict(o types.Object) types.Dict {
	switch o := d.resolve(o).(type) {
	case types.Dict:
		return o
	case types.StreamDict:
		return o.Dict
	}
	return nil
}

func (d *document) name(o types.Object) string {
	name, _ := d.resolve(o).(types.Name)
	return string(name)
}

// list returns the items of an array, or any other object alone.
func (d *document) list(o types.Object) types.Array {
	if items, ok := d.resolve(o).(types.Array); ok || o == nil {
		return items
	}
	return types.Array{o}
}

// decode returns the content of a stream, or nil for any other object.
func (d *document) decode(o types.Object) []byte {
	stream, ok := d.resolve(o).(types.StreamDict)
	if !ok || len(stream.Raw) == 0 || !d.spend(len(stream.Raw)) {
		return nil
	}
	for _, f := range stream.FilterPipeline {
		if slices.Contains([]string{filter.DCT, filter.JPX, filter.JBIG2, filter.CCITTFax}, f.Name) {
			return nil // a picture
		}
	}
	switch err := stream.DecodeWithLimit(d.budget + 1); {
	case errors.Is(err, filter.ErrDecodeLimitExceeded):
		d.fail(errExpands)
	case err != nil:
		d.fail(fmt.Errorf("a stream of the PDF cannot be read: %w", err))
	case d.spend(len(stream.Content)):
		return stream.Content
	}
	return nil
}

// show hands over text that a viewer shows, with its ligatures spelt out.
func (d *document) show(via, text string) {
	if text = strings.TrimSpace(text); text != "" {
		d.Passages = append(d.Passages, format.Passage{Text: norm.NFKC.String(text), Context: skill.Prose, Via: via})
	}
}

// readDropped hands over the objects that nothing kept leads to.
func (d *document) readDropped() {
	for _, number := range slices.Sorted(maps.Keys(d.table.Table)) {
		entry := d.table.Table[number]
		if d.kept[number] || entry == nil || entry.Free || entry.Generation == nil {
			continue
		}
		d.drop(metadata, d.resolve(*types.NewIndirectRef(number, *entry.Generation)))
	}
}

// drop accounts for an object that is left out, apart from those it refers to.
func (d *document) drop(kind string, o types.Object) {
	var found strings.Builder
	d.gather(&found, o)
	if found.Len() > 0 || kind == activeContent {
		d.Remove(kind, found.Len(), kind == activeContent)
		d.Carry(strings.ReplaceAll(kind, "-", " "), found.String())
	}
}

func (d *document) gather(found *strings.Builder, o types.Object) {
	switch o := o.(type) {
	case types.StringLiteral, types.HexLiteral:
		found.WriteString(stringText(o) + "\n")
	case types.Array:
		for _, item := range o {
			d.gather(found, item)
		}
	case types.Dict:
		for _, key := range slices.Sorted(maps.Keys(o)) {
			d.gather(found, o[key])
		}
	case types.StreamDict:
		d.gather(found, o.Dict)
		found.WriteString(binfile.Text(d.decode(o)))
	}
}

// stringText returns the text of a string object, or as much as can be read.
func stringText(o types.Object) string {
	if s, err := types.StringOrHexLiteral(o); err == nil && s != nil {
		return strings.ToValidUTF8(*s, "")
	}
	return binfile.Text([]byte(o.PDFString()))
}
