package font

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// isKept is the allowlist of tables. "SVG " is not on it, because it holds
// documents; a font that has it also has plain outlines.
func isKept(tag string) bool {
	switch tag {
	case "cmap", "head", "hhea", "hmtx", "maxp", "name", "OS/2", "post", "vhea", "vmtx", "VORG",
		"glyf", "loca", "cvt ", "fpgm", "prep", "gasp", "hdmx", "LTSH", "VDMX", "CFF ", "CFF2",
		"BASE", "GDEF", "GPOS", "GSUB", "JSTF", "MATH", "kern",
		"avar", "cvar", "fvar", "gvar", "HVAR", "MVAR", "STAT", "VVAR",
		"COLR", "CPAL", "CBDT", "CBLC", "EBDT", "EBLC", "EBSC", "sbix",
		"ankr", "feat", "kerx", "morx", "trak", "Feat", "Glat", "Gloc", "Silf", "Sill":
		return true
	}
	return false
}

// validate checks the tables that give the font its structure against each
// other, and cuts each to the size that the others imply.
func (f *font) validate() error {
	for _, tag := range []string{"cmap", "head", "hhea", "hmtx", "maxp", "name"} {
		if len(f.tables[tag]) < 4 {
			return fmt.Errorf("the font has no %q table", tag)
		}
	}
	maxpSize := 6
	if be.Uint16(f.tables["maxp"]) == 1 {
		maxpSize = 32
	}
	if err := errors.Join(f.fit("head", 54), f.fit("hhea", 36), f.fit("maxp", maxpSize)); err != nil {
		return err
	}
	if be.Uint32(f.tables["head"][12:]) != 0x5f0f3cf5 {
		return errors.New("the font's header is invalid")
	}
	glyphs, metrics := int(be.Uint16(f.tables["maxp"][4:])), int(be.Uint16(f.tables["hhea"][34:]))
	if err := errors.Join(f.fit("hmtx", 4*metrics+2*max(glyphs-metrics, 0)), f.fitOutlines(glyphs), f.packNames()); err != nil {
		return err
	}
	for _, tag := range f.tags() {
		if tag != "name" {
			f.Keep("font table", f.tables[tag])
		}
	}
	return nil
}

func (f *font) fit(tag string, size int) error {
	if _, ok := f.transformed[tag]; ok {
		return nil
	}
	table := f.tables[tag]
	if len(table) < size {
		return fmt.Errorf("the font's %q table is cut short", tag)
	}
	f.dropSlack(table[size:])
	f.tables[tag] = table[:size]
	return nil
}

func (f *font) fitOutlines(glyphs int) error {
	_, transformed := f.transformed["loca"]
	if _, ok := f.tables["glyf"]; !ok || transformed {
		return nil
	}
	width := 2
	if be.Uint16(f.tables["head"][50:]) != 0 {
		width = 4
	}
	if err := f.fit("loca", (glyphs+1)*width); err != nil {
		return err
	}
	end := 0
	for entry := range slices.Chunk(f.tables["loca"], width) {
		offset := 2 * int(be.Uint16(entry))
		if width == 4 {
			offset = int(be.Uint32(entry))
		}
		if offset < end {
			return errors.New("the font's glyphs are out of order")
		}
		end = offset
	}
	return f.fit("glyf", end)
}

// packNames writes the name table again from its records and hands over their text.
func (f *font) packNames() error {
	const header, recordSize, macintosh = 6, 12, 1
	errNames := errors.New("the font's names are invalid")
	table := f.tables["name"]
	if len(table) < header || be.Uint16(table) != 0 {
		return errNames
	}
	end, storage := header+recordSize*int(be.Uint16(table[2:])), int(be.Uint16(table[4:]))
	if end > storage || storage > len(table) {
		return errNames
	}
	out, unused := slices.Clone(table[:end]), slices.Clone(table)
	be.PutUint16(out[4:], uint16(end))
	var packed []byte
	var text strings.Builder
	placed := map[string]int{}
	for record := range slices.Chunk(out[header:], recordSize) {
		length, offset := int(be.Uint16(record[8:])), storage+int(be.Uint16(record[10:]))
		if offset+length > len(table) {
			return errNames
		}
		name := table[offset:][:length]
		clear(unused[offset:][:length])
		at, ok := placed[string(name)]
		if !ok {
			if at = len(packed); at > math.MaxUint16 {
				return errNames
			}
			placed[string(name)] = at
			packed = append(packed, name...)
			encoding := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
			if be.Uint16(record) == macintosh {
				encoding = charmap.Macintosh
			}
			decoded, err := encoding.NewDecoder().Bytes(name)
			if err != nil {
				return errNames
			}
			text.Write(decoded)
			text.WriteByte('\n')
		}
		be.PutUint16(record[10:], uint16(at))
	}
	f.dropSlack(unused[end:])
	f.Carry("font names", text.String())
	f.tables["name"] = append(out, packed...)
	return nil
}
