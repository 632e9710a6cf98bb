// Package formattest checks parsers against the contract of package format.
package formattest

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/text"
	"github.com/skillcdr/skillcdr/skill"
)

// Source returns a file as the pipeline would hand it to a parser.
func Source[T string | []byte](path string, data T) format.Source {
	src := format.Source{File: skill.File{Path: path, Data: []byte(data)}, Limits: skill.DefaultLimits()}
	if utf8.Valid(src.Data) && bytes.IndexByte(src.Data, 0) < 0 {
		src.Text = strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
	}
	return src
}

// Try parses and emits a file, leaving its members as they are. If that
// succeeds, it fails the test unless the result is a fixpoint.
func Try(t testing.TB, parse format.Parser, src format.Source) (*format.Document, []byte, error) {
	t.Helper()
	doc, out, err := rebuild(parse, src)
	if err != nil {
		return nil, nil, err
	}
	if lines := text.CountLines(src.Text); doc.Lines != nil && len(doc.Lines) != lines {
		t.Fatalf("%.200q has %d lines, and %d contexts", src.Text, lines, len(doc.Lines))
	}
	// The pipeline holds a skill whose rebuilt copy is refused, so that is no fault.
	if second, again, err := rebuild(parse, Source(src.Path, out)); err == nil && (!bytes.Equal(again, out) || len(second.Removed) > 0) {
		t.Fatalf("no fixpoint:\n%.300q\n%.300q\n%.300q\nremoved %v", src.Data, out, again, second.Removed)
	}
	return doc, out, nil
}

// Rebuild is [Try] for a file that must be rebuilt, and parse again.
func Rebuild(t testing.TB, parse format.Parser, src format.Source) (*format.Document, []byte) {
	t.Helper()
	doc, out, err := Try(t, parse, src)
	if err == nil {
		_, err = parse(Source(src.Path, out))
	}
	if err != nil {
		t.Fatalf("%s: %v", src.Path, err)
	}
	return doc, out
}

func rebuild(parse format.Parser, src format.Source) (*format.Document, []byte, error) {
	doc, err := parse(src)
	if err != nil {
		return nil, nil, err
	}
	out, err := doc.Syntax.Emit(doc.Members)
	return doc, out, err
}

// Passages describes each passage as "line context via: text".
func Passages(doc *format.Document) (described []string) {
	for _, p := range doc.Passages {
		described = append(described, strings.TrimSpace(fmt.Sprintf("%d %s %s", p.Line, p.Context, p.Via))+": "+p.Text)
	}
	return described
}

// Carries reports whether a passage holds s.
func Carries(doc *format.Document, s string) bool {
	return slices.ContainsFunc(doc.Passages, func(p format.Passage) bool { return strings.Contains(p.Text, s) })
}

// Tags returns ASCII text as invisible Unicode tags.
func Tags(s string) string { return strings.Map(func(r rune) rune { return 0xe0000 + r }, s) }

// Run returns what an outside program prints. It skips the test if the program is missing.
func Run(t testing.TB, stdin []byte, program string, args ...string) []byte {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skip(err)
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, &stderr)
	}
	return out
}

// Mutate checks [Try] on seeded, damaged copies of a binary file.
func Mutate(t *testing.T, parse format.Parser, path string, data []byte, copies int) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	for range copies {
		damaged := slices.Clone(data)
		for range 1 + random.IntN(3) {
			damaged[random.IntN(1+random.IntN(len(data)))] = byte(random.Uint32()) // headers more often
		}
		_, _, _ = Try(t, parse, Source(path, damaged))
		_, _, _ = Try(t, parse, Source(path, data[:random.IntN(len(data))]))
	}
}

// Fuzz checks [Try] on whatever the fuzzer makes of the seeds.
func Fuzz(f *testing.F, parse format.Parser, seeds ...[]byte) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) { _, _, _ = Try(t, parse, Source("file", data)) })
}
