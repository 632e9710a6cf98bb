package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/skillcdr/skillcdr/internal/report"
	"github.com/skillcdr/skillcdr/sign"
)

func keygenCommand() *cobra.Command {
	var dir string
	var encrypt bool
	cmd := &cobra.Command{
		Use:   "keygen",
		Short: "Make a signing key pair",
		Long: `keygen writes key.pem and key.pub, a P-256 pair, and never replaces a key.
vet makes a pair on first use, so this is for an encrypted key, or a second one.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if dir == "" {
				if dir, err = stateDir(); err != nil {
					return err
				}
			}
			var password sign.Password
			if encrypt {
				password = newPassword
			}
			if err := sign.GenerateKey(dir, password); errors.Is(err, fs.ErrExist) {
				return withHint(err, "name another folder with --out")
			} else if err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "private key: %s\npublic key:  %s\n",
				report.Escape(filepath.Join(dir, sign.KeyFile)), report.Escape(filepath.Join(dir, sign.PublicFile)))
			return err
		},
	}
	cmd.Flags().StringVarP(&dir, "out", "o", "", "write the pair into `DIR` (default $SKILLCDR_HOME)")
	cmd.Flags().BoolVar(&encrypt, "encrypt", false, "encrypt the private key with a password from the terminal or $"+passwordVariable)
	return cmd
}

func newPassword() ([]byte, error) {
	password, err := askPassword("new password")
	if err != nil {
		return nil, err
	}
	if len(password) == 0 {
		return nil, errors.New("the password is empty")
	}
	again, err := askPassword("the same again")
	if err == nil && !bytes.Equal(password, again) {
		err = errors.New("the passwords differ")
	}
	return password, err
}
