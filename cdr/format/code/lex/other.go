package lex

import (
	"strings"

	"github.com/skillcdr/skillcdr/skill"
)

// Other returns the comments and strings of a language that has no tokenizer of
// its own. Code lies between them, and so does whatever is not closed.
func Other(language skill.Language, src string) []Token {
	s := newScanner(src, 64)
	forms := formsOf(language)
	var opens [256]bool
	for _, f := range forms {
		opens[f.open[0]], opens[strings.ToUpper(f.open)[0]] = true, true
	}
next:
	for s.more() {
		if opens[s.src[s.pos]] {
			for _, f := range forms {
				if s.opens(f) && s.attempt(func() bool { return s.delimited(f) }) {
					continue next
				}
			}
		}
		s.pos++
	}
	return s.tokens
}

// A form is one way to write a comment or a string.
type form struct {
	kind       Kind
	open, shut string // without shut it runs to the end of the line
	escape     byte
	multiline  bool
	place      place
}

// A place is where a form may begin.
type place uint8

const (
	anywhere place = iota
	wordStart
	lineStart
)

func formsOf(language skill.Language) []form {
	line := func(open string, p place) form { return form{kind: Comment, open: open, place: p} }
	block := func(open, shut string) form { return form{kind: Comment, open: open, shut: shut, multiline: true} }
	short := func(quote string, escape byte) form {
		return form{kind: String, open: quote, shut: quote, escape: escape}
	}
	long := func(open, shut string, escape byte) form {
		return form{kind: String, open: open, shut: shut, escape: escape, multiline: true}
	}
	slashes, stars, hash := line("//", anywhere), block("/*", "*/"), line("#", wordStart)
	double, single := short(`"`, '\\'), short("'", '\\')

	switch language {
	case skill.Shell, "fish":
		return []form{hash, double, short("'", 0)}
	case skill.PowerShell:
		return []form{block("<#", "#>"), hash, long("@\"\n", "\n\"@", '`'), long("@'\n", "\n'@", 0), long(`"`, `"`, '`'), long("'", "'", 0)}
	case skill.Batch:
		return []form{line("::", lineStart), line("rem ", lineStart), line("@rem ", lineStart), short(`"`, 0)}
	case "go":
		return []form{slashes, stars, double, single, long("`", "`", 0)}
	case "rust":
		return []form{slashes, stars, long(`r#"`, `"#`, 0), long(`r"`, `"`, 0), long(`'"`, "'", 0), long(`"`, `"`, '\\')}
	case "c", "cpp", "c++", "csharp", "c#", "java", "kotlin", "scala", "swift", "dart", "groovy", "objective-c", "solidity", "zig":
		return []form{slashes, stars, long(`"""`, `"""`, 0), double, single}
	case "php":
		return []form{slashes, stars, hash, double, single}
	case "ruby", "perl", "r", "julia", "elixir", "awk", "tcl", "make", "makefile", "dockerfile", "hcl", "terraform":
		return []form{hash, double, single}
	case "lua":
		return []form{block("--[[", "]]"), line("--", anywhere), double, single, long("[[", "]]", 0)}
	case "sql":
		return []form{line("--", anywhere), stars, long("'", "'", 0)}
	case "applescript":
		return []form{line("--", anywhere), hash, block("(*", "*)"), double}
	case "vbscript":
		return []form{line("'", anywhere), line("rem ", lineStart), short(`"`, 0)}
	case "css":
		return []form{stars, double, single}
	}
	return []form{double}
}

// opens reports whether a comment or string of form f begins here.
func (s *scanner) opens(f form) bool {
	if end := s.pos + len(f.open); end > len(s.src) || !strings.EqualFold(s.src[s.pos:end], f.open) {
		return false
	}
	before := s.src[:s.pos]
	switch f.place {
	case wordStart:
		return before == "" || strings.IndexByte(" \t\n;", before[len(before)-1]) >= 0
	case lineStart:
		before = strings.TrimRight(before, " \t")
		return before == "" || before[len(before)-1] == '\n'
	}
	return true
}

func (s *scanner) delimited(f form) bool {
	start := s.pos
	s.pos += len(f.open)
	if f.shut == "" {
		s.toLineEnd()
	} else if !s.pastQuote(f.shut, f.escape, f.multiline) {
		return false
	}
	var flags Flags
	if f.escape == 0 {
		flags = Raw | Verbatim
	}
	s.addQuoted(f.kind, flags, start, len(f.open), len(f.shut))
	return true
}
