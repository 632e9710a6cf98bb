package font

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/andybalholm/brotli"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/internal/binfile"
)

const woffHeader, woffEntry, woff2Header = 44, 20, 48

func (f *font) readWOFF(data []byte) error {
	if len(data) < woffHeader {
		return errTruncated
	}
	f.flavour = data[4:8]
	entries, err := directory(data, woffHeader, int(be.Uint16(data[12:])), woffEntry)
	if err != nil {
		return err
	}
	var spans []span
	for _, e := range entries {
		spans = append(spans, spanAt(e[4:]))
	}
	parts, err := f.cut(data, uint64(woffHeader+len(entries)*woffEntry), append(spans, spanAt(data[24:])))
	if err != nil {
		return err
	}
	for i, e := range entries {
		table := parts[i]
		if uint32(len(table)) < be.Uint32(e[12:]) {
			if table, err = binfile.Inflate(table, &f.budget); err != nil {
				return fmt.Errorf("font table %q: %w", e[:4], err)
			}
		}
		if err := f.add(string(e[:4]), table); err != nil {
			return err
		}
	}
	if packed := parts[len(entries)]; len(packed) > 0 {
		about, err := binfile.Inflate(packed, &f.budget)
		if err != nil {
			return fmt.Errorf("font metadata: %w", err)
		}
		f.Drop(extraBytes, about)
	}
	return nil
}

func (f *font) writeWOFF() []byte {
	plain := f.writeSFNT()
	out := append(f.header("wOFF", woffHeader), make([]byte, len(f.tables)*woffEntry)...)
	var deflater binfile.Deflater
	for i, tag := range f.tags() {
		table := f.tables[tag]
		stored := deflater.Deflate(table)
		if len(stored) >= len(table) {
			stored = table
		}
		entry := out[woffHeader+i*woffEntry:]
		copy(entry, tag)
		be.PutUint32(entry[4:], uint32(len(out)))
		be.PutUint32(entry[8:], uint32(len(stored)))
		be.PutUint32(entry[12:], uint32(len(table)))
		copy(entry[16:20], plain[sfntHeader+i*sfntEntry+4:]) // the checksum
		out = pad(append(out, stored...))
	}
	be.PutUint32(out[8:], uint32(len(out)))
	return out
}

// header returns a header with the fields that WOFF and WOFF2 share.
func (f *font) header(signature string, size int) []byte {
	out := make([]byte, size)
	copy(out, signature)
	copy(out[4:], f.flavour)
	be.PutUint16(out[12:], uint16(len(f.tables)))
	be.PutUint32(out[16:], uint32(f.sfntSize()))
	return out
}

func spanAt(field []byte) span {
	return span{uint64(be.Uint32(field)), uint64(be.Uint32(field[4:]))}
}

// woff2Tags are the tags that a WOFF2 directory gives by number.
const woff2Tags = "cmapheadhheahmtxmaxpnameOS/2postcvt fpgmglyflocaprepCFF VORGEBDTEBLCgasphdmxkernLTSHPCLTVDMXvheavmtx" +
	"BASEGDEFGPOSGSUBEBSCJSTFMATHCBDTCBLCCOLRCPALSVG sbixacntavarbdatblocbslncvarfdscfeatfmtxfvargvarhstyjustlcar" +
	"mortmorxopbdproptrakZapfSilfGlatGlocFeatSill"

// spelledTag is the number that says that the tag itself follows.
const spelledTag = 63

// A transform says how WOFF2 stores a table. The table is kept in that form.
type transform struct {
	version byte
	length  uint32 // of the table once the transform is undone
}

// untransformed returns the version of the transform that leaves a table as it is.
func untransformed(tag string) byte {
	if tag == "glyf" || tag == "loca" {
		return 3
	}
	return 0
}

