package format_test

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skillcdr/skillcdr/cdr"
	"github.com/skillcdr/skillcdr/cdr/format/internal/formattest"
	"github.com/skillcdr/skillcdr/cdr/intent"
	"github.com/skillcdr/skillcdr/policy"
	"github.com/skillcdr/skillcdr/skill"
)

// rebuild returns a file as it would be delivered, or nil and the reason why it would not be.
func rebuild(t *testing.T, name string, data []byte) (rebuilt []byte, refusal string) {
	t.Helper()
	parse := func(b *skill.Bundle) *intent.Model {
		m, err := intent.Parse(t.Context(), b, policy.Default(), nil)
		if err != nil {
			t.Fatal(err)
		}
		return m
	}
	model := parse(skill.NewBundle("sample", []skill.File{{Path: filepath.Base(name), Data: data}}, nil))
	for f := range model.All() {
		if f.Unparsed {
			return nil, f.Path + ": " + f.Log.Findings[0].Message
		}
	}
	c := cdr.Rebuild(model)
	if len(c.Bundle.Files()) == 0 {
		return nil, "it was dropped or not rebuilt"
	}
	if findings := cdr.Unsettled(parse(c.Bundle), model); findings != nil {
		t.Errorf("%s: %v", name, findings)
	}
	return c.Bundle.Files()[0].Data, ""
}

// view returns what an outside program makes of a file.
func view(t *testing.T, name string, data []byte) []byte {
	t.Helper()
	dir := t.TempDir()
	file := write(t, dir, "a"+path.Ext(name), data)
	switch path.Ext(name) {
	case ".png", ".jpg", ".jpeg", ".gif", ".webp":
		return formattest.Run(t, nil, "convert", file, "-auto-orient", "-coalesce", "rgba:-")
	case ".ttf", ".otf", ".woff", ".woff2":
		return append(formattest.Run(t, nil, "fc-scan", "--format", "%{fullname} %{charset}", file),
			formattest.Run(t, nil, "convert", "-font", file, "-pointsize", "24", "label:Sphinx of black quartz 0123", "gray:-")...)
	case ".pdf":
		return append(formattest.Run(t, nil, "pdftotext", file, "-"), formattest.Run(t, nil, "pdftoppm", "-r", "40", file)...)
	case ".gz":
		lines := strings.Split(string(formattest.Run(t, nil, "tar", "-tzf", file)), "\n")
		slices.Sort(lines)
		return []byte(strings.Join(slices.DeleteFunc(lines, func(l string) bool { return strings.HasSuffix(l, "/") }), "\n"))
	}
	return view(t, "a.pdf", convertDocument(t, file, "pdf"))
}

func convertDocument(t *testing.T, file, kind string) []byte {
	dir := t.TempDir()
	profile := "-env:UserInstallation=file://" + filepath.ToSlash(t.TempDir())
	formattest.Run(t, nil, "soffice", profile, "--headless", "--convert-to", kind, "--outdir", dir, file)
	return read(t, filepath.Join(dir, "a."+kind))
}

func checkView(t *testing.T, name string, data []byte) {
	t.Helper()
	rebuilt, refusal := rebuild(t, name, data)
	if rebuilt == nil {
		t.Errorf("%s: %s", name, refusal)
	} else if want := view(t, name, data); len(want) == 0 || !bytes.Equal(view(t, name, rebuilt), want) {
		t.Errorf("%s looks different once rebuilt", name)
	}
}

func TestImageMagickPictures(t *testing.T) {
	for _, recipe := range []string{
		"png:-", "-interlace PNG png:-", "-colors 16 png8:-", "-depth 16 -alpha on png64:-", "-monochrome png:-",
		"jpg:-", "-interlace JPEG jpg:-", "-colorspace CMYK jpg:-",
		"gif:-", "( rose: -flip ) -loop 0 gif:-",
		"webp:-", "-define webp:lossless=true webp:-", "-transparent white webp:-", "( rose: -flip ) webp:-",
	} {
		args := append([]string{"rose:", "-set", "comment", "a note"}, strings.Fields(recipe)...)
		kind := strings.TrimRight(args[len(args)-1], "468:-")
		t.Run(recipe, func(t *testing.T) { checkView(t, "a."+kind, formattest.Run(t, nil, "convert", args...)) })
	}
}

