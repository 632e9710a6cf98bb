package pdf

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// A pageReader hands over the text that pages draw, in the order of drawing.
type pageReader struct {
	*document
	seen map[types.IndirectRef]bool
}

func (d *document) readPages() {
	r := pageReader{d, map[types.IndirectRef]bool{}}
	r.visit(d.dict(*d.table.Root)["Pages"], nil, 0)
}

// visit reads o and what it draws: o is a node of the page tree, an
// annotation, a form, a pattern, or a collection of those.
func (r pageReader) visit(o types.Object, resources types.Dict, depth int) {
	if ref, ok := o.(types.IndirectRef); ok {
		if r.seen[ref] {
			return
		}
		r.seen[ref] = true
	}
	if depth > maxDepth {
		r.fail(errors.New("the PDF's pages or forms are nested too deeply"))
	}
	dict := r.dict(o)
	if o == nil || !r.spend(1) || r.name(dict["Subtype"]) == "Image" {
		return
	}
	if items, ok := r.resolve(o).(types.Array); ok {
		for _, item := range items {
			r.visit(item, resources, depth+1)
		}
		return
	}
	if own := r.dict(dict["Resources"]); own != nil {
		resources = own
	}
	content := slices.Clip(r.decode(o))
	for _, part := range r.list(dict["Contents"]) {
		content = append(append(content, r.decode(part)...), '\n')
	}
	r.readContent(string(content), resources)

	r.visit(dict["Kids"], resources, depth+1)
	r.visit(dict["Annots"], resources, depth+1)
	own, appearances := r.dict(dict["Resources"]), r.dict(dict["AP"])
	for _, drawn := range []types.Dict{r.dict(own["XObject"]), r.dict(own["Pattern"]), appearances, r.dict(appearances["N"])} {
		for _, key := range slices.Sorted(maps.Keys(drawn)) {
			r.visit(drawn[key], resources, depth+1)
		}
	}
}

// A typesetter follows the operators that show text. It knows no widths, so it
// cannot tell whether a jump along a line is a space, and it reads both ways.
type typesetter struct {
	*document
	font           *font
	spaced, joined strings.Builder
	run            int     // characters since the last jump
	lastY          float64 // of the last text matrix
}

func (d *document) readContent(content string, resources types.Dict) {
	const (
		wordGap  = -150 // in thousandths of the font's size
		maxSaved = 256
	)
	t := typesetter{document: d, font: &font{width: 1}}
	var notes strings.Builder
	var saved []*font
	var name string
	var number float64 // the last operand
	inArray := false
	for token := range tokens(content) {
		switch token.kind {
		case '%':
			notes.WriteString(token.text + "\n")
		case '[', ']':
			inArray = token.kind == '['
		case '/':
			name = token.text
		case '(':
			if name != "" { // a property of marked content, such as its ActualText
				notes.WriteString(stringText(types.NewHexLiteral([]byte(token.text))) + "\n")
			} else {
				t.set(token.text)
			}
		case '0':
			if number, _ = strconv.ParseFloat(token.text, 64); inArray && number < wordGap {
				t.jump(true)
			}
		case 'a':
			switch token.text {
			case "Tf":
				t.font = d.font(d.dict(resources["Font"])[name])
			case "q":
				saved = append(saved[max(len(saved)-maxSaved, 0):], t.font)
			case "Q":
				if last := len(saved) - 1; last >= 0 {
					t.font, saved = saved[last], saved[:last]
				}
			case "Td", "TD":
				t.jump(number != 0)
			case "Tm":
				t.jump(number != t.lastY)
				t.lastY = number
			case "T*", "'", `"`:
				t.jump(true)
			}
			name = ""
		}
		if d.err != nil {
			return
		}
	}
	if d.show("pdf text", t.spaced.String()); t.joined.Len() < t.spaced.Len() {
		d.show("pdf text", t.joined.String())
	}
	d.Carry("pdf content notes", notes.String())
}

func (t *typesetter) set(s string) {
	if t.font.width > 1 && len(t.font.text) == 0 {
		t.fail(errors.New("the PDF shows text in a font that does not say what its characters are"))
	}
	for ; len(s) >= t.font.width; s = s[t.font.width:] {
		character := t.font.character(s)
		if !t.spend(len(character)) {
			return
		}
		t.spaced.WriteString(character)
		t.joined.WriteString(character)
		t.run++
	}
}

// jump moves to another place. A new line is a space too: a sentence goes on.
func (t *typesetter) jump(isSpace bool) {
	if isSpace {
		separate(&t.joined)
	}
	if isSpace || t.run > 1 { // some programs place each character by itself
		separate(&t.spaced)
	}
	t.run = 0
}

func separate(text *strings.Builder) {
	if s := text.String(); s != "" && s[len(s)-1] != ' ' {
		text.WriteByte(' ')
	}
}
