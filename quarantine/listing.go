package quarantine

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/internal/fileset"
	"github.com/skillcdr/skillcdr/skill"
)

// A listing is a tree in memory, such as an archive's.
type listing struct {
	source  string
	folder  string
	origin  skill.Origin
	entries []fileset.Entry // as fileset.Clean returns them
	unsafe  []skill.Omission
	limits  skill.Limits
}

func (l *listing) list(folder string) ([]child, error) {
	var children []child
	for _, e := range fileset.Under(l.entries, folder) {
		name, _, below := strings.Cut(relative(folder, e.Path), "/")
		c := child{name, e.Mode.Type()}
		if below {
			c.kind = fs.ModeDir
		}
		children = append(children, c)
	}
	slices.SortFunc(children, func(a, b child) int { return strings.Compare(a.name, b.name) })
	return slices.Compact(children), nil
}

func (l *listing) show(folder string) string { return member(l.source, folder) }

func (l *listing) leadsOut(string) bool { return false }

func (l *listing) item(folder string) Item {
	origin := l.origin
	if folder != "." {
		origin.Source, origin.Named = member(origin.Source, folder), cmp.Or(origin.Named, origin.Source)
	}
	return Item{l.show(folder), origin, func(context.Context) (*skill.Bundle, error) {
		entries := slices.Clone(fileset.Under(l.entries, folder))
		for i := range entries {
			entries[i].Path = relative(folder, entries[i].Path)
		}
		files, omitted := fileset.Read(entries, l.limits)

		// Another unpacker could put an unsafe member anywhere, so it counts
		// against every skill of the archive. One from elsewhere makes the point.
		for i, o := range l.unsafe {
			if name := relative(folder, o.Path); i == 0 || folder == "." || name != o.Path {
				o.Path = name
				omitted = append(omitted, o)
			}
		}
		if folder == "." {
			return skill.NewBundle(l.folder, files, omitted), nil
		}
		return skill.NewBundle(path.Base(folder), files, omitted), nil
	}}
}

func relative(folder, name string) string {
	if folder == "." {
		return name
	}
	return strings.TrimPrefix(name, folder+"/")
}

func member(source, folder string) string {
	if folder == "." {
		return source
	}
	return source + skill.MemberSeparator + folder
}
