package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/skillcdr/skillcdr"
	"github.com/skillcdr/skillcdr/internal/report"
	"github.com/skillcdr/skillcdr/policy"
)

func revokeCommand() *cobra.Command {
	var key keyFlag
	var reason string
	cmd := &cobra.Command{
		Use:   "revoke NAME",
		Short: "Withdraw a delivered skill, so that no copy of it verifies",
		Long: `revoke removes a skill from every volume that it was delivered to, and publishes
a signed list that voids each clearance issued so far under its name. A digest
in the place of NAME revokes only that version.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			// Nothing is examined, and a broken policy must not stand in the way.
			pipeline, err := skillcdr.New(policy.Default())
			if err != nil {
				return err
			}
			return key.withVetter(pipeline, func(v *skillcdr.Vetter) error {
				withdrawn, err := v.Revoke(args[0], reason)
				text := ""
				for _, w := range withdrawn {
					text += "withdrew " + report.Escape(w.Folder) + "\n"
					noteDisplaced(cmd, w.Folder, w.Displaced)
				}
				if err == nil {
					text += "revoked " + report.Escape(args[0]) + "\n"
				}
				_, printErr := fmt.Fprint(cmd.OutOrStdout(), text)
				return cmp.Or(err, printErr)
			})
		},
	}
	key.register(cmd)
	cmd.Flags().StringVar(&reason, "reason", "", "record `TEXT` in the ledger")
	return cmd
}
