// Package archive rebuilds zip, tar, tar.gz and gz files, and the Office and
// OpenDocument packages among them.
//
// The members are handed on, to be parsed and rebuilt as files of their own,
// and are packed again in order of path. Only their names, contents and run
// bits are kept, so the same members always give the same bytes.
package archive

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/internal/binfile"
	"github.com/skillcdr/skillcdr/internal/archive"
	"github.com/skillcdr/skillcdr/skill"
)

const metadata = "archive-metadata"

// Is reports whether data starts as an archive that [Parse] reads.
func Is(data []byte) bool { return archive.Detect(data) != "" }

// Parse is the [format.Parser] for archives.
func Parse(src format.Source) (*format.Document, error) {
	r := new(reader)
	var err error
	switch archive.Detect(src.Data) {
	case archive.Zip:
		err = r.readZip(src)
	case archive.TarGzip:
		err = r.readGzip(src)
	default:
		r.Syntax, err = tarFile{}, r.unpack(src)
	}
	if err != nil {
		return nil, err
	}
	return &r.Document, nil
}

type reader struct {
	binfile.Report
}

func (r *reader) unpack(src format.Source) error {
	var omitted []skill.Omission
	r.Members, omitted = archive.Unpack(src.Data, src.Limits)
	for _, o := range omitted {
		switch o.Cause {
		case skill.Checkout:
			r.Remove(string(o.Cause), 0, false)
		case skill.LimitReached:
			return fmt.Errorf("%w: %s", format.ErrLimit, describe(o))
		default:
			return errors.New(describe(o))
		}
	}
	return nil
}

func describe(o skill.Omission) string {
	if o.Path == "" {
		return o.Detail
	}
	return fmt.Sprintf("member %q: %s: %s", o.Path, o.Cause, o.Detail)
}

func (r *reader) readZip(src format.Source) error {
	if err := r.unpack(src); err != nil {
		return err
	}
	directory, err := zip.NewReader(bytes.NewReader(src.Data), int64(len(src.Data)))
	if err != nil {
		return err
	}
	notes := []byte(directory.Comment)
	for _, f := range directory.File {
		if f.Comment != "" || len(f.Extra) > 0 {
			notes = fmt.Appendf(notes, "\n%s\n%s", f.Comment, f.Extra)
		}
	}
	r.Drop(metadata, notes)
	r.Syntax = zipFile{mediaType: r.takeMediaType()}
	return r.readOffice()
}

func (r *reader) readGzip(src format.Source) error {
	stream, err := gzip.NewReader(bytes.NewReader(src.Data))
	if err != nil {
		return err
	}
	r.Drop(metadata, bytes.TrimSpace(fmt.Appendf(nil, "%s\n%s\n%s", stream.Name, stream.Comment, stream.Extra)))
	var head bytes.Buffer
	if _, err := io.CopyN(&head, stream, archive.HeadSize); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if archive.Detect(head.Bytes()) == archive.Tar {
		r.Syntax = tarFile{compressed: true}
		return r.unpack(src)
	}
	budget := max(min(src.Limits.FileBytes, src.Limits.BundleBytes), 0)
	content, err := binfile.ReadAll(io.MultiReader(&head, stream), &budget)
	name := path.Base(src.Path)
	if stem, ok := strings.CutSuffix(name, ".svgz"); ok {
		name = stem + ".svg"
	}
	r.Members, r.Syntax = []skill.File{{Path: strings.TrimSuffix(name, ".gz"), Data: content}}, gzipFile{}
	return err
}
