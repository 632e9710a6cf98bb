package code

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/code/lex"
	"github.com/skillcdr/skillcdr/internal/invisible"
	"github.com/skillcdr/skillcdr/skill"
)

// An edit is new content for a token that holds invisible characters.
type edit struct {
	token   int
	content string
}

// Emit implements [format.Syntax].
func (s *Script) Emit([]skill.File) ([]byte, error) {
	if s.fault != nil {
		return nil, s.fault
	}
	out := make([]byte, 0, len(s.Text)+len(bom))
	written := 0
	for _, e := range s.edits {
		start, end := s.Tokens[e.token].Inner()
		out = append(append(out, s.Text[written:start]...), e.content...)
		written = end
	}
	out = append(out, s.Text[written:]...)
	if len(s.edits) > 0 && !s.readsAlike(string(out)) {
		return nil, errors.New("without its invisible characters the script would be other code")
	}
	// Without these, Windows PowerShell reads a local code page and cmd misses labels.
	if s.bom && !isASCII(string(out)) {
		out = append([]byte(bom), out...)
	}
	if s.crlf {
		out = bytes.ReplaceAll(out, []byte("\n"), []byte("\r\n"))
	}
	return out, nil
}

// readsAlike reports whether the edits, which gave text, made no new construct:
// a shebang, an encoding declaration, or the end of a comment.
func (s *Script) readsAlike(text string) bool {
	again := &Script{Language: s.Language, Text: text, jsx: s.jsx}
	if _, err := again.tokenize(); err != nil {
		return false
	}
	again.checkEncoding(new(format.Document))
	return again.fault == nil && len(invisible.Find(text)) == 0 &&
		strings.HasPrefix(text, "#!") == strings.HasPrefix(s.Text, "#!") &&
		(again.Shell == nil) == (s.Shell == nil) &&
		slices.Equal(again.comments(), s.comments())
}

// comments returns the content of each comment as it is emitted.
func (s *Script) comments() []string {
	var comments []string
	edits := s.edits
	for i, t := range s.Tokens {
		content := t.Content(s.Text)
		if len(edits) > 0 && edits[0].token == i {
			content, edits = edits[0].content, edits[1:]
		}
		if t.Kind == lex.Comment {
			comments = append(comments, content)
		}
	}
	return comments
}

// planEdits decides what becomes of each run of invisible characters.
func (s *Script) planEdits(doc *format.Document, runs []invisible.Run) {
	line, counted, i := 1, 0, 0
	for len(runs) > 0 {
		line += strings.Count(s.Text[counted:runs[0].Start], "\n")
		counted = runs[0].Start
		for i < len(s.Tokens) && int(s.Tokens[i].End) <= runs[0].Start {
			i++
		}
		var within []invisible.Run // relative to the token's content
		if i < len(s.Tokens) && !s.isShebang(s.Tokens[i]) {
			start, end := s.Tokens[i].Inner()
			for ; len(runs) > 0 && runs[0].Start >= start && runs[0].End <= end; runs = runs[1:] {
				within = append(within, invisible.Run{Start: runs[0].Start - start, End: runs[0].End - start, Kind: runs[0].Kind})
			}
		}
		if len(within) == 0 {
			s.holdInvisible(doc, line, s.Text[runs[0].Start:runs[0].End])
			runs = runs[1:]
			continue
		}
		s.planEdit(doc, i, line, within)
	}
}

func (s *Script) planEdit(doc *format.Document, i, line int, runs []invisible.Run) {
	t := s.Tokens[i]
	content := t.Content(s.Text)
	var rewritten []byte
	written := 0
	for _, run := range runs {
		hidden := content[run.Start:run.End]
		rewritten = append(rewritten, content[written:run.Start]...)
		escape, ok := s.escape(t, hidden)
		backslashes := len(rewritten) - len(bytes.TrimRight(rewritten, "\\`"))
		// Many interpreters end a line, and so a comment, at a lone carriage return.
		if strings.Contains(hidden, "\r") || t.Kind != lex.Comment && (!ok || t.Flags&lex.Raw == 0 && backslashes%2 == 1) {
			s.holdInvisible(doc, line, hidden)
			return
		}
		rewritten = append(rewritten, escape...)
		written = run.End
	}
	e := edit{i, string(rewritten) + content[written:]}
	if t.Kind == lex.Comment {
		e.content = invisible.Remove(content, runs)
	}
	s.edits = append(s.edits, e)
}

func (s *Script) holdInvisible(doc *format.Document, line int, hidden string) {
	if strings.Contains(hidden, "\r") {
		s.hold(doc, "code-invisible", line, "a lone carriage return ends the line for some programs and not for others")
		return
	}
	s.hold(doc, "code-invisible", line, fmt.Sprintf("the invisible character %U stands where it can be neither dropped nor escaped", []rune(hidden)[0]))
}

// escape returns a visible spelling of the characters hidden in token t, if the
// language has one there.
func (s *Script) escape(t lex.Token, hidden string) (string, bool) {
	if !t.Kind.IsText() && t.Kind != lex.Regexp || t.Flags&lex.Verbatim != 0 {
		return "", false
	}
	switch s.Language {
	case skill.Python, "go":
		return spell([]rune(hidden), func(r rune) string {
			switch {
			case r < 0x80:
				return `\x%02x`
			case r <= 0xffff:
				return `\u%04x`
			}
			return `\U%08x`
		}), true
	case skill.JavaScript, "java", "kotlin", "csharp":
		return spell(utf16.Encode([]rune(hidden)), func(uint16) string { return `\u%04x` }), true
	case skill.PowerShell:
		return spell(utf16.Encode([]rune(hidden)), func(uint16) string { return `$([char]0x%04x)` }), true
	case "rust", "swift":
		return spell([]rune(hidden), func(rune) string { return `\u{%x}` }), true
	case skill.Shell:
		// The quotes are closed around $'...', which a plain sh may not have.
		octal := spell([]byte(hidden), func(byte) string { return `\%03o` })
		shebang, _, _ := strings.Cut(s.Text[:min(len(s.Text), 128)], "\n")
		ok := s.Shell != nil && strings.HasPrefix(shebang, "#!") && (strings.Contains(shebang, "bash") || strings.Contains(shebang, "zsh"))
		switch start, _ := t.Inner(); s.Text[t.Start:start] {
		case "$'":
			return octal, s.Shell != nil
		case "'":
			return `'$'` + octal + `''`, ok
		}
		return `"$'` + octal + `'"`, ok
	}
	return "", false
}

// spell prints each unit in the format that is chosen for it.
func spell[T byte | uint16 | rune](units []T, choose func(T) string) string {
	var b []byte
	for _, u := range units {
		b = fmt.Appendf(b, choose(u), u)
	}
	return string(b)
}
