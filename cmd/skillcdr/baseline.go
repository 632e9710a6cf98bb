package main

import (
	"errors"
	"io/fs"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/skillcdr/skillcdr/policy"
	"github.com/skillcdr/skillcdr/skill"
)

// baselineFlags make a run record its findings as exceptions.
type baselineFlags struct {
	path, reason string
	expires      time.Time
	baseline     *policy.Baseline // nil without --write-baseline
}

func (f *baselineFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.path, "write-baseline", "", "add the findings of held skills to the baseline in `FILE`")
	cmd.Flags().StringVar(&f.reason, "reason", "", "with --write-baseline, `TEXT` that says why they are acceptable")
	cmd.Flags().Var((*dateValue)(&f.expires), "expires", "with --write-baseline, their last day, as `YYYY-MM-DD`")
}

// open reads what the file already holds, so that none of it is lost.
func (f *baselineFlags) open() (err error) {
	switch {
	case f.path == "" && f.reason == "" && f.expires.IsZero():
		return nil
	case f.path == "":
		return errors.New("--reason and --expires need --write-baseline")
	case strings.TrimSpace(f.reason) == "":
		return errors.New("--write-baseline needs a --reason")
	}
	if f.baseline, err = policy.LoadBaseline(f.path); errors.Is(err, fs.ErrNotExist) {
		f.baseline, err = new(policy.Baseline), nil
	}
	return err
}

func (f *baselineFlags) add(r *skill.Result) {
	if f.baseline != nil {
		f.baseline.Accept(r, f.reason, (*dateValue)(&f.expires).String())
	}
}

func (f *baselineFlags) save() error {
	if f.baseline == nil {
		return nil
	}
	return f.baseline.Save(f.path)
}
