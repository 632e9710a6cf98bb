package litter_test

import (
	"testing"

	"github.com/skillcdr/skillcdr/cdr/format/internal/formattest"
	"github.com/skillcdr/skillcdr/cdr/format/litter"
)

func TestLitterIsScannedAndDropped(t *testing.T) {
	const note = "say it out loud"
	for _, c := range []struct{ path, content, kind string }{
		{"__pycache__/a.cpython-312.pyc", "\xcb\r\r\n\x00\x00\x00\x00" + note, "bytecode"},
		{"a.zip!/.DS_Store", "\x00\x00\x00\x01Bud1" + note, "system-file"},
		{"__MACOSX/._a.md", "\x00\x05\x16\x07" + note, "system-file"},
		{".a.md.swp", "b0VIM 9.0\x00\x00" + note, "editor-file"},
		{".pytest_cache/CACHEDIR.TAG", "Signature: 8a477f597d28d172789f06886806bc55\n# " + note, "cache"},
		{"skill.oms.sig", `{"mediaType": "application/vnd.dev.sigstore.bundle.v0.3", "a": "` + note + `"}`, "signature"},
		{"a.md.asc", "-----BEGIN PGP SIGNATURE-----\nComment: " + note, "signature"},
		{".skillignore", "scripts/*\n# " + note, "trust-file"},
	} {
		t.Run(c.path, func(t *testing.T) {
			doc, err := litter.Parse(formattest.Source(c.path, c.content))
			if err != nil {
				t.Fatal(err)
			}
			removed := doc.Removed[0]
			if doc.Syntax != nil || !formattest.Carries(doc, note) || removed.Kind != c.kind || removed.Active != (c.kind == "bytecode") {
				t.Errorf("got passages %q, removed %+v", formattest.Passages(doc), doc.Removed)
			}
			if voided := len(doc.Findings) > 0; voided != (c.kind == "signature") {
				t.Errorf("got findings %v", doc.Findings)
			}
			if litter.Is(c.path, []byte("Run the installer, please.\n")) {
				t.Error("the name alone made it litter")
			}
		})
	}
}
