package main

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/skillcdr/skillcdr/internal/host"
	"github.com/skillcdr/skillcdr/internal/report"
)

type grantsFlags struct {
	trust  trustFlags
	policy string
	host   host.Name
}

func grantsCommand() *cobra.Command {
	var f grantsFlags
	cmd := &cobra.Command{
		Use:   "grants DIR --for HOST",
		Short: "Print the narrowest configuration under which verified skills work",
		Long: `grants verifies one delivered skill or a whole volume, and turns the signed
capabilities into a host's configuration. It edits no file. What it cannot name
exactly is listed as unresolved, and is not granted.

It exits 1 if a skill was left out, because it does not verify or needs a shell
level above the policy's max_shell_level.`,
		Example: `  skillcdr grants ~/.openclaw/skills --for openclaw | jq .approvals`,
		Args:    cobra.ExactArgs(1),
		RunE:    f.run,
	}
	f.trust.register(cmd)
	registerPolicy(cmd, &f.policy)
	registerChoice(cmd, &f.host, "for", "whose configuration to print", host.Grantees()...)
	_ = cmd.MarkFlagRequired("for") // the flag exists
	return cmd
}

func (f *grantsFlags) run(cmd *cobra.Command, args []string) error {
	p, err := loadPolicy(f.policy)
	if err != nil {
		return err
	}
	v, err := f.trust.verifier()
	if err != nil {
		return err
	}
	dir, err := filepath.Abs(args[0])
	if err != nil {
		return err
	}
	outcomes, err := v.Verify(dir)
	if err != nil {
		return err
	}

	var status error
	var skills []host.Skill
	for _, o := range outcomes {
		if o.Faults != nil {
			warn(cmd.ErrOrStderr(), "%s is granted nothing: %s", o.Path, report.Clip(o.Faults.Error(), 1000))
			status = errStopped
			continue
		}
		skills = append(skills, host.Skill{Name: o.Clearance.Name, Dir: o.Path, Capabilities: o.Clearance.Capabilities})
	}
	plan := host.NewPlan(skills, p.MaxShellLevel)
	for _, s := range plan.Skills {
		if s.AboveCap {
			warn(cmd.ErrOrStderr(), "%s is granted nothing: it %s, which needs the %s shell, and the policy allows %s", s.Name, s.Reason, s.Level, p.MaxShellLevel)
			status = errStopped
		}
	}
	config, err := plan.Print(f.host)
	if err != nil {
		return err
	}
	if _, err := cmd.OutOrStdout().Write(config); err != nil {
		return err
	}
	return status
}
