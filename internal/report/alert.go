package report

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/skill"
)

// maxAlerts is how many results GitHub and GitLab keep from one report.
const maxAlerts = 5000

// An alert is a finding placed in the repository, as a code host shows it.
type alert struct {
	skill.Finding        // its positions are in the repository, each with a line
	text          string // for a plain-text field that a host may turn into links
	fingerprint   string
}

// alerts gathers the worst findings of a run.
type alerts struct {
	Options
	list    []alert
	dropped int
}

func (a *alerts) result(r *skill.Result) error {
	findings := slices.DeleteFunc(a.findings(r), func(f skill.Finding) bool { return f.Excepted })
	if len(findings) == 0 {
		return nil
	}
	locate, seen := a.locator(r), map[string]int{}
	for _, f := range findings {
		text := fmt.Sprintf("%s is %s: %s.", r.Name, a.status(r), Clip(strings.TrimSuffix(f.Message, "."), maxMessage))
		if strings.Contains(f.File, skill.MemberSeparator) {
			text += " It is in " + Clip(place(f.Position), maxExcerpt) + "."
		}
		f.Position, f.Chain = locate(f.Position), slices.Clone(f.Chain)
		for i := range f.Chain {
			f.Chain[i].Position = locate(f.Chain[i].Position)
		}
		// A fingerprint has no line number, so that it survives an edit above it.
		identity := strings.Join([]string{f.Rule, f.File, strings.TrimSpace(f.Excerpt)}, "\x00")
		seen[identity]++
		a.list = append(a.list, alert{f, defang(text), fmt.Sprintf("%.32s:%d", skill.Sum([]byte(identity)), seen[identity])})
	}
	if len(a.list) > 2*maxAlerts {
		a.worst(maxAlerts)
	}
	return nil
}

// worst drops all but the n worst alerts, and returns those.
func (a *alerts) worst(n int) []alert {
	slices.SortStableFunc(a.list, func(x, y alert) int { return cmp.Compare(y.Severity, x.Severity) })
	if len(a.list) > n {
		a.dropped += len(a.list) - n
		a.list = a.list[:n]
	}
	return a.list
}

// locator returns a function from a place in a skill to one in the repository.
// A place inside an archive or a download becomes the first line of that.
func (a *alerts) locator(r *skill.Result) func(skill.Position) skill.Position {
	source, _, _ := strings.Cut(r.Source, skill.MemberSeparator)
	info, err := os.Stat(source)
	isFolder := err == nil && info.IsDir()
	isDocument := err == nil && strings.EqualFold(filepath.Ext(source), ".md")
	if err == nil {
		source = a.relative(source)
	}
	return func(p skill.Position) skill.Position {
		file, _, inArchive := strings.Cut(p.File, skill.MemberSeparator)
		if inArchive || !isFolder && !isDocument {
			p.Line = 1
		}
		if !isFolder {
			return skill.Position{File: source, Line: max(p.Line, 1)}
		}
		return skill.Position{File: path.Join(source, cmp.Or(file, mainFile(r))), Line: max(p.Line, 1)}
	}
}

func (a *alerts) relative(name string) string {
	resolved, err := filepath.Abs(name)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err == nil {
		resolved, err = filepath.Rel(a.Root, resolved)
	}
	if err != nil {
		resolved = name
	}
	return filepath.ToSlash(resolved)
}

// mainFile returns the file that stands for the skill as a whole.
func mainFile(r *skill.Result) string {
	if r.Input == nil || len(r.Input.Files()) == 0 {
		return ""
	}
	files := r.Input.Files()
	return files[max(0, slices.IndexFunc(files, func(f skill.File) bool { return skill.IsManifest(f.Path) }))].Path
}

// defang keeps a host from turning plain text into a link or a mention.
func defang(s string) string {
	return strings.NewReplacer("://", "[://]", "www.", "www[.]", "WWW.", "WWW[.]", "@", "[@]").Replace(s)
}

func (a alert) withFix() string {
	if a.Fix == "" {
		return a.text
	}
	return a.text + " Fix: " + Escape(a.Fix)
}
