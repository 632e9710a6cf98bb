package image

import (
	"bytes"
	"encoding/binary"
)

const exifPrefix = "Exif\x00\x00"

// exif returns an Exif block that holds only the orientation in tiff, or nil
// if the image is upright.
func (w *writer) exif(tiff []byte) []byte {
	var kept []byte
	if o := orientation(tiff); 2 <= o && o <= 8 {
		const oneShort = "MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01"
		kept = append(be.AppendUint16([]byte(oneShort), o), 0, 0, 0, 0, 0, 0)
	}
	if !bytes.Equal(kept, tiff) {
		w.Drop(metadata, tiff)
	}
	return kept
}

func orientation(tiff []byte) uint16 {
	const orientationTag, entrySize = 0x0112, 12
	var order binary.ByteOrder = be
	if hasPrefix(tiff, "II") {
		order = le
	}
	if len(tiff) < 8 || uint64(order.Uint32(tiff[4:]))+2 > uint64(len(tiff)) {
		return 0
	}
	directory := tiff[order.Uint32(tiff[4:]):]
	entries := directory[2:]
	for n := order.Uint16(directory); n > 0 && len(entries) >= entrySize; n-- {
		if order.Uint16(entries) == orientationTag {
			return order.Uint16(entries[8:])
		}
		entries = entries[entrySize:]
	}
	return 0
}

// profile returns an ICC profile with only the tags that define colours, or
// nil if icc is not a profile, in which case viewers ignore it too.
func (w *writer) profile(icc []byte) []byte {
	kept := colourTags(icc)
	if !bytes.Equal(kept, icc) {
		w.Drop(metadata, icc)
	}
	return kept
}

func colourTags(icc []byte) []byte {
	const headerSize, entrySize = 128, 12
	if len(icc) < headerSize+4 || string(icc[36:40]) != "acsp" {
		return nil
	}
	count, table := uint64(be.Uint32(icc[headerSize:])), icc[headerSize+4:]
	if count*entrySize > uint64(len(table)) {
		return nil
	}
	var entries [][]byte
	seen := map[string]bool{}
	for ; count > 0; count, table = count-1, table[entrySize:] {
		switch tag := string(table[:4]); tag {
		case "rXYZ", "gXYZ", "bXYZ", "rTRC", "gTRC", "bTRC", "kTRC", "wtpt", "bkpt", "chad", "chrm", "lumi", "cicp",
			"A2B0", "A2B1", "A2B2", "B2A0", "B2A1", "B2A2", "gamt":
			if !seen[tag] {
				seen[tag] = true
				entries = append(entries, table[:entrySize])
			}
		}
	}

	out := make([]byte, headerSize+4+len(entries)*entrySize)
	copy(out[8:24], icc[8:])   // version, class and colour spaces
	copy(out[36:40], icc[36:]) // signature
	copy(out[64:80], icc[64:]) // intent and illuminant
	be.PutUint32(out[headerSize:], uint32(len(entries)))
	placed := map[uint64]int{} // tags share their data
	for i, entry := range entries {
		offset, size := uint64(be.Uint32(entry[4:])), uint64(be.Uint32(entry[8:]))
		if offset+size > uint64(len(icc)) || len(out) > len(icc) {
			return nil
		}
		span := be.Uint64(entry[4:])
		if placed[span] == 0 {
			placed[span] = len(out)
			out = append(out, icc[offset:offset+size]...)
			out = append(out, make([]byte, -size&3)...)
		}
		at := out[headerSize+4+i*entrySize:]
		copy(at, entry)
		be.PutUint32(at[4:], uint32(placed[span]))
	}
	be.PutUint32(out, uint32(len(out)))
	return out
}
