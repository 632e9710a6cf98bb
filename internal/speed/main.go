// Speed times the skillcdr command against its targets, side by side with
// gitleaks, and prints Markdown tables. From the root of the repository:
//
//	go run ./internal/speed [flags] CORPUS
//
// CORPUS is a folder of skills. Every other input is generated. A missed target
// is printed, and is not an error; results that vary with --jobs are one.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// A bench is one run of the benchmark.
type bench struct {
	corpus   string
	gitleaks string // the program, or "" to leave out the comparison
	shapes   *regexp.Regexp
	work     string // a folder for whatever the run makes

	// perByte is the CPU time that scan takes over the corpus, in nanoseconds a
	// byte, or 0 if that part has not run.
	perByte float64
}

// The parts, in order. Linux counts the memory of a parent in that of its
// child, so those that grow this process come last.
var parts = []struct {
	name string
	run  func(*bench) error
}{
	{"typical", (*bench).typical},
	{"corpus", (*bench).wholeCorpus},
	{"limits", (*bench).limits},
	{"large", (*bench).large},
	{"ledger", (*bench).ledger},
	{"digest", (*bench).digest},
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "speed:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	var names []string
	for _, p := range parts {
		names = append(names, p.name)
	}
	b := new(bench)
	flag.StringVar(&b.gitleaks, "gitleaks", "gitleaks", "the `program` to compare with, or \"\" for none")
	only := flag.String("parts", strings.Join(names, ","), "the `parts` to run")
	shapes := flag.String("shapes", "", "generate only the inputs whose names match `regexp`")
	keep := flag.String("keep", "", "work in the new `folder`, and keep it for profiling")
	flag.Parse()
	if flag.NArg() != 1 {
		return errors.New("usage: go run ./internal/speed [flags] CORPUS")
	}
	chosen := strings.Split(*only, ",")
	for _, name := range chosen {
		if !slices.Contains(names, name) {
			return fmt.Errorf("no part is called %q; choose from %s", name, strings.Join(names, ", "))
		}
	}
	if b.shapes, err = regexp.Compile(*shapes); err != nil {
		return err
	}
	if b.corpus, err = filepath.EvalSymlinks(flag.Arg(0)); err != nil {
		return err
	}
	if b.gitleaks != "" {
		if b.gitleaks, err = exec.LookPath(b.gitleaks); err != nil {
			return fmt.Errorf("%w; name it with -gitleaks, or pass -gitleaks= to go without", err)
		}
	}

	if *keep != "" {
		if b.work, err = filepath.Abs(*keep); err == nil {
			err = os.Mkdir(b.work, 0o777)
		}
	} else if b.work, err = os.MkdirTemp("", "skillcdr-speed-"); err == nil {
		defer func() { err = errors.Join(err, os.RemoveAll(b.work)) }()
	}
	if err != nil {
		return err
	}
	if err := b.build(); err != nil {
		return err
	}

	fmt.Printf("%s, %s/%s, %d cores\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	for _, p := range parts {
		if !slices.Contains(chosen, p.name) {
			continue
		}
		if err := p.run(b); err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
	}
	return nil
}

// build builds the command as a release does.
func (b *bench) build() error {
	cmd := exec.Command("go", "build", "-ldflags=-s -w", "-o", b.program(), "github.com/skillcdr/skillcdr/cmd/skillcdr")
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	return cmd.Run()
}

// program has the extension that Windows needs, and others ignore.
func (b *bench) program() string { return b.path("skillcdr.exe") }

func (b *bench) path(names ...string) string { return filepath.Join(b.work, filepath.Join(names...)) }
