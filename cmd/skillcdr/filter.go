package main

import (
	"cmp"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/skillcdr/skillcdr"
	"github.com/skillcdr/skillcdr/internal/filter"
	"github.com/skillcdr/skillcdr/internal/report"
)

type filterFlags struct {
	pipelineFlags
	from string
	log  string
}

func filterCommand() *cobra.Command {
	f := filterFlags{from: "jsonl"}
	cmd := &cobra.Command{
		Use:   "filter",
		Short: "Pass on only cleaned text from a stream of posts, messages or pages",
		Long: `filter reads a JSON object from each line of standard input, and examines its
"text" as it would a skill's. For each that clears it prints the rebuilt text,
with the object's "id" and "author". No other field is passed on, and neither
output quotes a message that was stopped.`,
		Example: `  skillcdr filter --log stopped.jsonl < messages.jsonl
  skillcdr filter --from atproto < timeline.json`,
		Args: cobra.NoArgs,
		RunE: f.run,
	}
	f.register(cmd)
	registerChoice(cmd, &f.from, "from", "the form of the input", "jsonl", "atproto")
	cmd.Flags().StringVar(&f.log, "log", "", "append the result of each stopped message to `FILE`, as JSON Lines")
	return cmd
}

func (f *filterFlags) run(cmd *cobra.Command, _ []string) (err error) {
	pipeline, err := f.pipeline()
	if err != nil {
		return err
	}
	log := io.Discard
	if f.log != "" {
		file, openErr := os.OpenFile(f.log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if openErr != nil {
			return openErr
		}
		defer func() { err = cmp.Or(file.Close(), err) }()
		log = file
	}
	var stopped report.Run
	stopped.To(report.JSONL, log, report.Options{})

	read := filter.Lines
	if f.from == "atproto" {
		read = filter.ATProto
	}
	for o, err := range filter.Filter(cmd.Context(), pipeline, cmd.InOrStdin(), read, f.jobs, skillcdr.Circumstances{Date: f.date}) {
		if unread, ok := errors.AsType[*skillcdr.SourceError](err); ok {
			warn(cmd.ErrOrStderr(), "%s: %v", unread.Source, unread.Err)
			stopped.Summary.Failed++
			continue
		}
		switch {
		case err != nil:
		case o.Clean != nil:
			err = report.WriteJSON(cmd.OutOrStdout(), o.Clean)
		default:
			warn(cmd.ErrOrStderr(), "%s: %s", o.Result.Source, o.Result.Verdict)
			err = stopped.Add(o.Result)
		}
		if err != nil {
			return err
		}
	}
	return outcome(stopped.Summary)
}
