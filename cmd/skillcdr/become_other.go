//go:build !unix

package main

import (
	"errors"
	"os"
	"os/exec"
)

// become runs a command in this process's stead, and passes on its exit code.
func become(command []string) error {
	child := exec.Command(command[0], command[1:]...)
	child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, os.Stderr
	err := child.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exitStatus(exit.ExitCode())
	}
	return err
}
