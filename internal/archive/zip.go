package archive

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/skillcdr/skillcdr/internal/fileset"
	"github.com/skillcdr/skillcdr/skill"
)

const (
	zipEncrypted = 1 << 0 // a bit of a member's flags
	maxLinkBytes = 4096
)

func listZip(data []byte, limits skill.Limits) ([]fileset.Entry, error) {
	// The reader allocates for every record of the directory, so count them first.
	if err := fileset.CheckTotals(bytes.Count(data, []byte("PK\x01\x02")), 0, limits); err != nil {
		return nil, err
	}
	r, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // fileset reports such paths one by one
		return nil, fmt.Errorf("damaged archive: %w", err)
	}

	entries := make([]fileset.Entry, 0, len(r.File))
	for _, f := range r.File {
		e := fileset.Entry{
			Path: zipPath(f.Name),
			Mode: f.Mode(),
			Size: int64(min(f.UncompressedSize64, math.MaxInt64)),
			Read: func() ([]byte, error) { return readZipMember(f) },
		}
		switch {
		case e.Size > 0 && e.Mode.IsDir():
			e.Mode = 0 // what has content is a file to some unpackers
		case strings.HasSuffix(e.Path, "/"):
			e.Mode = fs.ModeDir
		case e.Mode&fs.ModeSymlink != 0 && e.Size <= maxLinkBytes:
			target, _ := e.Read() // without a target it is reported as leading nowhere
			e.Target = string(target)
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// zipPath undoes what Windows does to a name: backslashes, and the code page
// that the format prescribes for names that are not UTF-8.
func zipPath(name string) string {
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // every byte has a meaning
	}
	return strings.ReplaceAll(name, `\`, "/")
}

func readZipMember(f *zip.File) ([]byte, error) {
	if f.Flags&zipEncrypted != 0 {
		return nil, errors.New("the member is encrypted")
	}
	r, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = r.Close() }()

	// The reader fails beyond the declared size, and checks the sum at the end.
	data := bytes.NewBuffer(make([]byte, 0, f.UncompressedSize64+bytes.MinRead))
	if _, err := io.Copy(data, r); err != nil {
		return nil, fmt.Errorf("damaged member: %w", err)
	}
	return data.Bytes(), nil
}
