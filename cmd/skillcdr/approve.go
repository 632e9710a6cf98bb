package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/skillcdr/skillcdr"
	"github.com/skillcdr/skillcdr/internal/report"
	"github.com/skillcdr/skillcdr/skill"
)

type approveFlags struct {
	pipelineFlags
	key     keyFlag
	options skillcdr.ApproveOptions
	format  report.Format
}

func approveCommand() *cobra.Command {
	f := approveFlags{format: report.Text}
	cmd := &cobra.Command{
		Use:   "approve DIGEST --reason TEXT",
		Short: "Release a held skill through the normal rebuild and signature",
		Long: `approve delivers a held skill to where vet would have, with a clearance that says
who approved it and why. It is refused if the findings, the catalogue or the
policy have changed, after seven days, and a second time.

It asks for confirmation on the terminal, unless $SKILLCDR_HOME/policy.yaml has
"review: {unattended: true}".`,
		Args: cobra.ExactArgs(1),
		RunE: f.run,
	}
	f.register(cmd)
	f.key.register(cmd)
	cmd.Flags().StringVar(&f.options.Reason, "reason", "", "record `TEXT` in the ledger and the clearance")
	cmd.Flags().StringArrayVar(&f.options.PassUnrebuilt, "pass-unrebuilt", nil, "deliver the file at `PATH`, which cannot be rebuilt, as it is; may be repeated")
	cmd.Flags().StringVarP(&f.options.Out, "out", "o", "", "deliver into `DIR` (default: as for the vet that held it)")
	registerTarget(cmd, &f.options.VetOptions)
	registerChoice(cmd, &f.format, "format", "what to print", report.Text, report.JSONL)
	cmd.MarkFlagsOneRequired("reason")
	return cmd
}

func (f *approveFlags) run(cmd *cobra.Command, args []string) error {
	pipeline, err := f.pipeline()
	if err != nil {
		return err
	}
	// Whoever can pass a flag can write a policy, so --policy has no say in this.
	own, err := loadPolicy("")
	if err != nil {
		return err
	}
	if f.options.Date = f.date; !own.Review.Unattended {
		f.options.Confirm = func(r *skill.Result, folder string) error { return confirm(cmd, r, folder) }
	}
	return f.key.withVetter(pipeline, func(v *skillcdr.Vetter) error {
		r, err := v.Approve(cmd.Context(), args[0], f.options)
		if err != nil {
			return err
		}
		noteDisplaced(cmd, r.Name, r.Displaced)
		if f.format == report.JSONL {
			return report.WriteJSON(cmd.OutOrStdout(), r)
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "approved %s and delivered it to %s\n", r.Name, report.Escape(r.Delivered))
		return err
	})
}

func confirm(cmd *cobra.Command, r *skill.Result, folder string) error {
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return withHint(errors.New("there is no terminal to confirm on"), "a person must run this command")
	}
	stderr := cmd.ErrOrStderr()
	if err := present(stderr, r, false); err != nil {
		return err
	}
	if _, err := fmt.Fprintf(stderr, "Deliver this held skill to %s? [y/N] ", report.Escape(folder)); err != nil {
		return err
	}
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // no answer is a no
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case word := <-answer:
		if word != "y" && word != "yes" {
			return errors.New("it was not confirmed")
		}
		return nil
	case <-cmd.Context().Done():
		return context.Cause(cmd.Context())
	}
}
