package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/skillcdr/skillcdr/policy"
	"github.com/skillcdr/skillcdr/quarantine"
)

// findAll is like find for the arguments of a command, among which "-" stands
// for the sources on standard input, one a line.
func (f *sourceFlags) findAll(cmd *cobra.Command, p *policy.Policy, args []string, strays func(source string, files int)) iter.Seq[quarantine.Item] {
	return func(yield func(quarantine.Item) bool) {
		var listErr error
		sources := func(yield func(string) bool) {
			for _, arg := range args {
				var more bool
				if arg != "-" {
					more = yield(arg)
				} else {
					more, listErr = readList(cmd.InOrStdin(), yield)
				}
				if !more {
					return
				}
			}
		}
		for item := range f.find(cmd, p, sources, strays) {
			if !yield(item) {
				return
			}
		}
		if listErr != nil {
			yield(quarantine.Failed("-", fmt.Errorf("reading the list of sources: %w", listErr)))
		}
	}
}

// readList yields each line that is not blank, and reports whether yield wants more.
func readList(r io.Reader, yield func(string) bool) (more bool, err error) {
	err = errors.New("it is empty")
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(encoding.Nop.NewDecoder())))
	for lines.Scan() {
		if strings.TrimSpace(lines.Text()) == "" {
			continue
		}
		if err = nil; !yield(lines.Text()) {
			return false, nil
		}
	}
	if lines.Err() != nil {
		err = lines.Err()
	}
	return true, err
}
