package quarantine

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/skillcdr/skillcdr/skill"
)

// ErrNoPayload means that the store does not have the files of an input.
var ErrNoPayload = errors.New("its files are no longer in the quarantine")

// packVersion is the version of the packed form: a line of JSON, then the
// content of each file. No host takes such a file for a skill.
const packVersion = 1

type packHeader struct {
	Version int              `json:"skillcdr_bundle"`
	Files   []packedFile     `json:"files"`
	Omitted []skill.Omission `json:"omitted,omitempty"`
}

type packedFile struct {
	Path       string `json:"path"`
	Size       int    `json:"size"`
	Executable bool   `json:"executable,omitempty"`
}

// Pack writes a bundle in the form that the store keeps it in, without the name of its folder.
func Pack(w io.Writer, b *skill.Bundle) error {
	header := packHeader{Version: packVersion, Omitted: b.Omitted()}
	for _, f := range b.Files() {
		header.Files = append(header.Files, packedFile{f.Path, len(f.Data), f.Executable})
	}
	out := bufio.NewWriterSize(w, 32<<10) // Flush reports the first error
	_, _ = out.WriteString(toJSON(header) + "\n")
	for _, f := range b.Files() {
		_, _ = out.Write(f.Data)
	}
	return out.Flush()
}

// Unpack is the inverse of [Pack]. The bundle shares data.
func Unpack(folder string, data []byte) (*skill.Bundle, error) {
	line, data, _ := bytes.Cut(data, []byte("\n"))
	var header packHeader
	err := json.Unmarshal(line, &header)
	if header.Version > packVersion {
		return nil, fmt.Errorf("a packed bundle of version %d needs a newer skillcdr", header.Version)
	}
	damaged := errors.New("the packed bundle is damaged")
	if err != nil || header.Version != packVersion {
		return nil, damaged
	}
	files := make([]skill.File, len(header.Files))
	for i, f := range header.Files {
		if f.Size < 0 || f.Size > len(data) || i > 0 && f.Path <= files[i-1].Path {
			return nil, damaged
		}
		files[i], data = skill.File{Path: f.Path, Data: data[:f.Size:f.Size], Executable: f.Executable}, data[f.Size:]
	}
	if len(data) > 0 {
		return nil, damaged
	}
	return skill.NewBundle(folder, files, header.Omitted), nil
}

// Put keeps a bundle, and mends a copy of it that is damaged.
func (s *Store) Put(b *skill.Bundle) error {
	name := s.payload(b.Digest())
	if _, err := s.Get(b.Digest(), ""); err == nil {
		return os.Chtimes(name, time.Time{}, time.Now()) // it is young again, for Collect
	}
	partial := s.payload("partial")
	f, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(Pack(f, b), f.Close()); err != nil {
		return errors.Join(err, os.Remove(partial))
	}
	return os.Rename(partial, name)
}

// Get returns the input with that digest, as if read from a folder of that name.
func (s *Store) Get(input skill.Digest, folder string) (*skill.Bundle, error) {
	name := s.payload(input)
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNoPayload
	} else if err != nil {
		return nil, err
	}
	b, err := Unpack(folder, data)
	if err == nil && b.Digest() != input {
		err = errors.New("it has changed since it was stored; vet the skill again")
	}
	if err != nil {
		return nil, fmt.Errorf("reading %q: %w", name, err)
	}
	return b, nil
}

// Collect removes the payloads that were stored before a time, except those of
// live deliveries, and returns their number and size. The ledger keeps the receipts.
func (s *Store) Collect(before time.Time, by string) (payloads int, size int64, err error) {
	doomed, size, err := s.unused(before)
	if err != nil || len(doomed) == 0 {
		return 0, 0, err
	}
	changes := make([]change, len(doomed))
	for i, input := range doomed {
		changes[i] = do(`UPDATE cases SET status = ? WHERE digest = ? AND +status = ?`, Collected, input, Waiting)
	}
	e := Entry{Kind: Collection, By: by, Reason: fmt.Sprintf("payloads: %d, bytes: %d", len(doomed), size)}
	if err := s.commit([]Entry{e}, changes...); err != nil {
		return 0, 0, err
	}
	for _, input := range doomed {
		if err := os.Remove(s.payload(input)); err != nil {
			return 0, 0, err
		}
	}
	return len(doomed), size, nil
}

func (s *Store) unused(before time.Time) (inputs []skill.Digest, size int64, err error) {
	files, err := os.ReadDir(s.payload(""))
	if err != nil {
		return nil, 0, err
	}
	promised, err := s.Promised()
	if err != nil {
		return nil, 0, err
	}
	for _, f := range files {
		input := skill.Digest(f.Name())
		live, err := first(s, oneColumn[int64], `SELECT id FROM deliveries WHERE digest = ?`, input)
		if err != nil {
			return nil, 0, err
		}
		if live != nil || promised != nil && promised.Clearance.Input == input {
			continue
		}
		info, err := f.Info()
		if err != nil {
			return nil, 0, err
		}
		if !info.ModTime().After(before) {
			inputs, size = append(inputs, input), size+info.Size()
		}
	}
	return inputs, size, nil
}

func (s *Store) payload(input skill.Digest) string {
	return filepath.Join(s.dir, "payloads", string(input))
}
