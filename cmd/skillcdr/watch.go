package main

import (
	"cmp"
	"errors"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/skillcdr/skillcdr"
	"github.com/skillcdr/skillcdr/delivery"
	"github.com/skillcdr/skillcdr/internal/atomicfile"
	"github.com/skillcdr/skillcdr/internal/report"
	"github.com/skillcdr/skillcdr/internal/service/pool"
	"github.com/skillcdr/skillcdr/internal/service/watch"
	"github.com/skillcdr/skillcdr/internal/service/wire"
)

type watchFlags struct {
	poolFlags
	key       keyFlag
	to        skillcdr.VetOptions
	format    report.Format
	settle    ageValue
	once      bool
	exportKey string
}

func watchCommand() *cobra.Command {
	f := watchFlags{to: skillcdr.VetOptions{Layout: delivery.ByName}, format: report.Text, settle: ageValue(2 * time.Second)}
	cmd := &cobra.Command{
		Use:   "watch INBOX",
		Short: "Vet each archive, Markdown file or folder that is dropped into a folder",
		Long: `watch vets an entry of INBOX once it has stopped changing, and again only if its
content changes, also across restarts. It never writes to INBOX.

It passes over names that start with a dot or end in .part or .tmp. Write an
upload under such a name, and rename it when it is whole.`,
		Example: `  skillcdr watch inbox --out skills --format jsonl`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return f.withPool(cmd, func(workers *wire.Client, _ *pool.Pool) error {
				return f.key.withRemoteVetter(workers, func(v *skillcdr.Vetter, c skillcdr.Config) error {
					if f.exportKey != "" {
						if err := atomicfile.Write(f.exportKey, c.Key.Public().PEM(), 0o644); err != nil {
							return err
						}
					}
					f.to.Out = cmp.Or(f.to.Out, filepath.Join(c.State, "deliveries"))
					return f.run(cmd, watch.Config{
						Workers: workers, Vetter: v, State: c.State, Inbox: args[0], Target: f.to,
						Now: f.now, Jobs: f.jobs, Settle: time.Duration(f.settle), Once: f.once,
					})
				})
			})
		},
	}
	f.register(cmd)
	f.key.register(cmd)
	cmd.Flags().StringVarP(&f.to.Out, "out", "o", "", "deliver into `DIR` (default $SKILLCDR_HOME/deliveries)")
	registerTarget(cmd, &f.to)
	registerChoice(cmd, &f.format, "format", "what to print", report.Text, report.JSONL)
	cmd.Flags().Var(&f.settle, "settle", "take an entry once it has stayed the same for `DURATION`")
	cmd.Flags().BoolVar(&f.once, "once", false, "vet what is there, and exit as vet would")
	cmd.Flags().StringVar(&f.exportKey, "export-key", "", "write the public key to `FILE` at the start")
	return cmd
}

func (f *watchFlags) run(cmd *cobra.Command, c watch.Config) error {
	var run report.Run
	run.To(f.format, cmd.OutOrStdout(), report.Options{Version: version(), Color: wantsColor(cmd.OutOrStdout())})
	for result, err := range watch.Watch(cmd.Context(), c) {
		if _, ok := errors.AsType[*skillcdr.SourceError](err); ok {
			warn(cmd.ErrOrStderr(), "%v", err)
			run.Summary.Failed++
			continue
		}
		if err == nil {
			noteDisplaced(cmd, result.Name, result.Displaced)
			err = run.Add(result)
		}
		if err != nil {
			return err
		}
	}
	if !f.once {
		return nil
	}
	return cmp.Or(cmd.Context().Err(), outcome(run.Summary))
}
