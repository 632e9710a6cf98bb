package image

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
)

// The markers of JPEG segments.
const (
	sof0, sof1, sof2 = 0xc0, 0xc1, 0xc2
	dht              = 0xc4
	rst0, rst7       = 0xd0, 0xd7
	soi, eoi, sos    = 0xd8, 0xd9, 0xda
	dqt, dri         = 0xdb, 0xdd
	app0, app1, app2 = 0xe0, 0xe1, 0xe2
	app14            = 0xee
)

const iccPrefix = "ICC_PROFILE\x00"

func (w *writer) jpeg(data []byte) ([]byte, error) {
	w.out, data = append(w.out, 0xff, soi), data[2:]
	var icc []byte
	var seen [256]bool
	for {
		for hasPrefix(data, "\xff\xff") { // fill bytes
			data = data[1:]
		}
		if hasPrefix(data, "\xff\xd9") && seen[sos] {
			w.out = append(w.out, 0xff, eoi)
			return data[2:], nil
		}
		if len(data) < 4 || int(be.Uint16(data[2:]))+2 > len(data) {
			return nil, errTruncated
		}
		marker, end := data[1], int(be.Uint16(data[2:]))+2
		if data[0] != 0xff || end < 4 {
			return nil, errors.New("the JPEG has bytes that belong to no segment")
		}
		body := data[4:end]
		data = data[end:]

		switch {
		case marker == app0 && !seen[app0] && hasPrefix(body, "JFIF\x00") && len(body) >= 14:
			w.segment(marker, body[:12], []byte{0, 0}) // without a thumbnail
			w.Drop(metadata, body[14:])
		case marker == app1 && !seen[app1] && hasPrefix(body, exifPrefix):
			if exif := w.exif(body[len(exifPrefix):]); exif != nil {
				w.segment(marker, []byte(exifPrefix), exif)
			}
		case marker == app2 && !seen[sos] && hasPrefix(body, iccPrefix) && len(body) >= len(iccPrefix)+2:
			icc = append(icc, body[len(iccPrefix)+2:]...)
		case marker == app14 && !seen[app14] && hasPrefix(body, "Adobe") && len(body) >= 12:
			w.segment(marker, body[:12]) // says which colour space the samples are in
			w.Drop(metadata, body[12:])
		case marker >= app0:
			w.Drop(metadata, body)
			continue
		case !fitsSegment(marker, body):
			return nil, fmt.Errorf("JPEG segment %#x is unsupported or of the wrong size", marker)
		case marker == sos:
			if !seen[sof0] && !seen[sof1] && !seen[sof2] {
				return nil, errors.New("the JPEG has no frame header")
			}
			w.jpegProfile(icc)
			icc = nil
			w.segment(marker, body)
			n := scanLength(data)
			w.out, data = append(w.out, data[:n]...), data[n:]
		default:
			if marker <= sof2 {
				if err := checkSize(uint32(be.Uint16(body[3:])), uint32(be.Uint16(body[1:]))); err != nil {
					return nil, err
				}
			}
			w.segment(marker, body)
		}
		seen[marker] = true
	}
}

// fitsSegment is the allowlist: the segments that a decoder needs, by size.
func fitsSegment(marker byte, body []byte) bool {
	size := 0
	switch marker {
	case sof0, sof1, sof2:
		return len(body) >= 6 && len(body) == 6+3*int(body[5]) && body[5] <= 4
	case sos:
		return len(body) >= 1 && len(body) == 4+2*int(body[0]) && body[0] <= 4
	case dri:
		return len(body) == 2
	case dqt:
		for size < len(body) && body[size]>>4 <= 1 {
			size += 1 + 64<<(body[size]>>4)
		}
	case dht:
		for size+17 <= len(body) {
			for _, codes := range body[size+1 : size+17] {
				size += int(codes)
			}
			size += 17
		}
	}
	return size > 0 && size == len(body)
}

// scanLength returns the length of the coded pixels at the start of data.
func scanLength(data []byte) int {
	for n := 0; ; n += 2 {
		i := bytes.IndexByte(data[n:], 0xff)
		if n += i; i < 0 || n+1 == len(data) {
			return len(data)
		}
		if next := data[n+1]; next != 0 && (next < rst0 || next > rst7) {
			return n
		}
	}
}

func (w *writer) segment(marker byte, parts ...[]byte) {
	body := slices.Concat(parts...)
	w.out = append(be.AppendUint16(append(w.out, 0xff, marker), uint16(len(body)+2)), body...)
}

func (w *writer) jpegProfile(icc []byte) {
	const room = 0xffff - 2 - len(iccPrefix) - 2
	parts := slices.Collect(slices.Chunk(w.profile(icc), room))
	for i, part := range parts {
		w.segment(app2, []byte(iccPrefix), []byte{byte(i + 1), byte(len(parts))}, part)
	}
}
