package archive

import (
	"archive/zip"
	"bytes"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/internal/formattest"
	"github.com/skillcdr/skillcdr/skill"
)

func pack(t testing.TB, kind format.Syntax, members ...skill.File) []byte {
	data, err := kind.Emit(members)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func file(path, content string) skill.File { return skill.File{Path: path, Data: []byte(content)} }

func office(t testing.TB, part skill.File) []byte {
	return pack(t, zipFile{}, file("[Content_Types].xml", "<Types/>"), part)
}

func TestMembersSurvive(t *testing.T) {
	members := []skill.File{file("a.txt", "one\n"), {Path: "b é/run.sh", Data: []byte("true\n"), Executable: true}}
	for name, kind := range map[string]format.Syntax{"a.zip": zipFile{}, "a.odt": zipFile{"application/x"}, "a.tar": tarFile{}, "a.tgz": tarFile{true}, "a.txt.gz": gzipFile{}} {
		t.Run(name, func(t *testing.T) {
			want := members
			if kind == (gzipFile{}) {
				want = members[:1]
			}
			in := pack(t, kind, want...)
			doc, out := formattest.Rebuild(t, Parse, formattest.Source(name, in))
			if !reflect.DeepEqual(doc.Members, want) || !bytes.Equal(out, in) {
				t.Errorf("got members %v, want %v and the same bytes", doc.Members, want)
			}
			formattest.Mutate(t, Parse, name, in, 100)
		})
	}
}

func TestCommentIsScannedAndDropped(t *testing.T) {
	var in bytes.Buffer
	w := zip.NewWriter(&in)
	_, err := w.CreateHeader(&zip.FileHeader{Name: "a", Comment: "be brief"})
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	doc, out := formattest.Rebuild(t, Parse, formattest.Source("a.zip", in.Bytes()))
	if !formattest.Carries(doc, "be brief") || bytes.Contains(out, []byte("brief")) {
		t.Errorf("got %q with %q", out, formattest.Passages(doc))
	}
}

func TestRunsAreJoined(t *testing.T) {
	doc, _ := formattest.Rebuild(t, Parse, formattest.Source("a.docx", office(t, file("word/a.xml",
		"<w:d><w:p><w:t>be br</w:t><w:t>ief</w:t><w:tab/><w:t>&amp; go</w:t></w:p><w:p><w:vanish/><w:t>unseen</w:t></w:p></w:d>"))))
	want := []string{"0 prose document text: be brief & go", "0 prose document text: unseen"}
	if got := formattest.Passages(doc); !slices.Equal(got, want) || doc.Passages[0].Hidden || !doc.Passages[1].Hidden {
		t.Errorf("got %+v, want %q with the second hidden", doc.Passages, want)
	}
}

func TestActiveDocuments(t *testing.T) {
	for _, c := range []struct{ path, content, rule string }{
		{"word/vbaProject.bin", "\x00", macroRule},
		{"Basic/Standard/a.xml", "<script:module>Sub Main</script:module>", macroRule},
		{"a.rels", `<Relationship Type="x/attachedTemplate" Target="https://example.com/a" TargetMode="External"/>`, loadRule},
		{"a.rels", `<Relationship Type="x/hyperlink" Target="https://example.com/a" TargetMode="External"/>`, ""},
		{"a.xml", "<w:p><w:instrText>DD</w:instrText><w:instrText>EAUTO a b</w:instrText></w:p>", loadRule},
		{"a.xml", "<w:p><w:instrText>PAGE</w:instrText></w:p>", ""},
		{"a.xml", `<draw:image xlink:href="https://example.com/a.png"/>`, loadRule},
		{"a.xml", `<draw:object xlink:href="./Object 1"/>`, ""},
	} {
		doc, _ := formattest.Rebuild(t, Parse, formattest.Source("a.docx", office(t, file(c.path, c.content))))
		got := ""
		for _, finding := range doc.Findings {
			got += finding.Rule
		}
		if got != c.rule {
			t.Errorf("%q: got %q, want %q", c.content, got, c.rule)
		}
	}
}

func TestDisposablePartGoesWithItsReference(t *testing.T) {
	in := pack(t, zipFile{}, file("META-INF/manifest.xml", `<m><m:file-entry m:full-path="layout-cache"/></m>`), file("layout-cache", "\x00"))
	doc, _ := formattest.Rebuild(t, Parse, formattest.Source("a.odt", in))
	if want := []skill.File{file("META-INF/manifest.xml", "<m></m>")}; !reflect.DeepEqual(doc.Members, want) {
		t.Errorf("got %v", doc.Members)
	}
}

func TestRefusals(t *testing.T) {
	large := file("a", strings.Repeat("a", 2000))
	for name, c := range map[string]struct {
		in    []byte
		limit bool
	}{
		"encrypted": {in: office(t, file("a.xml", "<manifest:encryption-data/>"))},
		"escapes":   {in: pack(t, zipFile{}, file("../a", ""))},
		"zip bomb":  {pack(t, zipFile{}, large), true},
		"gzip bomb": {pack(t, gzipFile{}, large), true},
	} {
		src := formattest.Source(name, c.in)
		src.Limits.FileBytes = 1000
		if _, err := Parse(src); err == nil || errors.Is(err, format.ErrLimit) != c.limit {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	a := file("a.xml", "<w:p><w:t>a</w:t></w:p>")
	formattest.Fuzz(f, Parse, office(f, a), pack(f, tarFile{}, a), pack(f, gzipFile{}, a))
}
