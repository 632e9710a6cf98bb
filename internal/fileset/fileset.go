// Package fileset turns the listing of a folder or an archive into the files
// of a skill. It is the one place that decides what may be read:
//
//   - A path is relative, valid UTF-8 and free of control and invisible
//     characters. It is put in Unicode's composed form.
//   - No two paths differ only in letter case or Unicode form.
//   - A link to a file or folder of the listing becomes a plain copy. Links are
//     resolved within the listing, so the file system never follows one.
//   - Devices, pipes, sockets and a .git at the top are never opened.
//   - Sizes and counts are within [skill.Limits].
//
// Whatever breaks a rule is reported as a [skill.Omission].
package fileset

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/skillcdr/skillcdr/skill"
)

// An Entry is one item of a listing.
type Entry struct {
	Path   string // slash-separated
	Mode   fs.FileMode
	Size   int64                  // of a regular file
	Read   func() ([]byte, error) // returns the Size bytes of a regular file
	Target string                 // of a link, from the folder that holds it
}

// A LimitError says that a listing as a whole is past one of [skill.Limits].
type LimitError struct {
	Limit int64
	Unit  string
}

func (e *LimitError) Error() string { return fmt.Sprintf("more than %d %s", e.Limit, e.Unit) }

// CheckTotals returns a [*LimitError] if that many entries or bytes are too many.
func CheckTotals(entries int, size int64, limits skill.Limits) error {
	switch {
	case entries > limits.Files:
		return &LimitError{int64(limits.Files), "files and folders"}
	case size > limits.BundleBytes:
		return &LimitError{limits.BundleBytes, "bytes in all"}
	}
	return nil
}

// Omit returns the omission of a path that err kept from being read. The path
// "" stands for the whole listing.
func Omit(path string, err error) skill.Omission {
	path = strings.ToValidUTF8(path, "\ufffd")
	if limit, ok := errors.AsType[*LimitError](err); ok {
		return skill.Omission{Path: path, Cause: skill.LimitReached, Detail: limit.Error()}
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // where the skill lies on this machine is no part of its result
	}
	return skill.Omission{Path: path, Cause: skill.Unreadable, Detail: err.Error()}
}

// IsCheckout reports whether name is that of a checkout's own records.
func IsCheckout(name string) bool { return strings.EqualFold(name, ".git") }

// Read returns the files of a listing that [Clean] has passed. If the listing
// as a whole is past a limit, it reads none and reports that as one omission.
func Read(entries []Entry, limits skill.Limits) ([]skill.File, []skill.Omission) {
	entries, omitted := dropCheckout(entries)
	entries, broken, err := resolveLinks(entries, limits)
	if err != nil {
		return nil, []skill.Omission{Omit("", err)}
	}
	omitted = append(omitted, broken...)

	var wanted []Entry
	var size int64
	for _, e := range entries {
		switch {
		case strings.Count(e.Path, "/") > limits.PathDepth:
			omitted = append(omitted, Omit(e.Path, &LimitError{int64(limits.PathDepth), "folders deep"}))
		case e.Mode.IsDir():
		case !e.Mode.IsRegular():
			omitted = append(omitted, skill.Omission{Path: e.Path, Cause: skill.SpecialFile, Detail: "a device, pipe or socket"})
		case e.Size > limits.FileBytes:
			omitted = append(omitted, Omit(e.Path, &LimitError{limits.FileBytes, "bytes in one file"}))
		default:
			wanted = append(wanted, e)
			size += e.Size
		}
	}
	if err := CheckTotals(len(entries), size, limits); err != nil {
		return nil, []skill.Omission{Omit("", err)}
	}

	files := make([]skill.File, 0, len(wanted))
	for _, e := range wanted {
		data, err := e.Read()
		if err != nil {
			omitted = append(omitted, Omit(e.Path, err))
			continue
		}
		files = append(files, skill.File{Path: e.Path, Data: data, Executable: e.Mode&0o111 != 0})
	}
	return files, omitted
}

func dropCheckout(entries []Entry) (kept []Entry, omitted []skill.Omission) {
	kept = make([]Entry, 0, len(entries))
	for _, e := range entries {
		switch top, _, _ := strings.Cut(e.Path, "/"); {
		case !IsCheckout(top):
			kept = append(kept, e)
		case omitted == nil:
			omitted = []skill.Omission{{Path: top, Cause: skill.Checkout}}
		}
	}
	return kept, omitted
}
