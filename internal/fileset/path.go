package fileset

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/skillcdr/skillcdr/skill"
)

// What common file systems can store.
const (
	maxNameBytes = 255
	maxPathBytes = 1024
	maxPathDepth = 64
)

// Clean returns the entries in order of path, with each path in canonical
// form, and without those whose paths are unsafe. Of paths that collide it
// keeps the first. It takes ownership of entries.
func Clean(entries []Entry) ([]Entry, []skill.Omission) {
	var omitted []skill.Omission
	refuse := func(name string, err error) {
		name = strings.ToValidUTF8(name[:min(len(name), maxPathBytes)], "\ufffd")
		omitted = append(omitted, skill.Omission{Path: name, Cause: skill.UnsafePath, Detail: err.Error()})
	}

	safe := entries[:0]
	for _, e := range entries {
		name := norm.NFC.String(path.Clean(e.Path))
		if name == "." && e.Mode.IsDir() {
			continue
		}
		err := CheckPath(name)
		if slices.Contains(strings.Split(e.Path, "/"), "..") {
			err = errEscapes // even if it comes back: unpackers disagree on where it lands
		}
		if err != nil {
			refuse(e.Path, err)
			continue
		}
		e.Path = name
		safe = append(safe, e)
	}
	slices.SortStableFunc(safe, byPath)

	distinct := safe[:0]
	taken := make(names, len(safe))
	for _, e := range safe {
		if err := taken.claim(e.Path, fold(e.Path), e.Mode.IsDir()); err != nil {
			refuse(e.Path, err)
			continue
		}
		distinct = append(distinct, e)
	}
	return distinct, omitted
}

// CheckPath returns an error unless name is a canonical path that stays within
// its folder, can be stored, and shows all that it holds.
func CheckPath(name string) error {
	switch {
	case len(name) > maxPathBytes, strings.Count(name, "/") > maxPathDepth:
		return errors.New("the path is too long to store")
	case !utf8.ValidString(name):
		return errors.New("the path is not UTF-8")
	case strings.ContainsFunc(name, unseen):
		return errors.New("the path has a control or invisible character")
	case strings.Contains(name, `\`):
		return errors.New("the path has a backslash, which Windows reads as a separator")
	case strings.Contains(name, skill.MemberSeparator):
		return errors.New("the path reads like that of an archive's member")
	case len(name) > 2 && name[1:3] == ":/":
		return errEscapes
	}
	for part := range strings.SplitSeq(name, "/") {
		switch {
		case part == "", part == ".", part == "..":
			return errEscapes
		case len(part) > maxNameBytes:
			return errors.New("a name is too long to store")
		}
	}
	return nil
}

var errEscapes = errors.New("the path leaves its folder")

// unseen spares the two joiners, which Persian, Indic scripts and emoji need.
func unseen(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r)
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) && r != '\u200c' && r != '\u200d'
}

func byPath(a, b Entry) int { return strings.Compare(a.Path, b.Path) }

// names holds the paths in use, by their case-folded form.
type names map[string]owner

type owner struct {
	path   string
	folder bool
}

// claim takes a path and the folders above it, unless some file system would
// confuse one of them with a path that is taken. key is the folded name.
func (n names) claim(name, key string, folder bool) error {
	if other, taken := n[key]; taken {
		if other.path == name && other.folder && folder {
			return nil
		}
		return fmt.Errorf("the path collides with %q", other.path)
	}
	if slash := strings.LastIndexByte(name, '/'); slash >= 0 {
		if err := n.claim(name[:slash], key[:strings.LastIndexByte(key, '/')], true); err != nil {
			return err
		}
	}
	n[key] = owner{name, folder}
	return nil
}

func fold(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(name)
	}
	return norm.NFC.String(cases.Fold().String(name))
}
