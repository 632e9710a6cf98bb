// Skillcdr vets AI agent skills: it reads a skill into quarantine, works out
// what it does, and delivers a rebuilt copy with a signed clearance, or holds
// the skill and says why. Run "skillcdr help" for the commands.
//
// A command turns flags into a library call and prints the answer. Results go
// to standard output; progress and errors go to standard error.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
)

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal ends a command that is slow to notice the first.
	context.AfterFunc(ctx, stop)

	return exitCode(os.Stderr, rootCommand().ExecuteContext(ctx))
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "skillcdr",
		Short: "Vet AI agent skills, and deliver only what was understood",
		Long: `skillcdr reads an agent skill into quarantine, works out what it does, and
delivers a rebuilt copy with a signed clearance, or holds it and says why.

Exit codes: 0, everything cleared or verified; 1, something was held, rejected
or failed verification; 2, the command could not do its work.`,
		Version:       version(),
		Args:          subcommand,
		RunE:          help,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("skillcdr {{.Version}}\n")
	root.SetFlagErrorFunc(usageError)
	root.AddCommand(
		vetCommand(),
		scanCommand(),
		verifyCommand(),
		quarantineCommand(),
		revokeCommand(),
		rescanCommand(),
		auditCommand(),
		keygenCommand(),
		diffCommand(),
		grantsCommand(),
		gateCommand(),
		fetchCommand(),
		watchCommand(),
		serveCommand(),
		workerCommand(),
		parseCommand(),
		filterCommand(),
		rulesCommand(),
		policyCommand(),
		corpusCommand(),
	)
	hintUsage(root)
	return root
}

// hintUsage makes each command below parent follow a complaint about its
// arguments with the form that they take.
func hintUsage(parent *cobra.Command) {
	for _, cmd := range parent.Commands() {
		if check := cmd.Args; check != nil && !cmd.HasSubCommands() {
			cmd.Args = func(cmd *cobra.Command, args []string) error {
				if err := check(cmd, args); err != nil {
					return withHint(err, "usage: "+cmd.UseLine())
				}
				return nil
			}
		}
		hintUsage(cmd)
	}
}

// group returns a command that only holds others.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Args: subcommand, RunE: help}
	cmd.AddCommand(commands...)
	return cmd
}

func help(cmd *cobra.Command, _ []string) error { return cmd.Help() }

// subcommand refuses a word that names no subcommand. Left to itself, cobra
// would print a group's help and exit 0.
func subcommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	err := fmt.Errorf("unknown command %q", args[0])
	cmd.SuggestionsMinimumDistance = 2
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return withHint(err, fmt.Sprintf("did you mean %q?", near[0]))
	}
	return usageError(cmd, err)
}

// version returns the module version that the go command stamped into the binary.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
