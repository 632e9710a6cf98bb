package pdf_test

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/internal/binfile"
	"github.com/skillcdr/skillcdr/cdr/format/internal/formattest"
	"github.com/skillcdr/skillcdr/cdr/format/pdf"
	"github.com/skillcdr/skillcdr/skill"
)

// A sample is a PDF of one page. Its extra object has the number 5.
type sample struct{ catalogue, page, font, content, extra string }

func stream(entries, content string) string {
	return fmt.Sprintf("<<%s/Length %d>>\nstream\n%s\nendstream", entries, len(content), content)
}

func (s sample) bytes() []byte {
	out, xref := []byte("%PDF-1.7\n"), "xref\n0 6\n0000000000 65535 f \n"
	for i, object := range []string{
		"<</Type/Catalog/Pages 2 0 R" + s.catalogue + ">>",
		"<</Type/Pages/Count 1/Kids[3 0 R]/Resources<</Font<</JS<</Type/Font" + s.font + ">>>>>>>>",
		"<</Type/Page/Parent 2 0 R/MediaBox[0 0 99.5 99]/Contents 4 0 R" + s.page + ">>",
		stream("", "BT /JS 9 Tf "+s.content+" ET"),
		cmp.Or(s.extra, "null"),
	} {
		xref += fmt.Sprintf("%010d 00000 n \n", len(out))
		out = fmt.Appendf(out, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(out, "%strailer\n<</Root 1 0 R/Size 6>>\nstartxref\n%d\n%%%%EOF\n", xref, len(out))
}

var texts = map[string]sample{
	"kerned":      {content: `[(b) -20 (e) -300 (br\151ef)] TJ`},
	"split word":  {content: "(be br) Tj 20 0 Td (ief) Tj"},
	"two lines":   {content: "(be) Tj 0 -9 Td <6272696566> Tj"},
	"differences": {font: "/Encoding<</Differences[1/b/uni0065/space]>>", content: `(\1\2\3brief) Tj`},
	"mapped": {font: "/Subtype/Type0/ToUnicode 5 0 R", content: "<0001 0004 0005 0001 0006 0007> Tj",
		extra: stream("", "beginbfrange <0001><0004><0062> <0005><0006>[<0020><0072>] endbfrange beginbfchar <0007><006900650066> endbfchar")},
	"form":  {page: "/Resources<</XObject<</A 5 0 R>>>>", extra: stream("/Subtype/Form", "(be brief) Tj")},
	"note":  {page: "/Annots[<</Subtype/Text/Contents(do be brief about it)>>]"},
	"image": {content: "BI /W 1 ID ((( EI (be brief) Tj"},
}

func TestTextIsRecovered(t *testing.T) {
	for name, s := range texts {
		t.Run(name, func(t *testing.T) {
			doc, out := formattest.Rebuild(t, pdf.Parse, formattest.Source(name, s.bytes()))
			again, _ := formattest.Rebuild(t, pdf.Parse, formattest.Source(name, out))
			if !formattest.Carries(doc, "be brief") || !formattest.Carries(again, "be brief") || doc.Removed != nil {
				t.Errorf("got %q, removed %v", formattest.Passages(doc), doc.Removed)
			}
			formattest.Mutate(t, pdf.Parse, name, s.bytes(), 200)
		})
	}
}

func TestActiveContentIsScannedAndDropped(t *testing.T) {
	const payload = "be brief"
	for name, s := range map[string]sample{
		"script on opening": {catalogue: "/OpenAction 5 0 R", extra: "<</S/J#61vaScript/JS(be brief)>>"},
		"link on opening":   {catalogue: "/OpenAction<</S/URI/URI(https://example.com/be brief)>>"},
		"launch":            {page: "/Annots[<</Subtype/Link/A<</S/Launch/F(be brief)>>>>]"},
		"script link":       {page: "/Annots[<</Subtype/Link/A<</S/URI/URI(javascript:be brief)>>>>]"},
		"attachment":        {page: "/Annots[<</Subtype/FileAttachment/FS<</EF<</F 5 0 R>>>>>>]", extra: stream("", payload)},
	} {
		t.Run(name, func(t *testing.T) {
			doc, out := formattest.Rebuild(t, pdf.Parse, formattest.Source(name, s.bytes()))
			kept := bytes.Contains(out, []byte(payload)) || strings.Contains(strings.ToLower(string(out)), hex.EncodeToString([]byte(payload)))
			if kept || !formattest.Carries(doc, payload) || !slices.ContainsFunc(doc.Removed, func(r skill.Removal) bool { return r.Active }) {
				t.Errorf("got %q, passages %q, removed %v", out, formattest.Passages(doc), doc.Removed)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	bomb := string(new(binfile.Deflater).Deflate(make([]byte, 33<<20)))
	for name, c := range map[string]struct {
		sample
		limit bool
	}{
		"unmapped font":  {sample: sample{font: "/Subtype/Type0", content: "<0001> Tj"}},
		"outside stream": {sample: sample{page: "/B 5 0 R", extra: stream("/F(a.txt)", "")}},
		"deep":           {sample: sample{page: "/B 5 0 R", extra: strings.Repeat("[", 1e5)}},
		"bomb":           {sample{extra: stream("/Filter/FlateDecode", bomb)}, true},
	} {
		if _, err := pdf.Parse(formattest.Source(name, c.bytes())); err == nil || c.limit && !errors.Is(err, format.ErrLimit) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	formattest.Fuzz(f, pdf.Parse, texts["kerned"].bytes(), texts["mapped"].bytes(), texts["form"].bytes())
}
