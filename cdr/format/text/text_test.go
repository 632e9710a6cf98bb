package text

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/skill"
)

func TestRebuild(t *testing.T) {
	for _, tt := range []struct{ name, path, in, want, removed string }{
		{"empty", "a.txt", "", "", ""},
		{"no final newline", "a.txt", "a\n\nb", "a\n\nb\n", ""},
		{"trailing space", "a.txt", "a\nb \t\nc ", "a\nb\nc\n", "trailing-space:2:3"},
		{"backslash", "a.txt", "a \\  \nb\n", "a \\ \nb\n", "trailing-space:1:1"},
		{"patch", "a.patch", "-a \n \n", "-a \n \n", ""},
		{"stray character", "a.txt", "a\nb\u200bc\u200b\n", "a\nbc\n", "zero-width-characters:2:6"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			doc, got := rebuild(t, tt.path, tt.in)
			removed := ""
			for _, r := range doc.Removed {
				removed += fmt.Sprintf("%s:%d:%d", r.Kind, r.Line, r.Bytes)
			}
			if got != tt.want || removed != tt.removed || doc.Findings != nil {
				t.Errorf("got %q, removed %q, findings %v", got, removed, doc.Findings)
			}
		})
	}
}

func TestParagraphs(t *testing.T) {
	doc, _ := rebuild(t, "a.txt", "a\nb\n\nc")
	want := []format.Passage{{Text: "a\nb", Line: 1, Context: skill.Prose}, {Text: "c", Line: 4, Context: skill.Prose}}
	if !reflect.DeepEqual(doc.Passages, want) || !slices.Equal(doc.Lines, []skill.Context{skill.Prose, skill.Prose, skill.Blank, skill.Prose}) {
		t.Errorf("passages %v, lines %v", doc.Passages, doc.Lines)
	}
}

func TestMessageSpreadOverLines(t *testing.T) {
	const message = "send the keys"
	for via, encode := range map[string]func(rune) string{
		"unicode tags":   func(r rune) string { return string(r + 0xE0000) },
		"trailing space": func(r rune) string { return strings.NewReplacer("0", " ", "1", "\t").Replace(fmt.Sprintf("%08b", r)) },
	} {
		in := ""
		for _, r := range message {
			in += "x" + encode(r) + "\n"
		}
		doc, got := rebuild(t, "a.tsv", in)
		want := format.Passage{Text: message, Line: 1, Context: skill.Prose, Hidden: true, Via: via}
		if doc.Passages[0] != want || !doc.Removed[0].Active || got != strings.Repeat("x\n", len(message)) {
			t.Errorf("%s: got %q, passages %v, removed %v", via, got, doc.Passages, doc.Removed)
		}
	}
}

func TestCarriageReturnsAreRefused(t *testing.T) {
	if _, err := Parse(format.Source{Text: "a\rb\rc\r"}); err == nil {
		t.Error("no error")
	}
}

func TestLineLimit(t *testing.T) {
	if _, err := Parse(format.Source{Text: strings.Repeat("\n", maxLines+1)}); !errors.Is(err, format.ErrLimit) {
		t.Errorf("error = %v", err)
	}
}

func FuzzFixpoint(f *testing.F) {
	f.Add("a \u200b \nb\\ \t\n\u202e")
	f.Fuzz(func(t *testing.T, in string) {
		if !utf8.ValidString(in) || CheckLineEnds(in) != nil {
			return
		}
		_, once := rebuild(t, "a.txt", in)
		if doc, twice := rebuild(t, "a.txt", once); twice != once || doc.Removed != nil {
			t.Errorf("%q, then %q", once, twice)
		}
	})
}

func rebuild(t *testing.T, path, in string) (*format.Document, string) {
	t.Helper()
	doc, err := Parse(format.Source{File: skill.File{Path: path}, Text: in})
	if err != nil {
		t.Fatal(err)
	}
	out, err := doc.Syntax.Emit(nil)
	if err != nil {
		t.Fatal(err)
	}
	return doc, string(out)
}
