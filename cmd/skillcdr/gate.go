package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillcdr/skillcdr/delivery"
	"github.com/skillcdr/skillcdr/internal/host"
	"github.com/skillcdr/skillcdr/internal/report"
)

type gateFlags struct {
	trust       trustFlags
	policy      string
	state       string
	printConfig bool
}

func gateCommand() *cobra.Command {
	var f gateFlags
	cmd := &cobra.Command{
		Use:   "gate openclaw|claude|opencode",
		Short: "Answer a host that asks whether a skill may be used",
		Long: `gate is a hook for an agent's host. It reads one request on standard input, and
lets a skill through only if it verifies or the policy lists it under own_skills.

It exits as its host expects: for openclaw, 0 with the decision on standard
output; for claude and opencode, 2 on a refusal or any error.`,
		Example: `  skillcdr gate claude --print-config`,
		Args:    cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE:    f.run,
	}
	for _, name := range host.Gates() {
		cmd.ValidArgs = append(cmd.ValidArgs, string(name))
	}
	f.trust.register(cmd)
	registerPolicy(cmd, &f.policy)
	cmd.Flags().StringVar(&f.state, "state", "", "use `DIR` as $SKILLCDR_HOME, whatever environment the host passes on")
	cmd.Flags().BoolVar(&f.printConfig, "print-config", false, "print the host's set-up, and propose the policy's own_skills")
	return cmd
}

func (f *gateFlags) run(cmd *cobra.Command, args []string) error {
	name := host.Name(args[0])
	if f.printConfig {
		return f.setUp(cmd, name)
	}
	if code := host.Answer(cmd.Context(), name, f.open, cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr()); code != 0 {
		return exitStatus(code)
	}
	return nil
}

func (f *gateFlags) open() (*host.Gate, error) {
	if f.state != "" {
		if err := os.Setenv("SKILLCDR_HOME", f.state); err != nil {
			return nil, err
		}
	}
	machine, err := host.ThisMachine()
	if err != nil {
		return nil, err
	}
	p, err := loadPolicy(f.policy)
	if err != nil {
		return nil, err
	}
	return &host.Gate{Machine: machine, Own: p.OwnSkills, Verify: func(dir, name string) error {
		v, err := f.trust.verifier() // only now, as the user's own skills need no key
		if err != nil {
			return err
		}
		v.Sweep = !f.printConfig
		_, err = v.SkillAs(dir, name)
		return err
	}}, nil
}

func (f *gateFlags) setUp(cmd *cobra.Command, name host.Name) error {
	gate, err := f.open()
	if err != nil {
		return err
	}
	command, err := f.command(name)
	if err != nil {
		return err
	}
	config, where, err := host.Config(name, command)
	if err != nil {
		return err
	}
	if _, err := cmd.OutOrStdout().Write(config); err != nil {
		return err
	}
	stderr := cmd.ErrOrStderr()
	warn(stderr, "%s", where)
	if _, err := f.trust.verifier(); err != nil {
		warn(stderr, "no skill can verify yet: %v", err)
	}
	unlisted, err := gate.Unlisted(name)
	if err != nil {
		return err
	}
	var proposal strings.Builder
	for _, path := range unlisted {
		// What was signed is not the user's own, and must keep verifying.
		if _, err := os.Lstat(filepath.Join(path, delivery.ClearanceFile)); err == nil {
			warn(stderr, "%s has a clearance, and does not verify as it stands", path)
		} else {
			fmt.Fprintf(&proposal, "  - %s\n", report.Escape(fmt.Sprintf("%q", path)))
		}
	}
	if proposal.Len() > 0 {
		warn(stderr, "these are unsigned; vet those of others, and list those that you wrote in the policy:")
		_, err = fmt.Fprint(stderr, "own_skills:\n", proposal.String())
	}
	return err
}

// command returns this gate's command line. Its paths are absolute, because
// hosts start it in the project's folder and with an environment of their own.
func (f *gateFlags) command(name host.Name) ([]string, error) {
	program, programErr := os.Executable()
	state, stateErr := stateDir()
	if err := errors.Join(programErr, stateErr); err != nil {
		return nil, err
	}
	program, err := filepath.EvalSymlinks(program) // OpenClaw refuses a link
	command := []string{program, "gate", string(name), "--state", state}
	addPath := func(flag, path string) {
		path, absErr := filepath.Abs(path)
		command, err = append(command, flag, path), errors.Join(err, absErr)
	}
	if f.policy != "" {
		addPath("--policy", f.policy)
	}
	for _, key := range f.trust.keys {
		addPath("--pub", key)
	}
	if f.trust.maxAge > 0 {
		command = append(command, "--max-age", f.trust.maxAge.String())
	}
	if f.trust.noApproved {
		command = append(command, "--no-approved")
	}
	return command, err
}
