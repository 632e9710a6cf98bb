package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const (
	typicalSize = 22_000 // the corpus's median skill, in bytes
	quickRuns   = 21     // of a command that takes milliseconds
	volumeSize  = 1000   // skills to verify
)

// typical times whole processes on one skill.
func (b *bench) typical() error {
	dir, delivered, size, err := b.typicalSkill()
	if err != nil {
		return err
	}
	gitleaks, err := b.yardstick(quickRuns, dir)
	if err != nil {
		return err
	}
	request, err := json.Marshal(map[string]any{"protocolVersion": 1, "targetName": filepath.Base(delivered), "sourcePath": delivered})
	if err != nil {
		return err
	}
	var answers strings.Builder
	gate := b.skillcdr("typical", "gate", "openclaw")
	gate.stdin, gate.stdout = string(request), &answers

	heading(fmt.Sprintf("One skill of %d bytes; gitleaks takes %s.", size, duration(gitleaks.wall)),
		"Command", "Wall time", "Share of gitleaks'", "Target", "Memory (target 40 MB)")
	for _, c := range []struct {
		name string
		most float64
		run  func(i int) (cost, error)
	}{
		{"scan", 1. / 3, func(int) (cost, error) { return b.skillcdr("typical", "scan", dir).run() }},
		{"gate", 1. / 3, func(int) (cost, error) { return gate.run() }},
		{"vet", 2. / 3, func(i int) (cost, error) { return b.vetAfresh("typical", dir, i) }},
		{"verify", 1. / 5, func(int) (cost, error) { return b.skillcdr("typical", "verify", delivered).run() }},
	} {
		got, err := median(quickRuns, c.run)
		if err != nil {
			return err
		}
		t := target{c.most, share}
		row("`"+c.name+"`", duration(got.wall), t.judge(ratio(got.wall, gitleaks.wall)), t.String(),
			target{40 * megabyte, megabytes}.judge(float64(got.memory)))
	}
	if strings.Count(answers.String(), `"allow"`) != quickRuns {
		return fmt.Errorf("the gate refused a delivered skill: %.200q", &answers)
	}
	return nil
}

// vetAfresh vets a skill into a new volume, so that the ledger cannot answer for it.
func (b *bench) vetAfresh(state, dir string, i int) (cost, error) {
	return b.skillcdr(state, "vet", dir, "--out", b.path(state+"-volumes", strconv.Itoa(i))).run()
}

// typicalSkill delivers the skill nearest to the typical size that clears.
func (b *bench) typicalSkill() (dir, delivered string, size int64, err error) {
	_, sizes, err := survey(b.corpus)
	if err != nil {
		return "", "", 0, err
	}
	off := func(name string) int64 { return max(sizes[name]-typicalSize, typicalSize-sizes[name]) }
	entries, err := os.ReadDir(b.corpus)
	if err != nil {
		return "", "", 0, err
	}
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return !e.IsDir() })
	slices.SortStableFunc(entries, func(x, y fs.DirEntry) int { return cmp.Compare(off(x.Name()), off(y.Name())) })
	for _, e := range entries {
		dir = filepath.Join(b.corpus, e.Name())
		_, result, err := outcomeOf(b.skillcdr("typical", "vet", dir))
		if err != nil || result.Delivered != "" {
			return dir, result.Delivered, sizes[e.Name()], err
		}
	}
	return "", "", 0, errors.New("no folder of the corpus is a skill that clears")
}

// survey returns the number of bytes below a folder, and below each of its entries.
func survey(dir string) (total int64, sizes map[string]int64, err error) {
	sizes = map[string]int64{}
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, e fs.DirEntry, err error) error {
		if err != nil || !e.Type().IsRegular() {
			return err
		}
		info, err := e.Info()
		if err == nil {
			top, _, _ := strings.Cut(name, "/")
			sizes[top] += info.Size()
			total += info.Size()
		}
		return err
	})
	return total, sizes, err
}

// wholeCorpus times batches.
func (b *bench) wholeCorpus() error {
	size, _, err := survey(b.corpus)
	if err != nil {
		return err
	}
	var scan [2]cost
	for i := range scan {
		c := b.skillcdr("corpus", "scan", b.corpus, "--format", "jsonl")
		c.env = append(c.env, "GOMAXPROCS="+strconv.Itoa(i+1))
		if scan[i], err = c.run(); err != nil {
			return err
		}
	}
	b.perByte = float64(scan[1].cpu) / float64(size)
	vet, err := b.skillcdr("corpus", "vet", b.corpus, "--format", "jsonl", "--layout", "digest").run()
	if err != nil {
		return err
	}
	gitleaks, err := b.yardstick(1, b.corpus)
	if err != nil {
		return err
	}

	heading(fmt.Sprintf("The corpus, %s; `scan` takes %.0f ns a byte, and %s.", megabytes(float64(size)), b.perByte, megabytes(float64(scan[1].memory))),
		"Work", "Time", "Against", "Ratio", "Target")
	compare("`scan`, CPU time", scan[1].cpu, "gitleaks", gitleaks.cpu, 1./8)
	compare("`vet`, CPU time", vet.cpu, "gitleaks", gitleaks.cpu, 1./5)
	compare("`scan` on two cores, wall time", scan[1].wall, "one core", scan[0].wall, 1/1.8)
	return b.verifyVolume(b.path("corpus", "deliveries"))
}

// verifyVolume cuts a volume down to size, and times its verification.
func (b *bench) verifyVolume(volume string) error {
	entries, err := os.ReadDir(volume)
	if err != nil {
		return err
	}
	skills := 0
	for _, e := range entries {
		if !e.IsDir() || strings.HasPrefix(e.Name(), ".") {
			continue
		}
		if skills < volumeSize {
			skills++
		} else if err := os.RemoveAll(filepath.Join(volume, e.Name())); err != nil {
			return err
		}
	}
	verify, err := b.skillcdr("corpus", "verify", volume).median(5)
	if err != nil {
		return err
	}
	var hash cost
	if _, err := exec.LookPath("sha256sum"); err == nil {
		if hash, err = (command{args: []string{"find", volume, "-type", "f", "-exec", "sha256sum", "{}", "+"}}).median(5); err != nil {
			return err
		}
	}
	compare(fmt.Sprintf("`verify` of %d skills, wall time", skills), verify.wall, "`sha256sum`", hash.wall, 2)
	return nil
}
