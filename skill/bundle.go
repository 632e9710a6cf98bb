package skill

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

// A Digest is a SHA-256 sum in lower-case hexadecimal.
type Digest string

// Valid reports whether d has the form of a digest.
func (d Digest) Valid() bool {
	return len(d) == 2*sha256.Size && strings.Trim(string(d), "0123456789abcdef") == ""
}

// Sum returns the digest of data.
func Sum(data []byte) Digest {
	sum := sha256.Sum256(data)
	return Digest(hex.EncodeToString(sum[:]))
}

// A File is one regular file of a skill. Its Data is never modified.
type File struct {
	Path       string // slash-separated, relative to the skill's root
	Data       []byte
	Executable bool
}

// An Omission is a part of the source that intake did not read.
type Omission struct {
	Path   string        `json:"path"`
	Cause  OmissionCause `json:"cause"`
	Detail string        `json:"detail,omitempty"`
}

// An OmissionCause says why a part of the source was not read. Each is also
// the id of the catalogue rule that reports it.
type OmissionCause string

// The causes of an omission.
const (
	Checkout     OmissionCause = "checkout-dropped" // the checkout's own .git
	OutsideLink  OmissionCause = "link-outside"     // a link that leaves the skill or leads nowhere
	SpecialFile  OmissionCause = "special-file"     // a device, pipe or socket
	UnsafePath   OmissionCause = "unsafe-path"      // a name that escapes, collides or cannot be stored
	Unreadable   OmissionCause = "unreadable"       // an I/O error, or a damaged or encrypted archive
	LimitReached OmissionCause = "limit-reached"    // one of [Limits]
)

// A Bundle is a skill as it was read from its source, or as it was rebuilt.
// It is immutable, and safe for concurrent use.
type Bundle struct {
	folder  string
	files   []File
	sums    []Digest
	omitted []Omission
	digest  Digest
}

// NewBundle makes a bundle of files, whose paths must be distinct. It takes
// ownership of both slices. folder is the base name of the folder or archive
// that held them; it names a skill whose front matter does not.
func NewBundle(folder string, files []File, omitted []Omission) *Bundle {
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	slices.SortStableFunc(omitted, func(a, b Omission) int { return strings.Compare(a.Path, b.Path) })

	b := &Bundle{folder: folder, files: files, omitted: omitted, sums: make([]Digest, len(files))}
	listing := []byte("skillcdr bundle 1\n")
	for i, f := range files {
		b.sums[i] = Sum(f.Data)
		listing = fmt.Appendf(listing, "file %s %t %s\x00", b.sums[i], f.Executable, f.Path)
	}
	for _, o := range omitted {
		listing = fmt.Appendf(listing, "omitted %s %s\x00", o.Cause, o.Path)
	}
	b.digest = Sum(listing)
	return b
}

// Folder returns the base name of the folder or archive that held the skill.
func (b *Bundle) Folder() string { return b.folder }

// Digest identifies the bundle by the paths, contents and run bits of its files
// and by what was omitted. The folder's name is not part of it.
func (b *Bundle) Digest() Digest { return b.digest }

// Files returns the files in order of path. The caller must not modify them.
func (b *Bundle) Files() []File { return b.files }

// Omitted returns what intake did not read, in order of path.
func (b *Bundle) Omitted() []Omission { return b.omitted }

// File returns the file at path.
func (b *Bundle) File(path string) (File, bool) {
	if i, ok := b.find(path); ok {
		return b.files[i], true
	}
	return File{}, false
}

// Sum returns the digest of the file at path, or "" if there is none.
func (b *Bundle) Sum(path string) Digest {
	if i, ok := b.find(path); ok {
		return b.sums[i]
	}
	return ""
}

// Subject returns what an [Exception] for a finding in a file is bound to: that
// file, the archive that holds it, or else the whole bundle, whose path is "".
func (b *Bundle) Subject(file string) (path string, digest Digest) {
	if digest = b.Sum(file); digest != "" {
		return file, digest
	}
	path, _, _ = strings.Cut(file, MemberSeparator)
	if digest = b.Sum(path); digest != "" {
		return path, digest
	}
	return "", b.digest
}

// Size returns the total number of bytes in the files.
func (b *Bundle) Size() int64 {
	var size int64
	for _, f := range b.files {
		size += int64(len(f.Data))
	}
	return size
}

func (b *Bundle) find(path string) (int, bool) {
	return slices.BinarySearchFunc(b.files, path, func(f File, path string) int {
		return strings.Compare(f.Path, path)
	})
}

// MemberSeparator joins the path of an archive to the path of a member, as in
// "template.docx!/word/document.xml".
const MemberSeparator = "!/"

// Limits bound what one skill may cost. A skill past one is held as incomplete.
type Limits struct {
	BundleBytes  int64 `yaml:"bundle_bytes" json:"bundle_bytes"`   // all files, archives expanded
	FileBytes    int64 `yaml:"file_bytes" json:"file_bytes"`       // one file
	Files        int   `yaml:"files" json:"files"`                 // files and folders, archive members included
	PathDepth    int   `yaml:"path_depth" json:"path_depth"`       // folders above a file
	ArchiveDepth int   `yaml:"archive_depth" json:"archive_depth"` // archives within archives
}

// DefaultLimits returns limits above what registries accept, which is 50 MiB a
// bundle and 10 MiB a file.
func DefaultLimits() Limits {
	return Limits{BundleBytes: 64 << 20, FileBytes: 16 << 20, Files: 10_000, PathDepth: 32, ArchiveDepth: 3}
}
