package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/skillcdr/skillcdr/skill"
)

// patience is how long one generated skill may take before its row says so.
const patience = 20 * time.Second

// large times inputs within the limits, each beside a tenth of itself.
func (b *bench) large() error {
	heading("Large inputs.", "Input", "Size", "Verdict", "CPU time", "A byte, against the corpus (target 5×)",
		"Against a tenth of it (target 12×)", "Memory (target 512 MB)")
	return b.eachShape(largeShapes, func(s shape) error {
		tenth, _, _, err := b.scanShape(s, 10)
		if err != nil {
			return err
		}
		whole, result, size, err := b.scanShape(s, 1)
		if err != nil {
			return err
		}
		row(s.name, megabytes(float64(size)), result.String(), duration(whole.cpu),
			target{5, times}.judge(ratio(float64(whole.cpu)/float64(size), b.perByte)),
			target{12, times}.judge(ratio(whole.cpu, tenth.cpu)),
			target{512 * megabyte, megabytes}.judge(float64(whole.memory)))
		return nil
	})
}

// limits times refusals.
func (b *bench) limits() error {
	heading("Inputs past a limit.", "Input", "Verdict", "Wall time (target 2 s)", "Memory (target 256 MB)")
	return b.eachShape(excessiveShapes, func(s shape) error {
		got, result, _, err := b.scanShape(s, 1)
		if err != nil {
			return err
		}
		row(s.name, result.String(), target{2, seconds}.judge(got.wall.Seconds()), target{256 * megabyte, megabytes}.judge(float64(got.memory)))
		return nil
	})
}

func (b *bench) eachShape(shapes []shape, measure func(shape) error) error {
	for _, s := range shapes {
		if !b.shapes.MatchString(s.name) {
			continue
		}
		if err := measure(s); errors.Is(err, context.DeadlineExceeded) {
			row(s.name, "**missed**: stopped after "+patience.String())
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) scanShape(s shape, divisor int) (c cost, result outcome, size int64, err error) {
	dir := b.path("shapes", fmt.Sprint(strings.NewReplacer(" ", "-", ":", "", ",", "").Replace(s.name), "-", divisor))
	if err := s.write(dir, divisor); err != nil {
		return c, result, 0, err
	}
	if size, _, err = survey(dir); err != nil {
		return c, result, 0, err
	}
	scan := b.skillcdr("shapes-state", "scan", dir)
	scan.timeout = patience
	c, result, err = outcomeOf(scan)
	return c, result, size, err
}

// An outcome is the part of a result that the tables need.
type outcome struct {
	Verdict    skill.Verdict
	Incomplete bool
	Delivered  string
}

// String tells a skill that was read from one that was refused, which is quicker.
func (o outcome) String() string {
	if o.Incomplete {
		return "incomplete"
	}
	return string(o.Verdict)
}

// outcomeOf runs scan or vet on one skill.
func outcomeOf(c command) (got cost, result outcome, err error) {
	var stdout bytes.Buffer
	c.args, c.stdout = append(c.args, "--format", "jsonl"), &stdout
	if got, err = c.run(); err != nil {
		return got, result, err
	}
	return got, result, json.NewDecoder(&stdout).Decode(&result)
}
