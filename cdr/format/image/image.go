// Package image rebuilds PNG, JPEG, GIF and WebP files.
//
// A file is written again from an allowlist of chunks, each checked against
// the size that its kind has. Pixel data is copied, never encoded again. Of the
// metadata only the orientation and the numbers of a colour profile are kept;
// the rest, and any bytes after the image, is scanned and dropped.
package image

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/internal/binfile"
)

const (
	maxPixels   = 64 << 20 // of an image; of all frames together for a PNG, which is inflated
	maxMetadata = 8 << 20  // bytes of compressed metadata, once expanded
)

// The kinds of removal.
const (
	metadata      = "image-metadata"
	trailingBytes = "trailing-bytes"
)

var (
	be = binary.BigEndian
	le = binary.LittleEndian

	errTruncated = errors.New("the image is cut short")
)

// Is reports whether data starts as an image that [Parse] reads.
func Is(data []byte) bool { return rebuilderFor(data) != nil }

// Parse is the [format.Parser] for images.
func Parse(src format.Source) (*format.Document, error) {
	rebuild := rebuilderFor(src.Data)
	if rebuild == nil {
		return nil, errors.New("not a PNG, JPEG, GIF or WebP image")
	}
	w := &writer{out: make([]byte, 0, len(src.Data)), budget: maxMetadata}
	rest, err := rebuild(w, src.Data)
	if err != nil {
		return nil, err
	}
	w.Drop(trailingBytes, rest)
	w.Keep("image data", w.out)
	w.Unchecked = []string{"pixels were not read for text"}
	w.Syntax = binfile.Rebuilt(w.out)
	return &w.Document, nil
}

// A writer collects the chunks that are kept and accounts for the others.
type writer struct {
	binfile.Report
	out    []byte
	budget int64 // what is left of maxMetadata
}

// A rebuilder writes the image at the start of data and returns what follows it.
type rebuilder func(w *writer, data []byte) (rest []byte, err error)

func rebuilderFor(data []byte) rebuilder {
	switch {
	case hasPrefix(data, pngSignature):
		return (*writer).png
	case hasPrefix(data, "\xff\xd8\xff"):
		return (*writer).jpeg
	case hasPrefix(data, "GIF87a"), hasPrefix(data, "GIF89a"):
		return (*writer).gif
	case len(data) >= 12 && hasPrefix(data, "RIFF") && hasPrefix(data[8:], "WEBP"):
		return (*writer).webp
	}
	return nil
}

func hasPrefix(data []byte, prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) }

func checkSize(width, height uint32) error {
	if uint64(width)*uint64(height) > maxPixels {
		return fmt.Errorf("%w: %d by %d is more than %d pixels", format.ErrLimit, width, height, maxPixels)
	}
	return nil
}
