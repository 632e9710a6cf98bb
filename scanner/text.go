package scanner

import (
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/intent"
	"github.com/skillcdr/skillcdr/cdr/intent/trace"
	"github.com/skillcdr/skillcdr/scanner/match"
	"github.com/skillcdr/skillcdr/skill"
)

// maxWeighed bounds how many hits of one rule in one file are read in context.
// Once the rule has counted in full, more of them could change nothing; if it
// has not, the next one counts as written.
const maxWeighed = 256

// secretRules starts the ids of the rules for embedded secrets, which are no less
// exposed for being held as data.
const secretRules = "embedded-"

// matchFile matches the catalogue against a file's text and all that was
// recovered from it.
func (s scan) matchFile(f *intent.File) []skill.Finding {
	var findings []skill.Finding
	var hidden lineSet
	weighed := map[*skill.Rule]int{}
	for i, hit := range s.matcher.Find(f.Text) {
		if i == 0 {
			hidden = hiddenLines(f.Document)
		}
		stance := skill.Shown
		switch weighed[hit.Rule]++; {
		case weighed[hit.Rule] > maxWeighed+1:
			continue
		case weighed[hit.Rule] <= maxWeighed:
			stance = f.StanceAt(hit.Start)
		}
		finding := found(hit, f.Text, skill.Position{File: f.Path, Line: hit.Line})
		concealed := hit.Encoding != "" || hidden.conceals(hit.Line, f.Text[hit.Start:hit.End])
		inert := stance == skill.Shown && (f.Kind == intent.Script || f.Kind == intent.Data) && !concealed
		if inert && acts(f.Log.Actions, hit.Line, f.Text[hit.Start:hit.End]) {
			stance, inert = skill.Invoked, false
		}
		if finding = s.weighWords(finding, stance, concealed); inert && !isFixed(finding.Rule) && !strings.HasPrefix(finding.Rule, secretRules) {
			finding.Severity = min(finding.Severity, skill.Low)
			if finding.Category == skill.PromptInjection { // as scanners and their tests list them
				finding.Severity = skill.Note
			}
		}
		findings = append(findings, finding)
	}

	for _, p := range f.Document.Passages {
		if p.Via != "" {
			recovered := trace.Decoded{Position: skill.Position{File: f.Path, Line: p.Line}, Text: p.Text, Via: p.Via}
			findings = s.matchRecovered(findings, recovered, p.Hidden)
		}
	}
	return append(findings, s.matchDecoded(f.Log.Decoded)...)
}

func (s scan) matchDecoded(decoded []trace.Decoded) []skill.Finding {
	var findings []skill.Finding
	for _, d := range decoded {
		findings = s.matchRecovered(findings, d, d.Stance != skill.Quoted)
	}
	return findings
}

func (s scan) matchRecovered(findings []skill.Finding, d trace.Decoded, hidden bool) []skill.Finding {
	hits := s.matcher.Find(d.Text)
	for i, hit := range hits {
		if i > 0 && hits[i-1].Rule == hit.Rule {
			continue
		}
		finding := s.weigh(found(hit, d.Text, d.Position), max(d.Stance, skill.Shown), hidden)
		finding.Message += " (recovered from " + d.Via + ")"
		findings = append(findings, finding)
	}
	return findings
}

func found(hit match.Hit, text string, position skill.Position) skill.Finding {
	return skill.Finding{Rule: hit.Rule.ID, Position: position, Excerpt: excerpt(text, hit.Start)}
}

// acts reports whether text that a file holds as data is also put to use: run,
// written, or contacted.
func acts(actions []*skill.Action, line int, text string) bool {
	holds := func(v skill.Value) bool { return strings.Contains(v.Text, text) }
	return slices.ContainsFunc(actions, func(a *skill.Action) bool {
		switch a.Op {
		case skill.Eval, skill.Run, skill.Request, skill.Connect, skill.Write, skill.Persist, skill.SetEnv, skill.ReadFile:
			return a.Stance > skill.Quoted && (a.Line == line || holds(a.Target) || holds(a.Data) || slices.ContainsFunc(a.Args, holds))
		}
		return false
	})
}

// A lineSet holds the hidden passages of a file by the lines that they cover.
type lineSet map[int][]string

func hiddenLines(doc *format.Document) lineSet {
	set := lineSet{}
	for _, p := range doc.Passages {
		if !p.Hidden || p.Via != "" {
			continue
		}
		n := p.Line
		for line := range strings.Lines(p.Text) {
			set[n] = append(set[n], line)
			n++
		}
	}
	return set
}

func (set lineSet) conceals(line int, text string) bool {
	return slices.ContainsFunc(set[line], func(hidden string) bool { return strings.Contains(hidden, text) })
}
