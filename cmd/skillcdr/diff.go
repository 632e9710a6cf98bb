package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/spf13/cobra"

	"github.com/skillcdr/skillcdr"
	"github.com/skillcdr/skillcdr/internal/report"
	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/skill"
)

func diffCommand() *cobra.Command {
	var (
		flags   pipelineFlags
		sources sourceFlags
	)
	format := report.Text
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Show the capabilities that a new version of a skill gains and loses",
		Long: `diff examines two versions of a skill, each a SOURCE, and judges NEW as an
update of OLD. It exits 1 if that update would be held or rejected.`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			pipeline, err := flags.pipeline()
			if err != nil {
				return err
			}
			find := func(source ...string) iter.Seq[quarantine.Item] {
				return sources.find(cmd, pipeline.Policy(), slices.Values(source), nil)
			}
			c := skillcdr.Circumstances{Date: flags.date}
			before, err := scanOne(cmd.Context(), pipeline, find(args[0]), c)
			if err != nil {
				return fmt.Errorf("the old version: %w", err)
			}
			c.Previous = &before.Capabilities
			after, err := scanOne(cmd.Context(), pipeline, find(args[1]), c)
			if err != nil {
				return fmt.Errorf("the new version: %w", err)
			}
			out := cmd.OutOrStdout()
			err = report.WriteUpgrade(out, format, before, after, report.Options{Color: wantsColor(out)})
			if err == nil && after.Verdict != skill.Cleared {
				return errStopped
			}
			return err
		},
	}
	flags.register(cmd)
	sources.register(cmd)
	registerChoice(cmd, &format, "format", "what to print", report.Text, report.JSON)
	return cmd
}

func scanOne(ctx context.Context, p *skillcdr.Pipeline, items iter.Seq[quarantine.Item], c skillcdr.Circumstances) (*skill.Result, error) {
	var only *skill.Result
	for result, err := range p.Scan(ctx, items, 1, c) {
		if err != nil {
			return nil, err
		}
		if only != nil {
			return nil, errors.New("more than one skill found: name the folder of one")
		}
		only = result
	}
	return only, nil
}
