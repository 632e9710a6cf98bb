// Package lineclass gives every line of a skill a class, and the skill the
// verdict of its worst line.
//
// It trusts nothing. A line is SAFE only if a parser recognised it in its
// context and no finding counts against it.
package lineclass

import (
	"github.com/skillcdr/skillcdr/cdr/intent"
	"github.com/skillcdr/skillcdr/skill"
)

// A Classification is the class of every line of a skill's text files.
type Classification struct {
	Listings []skill.Listing
	Counts   skill.LineCounts
	// Worst also covers findings that have no line, such as those on a binary file.
	Worst skill.Class
}

// Classify judges the lines of a model. findings are worst first.
func Classify(m *intent.Model, findings []skill.Finding) Classification {
	var c Classification
	marks := map[string]map[int]skill.Mark{}
	accepted := map[string]bool{} // files whose unrecognised lines the policy accepts
	for _, f := range findings {
		class := classOf(f)
		c.Worst = max(c.Worst, class)
		if f.Rule == "unrecognised-line" && class == skill.Safe {
			accepted[f.File] = true
		}
		if _, marked := marks[f.File][f.Line]; class == skill.Safe || marked {
			continue
		}
		if marks[f.File] == nil {
			marks[f.File] = map[int]skill.Mark{}
		}
		marks[f.File][f.Line] = skill.Mark{Class: class, Reason: f.Rule}
	}

	for f := range m.All() {
		if f.Text != "" {
			c.add(skill.Listing{File: f.Path, Text: f.Text, Contexts: f.Document.Lines}, marks[f.Path], accepted[f.Path])
		}
	}
	return c
}

// Verdict returns the verdict that the worst line gives.
func (c Classification) Verdict() skill.Verdict {
	return [...]skill.Verdict{skill.Cleared, skill.Held, skill.Rejected}[c.Worst]
}

func (c *Classification) add(listing skill.Listing, marks map[int]skill.Mark, accepted bool) {
	for i, context := range listing.Contexts {
		mark := marks[i+1]
		if mark.Class == skill.Safe && context == skill.Unrecognised && !accepted {
			mark = skill.Mark{Class: skill.Suspicious, Reason: context.String()}
		}
		switch mark.Class {
		case skill.Safe:
			c.Counts.Safe++
			continue
		case skill.Suspicious:
			c.Counts.Suspicious++
		case skill.Malicious:
			c.Counts.Malicious++
		}
		if listing.Marks == nil {
			listing.Marks = map[int]skill.Mark{}
		}
		listing.Marks[i+1] = mark
		c.Worst = max(c.Worst, mark.Class)
	}
	c.Listings = append(c.Listings, listing)
}

func classOf(f skill.Finding) skill.Class {
	switch {
	case f.Excepted || f.Severity < skill.High:
		return skill.Safe
	case f.Severity == skill.High:
		return skill.Suspicious
	}
	return skill.Malicious
}
