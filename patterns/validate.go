package patterns

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/internal/prefilter"
	"github.com/skillcdr/skillcdr/skill"
)

// Categories returns the categories that a rule may have.
func Categories() []skill.Category {
	return []skill.Category{
		skill.CommandServer, skill.ArchiveExecution, skill.DownloadExecute, skill.CredentialAccess,
		skill.Exfiltration, skill.Obfuscation, skill.Persistence, skill.PrivilegeEscalation,
		skill.ContainerEscape, skill.SupplyChain, skill.EnvironmentInjection, skill.ResourceAbuse,
		skill.PromptInjection, skill.Destruction, skill.DefenceEvasion, skill.UnaskedExecution,
		skill.Structure, skill.OperatorPolicy,
	}
}

// prepare analyses each rule's pattern, and reports the first fault of each invalid rule.
func prepare(rules []skill.Rule) error {
	var faults []error
	for i := range rules {
		err := validate(&rules[i])
		if err == nil && rules[i].Pattern != "" {
			rules[i].Prepared, err = prefilter.Prepare(rules[i].Pattern)
		}
		if err != nil {
			faults = append(faults, fmt.Errorf("rule %d (%q): %w", i+1, rules[i].ID, err))
		}
	}
	return errors.Join(faults...)
}

func validate(r *skill.Rule) error {
	switch {
	case r.ID == "" || strings.Trim(r.ID, "abcdefghijklmnopqrstuvwxyz0123456789-") != "":
		return errors.New("the id must be lower-case letters, digits and hyphens")
	case !slices.Contains(Categories(), r.Category):
		return fmt.Errorf("unknown category %q: use one of %v", r.Category, Categories())
	case r.Severity < skill.Note || r.Severity > skill.Critical:
		return errors.New("no severity: use note, low, medium, high or critical")
	case strings.TrimSpace(r.Reason) == "":
		return errors.New("no reason: say why a match matters")
	case strings.TrimSpace(r.Fix) == "":
		return errors.New("no fix: say what the skill's author should do")
	}
	return errors.Join(
		validateIDs("attack", r.Attack, "T1059", "T1059.004"),
		validateIDs("atlas", r.Atlas, "AML.T0051", "AML.T0051.001"),
		validateIDs("owasp", r.OWASP, "AST01"),
	)
}

// validateIDs checks that each id differs from one of the models only in its digits.
func validateIDs(field string, ids []string, models ...string) error {
	for _, id := range ids {
		if !slices.ContainsFunc(models, func(model string) bool { return shape(id) == shape(model) }) {
			return fmt.Errorf("%s id %q is not of the form %s", field, id, strings.Join(models, " or "))
		}
	}
	return nil
}

func shape(id string) string {
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return '0'
		}
		return r
	}, id)
}
