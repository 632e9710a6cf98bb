package archive

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"time"

	"github.com/skillcdr/skillcdr/skill"
)

type zipFile struct {
	mediaType string // of an OpenDocument or EPUB package
}

// Emit packs the members.
func (z zipFile) Emit(members []skill.File) ([]byte, error) {
	const firstDay = 1<<5 | 1 // 1 January 1980; setting Modified would add an extra field
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	if z.mediaType != "" { // programs look for it at a fixed offset
		size := uint64(len(z.mediaType))
		entry, err := w.CreateRaw(&zip.FileHeader{
			Name: mediaTypeName, ModifiedDate: firstDay, ReaderVersion: 20, //nolint:staticcheck // see firstDay
			CRC32: crc32.ChecksumIEEE([]byte(z.mediaType)), CompressedSize64: size, UncompressedSize64: size,
		})
		if err == nil {
			_, err = io.WriteString(entry, z.mediaType)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, member := range members {
		header := &zip.FileHeader{Name: member.Path, Method: zip.Deflate, ModifiedDate: firstDay} //nolint:staticcheck // see firstDay
		header.SetMode(mode(member))
		entry, err := w.CreateHeader(header)
		if err == nil {
			_, err = entry.Write(member.Data)
		}
		if err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return out.Bytes(), err
}

type tarFile struct {
	compressed bool
}

// Emit packs the members.
func (t tarFile) Emit(members []skill.File) ([]byte, error) {
	if len(members) == 0 {
		return nil, errEmpty
	}
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, member := range members {
		err := w.WriteHeader(&tar.Header{Name: member.Path, Size: int64(len(member.Data)), Mode: int64(mode(member)), ModTime: time.Unix(0, 0)})
		if err == nil {
			_, err = w.Write(member.Data)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := w.Close(); err != nil || !t.compressed {
		return out.Bytes(), err
	}
	return compress(out.Bytes())
}

type gzipFile struct{}

// Emit packs the only member.
func (gzipFile) Emit(members []skill.File) ([]byte, error) {
	if len(members) == 0 {
		return nil, errEmpty
	}
	return compress(members[0].Data)
}

var errEmpty = errors.New("nothing in the archive is kept")

func compress(data []byte) ([]byte, error) {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := w.Write(data)
	err = errors.Join(err, w.Close())
	return out.Bytes(), err
}

func mode(member skill.File) fs.FileMode {
	if member.Executable {
		return 0o755
	}
	return 0o644
}
