package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/skillcdr/skillcdr"
	"github.com/skillcdr/skillcdr/policy"
)

// stateDir returns the folder that holds the key, the quarantine and the
// operator's policy. It does not create it.
func stateDir() (string, error) {
	if dir := os.Getenv("SKILLCDR_HOME"); dir != "" {
		return filepath.Abs(dir)
	}
	base, err := userStateDir()
	if err != nil {
		return "", withHint(fmt.Errorf("no state folder: %w", err), "set SKILLCDR_HOME")
	}
	return filepath.Join(base, "skillcdr"), nil
}

func userStateDir() (string, error) {
	if dir := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	switch runtime.GOOS {
	case "darwin":
		return os.UserConfigDir()
	case "windows":
		return os.UserCacheDir() // %LocalAppData%, which does not roam
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "state"), err
}

// loadPolicy reads the policy at path. With no path it reads the one in the
// state folder, which is the only one found unasked, or returns the default.
func loadPolicy(path string) (*policy.Policy, error) {
	if path != "" {
		return policy.Load(path)
	}
	dir, err := stateDir()
	if err != nil {
		return policy.Default(), nil // a user without a home has no policy there
	}
	path = filepath.Join(dir, "policy.yaml")
	// Lstat, so that a broken link is an error and not a quiet loosening.
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return policy.Default(), nil
	}
	return policy.Load(path)
}

// pipelineFlags are the flags of every command that examines skills.
type pipelineFlags struct {
	policy   string
	baseline string
	jobs     int
	date     time.Time
}

func (f *pipelineFlags) register(cmd *cobra.Command) {
	f.jobs = runtime.GOMAXPROCS(0)
	f.date = time.Now().UTC()
	registerPolicy(cmd, &f.policy)
	cmd.Flags().StringVar(&f.baseline, "baseline", "", "apply the exceptions in `FILE` too")
	cmd.Flags().VarP((*countValue)(&f.jobs), "jobs", "j", "examine `N` skills at once")
	cmd.Flags().Var((*dateValue)(&f.date), "date", "judge the expiry of exceptions as on `YYYY-MM-DD`")
}

func (f *pipelineFlags) pipeline() (*skillcdr.Pipeline, error) {
	paceCollector()
	p, err := loadPolicy(f.policy)
	if err != nil {
		return nil, err
	}
	if f.baseline != "" {
		baseline, err := policy.LoadBaseline(f.baseline)
		if err != nil {
			return nil, err
		}
		p = p.With(baseline)
	}
	return skillcdr.New(p)
}

func registerPolicy(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "policy", "", "read the policy from `FILE` (default $SKILLCDR_HOME/policy.yaml, if it exists)")
}

// A countValue is a flag that takes a positive number.
type countValue int

func (c *countValue) Type() string   { return "int" }
func (c *countValue) String() string { return strconv.Itoa(int(*c)) }

func (c *countValue) Set(s string) error {
	n, err := strconv.Atoi(s)
	if err != nil || n < 1 {
		return errors.New("use a number from 1 up")
	}
	*c = countValue(n)
	return nil
}

// A dateValue is a flag that takes a day, in UTC.
type dateValue time.Time

func (d *dateValue) Type() string { return "date" }

func (d *dateValue) String() string {
	if time.Time(*d).IsZero() {
		return ""
	}
	return time.Time(*d).Format(time.DateOnly)
}

func (d *dateValue) Set(s string) error {
	day, err := time.Parse(time.DateOnly, s)
	if err != nil {
		return errors.New("use the form YYYY-MM-DD")
	}
	*d = dateValue(day)
	return nil
}
