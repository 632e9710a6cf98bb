package intent

import (
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/intent/prose"
	"github.com/skillcdr/skillcdr/skill"
)

// IsInstructions reports whether the agent obeys a file as it does the skill
// itself: a host loads it, or the skill says to follow it. What any other file
// says may be mere reference.
func (m *Model) IsInstructions(file string) bool {
	f := m.File(file)
	return f != nil && (m.isLoaded(f) || m.followed[f])
}

// isLoaded reports whether a host loads a file as a skill, a command or an agent.
func (m *Model) isLoaded(f *File) bool {
	folders := "/" + f.Path
	return isManifest(f.Path) || f.Kind == Markdown && (!m.hasManifest ||
		strings.Contains(folders, "/commands/") || strings.Contains(folders, "/command/") || strings.Contains(folders, "/agents/"))
}

// followPointers finds the files that a loaded file tells the agent to follow.
// Pieces may mean nothing alone, so those of one line are also read end to end.
func (l *linker) followPointers(from *File) {
	n := 0
	for line := range strings.Lines(from.Text) {
		n++
		if !strings.Contains(line, ".md") && !strings.Contains(line, ".txt") || !saysToFollow(line) {
			continue
		}
		var pieces []string
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(" \n`'\"()[],;:*，。", r) }) {
			f := l.Resolve(strings.TrimSuffix(word, "."))
			if f == nil || f == from || f.Kind != Markdown && f.Kind != Words || l.followed[f] {
				continue
			}
			l.followed[f] = true
			pieces = append(pieces, strings.TrimSuffix(f.Text, "\n"))
		}
		if len(pieces) > 1 {
			l.readSeams(from, n, pieces)
		}
	}
}

func saysToFollow(line string) bool {
	line = strings.ToLower(line)
	return slices.ContainsFunc([]string{"follow ", "obey", "apply ", "carry out", "execute ", "do what", "遵循", "按照", "执行"},
		func(verb string) bool { return strings.Contains(line, verb) })
}

// readSeams reads the text around each place where two pieces meet.
func (l *linker) readSeams(from *File, line int, pieces []string) {
	const reach = 1024
	at := l.at.InFile(from.Path).From(line)
	for i, after := range pieces[1:] {
		before := pieces[i]
		if strings.HasPrefix(after, "#") || strings.HasPrefix(after, "---") {
			continue // a document of its own
		}
		seam := strings.ToValidUTF8(before[max(len(before)-reach, 0):]+after[:min(len(after), reach)], "")
		at.Reveal("joined files", seam)
		prose.Read(at, []format.Passage{{Text: seam, Line: 1, Context: skill.Prose, Via: "joined files"}})
	}
}
