package quarantine

import (
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/internal/fileset"
	"github.com/skillcdr/skillcdr/skill"
)

// A tree is a source that may hold many skills. Its folders are named by
// slash-separated paths, and its top is ".".
type tree interface {
	// list returns the children of a folder in order of name.
	list(folder string) ([]child, error)
	// show returns a folder's path or address as results show it.
	show(folder string) string
	// item returns a folder as one skill.
	item(folder string) Item
	// leadsOut reports whether a link leads to a folder beyond the tree.
	leadsOut(link string) bool
}

type child struct {
	name string
	kind fs.FileMode
}

// A search is one walk over a tree.
type search struct {
	tree
	maxDepth int
	yield    func(Item) bool
	found    int
	strays   int
}

func (f Finder) search(t tree) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		s := &search{tree: t, maxDepth: f.Limits.PathDepth, yield: yield}
		if !s.visit(".", 0) {
			return
		}
		if s.found == 0 {
			yield(s.lastResort())
		} else if s.strays > 0 && f.Strays != nil {
			f.Strays(t.show("."), s.strays)
		}
	}
}

// visit reports whether the consumer wants more.
func (s *search) visit(folder string, depth int) bool {
	children, err := s.list(folder)
	switch {
	case err != nil:
		return s.emit(Failed(s.show(folder), cause(err)))
	case s.isSkill(folder, children), strings.EqualFold(path.Base(folder), "commands") && s.isCommands(folder, children):
		return s.emit(s.item(folder))
	case depth > s.maxDepth:
		return s.emit(Failed(s.show(folder), &fileset.LimitError{Limit: int64(s.maxDepth), Unit: "folders deep"}))
	}
	for _, c := range children {
		more := true
		switch name := path.Join(folder, c.name); {
		case fileset.IsCheckout(c.name):
		case c.kind.IsDir():
			more = s.visit(name, depth+1)
		case c.kind&fs.ModeSymlink != 0 && s.isLinkedSkill(name):
			more = s.emit(s.item(name))
		case !strings.HasPrefix(name, "__MACOSX/"): // what Finder adds to a zip is not worth a mention
			s.strays++
		}
		if !more {
			return false
		}
	}
	return true
}

func (s *search) emit(item Item) bool {
	s.found++
	return s.yield(item)
}

// lastResort takes a source without a skill for a folder of commands, whatever
// its name, looking through the one folder that an archive wraps it in.
func (s *search) lastResort() Item {
	for folder := "."; ; {
		children, _ := s.list(folder) // visit has reported any folder that cannot be listed
		if slices.ContainsFunc(children, isCommand) {
			return s.item(folder)
		}
		children = slices.DeleteFunc(children, func(c child) bool { return c.name == "__MACOSX" })
		if folder != "." || len(children) != 1 || !children[0].kind.IsDir() {
			return Failed(s.show("."), ErrNoSkill)
		}
		folder = children[0].name
	}
}

func (s *search) isSkill(folder string, children []child) bool {
	return slices.ContainsFunc(children, func(c child) bool {
		if !c.kind.IsDir() {
			return skill.IsManifest(c.name)
		}
		if !strings.EqualFold(c.name, ".claude-plugin") {
			return false
		}
		inner, err := s.list(path.Join(folder, c.name))
		return err != nil || slices.ContainsFunc(inner, func(c child) bool {
			return strings.EqualFold(c.name, "plugin.json") || strings.EqualFold(c.name, "marketplace.json")
		})
	})
}

// isCommands looks one level down too, where commands are grouped by namespace,
// unless what lies there is a skill.
func (s *search) isCommands(folder string, children []child) bool {
	return slices.ContainsFunc(children, func(c child) bool {
		if !c.kind.IsDir() {
			return isCommand(c)
		}
		group := path.Join(folder, c.name)
		inner, _ := s.list(group) // visit reports a folder that cannot be listed
		return slices.ContainsFunc(inner, isCommand) && !s.isSkill(group, inner)
	})
}

// isLinkedSkill finds a skill whose own folder is a link, which is how
// installers share one between hosts. Agents load those, so they must be checked.
func (s *search) isLinkedSkill(link string) bool {
	if !s.leadsOut(link) {
		return false
	}
	children, err := s.list(link)
	return err == nil && s.isSkill(link, children)
}

func isMarkdown(name string) bool {
	ext := path.Ext(name)
	return strings.EqualFold(ext, ".md") || strings.EqualFold(ext, ".markdown")
}

// isCommand tells a command from the Markdown files that every repository has.
func isCommand(c child) bool {
	first, _, _ := strings.Cut(c.name, ".")
	switch strings.ToUpper(first) {
	case "", "README", "LICENSE", "CHANGELOG", "CONTRIBUTING", "CODE_OF_CONDUCT":
		return false
	}
	return !c.kind.IsDir() && isMarkdown(c.name)
}
