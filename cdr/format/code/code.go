// Package code parses and rebuilds scripts.
//
// A script is written again from its tokens, with its layout, so a clean one
// comes out byte for byte as it went in. Code is normalised, not disarmed. An
// invisible character becomes a visible escape in a string and is dropped from
// a comment. Anywhere else it holds the skill, as does whatever would make an
// interpreter read other code than was read here.
package code

import (
	"bytes"
	"errors"
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/code/lex"
	"github.com/skillcdr/skillcdr/cdr/format/text"
	"github.com/skillcdr/skillcdr/internal/invisible"
	"github.com/skillcdr/skillcdr/skill"
)

// A Script is the [format.Syntax] of code.
type Script struct {
	Language skill.Language
	Text     string
	// Tokens are all tokens for Python and JavaScript, and the comments and
	// strings for any other language.
	Tokens []lex.Token
	// Shell is the tree of a shell script, or nil if it does not parse.
	Shell *syntax.File

	jsx       bool
	crlf, bom bool // as the file was saved
	edits     []edit
	fault     error // why it cannot be rebuilt
}

// Parse is the [format.Parser] for code in the source's Language.
func Parse(src format.Source) (*format.Document, error) {
	ext := strings.ToLower(path.Ext(src.Path))
	s := &Script{
		Language: src.Language,
		Text:     src.Text,
		jsx:      ext != ".ts" && ext != ".mts" && ext != ".cts",
		crlf:     src.Language == skill.Batch && bytes.Contains(src.Data, []byte("\r\n")),
		bom:      src.Language == skill.PowerShell && hasBOM(src.Data) && !isASCII(src.Text),
	}
	badLine, err := s.tokenize()
	if err != nil {
		return nil, err
	}
	doc := &format.Document{Lines: s.lines(), Passages: s.passages(), Syntax: s}
	if badLine > 0 {
		doc.Lines[min(badLine, len(doc.Lines))-1] = skill.Unrecognised
	}
	s.checkEncoding(doc)
	runs := invisible.Find(s.Text)
	s.planEdits(doc, runs)
	text.Report(doc, s.Text, 1, runs)
	return doc, nil
}

// tokenize fills in the tokens. For a shell script that does not parse it
// returns the line of the fault.
func (s *Script) tokenize() (badLine int, err error) {
	switch s.Language {
	case skill.Python:
		s.Tokens, err = lex.Python(s.Text)
	case skill.JavaScript:
		s.Tokens, err = lex.JavaScript(s.Text, s.jsx)
	case skill.Shell:
		s.Shell, err = ParseShell(s.Text)
		if err == nil {
			s.Tokens = lex.Shell(s.Shell, s.Text)
		} else if !errors.Is(err, format.ErrLimit) {
			s.Tokens = lex.Other(s.Language, s.Text)
			return faultLine(err), nil
		}
	default:
		s.Tokens = lex.Other(s.Language, s.Text)
	}
	return 0, err
}

func faultLine(err error) int {
	var at syntax.Pos
	if e, ok := errors.AsType[syntax.ParseError](err); ok {
		at = e.Pos
	} else if e, ok := errors.AsType[syntax.LangError](err); ok {
		at = e.Pos
	}
	return max(int(at.Line()), 1)
}

// hold records a reason why the script cannot be rebuilt. One is enough.
func (s *Script) hold(doc *format.Document, rule string, line int, message string) {
	if s.fault == nil {
		s.fault = errors.New(message)
		doc.Findings = append(doc.Findings, format.NewFinding(rule, line, message))
	}
}

// checkEncoding holds Python source that declares an encoding in which its bytes
// are other text than in UTF-8.
func (s *Script) checkEncoding(doc *format.Document) {
	if s.Language != skill.Python {
		return
	}
	for _, t := range s.Tokens {
		if t.Kind != lex.Comment || t.Line > 2 {
			return
		}
		name := declaredEncoding(t.Text(s.Text))
		if name != "" && name != "utf8" && name != "utf8sig" && (!extendsASCII(name) || !isASCII(s.Text)) {
			s.hold(doc, "code-encoding", int(t.Line), "the script declares an encoding in which Python would read other text than UTF-8 gives")
		}
	}
}

// declaredEncoding returns the name in a declaration of PEP 263, in lower case
// and without punctuation.
func declaredEncoding(comment string) string {
	for {
		var found bool
		if _, comment, found = strings.Cut(comment, "coding"); !found || comment == "" {
			return ""
		}
		if comment[0] != ':' && comment[0] != '=' {
			continue
		}
		var name []byte
		for _, c := range []byte(strings.TrimLeft(comment[1:], " \t")) {
			if c|0x20-'a' < 26 || c-'0' < 10 {
				name = append(name, c|0x20)
			} else if c != '-' && c != '_' && c != '.' {
				break
			}
		}
		if len(name) > 0 {
			return string(name)
		}
	}
}

func extendsASCII(encoding string) bool {
	switch encoding {
	case "ascii", "usascii", "latin1", "gbk", "gb2312", "gb18030", "cp936", "cp949", "euckr", "eucjp", "big5":
		return true
	}
	return strings.HasPrefix(encoding, "iso8859") || strings.HasPrefix(encoding, "cp125") || strings.HasPrefix(encoding, "windows125")
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= 0x80 })
}

const bom = "\ufeff"

func hasBOM(data []byte) bool {
	return bytes.HasPrefix(data, []byte(bom)) || bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
}
