package report

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/skillcdr/skillcdr/internal/secret"
	"github.com/skillcdr/skillcdr/skill"
)

// A change is what the rebuild does to one file.
type change struct {
	File  string
	Note  string   // in place of lines, where those would not help
	Lines []string // the hunks of a unified diff
}

func changes(r *skill.Result) []change {
	if r.Input == nil || r.Rebuilt == nil {
		return nil
	}
	var all []change
	for _, old := range r.Input.Files() {
		c := change{File: old.Path}
		rebuilt, kept := r.Rebuilt.File(old.Path)
		switch {
		case slices.Contains(r.Unrebuilt, old.Path):
			c.Note = "cannot be rebuilt"
		case !kept:
			c.Note = "left out"
		case bytes.Equal(old.Data, rebuilt.Data):
			continue
		case !isText(old.Data) || !isText(rebuilt.Data):
			c.Note = fmt.Sprintf("%d bytes become %d", len(old.Data), len(rebuilt.Data))
		default:
			c.Lines = hunks(old.Data, rebuilt.Data)
		}
		all = append(all, c)
	}
	// The rebuild can give a file another name, as it may for "skill.md".
	for _, f := range r.Rebuilt.Files() {
		if _, ok := r.Input.File(f.Path); !ok {
			all = append(all, change{File: f.Path, Note: "added"})
		}
	}
	return all
}

func hunks(old, rebuilt []byte) []string {
	const headerLines = 3
	masked := func(text []byte) []byte { return []byte(strings.Join(maskedLines(string(text)), "\n")) }
	lines := strings.Split(string(diff.Diff("", masked(old), "", masked(rebuilt))), "\n")
	if len(lines) <= headerLines {
		return nil // only what is masked has changed
	}
	return lines[headerLines : len(lines)-1]
}

// maskedLines splits text into lines and hides the credentials in them.
func maskedLines(text string) []string {
	lines, inKey := strings.Split(text, "\n"), false
	for i, line := range lines {
		if inKey && len(strings.Fields(line)) == 1 {
			lines[i] = "****"
			continue
		}
		inKey = strings.Contains(line, "-----BEGIN") && strings.Contains(line, "PRIVATE KEY")
		lines[i] = secret.Mask(line)
	}
	return lines
}

func (c change) suffix() string {
	if c.Note == "" {
		return ""
	}
	return ": " + c.Note
}

// unified returns the changes as one diff.
func unified(changes []change) string {
	var lines []string
	for _, c := range changes {
		name := Escape(c.File)
		lines = append(lines, "--- a/"+name, "+++ b/"+name+c.suffix())
		lines = append(lines, c.Lines...)
	}
	return strings.Join(append(lines, ""), "\n")
}

// reveal is like [Escape], and also shows the blanks at the end of a line,
// which can carry a message of their own.
func reveal(line string) string {
	text := strings.TrimRight(line, " \t")
	return Escape(text) + strings.ReplaceAll(strings.ReplaceAll(line[len(text):], " ", "·"), "\t", "→")
}

func isText(data []byte) bool { return utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 }
