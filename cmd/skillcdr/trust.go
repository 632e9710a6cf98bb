package main

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/skillcdr/skillcdr/delivery"
	"github.com/skillcdr/skillcdr/sign"
)

// trustFlags are the flags of every command that verifies skills.
type trustFlags struct {
	keys       []string
	maxAge     ageValue
	noApproved bool
}

func (f *trustFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.keys, "pub", nil, "trust the public keys in `FILE`; may be repeated (default $SKILLCDR_HOME/key.pub)")
	cmd.Flags().Var(&f.maxAge, "max-age", "refuse a clearance older than `AGE`, such as 12h or 30d")
	cmd.Flags().BoolVar(&f.noApproved, "no-approved", false, "refuse a skill that was held and then approved")
}

func (f *trustFlags) verifier() (*delivery.Verifier, error) {
	v := &delivery.Verifier{NoApproved: f.noApproved}
	if f.maxAge > 0 {
		v.IssuedAfter = time.Now().Add(-time.Duration(f.maxAge))
	}
	files := f.keys
	state, err := stateDir()
	if err == nil {
		v.Memory = delivery.MemoryDir(state)
	}
	if len(files) == 0 {
		if err != nil {
			return nil, err
		}
		files = []string{filepath.Join(state, sign.PublicFile)}
	}
	if v.Keys, err = sign.LoadPublicKeys(files...); errors.Is(err, fs.ErrNotExist) && len(f.keys) == 0 {
		return nil, withHint(err, "name the signer's public key with --pub")
	}
	return v, err
}

// An ageValue is a flag that takes a duration, or a number of days.
type ageValue time.Duration

func (a *ageValue) Type() string { return "duration" }

func (a *ageValue) String() string {
	if *a == 0 {
		return ""
	}
	return time.Duration(*a).String()
}

func (a *ageValue) Set(s string) error {
	text := s
	if days, err := strconv.ParseUint(strings.TrimSuffix(s, "d"), 10, 32); err == nil && strings.HasSuffix(s, "d") {
		text = fmt.Sprintf("%dh", days*24)
	}
	age, err := time.ParseDuration(text)
	if err != nil || age <= 0 {
		return errors.New("use a positive age such as 90m, 12h or 30d")
	}
	*a = ageValue(age)
	return nil
}
