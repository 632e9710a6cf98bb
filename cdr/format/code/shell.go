package code

import (
	"errors"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/skillcdr/skillcdr/cdr/format/code/lex"
)

// Bounds on a shell script's nesting.
const (
	maxShellFrames = 4000 // calls of the parser within each other
	maxShellDepth  = 1000 // nodes of the tree within each other
	// shallowShell bytes cannot nest that deep. Most commands in a document are no
	// longer, and measuring the stack would cost more than parsing them.
	shallowShell = maxShellDepth / 2
)

// ParseShell parses a script as Bash or, failing that, as Zsh, and keeps its
// comments. The tree is shallow enough to walk by recursion: a script that nests
// more deeply gives an error that wraps [format.ErrLimit].
func ParseShell(text string) (*syntax.File, error) {
	if hasLongChain(text) {
		return nil, lex.ErrNesting
	}
	file, err := parseDialect(text, syntax.LangBash)
	if _, zsh := errors.AsType[syntax.LangError](err); zsh {
		if file, err := parseDialect(text, syntax.LangZsh); err == nil {
			return file, nil
		}
	}
	return file, err
}

func parseDialect(text string, dialect syntax.LangVariant) (*syntax.File, error) {
	parser := syntax.NewParser(syntax.Variant(dialect), syntax.KeepComments(true))
	if len(text) <= shallowShell {
		file, err := parser.Parse(strings.NewReader(text), "")
		if err != nil {
			return nil, err
		}
		return file, nil
	}
	var callers [256]uintptr
	r := &shallowReader{text: strings.NewReader(text), frames: runtime.Callers(0, callers[:]) + maxShellFrames}
	file, err := parser.Parse(r, "")
	if r.tooDeep || err == nil && tooDeep(file) {
		return nil, lex.ErrNesting
	}
	if err != nil {
		return nil, err
	}
	return file, nil
}

// A shallowReader fails when it is called from too deep a stack. The shell
// parser recurses without a bound, and brackets cannot be counted beforehand
// without parsing quotes as it does; but it asks for its input in small pieces.
type shallowReader struct {
	text    *strings.Reader
	frames  int
	tooDeep bool
}

func (r *shallowReader) Read(p []byte) (int, error) {
	var caller [1]uintptr
	if r.tooDeep || runtime.Callers(r.frames, caller[:]) > 0 {
		r.tooDeep = true
		return 0, lex.ErrNesting
	}
	return r.text.Read(p[:min(len(p), 1024)])
}

func tooDeep(file *syntax.File) bool {
	depth, found := 0, false
	syntax.Walk(file, func(n syntax.Node) bool {
		if n == nil {
			depth--
			return true
		}
		if depth == maxShellDepth {
			found = true
			return false
		}
		depth++
		return true
	})
	return found
}

// hasLongChain reports whether one statement may be a chain of so many commands
// that its tree, which would be too deep anyway, is not worth building. The
// parser makes such a chain without recursion, so a shallowReader misses it.
func hasLongChain(text string) bool {
	const maxOperators = 100_000
	if len(text) < maxOperators {
		return false
	}
	operators := 0
	for line := range strings.Lines(text) {
		if operators += strings.Count(line, "&&") + strings.Count(line, "|"); operators > maxOperators {
			return true
		}
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' && !strings.ContainsAny(line[len(line)-1:], `&|\`) {
			operators = 0
		}
	}
	return false
}
