// Package match finds where the patterns of rules match a text.
//
// A pattern has one regular expression on each of its lines, and matches where
// any of them does. The syntax is Go's, plus lookahead and lookbehind that see
// [LookaroundReach] characters. An expression meets one line at a time, after
// backslash continuations are joined and the text is folded (see package fold):
// in particular it is in lower case, with one space for each run of blanks.
// A line that is written in ROT13 or backwards is matched decoded too.
//
// One pass over the text finds literals that were derived from the expressions.
// An expression is compiled and run only where all that it requires is present,
// and only on the part of the line that a match could cover. The work is linear
// in the text and has a budget; what the budget leaves unchecked is reported as
// a hit of the rule [Unchecked].
package match

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/skillcdr/skillcdr/internal/fold"
	"github.com/skillcdr/skillcdr/internal/prefilter"
	"github.com/skillcdr/skillcdr/skill"
)

// Unchecked is the id of the rule that marks text which could not be matched
// within the budget. It is reported whether or not [New] was given it, and it
// stands for all the text after it too, so no context may lower it.
const Unchecked = "patterns-unchecked"

// A Hit is one match of a rule.
type Hit struct {
	Rule       *skill.Rule
	Line       int // of Start, from 1
	Start, End int // byte offsets in the original text
	// Encoding is decode.ROT13 or decode.Reverse if the rule matched only after
	// that was undone, and "" otherwise.
	Encoding string
}

// A Matcher matches a set of rules. It is safe for concurrent use.
type Matcher struct {
	expressions []expression
	untriggered []int // the expressions that have to be tried on every line
	triggers    *index
	unchecked   *skill.Rule
	windows     sync.Pool // of *[]window, one for each expression and all closed
}

// New returns a matcher for those of rules that have a pattern. It keeps rules,
// which must not change afterwards.
func New(rules []skill.Rule) (*Matcher, error) {
	m := &Matcher{unchecked: &skill.Rule{ID: Unchecked, Category: skill.Structure, Severity: skill.High}}
	lines := 0
	for i := range rules {
		lines += strings.Count(rules[i].Pattern, "\n") + 1
	}
	m.expressions = make([]expression, 0, lines)
	for i := range rules {
		if err := m.add(&rules[i]); err != nil {
			return nil, fmt.Errorf("rule %q: %w", rules[i].ID, err)
		}
	}
	m.triggers = newIndex(m.expressions)
	m.windows.New = func() any { return new(make([]window, len(m.expressions))) }
	return m, nil
}

// Find returns the hits in text, ordered by position and then by rule id.
// The hits of one rule do not overlap.
func (m *Matcher) Find(text string) []Hit {
	hits := m.findIn(fold.Joined(text))
	if joinsWords(text) {
		// To a reader of prose the backslash is a line break, and the words stay apart.
		hits = append(hits, m.findIn(fold.New(text))...)
	}
	if len(hits) == 0 {
		return nil
	}
	hits = merge(hits)
	line, counted := 1, 0
	for i := range hits {
		line += strings.Count(text[counted:hits[i].Start], "\n")
		hits[i].Line, counted = line, hits[i].Start
	}
	return hits
}

func (m *Matcher) add(rule *skill.Rule) error {
	if rule.ID == Unchecked {
		m.unchecked = rule
	}
	if rule.Pattern == "" {
		return nil
	}
	prepared := rule.Prepared
	if prepared == "" {
		var err error
		if prepared, err = prefilter.Prepare(rule.Pattern); err != nil {
			return err
		}
	}
	for source, filter := range prefilter.Filters(rule.Pattern, prepared) {
		if filter.Trigger == "" {
			m.untriggered = append(m.untriggered, len(m.expressions))
		}
		m.expressions = append(m.expressions, expression{rule: rule, source: source, filter: filter})
	}
	return nil
}

func (m *Matcher) findIn(text *fold.Text) []Hit {
	s := m.newSearch(text.Folded)
	s.run()
	hits := append(s.hits, s.undisguise()...)
	for i := range hits {
		hits[i].Start, hits[i].End = text.Span(hits[i].Start, hits[i].End)
	}
	return hits
}

// joinsWords reports whether a continuation in text has no blank on either side.
func joinsWords(text string) bool {
	for {
		before, after, found := strings.Cut(text, `\`)
		if !found {
			return false
		}
		next, isBreak := strings.CutPrefix(strings.TrimPrefix(after, "\r"), "\n")
		if isBreak && before != "" && next != "" && before[len(before)-1] > ' ' && next[0] > ' ' {
			return true
		}
		text = after
	}
}

// merge sorts hits, and makes one of those that overlap and have the same rule.
func merge(hits []Hit) []Hit {
	slices.SortFunc(hits, func(a, b Hit) int {
		return cmp.Or(a.Start-b.Start, strings.Compare(a.Rule.ID, b.Rule.ID), strings.Compare(a.Encoding, b.Encoding))
	})
	latest := make(map[*skill.Rule]int)
	merged := hits[:0]
	for _, hit := range hits {
		if i, ok := latest[hit.Rule]; ok && hit.Start < merged[i].End {
			merged[i].End = max(merged[i].End, hit.End)
			continue
		}
		latest[hit.Rule] = len(merged)
		merged = append(merged, hit)
	}
	return merged
}
