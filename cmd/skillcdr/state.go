package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/user"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/skillcdr/skillcdr"
	"github.com/skillcdr/skillcdr/internal/service/wire"
	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/sign"
	"github.com/skillcdr/skillcdr/skill"
)

// passwordVariable is cosign's, since the encrypted form of a key is too.
const passwordVariable = "COSIGN_PASSWORD"

// keyFlag is the flag of every command that signs.
type keyFlag struct{ path string }

func (f *keyFlag) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.path, "key", "", "sign with the private key in `FILE` (default $SKILLCDR_HOME/key.pem, made on first use)")
}

// withVetter calls do with a vetter on the state folder.
func (f *keyFlag) withVetter(pipeline *skillcdr.Pipeline, do func(*skillcdr.Vetter) error) error {
	return f.open(pipeline, skillcdr.Config{}, func(v *skillcdr.Vetter, _ skillcdr.Config) error { return do(v) })
}

// withRemoteVetter is like withVetter for a process that leaves parsing to workers.
func (f *keyFlag) withRemoteVetter(workers *wire.Client, do func(*skillcdr.Vetter, skillcdr.Config) error) error {
	return f.open(workers.Pipeline, skillcdr.Config{Examine: workers.Examine}, do)
}

func (f *keyFlag) open(pipeline *skillcdr.Pipeline, config skillcdr.Config, do func(*skillcdr.Vetter, skillcdr.Config) error) error {
	state, err := stateDir()
	if err != nil {
		return err
	}
	config.State, config.Tool, config.Operator = state, tool(), operator()
	password := func() ([]byte, error) { return askPassword("password of the key") }
	if f.path != "" {
		config.Key, err = sign.LoadKey(f.path, password)
	} else if config.Key, err = sign.EnsureKey(state, password); errors.Is(err, os.ErrExist) {
		err = withHint(err, "the state folder has a public key without its private half: name one with --key")
	}
	if err != nil {
		return err
	}
	v, err := skillcdr.NewVetter(pipeline, config)
	if err != nil {
		return err
	}
	return closing(v, do(v, config))
}

// tool names the program in clearances. The ledger reuses a decision only under
// the same name, so a build that no version identifies gets a digest as well.
func tool() string {
	name := "skillcdr " + version()
	if !strings.HasSuffix(name, "(devel)") && !strings.HasSuffix(name, "+dirty") {
		return name
	}
	head := make([]byte, 32<<10) // where the linker puts the build's id
	if err := readExecutable(head); err != nil {
		return name
	}
	return fmt.Sprintf("%s %.12s", name, skill.Sum(head))
}

func readExecutable(head []byte) error {
	name, err := os.Executable()
	if err != nil {
		return err
	}
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	_, err = io.ReadFull(f, head)
	return closing(f, err)
}

// withStore calls do with the quarantine, for commands that need no key.
func withStore(do func(*quarantine.Store) error) error {
	state, err := stateDir()
	if err != nil {
		return err
	}
	store, err := quarantine.Open(state)
	if err != nil {
		return err
	}
	return closing(store, do(store))
}

// closing closes c, and returns err in preference to an error of that.
func closing(c interface{ Close() error }, err error) error { return cmp.Or(err, c.Close()) }

// operator names the account that runs the command.
func operator() string {
	if u, err := user.Current(); err == nil && u.Username != "" {
		return u.Username
	}
	return "uid " + strconv.Itoa(os.Getuid())
}

func askPassword(prompt string) ([]byte, error) {
	if password, ok := os.LookupEnv(passwordVariable); ok {
		return []byte(password), nil
	}
	stdin := int(os.Stdin.Fd())
	if !term.IsTerminal(stdin) {
		return nil, fmt.Errorf("no terminal to ask for its password: set %s", passwordVariable)
	}
	fmt.Fprintf(os.Stderr, "skillcdr: %s: ", prompt)
	defer fmt.Fprintln(os.Stderr)
	return term.ReadPassword(stdin)
}
