package pdf

import (
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
	"golang.org/x/text/encoding/charmap"
)

// A font turns the codes in a string into text.
type font struct {
	width int // of a code, in bytes
	text  map[int]string
}

// mappingCost is what one entry of a font's map takes from the budget.
const mappingCost = 32

func (d *document) font(o types.Object) *font {
	ref, shared := o.(types.IndirectRef)
	if f := d.fonts[ref]; f != nil {
		return f
	}
	dict, f := d.dict(o), &font{width: 1, text: map[int]string{}}
	if d.name(dict["Subtype"]) == "Type0" {
		f.width = 2
	}
	code := 0
	for _, item := range d.list(d.dict(dict["Encoding"])["Differences"]) {
		if first, ok := d.resolve(item).(types.Integer); ok {
			code = int(first)
		} else {
			if s := glyphText(d.name(item)); s != "" {
				f.text[code] = s
			}
			code++
		}
		d.spend(mappingCost)
	}
	d.readCharacterMap(f, string(d.decode(dict["ToUnicode"])))
	if shared {
		d.fonts[ref] = f
	}
	return f
}

// glyphText returns what a glyph's name stands for, as far as words need, or "".
func glyphText(name string) string {
	switch name {
	case "space":
		return " "
	case "ff", "fi", "fl", "ffi", "ffl":
		return name
	}
	if r, err := strconv.ParseUint(strings.TrimPrefix(name, "uni"), 16, 16); err == nil && len(name) == len("uni0000") {
		return string(rune(r))
	}
	if len(name) == 1 {
		return name
	}
	return ""
}

func (d *document) readCharacterMap(f *font, source string) {
	var operands []string
	section, listed := "", -1 // listed counts the strings of an open array
	for t := range tokens(source) {
		switch t.kind {
		case 'a':
			section, operands = t.text, nil
		case '[':
			listed = 0
		case ']':
			listed, operands = -1, nil
		case '(':
			if !d.spend(mappingCost) {
				return
			}
			switch {
			case section == "beginbfchar" && len(operands) == 1:
				f.text[codeOf(operands[0])], operands = shifted(t.text, 0), nil
			case section != "beginbfrange" || len(operands) < 2:
				operands = append(operands, t.text)
			case listed >= 0:
				f.text[codeOf(operands[0])+listed] = shifted(t.text, 0)
				listed++
			default:
				first := codeOf(operands[0])
				for code := first; code <= codeOf(operands[1]) && d.spend(mappingCost+len(t.text)); code++ {
					f.text[code] = shifted(t.text, code-first)
				}
				operands = nil
			}
		}
	}
}

// codeOf reads up to two bytes as a number.
func codeOf(s string) (code int) {
	for i := range min(len(s), 2) {
		code = code<<8 | int(s[i])
	}
	return code
}

// shifted decodes UTF-16 with a number added to its last unit.
func shifted(s string, by int) string {
	var units []uint16
	for i := 0; i < len(s); i += 2 {
		units = append(units, uint16(codeOf(s[i:])))
	}
	if len(units) > 0 {
		units[len(units)-1] += uint16(by)
	}
	return string(utf16.Decode(units))
}

// character returns the text of the code that s starts with.
func (f *font) character(s string) string {
	if text, ok := f.text[codeOf(s[:f.width])]; ok {
		return text
	}
	if f.width > 1 || s[0] < ' ' {
		return " "
	}
	return string(charmap.Windows1252.DecodeByte(s[0]))
}
