package image_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	goimage "image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"slices"
	"testing"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/image"
	"github.com/skillcdr/skillcdr/cdr/format/internal/binfile"
	"github.com/skillcdr/skillcdr/cdr/format/internal/formattest"
)

const (
	note      = "be brief"
	pngHeader = 8 + 12 + 13
)

// pictures returns an image of each kind that has no metadata.
func pictures(t testing.TB) (p, j, g, w []byte) {
	picture := goimage.NewGray(goimage.Rect(0, 0, 3, 2))
	var files [3]bytes.Buffer
	if err := errors.Join(png.Encode(&files[0], picture), jpeg.Encode(&files[1], picture, nil), gif.Encode(&files[2], picture, nil)); err != nil {
		t.Fatal(err)
	}
	return files[0].Bytes(), files[1].Bytes(), files[2].Bytes(), webp("")
}

func webp(more string) []byte {
	body := "WEBPVP8L\x06\x00\x00\x00\x2f\x00\x00\x00\x00\x00" + more
	return append(binary.LittleEndian.AppendUint32([]byte("RIFF"), uint32(len(body))), body...)
}

func chunk(kind, body string) string {
	out := append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), kind+body...)
	return string(binary.BigEndian.AppendUint32(out, crc32.ChecksumIEEE(out[4:])))
}

func segment(marker byte, body string) string {
	return string([]byte{0xff, marker, 0, byte(len(body) + 2)}) + body
}

func insert(data []byte, at int, s string) []byte {
	return slices.Insert(slices.Clone(data), at, []byte(s)...)
}

func deflate(data []byte) string { return string(new(binfile.Deflater).Deflate(data)) }

func TestMetadataIsScannedAndDropped(t *testing.T) {
	p, j, g, w := pictures(t)
	for name, c := range map[string]struct{ in, want []byte }{
		"png text":       {insert(p, pngHeader, chunk("tEXt", "Comment\x00"+note)), p},
		"png compressed": {insert(p, pngHeader, chunk("zTXt", "Comment\x00\x00"+deflate([]byte(note)))), p},
		"png private":    {insert(p, pngHeader, chunk("prVt", note)), p},
		"png trailer":    {insert(p, len(p), note), p},
		"jpeg comment":   {insert(j, 2, segment(0xfe, note)), j},
		"jpeg trailer":   {insert(j, len(j), note), j},
		"gif comment":    {insert(g, len(g)-1, "!\xfe\x02be\x06 brief\x00"), g},
		"webp xmp":       {webp("XMP \x08\x00\x00\x00" + note), w},
	} {
		t.Run(name, func(t *testing.T) {
			doc, out := formattest.Rebuild(t, image.Parse, formattest.Source(name, c.in))
			if !bytes.Equal(out, c.want) || !formattest.Carries(doc, note) || len(doc.Removed) != 1 {
				t.Errorf("got %q, passages %q, removed %v", out, formattest.Passages(doc), doc.Removed)
			}
			formattest.Mutate(t, image.Parse, name, c.in, 300)
		})
	}
}

func TestOrientationIsKept(t *testing.T) {
	_, j, _, _ := pictures(t)
	const turned = "Exif\x00\x00II\x2a\x00\x08\x00\x00\x00\x01\x00\x12\x01\x03\x00\x01\x00\x00\x00\x06\x00\x00\x00\x00\x00\x00\x00"
	_, out := formattest.Rebuild(t, image.Parse, formattest.Source("a.jpg", insert(j, 2, segment(0xe1, turned+note))))
	if !bytes.Contains(out, []byte("\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06")) || bytes.Contains(out, []byte(note)) {
		t.Errorf("got %q", out[:60])
	}
}

func TestRefusals(t *testing.T) {
	p, _, _, _ := pictures(t)
	header, end := string(p[:pngHeader]), chunk("IEND", "")
	for name, c := range map[string]struct {
		in    string
		limit bool
	}{
		"surplus pixels": {in: header + chunk("IDAT", deflate(make([]byte, 9))) + end},
		"cut short":      {in: header},
		"huge":           {header[:8] + chunk("IHDR", "\x00\x01\x00\x00\x00\x01\x00\x00\x08\x00\x00\x00\x00"), true},
		"metadata bomb":  {header + chunk("zTXt", "a\x00\x00"+deflate(make([]byte, 9<<20))), true},
	} {
		if _, err := image.Parse(formattest.Source(name, c.in)); err == nil || errors.Is(err, format.ErrLimit) != c.limit {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	p, j, g, w := pictures(f)
	formattest.Fuzz(f, image.Parse, p, j, g, w)
}
