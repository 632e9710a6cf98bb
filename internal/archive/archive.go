// Package archive unpacks zip, tar and tar.gz archives in memory, under limits.
// It never writes to disk. Package fileset states which members it refuses.
package archive

import (
	"bytes"
	"errors"

	"github.com/skillcdr/skillcdr/internal/fileset"
	"github.com/skillcdr/skillcdr/skill"
)

// A Format is a kind of archive.
type Format string

// The formats.
const (
	Zip     Format = "zip"
	Tar     Format = "tar"
	TarGzip Format = "tar.gz"
)

// HeadSize is how many leading bytes [Detect] looks at.
const HeadSize = 512

// Detect returns the format that data begins like, or "" if there is none.
// It takes any gzip stream for a [TarGzip].
func Detect(data []byte) Format {
	const tarMagicOffset = 257
	switch {
	case bytes.HasPrefix(data, []byte("PK\x03\x04")), bytes.HasPrefix(data, []byte("PK\x05\x06")):
		return Zip
	case bytes.HasPrefix(data, []byte("\x1f\x8b\x08")):
		return TarGzip
	case len(data) >= HeadSize && (bytes.HasPrefix(data[tarMagicOffset:], []byte("ustar\x00")) ||
		bytes.HasPrefix(data[tarMagicOffset:], []byte("ustar  \x00"))):
		return Tar
	}
	return ""
}

// Unpack returns the members of an archive in order of path, and what it did
// not read. An archive that is damaged, or past a limit as a whole, gives no
// files and one omission whose path is "". Archives among the members stay packed.
func Unpack(data []byte, limits skill.Limits) ([]skill.File, []skill.Omission) {
	entries, unsafe, err := List(data, limits)
	if err != nil {
		return nil, []skill.Omission{fileset.Omit("", err)}
	}
	files, omitted := fileset.Read(entries, limits)
	return files, append(unsafe, omitted...)
}

// List returns the members of an archive as [fileset.Clean] does, for a caller
// that divides them before reading. The limits on files and bytes apply to the
// archive as a whole.
func List(data []byte, limits skill.Limits) (entries []fileset.Entry, unsafe []skill.Omission, err error) {
	switch format := Detect(data); format {
	case Zip:
		entries, err = listZip(data, limits)
	case Tar, TarGzip:
		entries, err = listTar(data, format, limits)
	default:
		err = errors.New("not a zip, tar or tar.gz archive")
	}
	if err != nil {
		return nil, nil, err
	}
	entries, unsafe = fileset.Clean(entries)
	return entries, unsafe, fileset.CheckExpansion(entries, limits)
}
