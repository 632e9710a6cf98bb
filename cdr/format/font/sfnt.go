package font

import (
	"math/bits"
	"slices"
)

const sfntHeader, sfntEntry = 12, 16

func (f *font) readSFNT(data []byte) error {
	f.flavour = data[:4]
	entries, err := directory(data, sfntHeader, int(be.Uint16(data[4:])), sfntEntry)
	if err != nil {
		return err
	}
	var spans []span
	for _, e := range entries {
		spans = append(spans, span{uint64(be.Uint32(e[8:])), uint64(be.Uint32(e[12:]))})
	}
	tables, err := f.cut(data, uint64(sfntHeader+len(entries)*sfntEntry), spans)
	for i := 0; err == nil && i < len(tables); i++ {
		err = f.add(string(entries[i][:4]), tables[i])
	}
	return err
}

// writeSFNT returns the plain font. It also corrects the checksum of the whole
// font in the head table.
func (f *font) writeSFNT() []byte {
	const adjustment = 8 // its place in the head table
	head := slices.Clone(f.tables["head"])
	be.PutUint32(head[adjustment:], 0)
	f.tables["head"] = head

	count := len(f.tables)
	log := bits.Len(uint(count)) - 1
	out := append(make([]byte, 0, f.sfntSize()), f.flavour...)
	for _, field := range []int{count, sfntEntry << log, log, (count - 1<<log) * sfntEntry} {
		out = be.AppendUint16(out, uint16(field))
	}
	out = out[:sfntHeader+count*sfntEntry]
	headAt := 0
	for i, tag := range f.tags() {
		table, entry, at := f.tables[tag], out[sfntHeader+i*sfntEntry:], len(out)
		if tag == "head" {
			headAt = at
		}
		out = pad(append(out, table...))
		copy(entry, tag)
		be.PutUint32(entry[4:], checksum(out[at:]))
		be.PutUint32(entry[8:], uint32(at))
		be.PutUint32(entry[12:], uint32(len(table)))
	}
	be.PutUint32(head[adjustment:], 0xb1b0afba-checksum(out))
	copy(out[headAt:], head)
	return out
}

func (f *font) sfntSize() int {
	size := sfntHeader
	for tag, table := range f.tables {
		length := len(table)
		if t, ok := f.transformed[tag]; ok {
			length = int(t.length)
		}
		size += sfntEntry + (length+3)&^3
	}
	return size
}

func checksum(padded []byte) (sum uint32) {
	for ; len(padded) >= 4; padded = padded[4:] {
		sum += be.Uint32(padded)
	}
	return sum
}
