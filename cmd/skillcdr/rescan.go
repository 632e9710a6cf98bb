package main

import (
	"github.com/spf13/cobra"

	"github.com/skillcdr/skillcdr"
	"github.com/skillcdr/skillcdr/internal/report"
	"github.com/skillcdr/skillcdr/skill"
)

type rescanFlags struct {
	pipelineFlags
	reports reportFlags
	key     keyFlag
	revoke  bool
}

func rescanCommand() *cobra.Command {
	var f rescanFlags
	cmd := &cobra.Command{
		Use:   "rescan",
		Short: "Check the delivered skills against today's catalogue and policy",
		Long: `rescan examines every delivered skill again from the quarantine, and exits 1 if
one no longer clears. An approval stands while its findings are unchanged.`,
		Args: cobra.NoArgs,
		RunE: f.run,
	}
	f.register(cmd)
	f.reports.register(cmd)
	f.key.register(cmd)
	cmd.Flags().BoolVar(&f.revoke, "revoke", false, "withdraw what no longer clears")
	return cmd
}

func (f *rescanFlags) run(cmd *cobra.Command, _ []string) error {
	pipeline, err := f.pipeline()
	if err != nil {
		return err
	}
	return f.key.withVetter(pipeline, func(v *skillcdr.Vetter) error {
		approved := 0
		summary, err := f.reports.write(cmd, report.Options{}, func(run *report.Run) error {
			return eachResult(cmd, v.Rescan(cmd.Context(), f.jobs, f.date, f.revoke), func(r *skill.Result) error {
				if r.ApprovedBy != "" {
					approved++
				} else if r.Delivered == "" && r.Error == "" {
					defer warn(cmd.ErrOrStderr(), "revoked %s", r.Name)
				}
				return run.Add(r)
			})
		})
		if err != nil {
			return err
		}
		summary.Held -= approved
		return outcome(summary)
	})
}