func (f *font) readWOFF2(data []byte) error {
	if len(data) < woff2Header {
		return errTruncated
	}
	f.flavour = data[4:8]
	count := int(be.Uint16(data[12:]))
	if count > maxTables {
		return fmt.Errorf("%w: the font has more than %d tables", format.ErrLimit, maxTables)
	}
	r := bytes.NewReader(data[woff2Header:])
	tags, lengths := make([]string, count), make([]uint32, count)
	for i := range count {
		var err error
		if tags[i], lengths[i], err = f.readWOFF2Entry(r); err != nil {
			return err
		}
	}
	start := uint64(len(data) - r.Len())
	parts, err := f.cut(data, start, []span{{start, uint64(be.Uint32(data[20:]))}, spanAt(data[28:])})
	if err != nil {
		return err
	}
	for i, packed := range parts {
		if len(packed) > 0 {
			if parts[i], err = binfile.ReadAll(brotli.NewReader(bytes.NewReader(packed)), &f.budget); err != nil {
				return fmt.Errorf("font data: %w", err)
			}
		}
	}
	tables, about := parts[0], parts[1]
	for i, tag := range tags {
		if uint64(lengths[i]) > uint64(len(tables)) {
			return errTruncated
		}
		if err := f.add(tag, tables[:lengths[i]]); err != nil {
			return err
		}
		tables = tables[lengths[i]:]
	}
	f.dropSlack(tables)
	f.Drop(extraBytes, about)
	return nil
}

// readWOFF2Entry returns the tag and the stored length of the next table.
func (f *font) readWOFF2Entry(r *bytes.Reader) (tag string, length uint32, err error) {
	flags, err := r.ReadByte()
	if err != nil {
		return "", 0, errTruncated
	}
	if n := int(flags & spelledTag); n < spelledTag {
		tag = woff2Tags[4*n:][:4]
	} else {
		var spelled [4]byte
		if _, err := io.ReadFull(r, spelled[:]); err != nil {
			return "", 0, errTruncated
		}
		tag = string(spelled[:])
	}
	if length, err = readBase128(r); err != nil || flags>>6 == untransformed(tag) {
		return tag, length, err
	}
	if tag != "glyf" && tag != "loca" && tag != "hmtx" {
		return "", 0, fmt.Errorf("font table %q has an unknown transform", tag)
	}
	f.transformed[tag] = transform{flags >> 6, length}
	length, err = readBase128(r)
	return tag, length, err
}

func (f *font) writeWOFF2() []byte {
	tags := f.tags()
	if i, j := slices.Index(tags, "glyf"), slices.Index(tags, "loca"); i >= 0 && j >= 0 {
		tags = slices.Insert(slices.Delete(tags, j, j+1), i+1, "loca") // decoders want them together
	}
	out := f.header("wOF2", woff2Header)
	var packed bytes.Buffer
	w := brotli.NewWriterLevel(&packed, 5)
	for _, tag := range tags {
		table := f.tables[tag]
		if t, ok := f.transformed[tag]; ok {
			out = appendBase128(append(append(out, t.version<<6|spelledTag), tag...), t.length)
		} else {
			out = append(append(out, untransformed(tag)<<6|spelledTag), tag...)
		}
		out = appendBase128(out, uint32(len(table)))
		_, _ = w.Write(table) // writing to a buffer cannot fail
	}
	_ = w.Close()
	out = pad(append(out, packed.Bytes()...))
	be.PutUint32(out[8:], uint32(len(out)))
	be.PutUint32(out[20:], uint32(packed.Len()))
	return out
}

func readBase128(r *bytes.Reader) (n uint32, err error) {
	for range 4 { // enough for any length under maxExpanded
		b, err := r.ReadByte()
		if err != nil {
			return 0, errTruncated
		}
		if n = n<<7 | uint32(b&0x7f); b < 0x80 {
			return n, nil
		}
	}
	return 0, errors.New("the font's directory is invalid")
}

func appendBase128(out []byte, n uint32) []byte {
	for shift := 28; shift > 0; shift -= 7 {
		if n>>shift != 0 {
			out = append(out, byte(n>>shift)|0x80)
		}
	}
	return append(out, byte(n&0x7f))
}
