package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// A cost is what one process took. The zero cost was not measured.
type cost struct {
	cpu, wall time.Duration
	memory    int64 // the peak resident size in bytes, or 0 where the system does not say
}

// A command is a process to measure.
type command struct {
	args   []string
	env    []string
	stdin  string
	stdout io.Writer
	// mayStop allows exit code 1, which is a verdict on the input.
	mayStop bool
	timeout time.Duration // or 0 for an hour
}

// skillcdr returns a command whose state folder has the given name.
func (b *bench) skillcdr(state string, args ...string) command {
	return command{
		args:    append([]string{b.program()}, args...),
		env:     []string{"SKILLCDR_HOME=" + b.path(state)},
		mayStop: args[0] == "scan" || args[0] == "vet",
	}
}

// yardstick returns the median cost of gitleaks on a folder.
func (b *bench) yardstick(runs int, dir string) (cost, error) {
	if b.gitleaks == "" {
		return cost{}, nil
	}
	return command{args: []string{b.gitleaks, "dir", "--no-banner", "--exit-code=0", dir}}.median(runs)
}

func (c command) run() (cost, error) {
	ctx, cancel := context.WithTimeout(context.Background(), cmp.Or(c.timeout, time.Hour))
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, c.args[0], c.args[1:]...)
	cmd.Env = append(os.Environ(), c.env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(c.stdin), c.stdout, &stderr

	start := time.Now()
	err := cmd.Run()
	wall, state := time.Since(start), cmd.ProcessState
	if err != nil && (!c.mayStop || state.ExitCode() != 1) {
		return cost{}, fmt.Errorf("%.200s: %w: %.200q", cmd, cmp.Or(ctx.Err(), err), &stderr)
	}
	return cost{state.UserTime() + state.SystemTime(), wall, peakMemory(state)}, nil
}

func (c command) median(runs int) (cost, error) {
	return median(runs, func(int) (cost, error) { return c.run() })
}

// median returns the cost of the run whose wall time is in the middle.
func median(runs int, run func(i int) (cost, error)) (c cost, err error) {
	costs := make([]cost, runs)
	for i := range costs {
		if costs[i], err = run(i); err != nil {
			return cost{}, err
		}
	}
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })
	return costs[runs/2], nil
}
