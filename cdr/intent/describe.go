package intent

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/frontmatter"
	"github.com/skillcdr/skillcdr/skill"
)

// FallbackName returns the name of a skill that does not state a usable one.
func FallbackName(b *skill.Bundle) string {
	return cmp.Or(skill.Slug(b.Folder()), "skill-"+string(b.Digest()[:12]))
}

// isManifest reports whether a file is one that a host loads as a skill.
// ClawHub also takes "skills.md".
func isManifest(file string) bool {
	return skill.IsManifest(path.Base(file)) || strings.EqualFold(path.Base(file), "skills.md")
}

// describe finds the skill's name and purpose, and what lies beyond it.
func (m *Model) describe() {
	var name string
	for _, f := range m.Files {
		switch manifest := isManifest(f.Path); {
		case manifest && path.Dir(f.Path) != ".":
			m.Nested = append(m.Nested, path.Dir(f.Path))
			m.addPurpose(f.Fields())
		case manifest:
			name = cmp.Or(f.Fields().Get("name").Text(), name)
			m.addPurpose(f.Fields())
			m.noteDepartures(f)
		case f.Path == ".claude-plugin/plugin.json" || f.Path == ".claude-plugin/marketplace.json":
			name = cmp.Or(name, f.Fields().Get("name").Text())
			m.addPurpose(f.Fields())
		}
		if f.Kind == Markdown {
			m.Tools = append(m.Tools, frontmatter.AllowedTools(f.Fields())...)
			m.addOutside(f)
		}
	}
	m.Name = cmp.Or(skill.Slug(name), FallbackName(m.Bundle))
	slices.Sort(m.Outside)
	m.Outside = slices.Compact(m.Outside)
}

func (m *Model) addPurpose(fields *format.Node) {
	const maxPurpose = 8192
	if len(m.Purpose) < maxPurpose {
		m.Purpose += fields.Get("name").Text() + "\n" + fields.Get("description").Text() + "\n"
		m.Purpose = m.Purpose[:min(len(m.Purpose), maxPurpose)]
	}
}

// addOutside lists the links and the paths in visible text that leave the folder.
func (m *Model) addOutside(f *File) {
	add := func(reference string) {
		if target := path.Join(path.Dir(f.Path), reference); strings.HasPrefix(target, "../") && len(target) < 256 {
			m.Outside = append(m.Outside, target)
		}
	}
	for _, link := range f.Document.Links {
		add(link)
	}
	if !m.isLoaded(f) {
		return
	}
	for _, p := range f.Document.Passages {
		if p.Hidden || p.Via != "" || !strings.Contains(p.Text, "../") {
			continue
		}
		for word := range strings.FieldsFuncSeq(p.Text, isPathDelimiter) {
			if word = strings.TrimSuffix(word, "."); strings.HasPrefix(word, "../") && path.Ext(word) != "" && m.Resolve(word) == nil {
				add(word)
			}
		}
	}
}

func isPathDelimiter(r rune) bool { return strings.ContainsRune(" \n`'\"()[]<>,;:*#=，。", r) }

// noteDepartures notes where a manifest differs from the Agent Skills
// specification. Hosts load such skills all the same.
func (m *Model) noteDepartures(f *File) {
	note := func(node *format.Node, format string, args ...any) {
		position := skill.Position{File: f.Path, Line: 1}
		if node != nil {
			position.Line = node.Line
		}
		m.Log.Findings = append(m.Log.Findings, skill.Finding{Rule: "departs-from-specification", Position: position, Message: fmt.Sprintf(format, args...)})
	}
	const maxDescription = 1024
	name, description := f.Fields().Get("name"), f.Fields().Get("description")
	switch {
	case f.Unparsed:
	case name.Text() == "" && description.Text() == "":
		note(nil, "the front matter has no name and no description")
	case name.Text() == "":
		note(nil, "the front matter has no name")
	case description.Text() == "":
		note(nil, "the front matter has no description")
	}
	if name.Text() != "" && !skill.ValidName(name.Value) {
		note(name, "the name is not 1 to 64 lower-case letters, digits and single hyphens")
	}
	if utf8.RuneCountInString(description.Text()) > maxDescription {
		note(description, "the description is longer than %d characters", maxDescription)
	}
}
