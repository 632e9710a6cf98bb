package match

import (
	"errors"
	"fmt"
	"slices"

	"github.com/skillcdr/skillcdr/skill"
)

// CheckExamples runs a pattern rule on its own examples, and reports each one
// that gives the wrong result. A rule without a pattern passes.
func CheckExamples(rule skill.Rule) error {
	if rule.Pattern == "" {
		return nil
	}
	m, err := New([]skill.Rule{rule})
	if err != nil {
		return err
	}
	matches := func(example string) bool {
		return slices.ContainsFunc(m.Find(example), func(hit Hit) bool { return hit.Rule.ID == rule.ID })
	}
	var faults []error
	for _, example := range rule.Match {
		if !matches(example) {
			faults = append(faults, fmt.Errorf("rule %q must match %q, and does not", rule.ID, example))
		}
	}
	for _, example := range rule.NoMatch {
		if matches(example) {
			faults = append(faults, fmt.Errorf("rule %q must not match %q, and does", rule.ID, example))
		}
	}
	return errors.Join(faults...)
}
