package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/skillcdr/skillcdr/internal/report"
	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/skill"
)

// How much of a file is shown around a finding, unless all of it is asked for.
const (
	contextLines = 2
	contextWidth = 300
)

func quarantineShowCommand() *cobra.Command {
	var whole bool
	format := report.Text
	cmd := &cobra.Command{
		Use:   "show DIGEST",
		Short: "Show a skill's findings, each among the lines around it",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return withStore(func(store *quarantine.Store) error {
				c, err := store.Find(args[0])
				if err != nil {
					return withHint(err, `see "skillcdr quarantine list"`)
				}
				if format != report.Text {
					return report.WriteJSON(cmd.OutOrStdout(), newCaseObject(c))
				}
				c.Result.Input, err = store.Get(c.Result.Digest, c.Folder)
				if errors.Is(err, quarantine.ErrNoPayload) {
					warn(cmd.ErrOrStderr(), "%v", err)
				} else if err != nil {
					return err
				}
				if _, err := fmt.Fprintf(cmd.OutOrStdout(), "digest   %s\nstatus   %s\ndecided  %s\n\n",
					c.Result.Digest, c.Status, c.Decided.Format(time.RFC3339)); err != nil {
					return err
				}
				return present(cmd.OutOrStdout(), c.Result, whole)
			})
		},
	}
	cmd.Flags().BoolVar(&whole, "lines", false, "show every line of every text file")
	registerChoice(cmd, &format, "format", "what to print", report.Text, report.JSON, report.JSONL)
	return cmd
}

// present writes a result for a person who must judge it.
func present(w io.Writer, r *skill.Result, whole bool) error {
	var run report.Run
	run.To(report.Text, w, report.Options{Color: wantsColor(w)})
	if err := run.Add(r); err != nil || r.Input == nil {
		return err
	}
	rules := map[string]map[int][]string{} // by file and line
	for _, f := range r.Findings {
		if f.Line > 0 && f.Severity > skill.Note {
			if rules[f.File] == nil {
				rules[f.File] = map[int][]string{}
			}
			rules[f.File][f.Line] = append(rules[f.File][f.Line], f.Rule)
		}
	}
	out := bufio.NewWriter(w)
	for _, f := range r.Input.Files() {
		if whole || rules[f.Path] != nil {
			writeContext(out, f, rules[f.Path], whole)
		}
	}
	return out.Flush()
}

// writeContext leaves errors to its buffer. No line starts with the skill's text.
func writeContext(out *bufio.Writer, f skill.File, rules map[int][]string, whole bool) {
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), f.Data)
	if err != nil || !utf8.Valid(text) {
		_, _ = fmt.Fprintf(out, "  in %s: %d bytes that are not text\n\n", report.Escape(f.Path), len(f.Data))
		return
	}
	_, _ = fmt.Fprintf(out, "  in %s\n", report.Escape(f.Path))
	n, shown := 0, 0
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))) {
		n++
		near := whole
		for i := n - contextLines; i <= n+contextLines; i++ {
			near = near || rules[i] != nil
		}
		if !near {
			continue
		}
		if shown > 0 && shown < n-1 {
			_, _ = out.WriteString("        ⋮\n")
		}
		width := contextWidth
		if whole {
			width = len(line)
		}
		_, _ = fmt.Fprintf(out, "  %5d │ %s\n", n, report.Clip(strings.TrimSuffix(line, "\n"), width))
		if shown = n; rules[n] != nil {
			_, _ = fmt.Fprintf(out, "        ^ %s\n", report.Escape(strings.Join(rules[n], ", ")))
		}
	}
	_, _ = out.WriteString("\n")
}
