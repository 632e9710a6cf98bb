package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/skillcdr/skillcdr/internal/report"
	"github.com/skillcdr/skillcdr/quarantine"
)

type auditFlags struct {
	format report.Format
	quiet  bool
	head   string
}

func auditCommand() *cobra.Command {
	f := auditFlags{format: report.Text}
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Print the ledger and check its hash chain",
		Long: `audit prints every entry of the ledger, and exits 1 if one was changed or removed.

Whoever can write the ledger can also write a whole new chain. To detect that,
keep the head that audit prints somewhere else, and name it later with --head.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withStore(func(store *quarantine.Store) error { return f.run(cmd, store) })
		},
	}
	registerChoice(cmd, &f.format, "format", "what to print", report.Text, report.JSONL)
	cmd.Flags().BoolVarP(&f.quiet, "quiet", "q", false, "check the entries without printing them")
	cmd.Flags().StringVar(&f.head, "head", "", "also fail unless an entry has this `HASH`")
	return cmd
}

func (f *auditFlags) run(cmd *cobra.Command, store *quarantine.Store) error {
	out := bufio.NewWriter(cmd.OutOrStdout()) // Flush reports the first error
	last, anchored := new(quarantine.Entry), f.head == ""
	for e, err := range store.Entries() {
		if err = cmp.Or(err, cmd.Context().Err()); err != nil {
			_ = out.Flush()
			if !errors.As(err, new(*quarantine.ChainError)) {
				return err
			}
			warn(cmd.ErrOrStderr(), "%v", err)
			return errStopped
		}
		last, anchored = e, anchored || string(e.Hash) == f.head
		switch {
		case f.quiet:
		case f.format == report.JSONL:
			_ = report.WriteJSON(out, e)
		default:
			_, _ = fmt.Fprintf(out, "%d  %s  %-10s %s\n", e.Seq, e.Time.Format(time.RFC3339), e.Kind, report.Escape(describeEntry(e)))
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	if !anchored {
		warn(cmd.ErrOrStderr(), "no entry has the hash %s: the ledger was cut or rewritten", f.head)
		return errStopped
	}
	warn(cmd.ErrOrStderr(), "the chain is intact; entries: %d, head: %s", last.Seq, cmp.Or(last.Hash, "none"))
	return nil
}

func describeEntry(e *quarantine.Entry) string {
	parts := []string{fmt.Sprintf("%.12s", e.Digest), e.Name, string(e.Verdict), cmp.Or(e.Folder, e.Source), strings.Join(e.Rules, ",")}
	if e.By != "" {
		parts = append(parts, "by "+e.By)
	}
	return strings.Join(slices.DeleteFunc(append(parts, e.Reason), func(s string) bool { return s == "" }), "  ")
}
