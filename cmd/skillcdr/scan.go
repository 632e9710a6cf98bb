package main

import (
	"context"
	"errors"
	"iter"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/skillcdr/skillcdr"
	"github.com/skillcdr/skillcdr/internal/checkout"
	"github.com/skillcdr/skillcdr/internal/host"
	"github.com/skillcdr/skillcdr/internal/report"
	"github.com/skillcdr/skillcdr/quarantine"
)

type scanFlags struct {
	pipelineFlags
	sources   sourceFlags
	reports   reportFlags
	record    baselineFlags
	show      report.Options
	failOn    report.Threshold
	since     string
	installed bool
}

func scanCommand() *cobra.Command {
	f := scanFlags{show: report.Options{Original: true}, failOn: report.FailOnHeld}
	cmd := &cobra.Command{
		Use:   "scan SOURCE...",
		Short: "Give the verdict on skills, and store and sign nothing",
		Long: `scan gives the same verdict as vet, rebuild and second check included, for each
skill in the sources.

After scan it is the original that gets used. So a skill also fails if the
rebuild had to drop something that could run or instruct unseen.`,
		Example: `  skillcdr scan ./my-skill --diff
  skillcdr scan . --changed-since origin/main --report sarif=skills.sarif`,
		Args: func(cmd *cobra.Command, args []string) error {
			if f.installed {
				return nil
			}
			return cobra.MinimumNArgs(1)(cmd, args)
		},
		RunE: f.run,
	}
	f.register(cmd)
	f.sources.register(cmd)
	f.reports.register(cmd)
	f.record.register(cmd)
	registerChoice(cmd, &f.failOn, "fail-on", "the mildest verdict that exits 1", report.FailOnHeld, report.FailOnRejected, report.FailNever)
	cmd.Flags().StringVar(&f.since, "changed-since", "", "leave out skills that are as they were in the git commit `REF`")
	cmd.Flags().BoolVar(&f.installed, "installed", false, "also scan the skills that any known host would load, for this user and folder")
	cmd.Flags().BoolVar(&f.show.Lines, "lines", false, "show the class of every line")
	cmd.Flags().BoolVar(&f.show.Diff, "diff", false, "show what the rebuild changes")
	return cmd
}

func (f *scanFlags) run(cmd *cobra.Command, sources []string) error {
	ctx := cmd.Context()
	pipeline, err := f.pipeline()
	if err != nil {
		return err
	}
	if err := f.record.open(); err != nil {
		return err
	}
	if f.installed {
		installed, err := installedSkills()
		if err != nil {
			return err
		}
		sources = append(sources, installed...)
	}
	var strays, unchanged atomic.Int64
	found := f.sources.findAll(cmd, pipeline.Policy(), sources, func(_ string, n int) { strays.Add(int64(n)) })
	items, err := f.changed(ctx, found, func() { unchanged.Add(1) })
	if err != nil {
		return err
	}

	summary, err := f.reports.write(cmd, f.show, func(run *report.Run) error {
		var unusable []error
		for result, err := range pipeline.Scan(ctx, items, f.jobs, skillcdr.Circumstances{Date: f.date}) {
			if err != nil {
				unusable = append(unusable, err)
				continue
			}
			f.record.add(result)
			if err := run.Add(result); err != nil {
				return err
			}
		}
		run.Summary.Stray, run.Summary.Unchanged = int(strays.Load()), int(unchanged.Load())
		return errors.Join(unusable...)
	})
	if err != nil {
		return err
	}
	if err := f.record.save(); err != nil {
		return err
	}
	if summary.Fails(f.failOn) {
		return errStopped
	}
	return nil
}

// changed applies --changed-since.
func (f *scanFlags) changed(ctx context.Context, items iter.Seq[quarantine.Item], skipped func()) (iter.Seq[quarantine.Item], error) {
	if f.since == "" {
		return items, nil
	}
	root, err := checkout.Root()
	if err != nil {
		return nil, err
	}
	snapshot, err := checkout.At(ctx, root, f.since)
	if err != nil {
		return nil, withHint(err, "run in the checkout, and fetch the commit first if the clone is shallow")
	}
	return snapshot.Changed(ctx, items, skipped), nil
}

func installedSkills() ([]string, error) {
	machine, err := host.ThisMachine()
	if err != nil {
		return nil, err
	}
	dirs, err := machine.Installed()
	if err == nil && len(dirs) == 0 {
		err = errors.New("no skill is installed for any known host")
	}
	return dirs, err
}
