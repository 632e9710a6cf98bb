package image

import (
	"bytes"
	"errors"
	"fmt"
)

func (w *writer) webp(data []byte) ([]byte, error) {
	end := 8 + uint64(le.Uint32(data[4:]))
	if end < 12 || end > uint64(len(data)) {
		return nil, errTruncated
	}
	chunks, err := w.webpChunks(data[12:end], false)
	if err != nil {
		return nil, err
	}
	w.out = appendRIFF(w.out, "RIFF", append([]byte("WEBP"), chunks...))
	return data[end:], nil
}

// webpChunks rebuilds the chunks of a file, or of one frame of an animation.
func (w *writer) webpChunks(data []byte, inFrame bool) ([]byte, error) {
	const frameHeader = 16
	var out []byte
	seen := map[string]bool{}
	for len(data) > 0 {
		if len(data) < 8 || uint64(le.Uint32(data[4:])) > uint64(len(data)-8) {
			return nil, errTruncated
		}
		size := int(le.Uint32(data[4:]))
		kind, body := string(data[:4]), data[8:8+size:8+size]
		data = data[min(8+size+size&1, len(data)):]

		still := seen["VP8 "] || seen["VP8L"]
		extended := seen["VP8X"] && !seen[kind]
		var err error
		switch {
		case kind == "VP8X" && !inFrame && len(out) == 0 && size == 10:
			err = checkSize(le.Uint32(body[4:])&0xffffff+1, le.Uint32(body[6:])>>8+1)
		case kind == "VP8 " && !still && size >= 10 && hasPrefix(body[3:], "\x9d\x01\x2a"):
			err = checkSize(uint32(le.Uint16(body[6:])&0x3fff), uint32(le.Uint16(body[8:])&0x3fff))
		case kind == "VP8L" && !still && size >= 5 && body[0] == 0x2f:
			bits := le.Uint32(body[1:])
			err = checkSize(bits&0x3fff+1, bits>>14&0x3fff+1)
		case kind == "ALPH" && (extended || inFrame && len(out) == 0) && !still:
		case kind == "ANIM" && extended && size == 6:
		case kind == "ANMF" && seen["ANIM"] && size >= frameHeader:
			var frame []byte
			frame, err = w.webpChunks(body[frameHeader:], true)
			body = append(body[:frameHeader:frameHeader], frame...)
		case kind == "ICCP" && extended:
			body = w.profile(body)
		case kind == "EXIF" && extended:
			body = w.exif(bytes.TrimPrefix(body, []byte(exifPrefix)))
		default:
			w.Drop(metadata, body)
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("WebP chunk %q: %w", kind, err)
		}
		if body != nil {
			out = appendRIFF(out, kind, body)
			seen[kind] = true
		}
	}
	if !seen["VP8 "] && !seen["VP8L"] && !seen["ANMF"] {
		return nil, errors.New("the WebP has no pixels")
	}
	if seen["VP8X"] {
		const hasProfile, hasAlpha, hasExif, animated = 0x20, 0x10, 0x08, 0x02
		flags := uint32(out[8] & (hasAlpha | animated))
		if seen["ICCP"] {
			flags |= hasProfile
		}
		if seen["EXIF"] {
			flags |= hasExif
		}
		le.PutUint32(out[8:], flags)
	}
	return out, nil
}

func appendRIFF(out []byte, kind string, body []byte) []byte {
	out = append(le.AppendUint32(append(out, kind...), uint32(len(body))), body...)
	return append(out, make([]byte, len(body)&1)...)
}
