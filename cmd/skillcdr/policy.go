package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/skillcdr/skillcdr/policy"
)

func policyCommand() *cobra.Command {
	return group("policy", "Write and check the operator's policy", policyInitCommand(), policyCheckCommand(), policySchemaCommand())
}

func policyInitCommand() *cobra.Command {
	preset := policy.PresetDefault
	cmd := &cobra.Command{
		Use:   "init [FILE]",
		Short: "Write a commented policy, by default as $SKILLCDR_HOME/policy.yaml",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				dir, err := stateDir()
				if err != nil {
					return err
				}
				// The state folder also holds the signing key.
				if err := os.MkdirAll(dir, 0o700); err != nil {
					return err
				}
				args = []string{filepath.Join(dir, "policy.yaml")}
			}
			if err := policy.Create(args[0], preset); err != nil {
				return err
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), args[0])
			return err
		},
	}
	registerChoice(cmd, &preset, "preset", "where to start", policy.PresetDefault, policy.PresetStrict)
	return cmd
}

func policySchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of a policy",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprint(cmd.OutOrStdout(), policy.Schema())
			return err
		},
	}
}

func policyCheckCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check [FILE]",
		Short: "Check a policy and print the digest by which clearances name it",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var flags pipelineFlags
			if len(args) > 0 {
				flags.policy = args[0]
			}
			pipeline, err := flags.pipeline()
			if err != nil {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), pipeline.Policy().Digest())
			return err
		},
	}
}
