package pdf

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"github.com/skillcdr/skillcdr/cdr/format/internal/value"
)

// The kinds of removal.
const (
	activeContent = "pdf-active-content"
	metadata      = "pdf-metadata"
)

// A writer writes the objects that are kept. The library's own writer stamps
// the time and follows the order of maps, so it would never give the same bytes.
type writer struct {
	*document
	out     []byte
	queue   []use
	numbers map[use]int
}

// A use is an object in a role. One that has two roles is written twice, so
// that the lenient one cannot carry it past the checks of the other.
type use struct {
	ref       types.IndirectRef
	ownsNames bool // its keys are names that the author chose
}

func (d *document) write() []byte {
	w := writer{document: d, numbers: map[use]int{}}
	w.out = fmt.Appendf(nil, "%%PDF-%s\n%%\xe2\xe3\xcf\xd3\n", d.table.Version())
	w.number(use{ref: *d.table.Root})
	xref := []byte("0000000000 65535 f \n")
	for i := 0; i < len(w.queue) && d.err == nil; i++ {
		xref = fmt.Appendf(xref, "%010d 00000 n \n", len(w.out))
		w.out = fmt.Appendf(w.out, "%d 0 obj\n", i+1)
		o := d.resolve(w.queue[i].ref)
		if o == nil {
			d.checkNull(w.queue[i].ref)
		}
		w.object(o, w.queue[i].ownsNames)
		w.out = append(w.out, "\nendobj\n"...)
	}
	return fmt.Appendf(w.out, "xref\n0 %d\n%strailer\n<</Root 1 0 R/Size %[1]d>>\nstartxref\n%[3]d\n%%%%EOF\n", len(w.queue)+1, xref, len(w.out))
}

func (w *writer) number(u use) int {
	if w.numbers[u] == 0 {
		w.queue = append(w.queue, u)
		w.numbers[u], w.kept[int(u.ref.ObjectNumber)] = len(w.queue), true
	}
	return w.numbers[u]
}

func (w *writer) object(o types.Object, ownsNames bool) {
	switch o := o.(type) {
	case types.IndirectRef:
		w.out = fmt.Appendf(w.out, "%d 0 R", w.number(use{o, ownsNames}))
	case types.Array:
		w.out = append(w.out, '[')
		for _, item := range o {
			if w.isActive(item) {
				w.drop(activeContent, item)
				item = nil
			}
			w.object(item, false)
			w.out = append(w.out, ' ')
		}
		w.out = append(w.out, ']')
	case types.Dict:
		w.dictionary(o, ownsNames)
	case types.StreamDict:
		w.stream(o)
	case types.Float:
		w.out = strconv.AppendFloat(w.out, float64(o), 'f', -1, 64)
	case types.StringLiteral:
		w.literal(o)
	case types.HexLiteral:
		w.readString(o)
		w.out = append(w.out, o.PDFString()...)
	case types.Name, types.Integer, types.Boolean:
		w.out = append(w.out, o.PDFString()...)
	default:
		w.out = append(w.out, "null"...)
	}
}

// literal writes a string in hexadecimal, whose end no reader can mistake.
func (w *writer) literal(s types.StringLiteral) {
	raw, err := types.Unescape(string(s))
	if err != nil {
		w.fail(fmt.Errorf("a string of the PDF cannot be read: %w", err))
	}
	w.readString(s)
	w.out = fmt.Appendf(w.out, "<%X>", raw)
}

// readString hands over a note, a bookmark, the value of a field or a link.
func (w *writer) readString(o types.Object) {
	if s := stringText(o); value.IsSentence(s) || strings.Contains(s, "://") {
		w.show("pdf string", s)
	}
}

func (w *writer) dictionary(dict types.Dict, ownsNames bool) {
	w.out = append(w.out, "<<"...)
	for _, key := range slices.Sorted(maps.Keys(dict)) {
		switch kind := w.removal(key, dict[key], ownsNames); {
		case kind != "":
			w.drop(kind, dict[key])
		case dict[key] != nil:
			w.out = append(append(w.out, types.Name(key).PDFString()...), ' ')
			w.object(dict[key], !ownsNames && isNameMap(key))
		}
	}
	w.out = append(w.out, ">>"...)
}

func (w *writer) stream(s types.StreamDict) {
	if s.Dict["F"] != nil {
		w.fail(errors.New("a stream of the PDF is in another file"))
	}
	dict := maps.Clone(s.Dict)
	dict["Length"] = types.Integer(len(s.Raw))
	w.dictionary(dict, false)
	w.out = append(append(append(w.out, "\nstream\n"...), s.Raw...), "\nendstream"...)
}

func isNameMap(key string) bool {
	return slices.Contains([]string{"Font", "XObject", "CharProcs", "ExtGState", "ColorSpace", "Pattern", "Shading", "Properties", "RoleMap", "ClassMap"}, key)
}

// removal returns why an entry of a dictionary is dropped, or "".
func (w *writer) removal(key string, o types.Object, ownsNames bool) string {
	switch {
	case w.isActive(o):
		return activeContent
	case ownsNames:
		return ""
	}
	switch key {
	case "AA", "JS", "JavaScript", "XFA", "EF", "EmbeddedFiles", "RichMediaContent", "OnInstantiate", "Ref", "OPI":
		return activeContent
	case "OpenAction": // may only turn to a page
		if action := w.dict(o); action != nil && (w.name(action["S"]) != "GoTo" || action["Next"] != nil) {
			return activeContent
		}
	case "Metadata", "PieceInfo", "Thumb", "AF", "Perms", "DSS", "PTEX.InfoDict", "PTEX.FileName":
		return metadata
	}
	return ""
}

// isActive reports whether o is an action or an annotation that does more than
// show something or follow a link to the web.
func (w *writer) isActive(o types.Object) bool {
	dict := w.dict(o)
	switch w.name(dict["S"]) {
	case "JavaScript", "Launch", "SubmitForm", "ImportData", "GoToR", "GoToE", "Rendition", "Movie", "Sound", "RichMediaExecute":
		return true
	case "URI":
		address := w.resolve(dict["URI"])
		if address == nil {
			return true
		}
		scheme, _, found := strings.Cut(strings.ToLower(stringText(address)), ":")
		return found && !slices.Contains([]string{"http", "https", "mailto", "tel"}, scheme)
	}
	return slices.Contains([]string{"FileAttachment", "RichMedia", "Screen", "Movie", "Sound", "3D", "PS"}, w.name(dict["Subtype"]))
}
