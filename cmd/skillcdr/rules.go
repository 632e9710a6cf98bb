package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/skillcdr/skillcdr/internal/report"
	"github.com/skillcdr/skillcdr/patterns"
	"github.com/skillcdr/skillcdr/scanner/match"
	"github.com/skillcdr/skillcdr/skill"
)

func rulesCommand() *cobra.Command {
	return group("rules", "List, explain and test the rules", rulesListCommand(), rulesShowCommand(), rulesTestCommand())
}

func rulesListCommand() *cobra.Command {
	var policyPath string
	format := report.Text
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the rules, with the severities that the policy gives them",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			rules, err := loadRules(policyPath)
			if err != nil {
				return err
			}
			if format == report.JSON {
				return report.WriteJSON(cmd.OutOrStdout(), rules)
			}
			return report.WriteRuleList(cmd.OutOrStdout(), rules)
		},
	}
	registerPolicy(cmd, &policyPath)
	registerChoice(cmd, &format, "format", "what to print", report.Text, report.JSON)
	return cmd
}

func rulesShowCommand() *cobra.Command {
	var policyPath string
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Show a rule's reason, fix and examples",
		Args:  cobra.ExactArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) (ids []string, _ cobra.ShellCompDirective) {
			rules, _ := loadRules(policyPath) // a bad policy completes to nothing
			for _, rule := range rules {
				ids = append(ids, rule.ID)
			}
			return ids, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			rules, err := loadRules(policyPath)
			if err != nil {
				return err
			}
			i := slices.IndexFunc(rules, func(r skill.Rule) bool { return r.ID == args[0] })
			if i < 0 {
				return withHint(fmt.Errorf("no rule has the id %q", args[0]), `see "skillcdr rules list"`)
			}
			return report.WriteRule(cmd.OutOrStdout(), rules[i])
		},
	}
	registerPolicy(cmd, &policyPath)
	return cmd
}

func rulesTestCommand() *cobra.Command {
	var policyPath string
	cmd := &cobra.Command{
		Use:   "test",
		Short: "Run each pattern rule, the policy's own included, on its examples",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			rules, err := loadRules(policyPath)
			if err != nil {
				return err
			}
			rules = slices.DeleteFunc(rules, func(r skill.Rule) bool { return r.Pattern == "" })
			failed := 0
			for _, rule := range rules {
				if err := match.CheckExamples(rule); err != nil {
					failed++
					for _, cause := range causes(err) {
						warn(cmd.ErrOrStderr(), "%v", cause)
					}
				}
			}
			if _, err = fmt.Fprintf(cmd.OutOrStdout(), "%d passed, %d failed\n", len(rules)-failed, failed); err == nil && failed > 0 {
				return errStopped
			}
			return err
		},
	}
	registerPolicy(cmd, &policyPath)
	return cmd
}

// loadRules returns the catalogue as a policy extends and changes it.
func loadRules(policyPath string) ([]skill.Rule, error) {
	p, err := loadPolicy(policyPath)
	if err != nil {
		return nil, err
	}
	catalogue, err := patterns.Load(p.Rules)
	if err != nil {
		return nil, err
	}
	rules := slices.Clone(catalogue.Rules())
	for i, rule := range rules {
		if severity, ok := p.Severities[rule.ID]; ok {
			rules[i].Severity = severity
		}
	}
	return rules, nil
}
