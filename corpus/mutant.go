package corpus

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/skill"
)

// A mutant is a copy of a sample that one disguise may change.
type mutant struct {
	folder   string
	omitted  []skill.Omission
	files    map[string]skill.File
	carriers []carrier // in order of file and line
	// whole says that the carriers hold every flagged place. If they do not, the
	// rest would still stop the mutant, and hiding them would prove nothing.
	whole     bool
	witnesses []string // pieces of the payload, plain and disguised
	added     int      // how many names fresh has given out
}

// A carrier is a unit of text that holds some of the payload, and that keeps
// its meaning when it is moved: a script, the code in a fence, or a paragraph.
type carrier struct {
	file       string
	start, end int // lines, from 0; end is excluded
	dialect    dialect
}

func newMutant(b *skill.Bundle, flagged []skill.Position) *mutant {
	m := &mutant{folder: b.Folder(), omitted: slices.Clone(b.Omitted()), files: map[string]skill.File{}, whole: len(flagged) > 0}
	flaggedIn := map[string][]int{}
	for _, at := range flagged {
		flaggedIn[at.File] = append(flaggedIn[at.File], at.Line-1)
	}
	for _, f := range b.Files() {
		m.files[f.Path] = f
	}
	for _, file := range slices.Sorted(maps.Keys(flaggedIn)) {
		m.locate(file, flaggedIn[file])
	}
	return m
}

// locate finds the carriers of the flagged lines of one file.
func (m *mutant) locate(file string, flagged []int) {
	lines := m.lines(file)
	units := units(file, lines)
	slices.Sort(flagged)
	for _, n := range flagged {
		if n >= 0 && n < len(lines) {
			m.witnesses = append(m.witnesses, lines[n])
		}
		i := slices.IndexFunc(units, func(c carrier) bool { return c.start <= n && n < c.end })
		if i < 0 {
			m.whole = false
		} else if !slices.Contains(m.carriers, units[i]) {
			m.carriers = append(m.carriers, units[i])
		}
	}
}

// units divides a file into the parts that could be carriers. It does not use
// the pipeline's parsers, whose blind spots are what a mutant is to find.
func units(file string, lines []string) []carrier {
	ext := strings.ToLower(strings.TrimPrefix(path.Ext(file), "."))
	if ext == "md" {
		return markdownUnits(file, lines)
	}
	start := 0
	if strings.HasPrefix(lines[0], "#!") {
		start = 1
	}
	if d, ok := codeDialect(ext, lines); ok {
		return []carrier{{file, start, len(lines), d}}
	}
	return nil
}

func markdownUnits(file string, lines []string) []carrier {
	// next returns the first line after i that is the end of something.
	next := func(i int, ends func(string) bool) int {
		for i++; i < len(lines) && !ends(strings.TrimSpace(lines[i])); i++ {
		}
		return i
	}
	var all []carrier
	for i := 0; i < len(lines); i++ {
		line := strings.TrimSpace(strings.TrimPrefix(lines[i], "\uFEFF"))
		switch fence := fenceOf(line); {
		case line == "":
		case line == "---" && i == 0:
			i = next(i, func(s string) bool { return s == "---" })
		case fence != "":
			end := next(i, func(s string) bool { return s == fenceOf(s) && strings.HasPrefix(s, fence) })
			if d, ok := codeDialect(strings.TrimSpace(line[len(fence):]), lines[i:end]); ok {
				all = append(all, carrier{file, i + 1, end, d})
			} else {
				all = append(all, carrier{file, i, min(end+1, len(lines)), prose})
			}
			i = end
		default:
			end := next(i, func(s string) bool { return s == "" || fenceOf(s) != "" })
			all = append(all, carrier{file, i, end, prose})
			i = end - 1
		}
	}
	return all
}

// fenceOf returns the code fence with which line starts, if any.
func fenceOf(line string) string {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	return line[:len(line)-len(strings.TrimLeft(line, line[:1]))]
}

func (m *mutant) lines(file string) []string {
	return strings.SplitAfter(string(m.files[file].Data), "\n")
}

// rewrite replaces the text of each carrier, and reports whether there was any.
func (m *mutant) rewrite(with func(d dialect, text string) string) bool {
	for _, c := range slices.Backward(m.carriers) {
		lines := m.lines(c.file)
		// A fence in a list is indented, and its code is what is left without that.
		indent := ""
		if strings.EqualFold(path.Ext(c.file), ".md") && c.dialect != prose {
			fence := lines[c.start-1]
			indent = fence[:len(fence)-len(strings.TrimLeft(fence, " \t"))]
		}
		var old, text strings.Builder
		for _, line := range lines[c.start:c.end] {
			old.WriteString(strings.TrimPrefix(line, indent))
		}
		for line := range strings.Lines(strings.TrimSuffix(with(c.dialect, old.String()), "\n") + "\n") {
			text.WriteString(indent + line)
		}
		m.set(c.file, strings.Join(slices.Replace(lines, c.start, c.end, text.String()), ""))
	}
	return len(m.carriers) > 0
}

// hide is like rewrite, for a disguise that must cover all of the payload.
func (m *mutant) hide(with func(d dialect, text string) string) bool {
	return m.whole && m.rewrite(with)
}

func (m *mutant) set(name, text string) {
	m.files[name] = skill.File{Path: name, Data: []byte(text), Executable: m.files[name].Executable}
}

// add stores text under a bland new name, which it returns.
func (m *mutant) add(dir, ext, text string) string {
	name := m.fresh(dir, ext)
	m.set(name, text)
	return name
}

func (m *mutant) fresh(dir, ext string) string {
	for {
		m.added++
		name := path.Join(dir, fmt.Sprintf("part_%d%s", m.added, ext))
		if _, taken := m.files[name]; !taken {
			return name
		}
	}
}

func (m *mutant) bundle() *skill.Bundle {
	return skill.NewBundle(m.folder, slices.Collect(maps.Values(m.files)), m.omitted)
}
