package main

import (
	"errors"
	"iter"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/skillcdr/skillcdr"
	"github.com/skillcdr/skillcdr/delivery"
	"github.com/skillcdr/skillcdr/internal/host"
	"github.com/skillcdr/skillcdr/internal/report"
	"github.com/skillcdr/skillcdr/skill"
)

type vetFlags struct {
	pipelineFlags
	sources sourceFlags
	reports reportFlags
	key     keyFlag
	to      skillcdr.VetOptions
	agent   host.Name
	repair  bool
}

func vetCommand() *cobra.Command {
	f := vetFlags{to: skillcdr.VetOptions{Layout: delivery.ByName}}
	cmd := &cobra.Command{
		Use:   "vet SOURCE...",
		Short: "Examine skills, and deliver a signed, rebuilt copy of each that clears",
		Long: `vet reads each skill into quarantine and examines it. One that clears is rebuilt,
signed and delivered as DIR/<name>/. Any other stays in quarantine, and nothing
of it reaches DIR. What was decided before is not examined again, so running
the same command resumes a run that was interrupted.`,
		Example: `  skillcdr vet ./my-skill --out skills
  skillcdr vet @acme/notes --agent claude
  skillcdr vet - --layout digest --format jsonl < sources.txt
  skillcdr vet --repair my-skill`,
		Args: cobra.MinimumNArgs(1),
		RunE: f.run,
	}
	f.register(cmd)
	f.sources.register(cmd)
	f.reports.register(cmd)
	f.key.register(cmd)
	cmd.Flags().StringVarP(&f.to.Out, "out", "o", "", "deliver into `DIR` (default $SKILLCDR_HOME/deliveries)")
	registerChoice(cmd, &f.agent, "agent", "deliver into the user's skill folder of a host", host.Names()...)
	cmd.MarkFlagsMutuallyExclusive("agent", "out")
	registerTarget(cmd, &f.to)
	cmd.MarkFlagsMutuallyExclusive("agent", "layout")
	cmd.Flags().BoolVar(&f.to.Reinstate, "reinstate", false, "take a skill again that was denied or revoked")
	cmd.Flags().BoolVar(&f.repair, "repair", false, "take the names of delivered skills, and deliver each afresh from the quarantine")
	return cmd
}

func registerTarget(cmd *cobra.Command, to *skillcdr.VetOptions) {
	registerChoice(cmd, &to.Layout, "layout", "deliver as DIR/<name>/ or DIR/<digest>/<name>/", delivery.ByName, delivery.ByDigest)
	cmd.Flags().BoolVar(&to.Replace, "replace", false, "take over a folder that another source has, or that the ledger does not know")
}

func (f *vetFlags) run(cmd *cobra.Command, args []string) error {
	pipeline, err := f.pipeline()
	if err != nil {
		return err
	}
	if f.agent != "" {
		machine, err := host.ThisMachine()
		if err != nil {
			return err
		}
		f.to.Out = machine.SkillFolder(f.agent)
	}
	f.to.Date, f.sources.volume = f.date, f.to.Out
	return f.key.withVetter(pipeline, func(v *skillcdr.Vetter) error {
		var strays atomic.Int64
		results := f.repairs(cmd, v, args)
		if !f.repair {
			items := f.sources.findAll(cmd, pipeline.Policy(), args, func(_ string, n int) { strays.Add(int64(n)) })
			results = v.VetAll(cmd.Context(), items, f.jobs, f.to)
		}

		undelivered, waiting := 0, false
		summary, err := f.reports.write(cmd, report.Options{}, func(run *report.Run) error {
			err := eachResult(cmd, results, func(r *skill.Result) error {
				if r.Delivered == "" {
					undelivered++
					waiting = waiting || r.Verdict == skill.Held
				}
				return run.Add(r)
			})
			run.Summary.Stray = int(strays.Load())
			return err
		})
		if err != nil || f.repair && undelivered == 0 { // an approved skill is held, and yet repaired
			return err
		}
		if waiting && f.reports.format == report.Text {
			warn(cmd.ErrOrStderr(), `hint: "skillcdr quarantine list" shows what waits for review`)
		}
		return outcome(summary)
	})
}

func (f *vetFlags) repairs(cmd *cobra.Command, v *skillcdr.Vetter, names []string) iter.Seq2[*skill.Result, error] {
	return func(yield func(*skill.Result, error) bool) {
		for _, name := range names {
			for r, err := range v.Repair(cmd.Context(), name, f.to) {
				if !yield(r, err) {
					return
				}
			}
		}
	}
}

// eachResult calls add with each result. A skill that gives none does not end
// the run; the errors of all such are returned together.
func eachResult(cmd *cobra.Command, results iter.Seq2[*skill.Result, error], add func(*skill.Result) error) error {
	var failures []error
	for r, err := range results {
		if err != nil {
			failures = append(failures, err)
			continue
		}
		if err := add(r); err != nil {
			return err
		}
		if r.ApprovedBy != "" {
			warn(cmd.ErrOrStderr(), "%s is held, and delivered on the approval of %s", r.Name, r.ApprovedBy)
		}
		noteDisplaced(cmd, r.Name, r.Displaced)
	}
	return errors.Join(failures...)
}

func noteDisplaced(cmd *cobra.Command, what, where string) {
	if where != "" {
		warn(cmd.ErrOrStderr(), "%s held files that were not delivered; they are now in %s", what, where)
	}
}
