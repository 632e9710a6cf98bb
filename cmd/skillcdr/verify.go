package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillcdr/skillcdr/delivery"
	"github.com/skillcdr/skillcdr/internal/report"
	"github.com/skillcdr/skillcdr/sign"
)

func verifyCommand() *cobra.Command {
	var trust trustFlags
	format := report.Text
	cmd := &cobra.Command{
		Use:   "verify DIR [-- COMMAND...]",
		Short: "Check that delivered skills are exactly what was signed",
		Long: `verify checks one delivered skill, or a whole volume and its revocation list.
The key never comes from DIR.

With a COMMAND it is an agent's entrypoint: it deletes caches such as __pycache__
from the skills, and becomes COMMAND only if everything verifies.`,
		Example: `  skillcdr verify ~/.claude/skills
  skillcdr verify /skills --pub /keys/key.pub -- openclaw gateway`,
		Args: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash < 0 && len(args) == 1 || dash == 1 && len(args) > 1 {
				return nil
			}
			return usageError(cmd, errors.New("name one folder, and put any command after --"))
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			v, err := trust.verifier()
			if err != nil {
				return err
			}
			command, out := args[1:], cmd.OutOrStdout()
			if len(command) > 0 {
				v.Sweep, out = true, cmd.ErrOrStderr() // standard output is the command's
			}
			outcomes, err := v.Verify(args[0])
			if err != nil {
				return err
			}
			if err := writeOutcomes(out, format, outcomes); err != nil {
				return err
			}
			if i := slices.IndexFunc(outcomes, func(o delivery.Outcome) bool { return o.Faults != nil }); i >= 0 {
				warn(cmd.ErrOrStderr(), "hint: %s", remedy(outcomes[i]))
				return errStopped
			}
			if len(command) == 0 {
				return nil
			}
			// Python would otherwise write a cache into each skill that it imports from.
			if err := os.Setenv("PYTHONDONTWRITEBYTECODE", "1"); err != nil {
				return err
			}
			return become(command)
		},
	}
	trust.register(cmd)
	registerChoice(cmd, &format, "format", "what to print", report.Text, report.JSONL)
	return cmd
}

func writeOutcomes(w io.Writer, format report.Format, outcomes []delivery.Outcome) error {
	out := bufio.NewWriter(w) // Flush reports the first error
	failed := 0
	for _, o := range outcomes {
		switch path := report.Escape(o.Path); {
		case format == report.JSONL:
			_ = report.WriteJSON(out, struct {
				Path      string          `json:"path"`
				Verified  bool            `json:"verified"`
				Faults    delivery.Faults `json:"faults,omitempty"`
				Clearance *sign.Clearance `json:"clearance,omitempty"`
			}{o.Path, o.Faults == nil, o.Faults, o.Clearance})
		case o.Faults != nil:
			failed++
			_, _ = fmt.Fprintf(out, "FAILED    %s: %s\n", path, report.Clip(o.Faults.Error(), 1000))
		default:
			_, _ = fmt.Fprintf(out, "verified  %s%s\n", path, report.Escape(caveats(o.Clearance)))
		}
	}
	if format == report.Text && len(outcomes) != 1 {
		_, _ = fmt.Fprintf(out, "%d verified, %d failed\n", len(outcomes)-failed, failed)
	}
	return out.Flush()
}

// caveats names the operator's decisions that a skill's verification rests on.
func caveats(c *sign.Clearance) (text string) {
	if c.Approval != nil {
		text += fmt.Sprintf(" (approved by %s)", c.Approval.By)
	}
	if len(c.State) > 0 {
		text += fmt.Sprintf(" (state not checked: %s)", strings.Join(c.State, ", "))
	}
	return text
}

func remedy(o delivery.Outcome) string {
	switch o.Faults[0].Cause {
	case delivery.WrongKey:
		return "name the signer's public key with --pub"
	case delivery.NoClearance, delivery.Revoked, delivery.RenamedFolder, delivery.Approved:
		return "remove the folder, or deliver the skill with vet"
	case delivery.NoList, delivery.BadList, delivery.OldList:
		return "the next vet into this volume publishes the list again"
	case delivery.Cache:
		return `delete the cache, or let "skillcdr verify DIR -- COMMAND" do so before it starts the agent`
	case delivery.Added:
		if o.Faults[0].File == "" {
			return "move the file away: a volume holds only delivered skills"
		}
		return `"skillcdr vet --repair NAME" moves out what was added; if that is the skill's own data, first list it under state in the policy`
	}
	return `"skillcdr vet --repair NAME" delivers a skill afresh, and moves what was changed to the state folder`
}
