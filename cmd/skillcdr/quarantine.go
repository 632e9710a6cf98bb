package main

import (
	"bufio"
	"fmt"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/skillcdr/skillcdr/internal/report"
	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/skill"
)

func quarantineCommand() *cobra.Command {
	return group("quarantine", "Review the skills that were held or rejected",
		quarantineListCommand(), quarantineShowCommand(), approveCommand(), denyCommand(), gcCommand())
}

// A caseObject is a result with what the ledger adds to it.
type caseObject struct {
	*skill.Result
	Seq     int64             `json:"seq"`
	Status  quarantine.Status `json:"status"`
	Decided time.Time         `json:"decided"`
	Origin  skill.Origin      `json:"origin"`
}

func newCaseObject(c *quarantine.Case) caseObject {
	return caseObject{c.Result, c.Seq, c.Status, c.Decided, c.Origin}
}

func quarantineListCommand() *cobra.Command {
	var everything bool
	var before int64
	limit, format := 50, report.Text
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the skills that wait for review, newest first",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			status := quarantine.Waiting
			if everything {
				status = ""
			}
			return withStore(func(store *quarantine.Store) error {
				cases, err := store.Cases(status, before, min(limit, 1<<30)+1)
				if err != nil {
					return err
				}
				if len(cases) > limit {
					cases = cases[:limit]
					defer warn(cmd.ErrOrStderr(), "there are more: add --before %d", cases[limit-1].Seq)
				}
				if len(cases) == 0 {
					warn(cmd.ErrOrStderr(), "nothing waits for review")
					return nil
				}
				return writeCases(cmd, format, cases)
			})
		},
	}
	cmd.Flags().BoolVar(&everything, "all", false, "also list what cleared, and what has been dealt with")
	cmd.Flags().Var((*countValue)(&limit), "limit", "list at most `N` skills")
	cmd.Flags().Int64Var(&before, "before", 0, "list the decisions before the ledger's entry `SEQ`")
	registerChoice(cmd, &format, "format", "what to print", report.Text, report.JSONL)
	return cmd
}

func writeCases(cmd *cobra.Command, format report.Format, cases []*quarantine.Case) error {
	out := bufio.NewWriter(cmd.OutOrStdout()) // Flush reports the first error
	if format == report.JSONL {
		for _, c := range cases {
			_ = report.WriteJSON(out, newCaseObject(c))
		}
		return out.Flush()
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "DIGEST\tVERDICT\tSTATUS\tDECIDED\tNAME\tWORST FINDING\tSOURCE")
	for _, c := range cases {
		r, worst := c.Result, "-"
		if len(r.Findings) > 0 {
			worst = r.Findings[0].Rule
		}
		verdict := string(r.Verdict)
		if r.Incomplete {
			verdict += " (incomplete)"
		}
		_, _ = fmt.Fprintf(table, "%.12s\t%s\t%s\t%s\t%s\t%s\t%s\n", r.Digest, verdict, c.Status,
			c.Decided.Format(time.DateOnly), report.Escape(r.Name), report.Escape(worst), report.Clip(r.Source, 200))
	}
	_ = table.Flush()
	return out.Flush()
}

func denyCommand() *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use:   "deny DIGEST",
		Short: "End the review of a skill, so that this input is never delivered",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return withStore(func(store *quarantine.Store) error {
				return store.Exclusively(func() error {
					c, err := store.Find(args[0])
					if err != nil {
						return err
					}
					if err := store.Deny(c, quarantine.Motive{By: operator(), Reason: reason}); err != nil {
						return err
					}
					_, err = fmt.Fprintf(cmd.OutOrStdout(), "denied %s %.12s\n", report.Escape(c.Result.Name), c.Result.Digest)
					return err
				})
			})
		},
	}
	cmd.Flags().StringVar(&reason, "reason", "", "record `TEXT` in the ledger")
	return cmd
}

func gcCommand() *cobra.Command {
	var age ageValue
	cmd := &cobra.Command{
		Use:   "gc",
		Short: "Remove the stored files of every skill that is not delivered",
		Long: `gc removes the stored files of every skill that is not delivered, those that wait
for review included. The ledger keeps each decision and its findings.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withStore(func(store *quarantine.Store) error {
				return store.Exclusively(func() error {
					payloads, size, err := store.Collect(time.Now().Add(-time.Duration(age)), operator())
					if err == nil {
						_, err = fmt.Fprintf(cmd.OutOrStdout(), "payloads removed: %d (%d bytes)\n", payloads, size)
					}
					return err
				})
			})
		},
	}
	cmd.Flags().Var(&age, "older-than", "keep what was stored within `AGE`, such as 30d")
	return cmd
}
