package intent

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/text"
	"github.com/skillcdr/skillcdr/cdr/intent/script"
	"github.com/skillcdr/skillcdr/cdr/intent/trace"
	"github.com/skillcdr/skillcdr/policy"
	"github.com/skillcdr/skillcdr/skill"
)

// Parse builds the model of a bundle. It fails only if ctx ends.
//
// earlier, if not nil, is a model that was parsed under the same policy. Since a
// file's model depends only on its bytes and those of the files that it
// imports, the two models share the files for which none of these differ.
func Parse(ctx context.Context, b *skill.Bundle, p *policy.Policy, earlier *Model) (*Model, error) {
	m := &Model{Bundle: b, budget: trace.NewBudget(b.Size()), byPath: make(map[string]*File, len(b.Files())), byName: map[string][]*File{}, followed: map[*File]bool{}}
	left := p.Limits
	left.BundleBytes -= b.Size()
	left.Files -= len(b.Files())
	r := reader{left: left, keepComments: p.KeepComments}
	for _, file := range b.Files() {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		f := earlier.unchanged(b, file)
		if f == nil {
			f = r.parse(file, 0)
		}
		m.Files = append(m.Files, f)
		m.hasManifest = m.hasManifest || isManifest(f.Path) && path.Dir(f.Path) == "."
	}

	for f := range m.All() {
		m.byPath[f.Path] = f
		m.byName[path.Base(f.Path)] = append(m.byName[path.Base(f.Path)], f)
	}
	var scripts script.Reader
	for f := range m.All() {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if !f.lowered {
			m.lower(f, &scripts)
		}
	}
	m.describe()
	m.link(&scripts)
	return m, nil
}

// unchanged returns m's model of a file of b, if that still holds, or else nil.
func (m *Model) unchanged(b *skill.Bundle, file skill.File) *File {
	if m == nil {
		return nil
	}
	differs := func(path string) bool { return m.Bundle.Sum(path) != b.Sum(path) }
	if f := m.File(file.Path); f != nil && !differs(file.Path) && !slices.ContainsFunc(f.imports, differs) {
		return f
	}
	return nil
}

// A reader parses the files of one bundle, whose archives share its limits.
type reader struct {
	left         skill.Limits
	keepComments bool
}

func (r *reader) parse(file skill.File, depth int) *File {
	f := &File{File: file}
	parser := f.identify()
	source := format.Source{File: file, Text: f.Text, Language: f.Language, Limits: r.left, KeepComments: r.keepComments}
	var err error
	switch {
	case parser == nil:
		f.refuse(f.unknown())
	case depth > r.left.ArchiveDepth:
		f.refuse(skill.Incomplete, fmt.Sprintf("it lies more than %d archives deep", r.left.ArchiveDepth))
	default:
		if f.Document, err = parser(source); errors.Is(err, format.ErrLimit) {
			f.refuse(skill.Incomplete, err.Error())
		} else if err != nil {
			f.refuse("not-parsed", err.Error())
		}
	}

	for _, finding := range f.Document.Findings {
		f.report(finding.Rule, finding.Line, finding.Message)
	}
	if i := slices.Index(f.Document.Lines, skill.Unrecognised); i >= 0 && !f.Unparsed {
		f.report("unrecognised-line", i+1, "")
	}
	for _, member := range f.Document.Members {
		r.left.BundleBytes -= int64(len(member.Data))
		r.left.Files--
	}
	for _, member := range f.Document.Members {
		member.Path = f.Path + skill.MemberSeparator + member.Path
		f.Members = append(f.Members, r.parse(member, depth+1))
	}
	return f
}

// unknown returns the finding for a file that has no parser. Text in a legacy
// encoding becomes the file's Text, as far as it can be read.
func (f *File) unknown() (rule, message string) {
	switch {
	case isExecutable(f.Data):
		return "bundled-executable", "the file is machine code or bytecode, which cannot be read or rebuilt"
	case bytes.IndexByte(f.Data, 0) < 0:
		f.Text = strings.ToValidUTF8(string(f.Data), "\uFFFD")
		return "not-unicode", "the file is text that is neither UTF-8 nor UTF-16 with a byte order mark"
	}
	return "unknown-binary", "the file is binary, or UTF-16 without a byte order mark, and of no kind that can be rebuilt"
}

func isExecutable(data []byte) bool {
	return slices.ContainsFunc([]string{"\x7fELF", "MZ", "\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe", "\xca\xfe\xba\xbe", "\x00asm"},
		func(magic string) bool { return bytes.HasPrefix(data, []byte(magic)) })
}

// refuse marks a file as unparsed. Its text is still read, as plain words,
// unless it is past a limit: that refusal is final, and has to be quick.
func (f *File) refuse(rule, message string) {
	f.report(rule, 0, message)
	f.Unparsed = true
	f.Document = &format.Document{}
	if rule == skill.Incomplete {
		f.Text = ""
		return
	}
	if plain, err := text.Parse(format.Source{File: f.File, Text: f.Text}); err == nil {
		f.Document.Passages = plain.Passages
		f.Document.Lines = make([]skill.Context, len(plain.Lines))
	}
}

func (f *File) report(rule string, line int, message string) {
	f.Log.Findings = append(f.Log.Findings, skill.Finding{Rule: rule, Position: skill.Position{File: f.Path, Line: line}, Message: message})
}
