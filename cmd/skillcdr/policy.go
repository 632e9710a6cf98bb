package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func policyCommand() *cobra.Command {
	return group("policy", "Write and check the operator's policy", policyCheckCommand())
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
