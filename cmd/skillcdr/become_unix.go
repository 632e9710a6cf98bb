//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// become replaces this process, so that the command gets its id, its signals
// and its exit code.
func become(command []string) error {
	program, err := exec.LookPath(command[0])
	if err != nil {
		return err
	}
	return fmt.Errorf("starting %q: %w", program, syscall.Exec(program, command, os.Environ()))
}
