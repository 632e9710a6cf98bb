package main

// An error is one line on standard error: the program's name, then the cause,
// in lower case and without a full stop. A hint may follow on its own line.

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/skillcdr/skillcdr/internal/report"
)

// An exitStatus ends the program with that code and no message, because the
// command has already said what there is to say.
type exitStatus int

const (
	errStopped exitStatus = 1 // something was held, rejected or failed verification
	errFailed  exitStatus = 2 // the command could not do its work
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// A hintedError is an error with advice on what to do about it.
type hintedError struct {
	error
	hint string
}

func (e hintedError) Unwrap() error { return e.error }

func withHint(err error, hint string) error { return hintedError{err, hint} }

func usageError(cmd *cobra.Command, err error) error {
	return withHint(err, fmt.Sprintf("see %q", cmd.CommandPath()+" --help"))
}

// exitCode prints err, if it has something to say, and returns its exit code.
func exitCode(stderr io.Writer, err error) int {
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	for _, cause := range causes(err) {
		warn(stderr, "%v", cause)
	}
	if hinted, ok := errors.AsType[hintedError](err); ok {
		warn(stderr, "hint: %s", hinted.hint)
	}
	return int(errFailed)
}

// causes undoes [errors.Join], so that each cause gets a line of its own.
func causes(err error) []error {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok || errors.Join(joined.Unwrap()...).Error() != err.Error() {
		return []error{err}
	}
	var all []error
	for _, cause := range joined.Unwrap() {
		all = append(all, causes(cause)...)
	}
	return all
}

// warn prints a line that may quote a skill's text.
func warn(stderr io.Writer, format string, args ...any) {
	_, _ = fmt.Fprintln(stderr, "skillcdr:", report.Escape(fmt.Sprintf(format, args...))) // nowhere is left to report a failure
}
