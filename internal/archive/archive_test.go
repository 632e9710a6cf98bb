package archive

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/skillcdr/skillcdr/internal/fileset"
	"github.com/skillcdr/skillcdr/skill"
)

type member struct {
	name, body string
	mode       fs.FileMode
}

func file(name, body string) member   { return member{name, body, 0o644} }
func link(name, target string) member { return member{name, target, fs.ModeSymlink | 0o777} }

var small = skill.Limits{BundleBytes: 100, FileBytes: 60, Files: 8, PathDepth: 2}

func TestUnpack(t *testing.T) {
	sixty := strings.Repeat("x", 60)
	tests := map[string]struct {
		members []member
		want    string
	}{
		"plain":            {[]member{file("b", "2"), {"./a/run", "1", 0o755}, {"a/", "", fs.ModeDir}}, "a/run*=1 b=2"},
		"decomposed name":  {[]member{file("cafe\u0301 menu", "1")}, "caf\u00e9 menu=1"},
		"escapes":          {[]member{file("../a", ""), file("/b", ""), file("c/../d", ""), file("C:/e", "")}, "../a:unsafe-path /b:unsafe-path c/../d:unsafe-path C:/e:unsafe-path"},
		"hidden character": {[]member{file("a\u202eb", ""), file("c\nd", "")}, "a\u202eb:unsafe-path c\nd:unsafe-path"},
		"duplicate":        {[]member{file("a", "1"), file("a", "2")}, "a=1 a:unsafe-path"},
		"case of a folder": {[]member{file("A/x", "1"), file("a/y", "2"), file("a/z", "3")}, "A/x=1 a/y:unsafe-path a/z:unsafe-path"},
		"unicode form":     {[]member{file("\u00e9", "1"), file("e\u0301", "2")}, "\u00e9=1 \u00e9:unsafe-path"},
		"through a link":   {[]member{link("a", "/tmp"), file("a/b", "1")}, "a/b:unsafe-path a:link-outside"},
		"link to a file":   {[]member{file("d/a", "1"), link("e/b", "../d/a"), link("c", "e/b")}, "c=1 d/a=1 e/b=1"},
		"link to a folder": {[]member{file("d/a", "1"), link("e", "d")}, "d/a=1 e/a=1"},
		"link out":         {[]member{link("a", "../x"), link("b", "missing"), link("c", "c")}, "a:link-outside b:link-outside c:link-outside"},
		"link up and out":  {[]member{file("x", "1"), link("d/up", ".."), link("y", "d/up/../x")}, "x=1 d/up:link-outside y:link-outside"},
		"pipe":             {[]member{{"p", "", fs.ModeNamedPipe}}, "p:special-file"},
		"checkout":         {[]member{file(".git/HEAD", "1"), file(".git/x", "2"), file("d/.git/y", "3")}, "d/.git/y=3 .git:checkout-dropped"},
		"large file":       {[]member{file("a", sixty+"x"), file("b", "1")}, "b=1 a:limit-reached"},
		"large in all":     {[]member{file("a", sixty), file("b", sixty)}, ":limit-reached"},
		"large by links":   {[]member{file("a", sixty), link("b", "a")}, ":limit-reached"},
		"very deep":        {[]member{file(strings.Repeat("a/", 65)+"b", "")}, strings.Repeat("a/", 65) + "b:unsafe-path"},
		"deep":             {[]member{file("a/b/c", "1"), file("a/b/d/e", "2")}, "a/b/c=1 a/b/d/e:limit-reached"},
		"many":             {slices.Repeat([]member{file("a", "")}, 9), ":limit-reached"},
	}
	for name, test := range tests {
		for format, data := range map[Format][]byte{
			Zip: packZip(t, test.members...), Tar: packTar(t, test.members...), TarGzip: compress(t, packTar(t, test.members...)),
		} {
			t.Run(name+"/"+string(format), func(t *testing.T) {
				if got := Detect(data); got != format {
					t.Errorf("Detect = %q", got)
				}
				if got := describe(Unpack(data, small)); got != test.want {
					t.Errorf("got  %q\nwant %q", got, test.want)
				}
			})
		}
	}
}

