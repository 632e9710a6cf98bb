package fileset

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/skillcdr/skillcdr/skill"
)

// How many links, and how many names in all, one path may pass through.
const (
	maxHops  = 8
	maxSteps = 2 * maxPathDepth
)

// Under returns the entries below a folder, from entries in order of path.
func Under(entries []Entry, folder string) []Entry {
	if folder == "." {
		return entries
	}
	from, _ := search(entries, folder+"/")
	to, _ := search(entries, folder+"0") // '0' follows '/'
	return entries[from:to]
}

// CheckExpansion returns a [*LimitError] if a listing that [Clean] has passed is
// too large once its links are copies. Files too large to be read do not count.
func CheckExpansion(entries []Entry, limits skill.Limits) error {
	entries, _, err := resolveLinks(entries, limits)
	if err != nil {
		return err
	}
	var size int64
	for _, e := range entries {
		if e.Size <= limits.FileBytes {
			size += e.Size
		}
	}
	return CheckTotals(len(entries), size, limits)
}

// resolveLinks replaces each link with copies of what it leads to.
func resolveLinks(entries []Entry, limits skill.Limits) ([]Entry, []skill.Omission, error) {
	if !slices.ContainsFunc(entries, isLink) {
		return entries, nil, nil
	}
	ends := make(map[string]Entry)
	for _, e := range entries {
		if !isLink(e) {
			ends[e.Path] = e
		} else if end, ok := follow(entries, e.Path); ok {
			ends[e.Path] = end
		}
	}

	var plain []Entry
	var omitted []skill.Omission
	refuse := func(name, why string) {
		omitted = append(omitted, skill.Omission{Path: name, Cause: skill.OutsideLink, Detail: why})
	}
	copyTo := func(name string, e Entry) {
		switch end, ok := ends[e.Path]; {
		case !ok:
			refuse(name, "the link leaves the skill or leads nowhere")
		case isLink(e) && end.Mode.IsDir():
			refuse(name, "the link leads to a folder through another such link, or back to itself")
		default:
			end.Path = name
			plain = append(plain, end)
		}
	}
	for _, e := range entries {
		end := ends[e.Path]
		if isLink(e) && end.Mode.IsDir() && end.Path != "." && !strings.HasPrefix(e.Path, end.Path+"/") {
			for _, inner := range Under(entries, end.Path) {
				copyTo(e.Path+inner.Path[len(end.Path):], inner)
			}
		} else {
			copyTo(e.Path, e)
		}
		if err := CheckTotals(len(plain)+len(omitted), 0, limits); err != nil {
			return nil, nil, err
		}
	}
	plain, unsafe := Clean(plain) // a copy's path can be too long
	return plain, append(omitted, unsafe...), nil
}

// follow resolves a path one name at a time, as a kernel does, since ".." after
// a link does not undo it.
func follow(entries []Entry, name string) (Entry, bool) {
	at := Entry{Path: ".", Mode: fs.ModeDir}
	for steps, hops := 0, 0; name != ""; steps++ {
		var part string
		part, name, _ = strings.Cut(name, "/")
		if steps > maxSteps || !at.Mode.IsDir() || part == ".." && at.Path == "." {
			return Entry{}, false
		}
		next := Entry{Path: path.Join(at.Path, part), Mode: fs.ModeDir}
		if i, ok := search(entries, next.Path); ok {
			next = entries[i]
		} else if len(Under(entries, next.Path)) == 0 { // an archive need not list its folders
			return Entry{}, false
		}
		if !isLink(next) {
			at = next
			continue
		}
		if hops++; hops > maxHops || next.Target == "" || path.IsAbs(next.Target) || len(next.Target) > maxPathBytes {
			return Entry{}, false
		}
		name = norm.NFC.String(next.Target) + "/" + name
	}
	return at, true
}

func isLink(e Entry) bool { return e.Mode&fs.ModeSymlink != 0 }

func search(entries []Entry, name string) (int, bool) {
	return slices.BinarySearchFunc(entries, Entry{Path: name}, byPath)
}