// The tests below take minutes, so they run only beside those of the corpus.

func TestInstalledFonts(t *testing.T) {
	corpus(t)
	checked := 0
	for file := range strings.Lines(string(formattest.Run(t, nil, "fc-list", "--format", "%{file}\n"))) {
		if file = strings.TrimSpace(file); path.Ext(file) == ".ttf" || path.Ext(file) == ".otf" {
			checkView(t, file, read(t, file))
			checked++
		}
	}
	t.Logf("%d fonts", checked)
}

func TestLibreOfficeDocuments(t *testing.T) {
	corpus(t)
	const flat = `<office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
xmlns:draw="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0" xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"
xmlns:svg="urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0" office:mimetype="application/vnd.oasis.opendocument.presentation">
<office:body><office:presentation><draw:page><draw:frame svg:width="9cm" svg:height="3cm"><draw:text-box><text:p>Quarterly results</text:p>
</draw:text-box></draw:frame></draw:page></office:presentation></office:body></office:document>`
	for _, c := range []struct{ source, content, kinds string }{
		{"a.rtf", `{\rtf1 Quarterly {\b res}ults, caf\'e9\par\page A second page\par}`, "docx odt pdf"},
		{"a.csv", "item,cost\npens,1.5\nsum,=B2*2\n", "xlsx ods"},
		{"a.fodp", `<?xml version="1.0"?>` + flat, "pptx odp"},
	} {
		for kind := range strings.FieldsSeq(c.kinds) {
			t.Run(kind, func(t *testing.T) {
				checkView(t, "a."+kind, convertDocument(t, write(t, t.TempDir(), c.source, []byte(c.content)), kind))
			})
		}
	}
}

// TestCorpus rebuilds the data files and the binary files under $SKILLCDR_CORPUS.
func TestCorpus(t *testing.T) {
	pairs, counts := t.TempDir(), map[string]int{}
	for name, data := range distinctFiles(t, ".json .jsonl .yaml .yml .toml .csv .xml .xsd .svg .png .jpg .jpeg .gif .webp .ttf .otf .woff .woff2 .pdf .gz") {
		kind := path.Ext(name)
		counts[kind]++
		switch rebuilt, refusal := rebuild(t, name, data); {
		case rebuilt == nil:
			counts["refused"]++
			t.Logf("%s: %s", name, refusal)
		case bytes.Equal(rebuilt, data):
			counts["unchanged"]++
		case formattest.Source(name, data).Text == "" || kind == ".pdf":
			checkView(t, name, data)
		default:
			stem := string(skill.Sum(data))
			write(t, pairs, stem+".old"+kind, data)
			write(t, pairs, stem+".new"+kind, rebuilt)
		}
	}
	t.Logf("%v\n%s", counts, formattest.Run(t, nil, "python3", "testdata/same_values.py", pairs))
}

func corpus(t testing.TB) string {
	root := os.Getenv("SKILLCDR_CORPUS")
	if root == "" {
		t.Skip("SKILLCDR_CORPUS is not set")
	}
	return root
}

// distinctFiles returns one of each content among the files with these extensions.
func distinctFiles(t testing.TB, extensions string) map[string][]byte {
	files, seen := map[string][]byte{}, map[skill.Digest]bool{}
	err := filepath.WalkDir(corpus(t), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && slices.Contains(strings.Fields(extensions), path.Ext(name)) {
			if data := read(t, name); !seen[skill.Sum(data)] {
				files[name], seen[skill.Sum(data)] = data, true
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func read(t testing.TB, file string) []byte {
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func write(t *testing.T, dir, name string, data []byte) string {
	file := filepath.Join(dir, name)
	if err := os.WriteFile(file, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}