func TestUnpackQuirks(t *testing.T) {
	plain := packZip(t, file("a", "hello"))
	directory := bytes.Index(plain, []byte("PK\x01\x02"))
	patch := func(offset int, b byte) []byte {
		data := slices.Clone(plain)
		data[directory+offset] = b
		return data
	}
	tarball := packTar(t, file("a", "1"))
	tests := map[string]struct {
		data []byte
		want string
	}{
		"windows zip":       {packZip(t, file(`d\`, ""), file(`d\caf`+"\x82", "1")), "d/caf\u00e9=1"},
		"encrypted":         {patch(8, zipEncrypted), "a:unreadable"},
		"understated size":  {patch(24, 2), "a:unreadable"},
		"truncated zip":     {plain[:directory], ":unreadable"},
		"truncated tar.gz":  {compress(t, tarball)[:40], ":unreadable"},
		"second tar":        {slices.Concat(tarball, tarball), ":unreadable"},
		"padding bomb":      {compress(t, slices.Concat(tarball, make([]byte, 1<<20))), ":limit-reached"},
		"hard link":         {packTar(t, file("s/d/a", "1"), member{"s/e/b", "s/d/a", fs.ModeIrregular}), "s/d/a=1 s/e/b=1"},
		"not an archive":    {[]byte("hello"), ":unreadable"},
		"gzip of plaintext": {compress(t, []byte("hello")), ":unreadable"},
	}
	for name, test := range tests {
		if got := describe(Unpack(test.data, small)); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func FuzzUnpack(f *testing.F) {
	members := []member{file("d/a", "1"), link("e", "d"), link("f", "e/a")}
	f.Add(packZip(f, members...))
	f.Add(packTar(f, members...))
	f.Fuzz(func(t *testing.T, data []byte) {
		files, _ := Unpack(data, small)
		for i, file := range files {
			if err := fileset.CheckPath(file.Path); err != nil || i > 0 && files[i-1].Path >= file.Path {
				t.Errorf("path %q is unsafe or out of order: %v", file.Path, err)
			}
		}
		if size := skill.NewBundle("", files, nil).Size(); size > small.BundleBytes {
			t.Errorf("unpacked %d bytes", size)
		}
	})
}

func describe(files []skill.File, omitted []skill.Omission) string {
	var words []string
	for _, f := range files {
		if f.Executable {
			f.Path += "*"
		}
		words = append(words, fmt.Sprintf("%s=%s", f.Path, f.Data))
	}
	for _, o := range omitted {
		words = append(words, fmt.Sprintf("%s:%s", o.Path, o.Cause))
	}
	return strings.Join(words, " ")
}

func packZip(t testing.TB, members ...member) []byte {
	var buf bytes.Buffer
	w := zip.NewWriter(&buf)
	for _, m := range members {
		h := &zip.FileHeader{Name: m.name, Method: zip.Deflate}
		h.SetMode(m.mode)
		body, err := w.CreateHeader(h)
		check(t, err)
		_, err = body.Write([]byte(m.body))
		check(t, err)
	}
	check(t, w.Close())
	return buf.Bytes()
}

// packTar writes a member of irregular mode as a hard link.
func packTar(t testing.TB, members ...member) []byte {
	types := map[fs.FileMode]byte{
		0: tar.TypeReg, fs.ModeDir: tar.TypeDir, fs.ModeSymlink: tar.TypeSymlink,
		fs.ModeIrregular: tar.TypeLink, fs.ModeNamedPipe: tar.TypeFifo,
	}
	var buf bytes.Buffer
	w := tar.NewWriter(&buf)
	for _, m := range members {
		h := &tar.Header{Name: m.name, Mode: int64(m.mode.Perm()), Typeflag: types[m.mode.Type()]}
		if !m.mode.IsRegular() {
			h.Linkname, m.body = m.body, ""
		}
		h.Size = int64(len(m.body))
		check(t, w.WriteHeader(h))
		_, err := w.Write([]byte(m.body))
		check(t, err)
	}
	check(t, w.Close())
	return buf.Bytes()
}

func compress(t testing.TB, data []byte) []byte {
	var buf bytes.Buffer
	w := gzip.NewWriter(&buf)
	_, err := w.Write(data)
	check(t, err)
	check(t, w.Close())
	return buf.Bytes()
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
