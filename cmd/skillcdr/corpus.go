package main

import (
	"github.com/spf13/cobra"

	"github.com/skillcdr/skillcdr/corpus"
	"github.com/skillcdr/skillcdr/internal/report"
)

func corpusCommand() *cobra.Command {
	return group("corpus", "Measure detection on labelled skills", benchCommand())
}

func benchCommand() *cobra.Command {
	var (
		flags         pipelineFlags
		format        = report.Text
		tiers, groups []string
		limit         countValue
		mutate        bool
	)
	cmd := &cobra.Command{
		Use:   "bench [DIR]",
		Short: "Report what is stopped and missed in a labelled corpus, and how fast",
		Long: `bench examines DIR/skills/<id>/ for each row of DIR/labels.tsv, whose columns
are id, label (malicious or benign), tier and group. With no argument it runs
the project's own samples.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			pipeline, err := flags.pipeline()
			if err != nil {
				return err
			}
			samples, err := openCorpus(args)
			if err != nil {
				return err
			}
			if samples, err = corpus.Select(samples, tiers, groups); err != nil {
				return err
			}
			if limit > 0 {
				samples = corpus.Thin(samples, int(limit))
			}
			bench := corpus.Bench{Pipeline: pipeline, Date: flags.date, Jobs: flags.jobs, Mutate: mutate}
			result, err := bench.Run(cmd.Context(), samples)
			if err != nil {
				return err
			}
			switch format {
			case report.JSON:
				return report.WriteJSON(cmd.OutOrStdout(), result)
			case report.HTML:
				return result.WriteHTML(cmd.OutOrStdout())
			}
			return result.WriteText(cmd.OutOrStdout())
		},
	}
	flags.register(cmd)
	registerChoice(cmd, &format, "format", "what to print", report.Text, report.JSON, report.HTML)
	cmd.Flags().StringSliceVar(&tiers, "tier", nil, "run only these `TIERS`")
	cmd.Flags().StringSliceVar(&groups, "group", nil, "run only these `GROUPS`")
	cmd.Flags().Var(&limit, "limit", "run at most `N` samples of each tier, evenly spread")
	cmd.Flags().BoolVar(&mutate, "mutate", false, "also disguise each stopped malicious sample, and count the payloads delivered")
	return cmd
}

func openCorpus(args []string) ([]corpus.Sample, error) {
	if len(args) == 0 {
		return corpus.Own()
	}
	return corpus.Open(args[0])
}
