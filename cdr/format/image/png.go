package image

import (
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/internal/binfile"
)

const pngSignature = "\x89PNG\r\n\x1a\n"

// A pngFrame is the image, or the frame of an animation, whose data is being read.
type pngFrame struct {
	width, height uint32
	bits          uint64 // of a pixel
	interlaced    bool
	data          []byte
	pixels        uint64 // of all frames so far
	inflater      io.ReadCloser
}

func (w *writer) png(data []byte) ([]byte, error) {
	w.out = append(w.out, pngSignature...)
	data = data[len(pngSignature):]
	var frame pngFrame
	seen := map[string]bool{}
	for {
		if len(data) < 12 || uint64(be.Uint32(data)) > uint64(len(data)-12) {
			return nil, errTruncated
		}
		end := 8 + be.Uint32(data)
		kind, body := string(data[4:8]), data[8:end]
		if crc32.ChecksumIEEE(data[4:end]) != be.Uint32(data[end:]) {
			return nil, fmt.Errorf("PNG chunk %q has the wrong checksum", kind)
		}
		data = data[end+4:]
		if !seen["IHDR"] && kind != "IHDR" {
			return nil, errors.New("the PNG does not start with its header")
		}

		repeats := kind == "IDAT" || kind == "fdAT" || kind == "fcTL"
		var err error
		switch {
		case seen[kind] && !repeats:
			err = w.dropPNGChunk(kind, body)
		case kind == "eXIf":
			if exif := w.exif(body); exif != nil {
				w.pngChunk(kind, exif)
			}
			seen[kind] = true
		case kind == "iCCP":
			err = w.pngProfile(body)
			seen[kind] = true
		case fitsPNGChunk(kind, len(body)):
			err = frame.read(kind, body)
			w.pngChunk(kind, body)
			seen[kind] = true
		default:
			err = w.dropPNGChunk(kind, body)
		}
		switch {
		case err != nil:
			return nil, err
		case seen["IEND"] && !seen["IDAT"]:
			return nil, errors.New("the PNG has no pixels")
		case seen["IEND"]:
			return data, nil
		}
	}
}

// fitsPNGChunk is the allowlist: the chunks that decide what is shown, by size.
func fitsPNGChunk(kind string, size int) bool {
	switch kind {
	case "IDAT":
		return true
	case "fdAT":
		return size >= 4
	case "IHDR":
		return size == 13
	case "IEND":
		return size == 0
	case "PLTE":
		return size <= 768 && size%3 == 0
	case "tRNS":
		return size <= 256
	case "sRGB":
		return size == 1
	case "gAMA", "cICP":
		return size == 4
	case "sBIT", "bKGD":
		return size <= 6
	case "acTL":
		return size == 8
	case "pHYs":
		return size == 9
	case "fcTL":
		return size == 26
	case "cHRM":
		return size == 32
	}
	return false
}

func (w *writer) pngChunk(kind string, body []byte) {
	w.out = be.AppendUint32(w.out, uint32(len(body)))
	start := len(w.out)
	w.out = append(append(w.out, kind...), body...)
	w.out = be.AppendUint32(w.out, crc32.ChecksumIEEE(w.out[start:]))
}

func (w *writer) dropPNGChunk(kind string, body []byte) error {
	const ancillary = 0x20
	if kind[0]&ancillary == 0 {
		return fmt.Errorf("critical PNG chunk %q is unknown, repeated or of the wrong size", kind)
	}
	w.Remove(metadata, 12+len(body), false)
	keyword, text, _ := bytes.Cut(body, []byte{0})
	var packed []byte
	switch {
	case kind == "zTXt" && len(text) > 0:
		body, packed = keyword, text[1:]
	case kind == "iTXt" && len(text) > 2 && text[0] == 1:
		// A language and a translated keyword come before the text.
		fields := bytes.SplitN(text[2:], []byte{0}, 3)
		packed = fields[len(fields)-1]
		body = body[:len(body)-len(packed)]
	}
	w.Carry("png metadata", binfile.Text(bytes.Replace(body, []byte{0}, []byte(": "), 1)))
	if packed != nil {
		text, err := binfile.Inflate(packed, &w.budget)
		if err != nil {
			return fmt.Errorf("PNG chunk %q: %w", kind, err)
		}
		w.Carry("png metadata", binfile.Text(text))
	}
	return nil
}

func (w *writer) pngProfile(body []byte) error {
	const ownName = "ICC"
	name, packed, _ := bytes.Cut(body, []byte{0, 0})
	icc, err := binfile.Inflate(packed, &w.budget)
	if err != nil {
		return fmt.Errorf("PNG colour profile: %w", err)
	}
	if string(name) != ownName {
		w.Drop(metadata, name)
	}
	if icc = w.profile(icc); icc != nil {
		w.pngChunk("iCCP", append([]byte(ownName+"\x00\x00"), new(binfile.Deflater).Deflate(icc)...))
	}
	return nil
}

// read follows the chunks that are kept.
func (f *pngFrame) read(kind string, body []byte) error {
	switch kind {
	case "IHDR":
		channels := [7]uint64{0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
		depth, colour := body[8], int(body[9])
		if colour >= len(channels) || channels[colour] == 0 || depth == 0 || depth > 16 || body[12] > 1 {
			return errors.New("the PNG header is invalid")
		}
		f.width, f.height = be.Uint32(body), be.Uint32(body[4:])
		f.bits, f.interlaced = channels[colour]*uint64(depth), body[12] == 1
		return checkSize(f.width, f.height)
	case "IDAT":
		f.data = append(f.data, body...)
	case "fdAT":
		f.data = append(f.data, body[4:]...)
	case "fcTL":
		if err := f.check(); err != nil {
			return err
		}
		f.width, f.height = be.Uint32(body[4:]), be.Uint32(body[8:])
		return checkSize(f.width, f.height)
	case "IEND":
		return f.check()
	}
	return nil
}

// check makes sure that the data is the frame's pixels and nothing more:
// decoders ignore a surplus, so it is a place to hide things.
func (f *pngFrame) check() (err error) {
	if len(f.data) == 0 {
		return nil
	}
	if f.pixels += uint64(f.width) * uint64(f.height); f.pixels > maxPixels {
		return fmt.Errorf("%w: the frames have more than %d pixels", format.ErrLimit, maxPixels)
	}
	packed := bytes.NewReader(f.data)
	f.data = f.data[:0]
	if f.inflater == nil {
		f.inflater, err = zlib.NewReader(packed)
	} else {
		err = f.inflater.(zlib.Resetter).Reset(packed, nil)
	}
	var size int64
	if err == nil {
		size, err = io.Copy(io.Discard, io.LimitReader(f.inflater, f.size()+1))
	}
	if err != nil {
		return fmt.Errorf("PNG pixel data: %w", err)
	}
	if size != f.size() || packed.Len() > 0 {
		return errors.New("the PNG's pixel data does not fit its width and height")
	}
	return nil
}

// size returns the number of bytes in the frame's filtered rows.
func (f *pngFrame) size() int64 {
	type pass struct{ x, y, dx, dy uint64 }
	passes := []pass{{0, 0, 1, 1}}
	if f.interlaced {
		passes = []pass{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}}
	}
	var size uint64
	for _, p := range passes {
		if columns := (uint64(f.width) + p.dx - 1 - p.x) / p.dx; columns > 0 {
			size += (uint64(f.height) + p.dy - 1 - p.y) / p.dy * (1 + (columns*f.bits+7)/8)
		}
	}
	return int64(size)
}
