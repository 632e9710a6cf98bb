package archive

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/skillcdr/skillcdr/internal/fileset"
	"github.com/skillcdr/skillcdr/skill"
)

// tarOverhead is room for one member's headers and padding.
const tarOverhead = 4 << 10

func listTar(data []byte, format Format, limits skill.Limits) ([]fileset.Entry, error) {
	var stream io.Reader = bytes.NewReader(data)
	if format == TarGzip {
		unzipped, err := gzip.NewReader(stream)
		if err != nil {
			return nil, fmt.Errorf("damaged archive: %w", err)
		}
		stream = unzipped
	}
	// Headers and padding can be a bomb too, so the whole stream has a budget.
	budget := &io.LimitedReader{R: stream, N: limits.BundleBytes + int64(limits.Files+8)*tarOverhead}
	entries, err := readTar(budget, limits)
	if err == nil {
		err = checkPadding(budget)
	}
	if budget.N == 0 {
		return nil, &fileset.LimitError{Limit: limits.BundleBytes, Unit: "bytes in all"}
	}
	if err != nil {
		return nil, fmt.Errorf("damaged archive: %w", err)
	}
	return entries, nil
}

func readTar(stream io.Reader, limits skill.Limits) ([]fileset.Entry, error) {
	var entries []fileset.Entry
	var size int64
	for r := tar.NewReader(stream); ; {
		h, err := r.Next()
		switch {
		case err == io.EOF:
			return entries, nil
		case err != nil && !errors.Is(err, tar.ErrInsecurePath): // fileset reports such paths one by one
			return nil, err
		case h.Typeflag == tar.TypeXGlobalHeader: // git archive records the commit in one
			continue
		}

		e := fileset.Entry{Path: h.Name, Mode: fs.FileMode(h.Mode).Perm()}
		switch h.Typeflag {
		case tar.TypeReg, tar.TypeGNUSparse:
			e.Size = h.Size
		case tar.TypeDir:
			e.Mode = fs.ModeDir
		case tar.TypeSymlink:
			e.Mode, e.Target = fs.ModeSymlink, h.Linkname
		case tar.TypeLink:
			e.Mode, e.Target = fs.ModeSymlink, relativeTarget(h.Name, h.Linkname)
		default:
			e.Mode = fs.ModeIrregular
		}
		wanted := e.Mode.IsRegular() && e.Size <= limits.FileBytes
		if wanted {
			size += e.Size
		}
		if err := fileset.CheckTotals(len(entries)+1, size, limits); err != nil {
			return nil, err
		}
		if wanted {
			data := make([]byte, e.Size)
			if _, err := io.ReadFull(r, data); err != nil {
				return nil, err
			}
			e.Read = func() ([]byte, error) { return data, nil }
		}
		entries = append(entries, e)
	}
}

// relativeTarget turns the target of a hard link, which starts at the top of
// the archive, into that of a symbolic link that climbs no higher than it must.
func relativeTarget(name, target string) string {
	if path.IsAbs(target) {
		return target
	}
	folder, target := path.Dir(path.Clean(name))+"/", path.Clean(target)
	if folder == "./" {
		return target
	}
	for {
		top, below, ok := strings.Cut(folder, "/")
		if !ok || !strings.HasPrefix(target, top+"/") {
			return strings.Repeat("../", strings.Count(folder, "/")) + target
		}
		folder, target = below, target[len(top)+1:]
	}
}

// checkPadding reads what follows the last member, which also checks gzip's
// sum. Anything but zeros could be members that only some unpackers see.
func checkPadding(r io.Reader) error {
	block := make([]byte, 16<<10)
	for {
		n, err := r.Read(block)
		switch {
		case bytes.Count(block[:n], []byte{0}) != n:
			return errors.New("data follows the last member")
		case err == io.EOF:
			return nil
		case err != nil:
			return err
		}
	}
}
