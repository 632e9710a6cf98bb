package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/skillcdr/skillcdr/internal/report"
	"github.com/skillcdr/skillcdr/quarantine/source"
)

type fetchFlags struct {
	sources sourceFlags
	policy  string
	inbox   string
}

func fetchCommand() *cobra.Command {
	var f fetchFlags
	cmd := &cobra.Command{
		Use:   "fetch SOURCE... --out INBOX",
		Short: "Download skills into an inbox, unvetted",
		Long: `fetch writes each skill into INBOX as a zip archive that appears whole, with its
origin in a file beside it, and prints the archive's path. It needs no key and
judges nothing, so that the process with the network need not be trusted.`,
		Example: `  skillcdr fetch @acme/notes acme/tools/skills --out inbox`,
		Args:    cobra.MinimumNArgs(1),
		RunE:    f.run,
	}
	f.sources.register(cmd)
	registerPolicy(cmd, &f.policy)
	cmd.Flags().StringVarP(&f.inbox, "out", "o", "", "write the archives into `INBOX`")
	cmd.MarkFlagsOneRequired("out")
	return cmd
}

func (f *fetchFlags) run(cmd *cobra.Command, sources []string) error {
	p, err := loadPolicy(f.policy)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(f.inbox, 0o755); err != nil {
		return err
	}
	var status error
	for item := range f.sources.findAll(cmd, p, sources, nil) {
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		name, err := source.Deposit(cmd.Context(), f.inbox, item)
		if err != nil {
			warn(cmd.ErrOrStderr(), "%q: %v", item.Source, err)
			status = errFailed
		} else if _, err := fmt.Fprintln(cmd.OutOrStdout(), report.Escape(name)); err != nil {
			return err
		}
	}
	return status
}
