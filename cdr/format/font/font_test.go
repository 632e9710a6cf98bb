package font

import (
	"bytes"
	"slices"
	"testing"

	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"

	"github.com/skillcdr/skillcdr/cdr/format/internal/formattest"
)

const note = "be brief"

// packed returns a font in each container, with a table that is not on the allowlist if extra is set.
func packed(t testing.TB, extra string) map[string][]byte {
	f := &font{tables: map[string][]byte{}}
	if err := f.readSFNT(goregular.TTF); err != nil {
		t.Fatal(err)
	}
	if extra != "" {
		f.tables["note"] = []byte(extra)
	}
	return map[string][]byte{"woff2": f.writeWOFF2(), "ttf": f.writeSFNT(), "woff": f.writeWOFF()}
}

func TestExtrasAreScannedAndDropped(t *testing.T) {
	clean := packed(t, "")
	for kind, in := range packed(t, note) {
		t.Run(kind, func(t *testing.T) {
			doc, out := formattest.Rebuild(t, Parse, formattest.Source(kind, append(in, "a trailer"...)))
			_, want := formattest.Rebuild(t, Parse, formattest.Source(kind, clean[kind]))
			if !bytes.Equal(out, want) || len(doc.Removed) != 2 {
				t.Errorf("the extras changed the font, or were not reported: %v", doc.Removed)
			}
			for _, s := range []string{note, "a trailer", "Go Regular"} {
				if !formattest.Carries(doc, s) {
					t.Errorf("%q was not handed over", s)
				}
			}
			formattest.Mutate(t, Parse, kind, in, 20)
		})
	}
}

func TestOutlinesAreKept(t *testing.T) {
	_, out := formattest.Rebuild(t, Parse, formattest.Source("a.ttf", goregular.TTF))
	outlines := func(data []byte) (all sfnt.Segments) {
		f, err := sfnt.Parse(data)
		for i := 0; err == nil && i < f.NumGlyphs(); i++ {
			var glyph sfnt.Segments
			glyph, err = f.LoadGlyph(nil, sfnt.GlyphIndex(i), fixed.I(100), nil)
			all = append(all, glyph...)
		}
		if err != nil {
			t.Fatal(err)
		}
		return all
	}
	if !slices.Equal(outlines(out), outlines(goregular.TTF)) {
		t.Error("the outlines differ")
	}
}

func FuzzParse(f *testing.F) {
	// A font without glyphs is small enough to fuzz.
	small := &font{flavour: []byte("OTTO"), tables: map[string][]byte{
		"cmap": make([]byte, 4), "head": make([]byte, 54), "hhea": make([]byte, 36), "hmtx": make([]byte, 4), "maxp": make([]byte, 6),
		"name": []byte("\x00\x00\x00\x01\x00\x12\x00\x01\x00\x00\x00\x00\x00\x01\x00\x01\x00\x00A"),
	}}
	be.PutUint32(small.tables["head"][12:], 0x5f0f3cf5)
	be.PutUint16(small.tables["hhea"][34:], 1)
	formattest.Fuzz(f, Parse, small.writeSFNT(), small.writeWOFF(), small.writeWOFF2())
}
