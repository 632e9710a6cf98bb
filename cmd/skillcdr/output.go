package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/skillcdr/skillcdr/internal/checkout"
	"github.com/skillcdr/skillcdr/internal/report"
)

// reportFlags are the flags of every command that prints results.
type reportFlags struct {
	format report.Format
	files  []string // each FORMAT=FILE
}

func (f *reportFlags) register(cmd *cobra.Command) {
	f.format = report.Text
	registerChoice(cmd, &f.format, "format", "what to print", report.Formats()...)
	cmd.Flags().StringArrayVar(&f.files, "report", nil, "also write a report, as `FORMAT=FILE`; may be repeated")
}

// write calls produce, which adds results to the reports that the flags ask
// for, and returns their summary. The reports are finished even if produce
// fails, and then say so.
func (f *reportFlags) write(cmd *cobra.Command, o report.Options, produce func(*report.Run) error) (_ report.Summary, err error) {
	o.Version = version()
	if o.Root, err = checkout.Root(); err != nil {
		return report.Summary{}, err
	}
	run := new(report.Run)
	files, err := f.parse()
	if err != nil {
		return report.Summary{}, usageError(cmd, err)
	}
	for path, format := range files {
		file, createErr := os.Create(path)
		if createErr != nil {
			return report.Summary{}, createErr
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		run.To(format, file, o)
	}
	o.Color = wantsColor(cmd.OutOrStdout())
	defer showProgress(cmd, run)()
	run.To(f.format, cmd.OutOrStdout(), o)

	return run.Close(produce(run))
}

// parse returns the format of each file that --report names.
func (f *reportFlags) parse() (map[string]report.Format, error) {
	files := map[string]report.Format{}
	for _, spec := range f.files {
		format, path, _ := strings.Cut(spec, "=")
		if path == "" || !slices.Contains(report.Formats(), report.Format(format)) {
			return nil, fmt.Errorf("--report %q is not FORMAT=FILE with a known format", spec)
		}
		if path = filepath.Clean(path); files[path] != "" {
			return nil, fmt.Errorf("the report file %q is named twice", path)
		}
		files[path] = report.Format(format)
	}
	return files, nil
}

// outcome returns the error that gives a run of the whole pipeline its exit code.
func outcome(s report.Summary) error {
	switch {
	case s.Failed > 0:
		return errFailed
	case s.Held+s.Rejected > 0:
		return errStopped
	}
	return nil
}

// wantsColor follows https://no-color.org.
func wantsColor(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(file.Fd()))
}
