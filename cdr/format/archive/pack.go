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
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	if z.mediaType != "" { // programs look for it at a fixed offset
		size := uint64(len(z.mediaType))
		header := undated(mediaTypeName, zip.Store)
		header.ReaderVersion, header.CRC32 = 20, crc32.ChecksumIEEE([]byte(z.mediaType))
		header.CompressedSize64, header.UncompressedSize64 = size, size
		entry, err := w.CreateRaw(header)
		if err == nil {
			_, err = io.WriteString(entry, z.mediaType)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, member := range members {
		header := undated(member.Path, zip.Deflate)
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

// undated returns a header with the first day that zip can express.
func undated(name string, method uint16) *zip.FileHeader {
	const firstDay = 1<<5 | 1 // 1 January 1980
	//lint:ignore SA1019 Modified would add an extra field, and move the media type.
	return &zip.FileHeader{Name: name, Method: method, ModifiedDate: firstDay}
}
