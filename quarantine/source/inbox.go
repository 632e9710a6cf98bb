package source

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/skillcdr/skillcdr/internal/archive"
	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/skill"
)

// ReceiptSuffix turns the name of an archive in an inbox into that of its
// receipt. The receipt is a file of its own, so that no archive can claim an
// origin. Names that start with a dot are still being written.
const ReceiptSuffix = ".origin.json"

const receiptVersion = 1

// A receipt holds what is known of a fetched skill besides its files.
type receipt struct {
	Version int              `json:"version"`
	Source  string           `json:"source"`
	Origin  skill.Origin     `json:"origin"`
	Folder  string           `json:"folder"`
	Digest  skill.Digest     `json:"digest"`
	Omitted []skill.Omission `json:"omitted,omitempty"`
}

// Deposit writes a skill into an inbox as a zip archive, and returns its path.
// The archive appears whole and after its receipt. The same skill from the same
// source always gets the same name.
func Deposit(ctx context.Context, inbox string, it quarantine.Item) (string, error) {
	b, err := it.Load(ctx)
	if err != nil {
		return "", err
	}
	packed, err := pack(b)
	if err != nil {
		return "", err
	}
	note, err := json.Marshal(receipt{receiptVersion, it.Source, it.Origin, b.Folder(), b.Digest(), b.Omitted()})
	if err != nil {
		return "", err
	}
	id := skill.Sum([]byte(string(b.Digest()) + it.Origin.Source))
	name := filepath.Join(inbox, fmt.Sprintf("%s-%.24s.zip", cmp.Or(skill.Slug(b.Folder()), "skill"), id))
	if err := publish(name+ReceiptSuffix, note); err != nil {
		return "", err
	}
	return name, publish(name, packed)
}

// Redeem returns the skill in an archive that [Deposit] wrote, as it was fetched,
// with its origin and its omissions. note is the content of its receipt, and
// name stands for the source if that cannot be read.
func Redeem(name string, note, packed []byte, limits skill.Limits) quarantine.Item {
	var r receipt
	err := json.Unmarshal(note, &r)
	if err == nil && r.Version != receiptVersion {
		err = fmt.Errorf("it has version %d, and this skillcdr reads version %d", r.Version, receiptVersion)
	}
	if err != nil {
		return quarantine.Failed(name, fmt.Errorf("reading the receipt: %w", err))
	}
	return item{Source: r.Source, Origin: r.Origin, Load: func(context.Context) (*skill.Bundle, error) {
		files, omitted := archive.Unpack(packed, limits)
		b := skill.NewBundle(r.Folder, files, append(omitted, r.Omitted...))
		if b.Digest() != r.Digest {
			return nil, errors.New("the archive does not match its receipt, or is past the policy's limits")
		}
		return b, nil
	}}
}

func pack(b *skill.Bundle) ([]byte, error) {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, file := range b.Files() {
		header := &zip.FileHeader{Name: file.Path, Method: zip.Deflate}
		header.SetMode(0o644)
		if file.Executable {
			header.SetMode(0o755)
		}
		member, err := w.CreateHeader(header)
		if err == nil {
			_, err = member.Write(file.Data)
		}
		if err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return packed.Bytes(), err
}

// publish makes a file appear whole, and readable by a watcher that runs as another user.
func publish(name string, data []byte) error {
	file, err := os.CreateTemp(filepath.Dir(name), ".fetch-*")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = cmp.Or(err, file.Chmod(0o644), file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), name)
	}
	if err != nil {
		_ = os.Remove(file.Name()) // a watcher ignores it in any case
	}
	return err
}
