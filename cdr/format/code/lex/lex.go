// Package lex splits scripts into tokens.
//
// A tokenizer never fails on bad syntax: it marks the rest of the line [Invalid]
// and goes on, so that one fault hides nothing after it. Tokens are in order and
// do not overlap. Time is linear in the text, and nesting is bounded.
package lex

import (
	"fmt"
	"strings"

	"github.com/skillcdr/skillcdr/cdr/format"
)

// maxNesting bounds templates and markup within each other.
const maxNesting = 100

// ErrNesting is the error for code that nests too deeply to be read.
var ErrNesting = fmt.Errorf("%w: the code nests too deeply", format.ErrLimit)

// maxBrackets is far past what a parser follows. It spares the memory for
// the tokens of a file that would be refused anyway.
const maxBrackets = 100_000

// A Token is a stretch of a script's text.
type Token struct {
	Kind  Kind
	Flags Flags

	open, shut uint8 // lengths of the delimiters

	Start, End int32
	Line       int32 // of Start, from 1
}

// A Kind is the class of a token.
type Kind uint8

// The kinds. A string with embedded code, and a JSX element, is a Head, any
// number of Middles and a Tail, with the code's tokens between them.
const (
	End Kind = iota // stands for the end of the text; no tokenizer returns it
	Invalid
	Name
	Number
	Operator
	Comment
	Regexp
	String
	Head
	Middle
	Tail
)

// IsText reports whether the kind is a string or a piece of one.
func (k Kind) IsText() bool { return k >= String }

// Flags describe a token further.
type Flags uint8

// The flags.
const (
	NewLine   Flags = 1 << iota // a line ends between it and the last token that is not a comment
	Raw                         // a backslash in it is no escape
	Bytes                       // it holds bytes, not characters
	Formatted                   // a brace in it is written twice
	Verbatim                    // another spelling of it might change the program
)

// Text returns the token as it is written in src.
func (t Token) Text(src string) string { return src[t.Start:t.End] }

// Inner returns the offsets of what lies between the token's delimiters.
func (t Token) Inner() (start, end int) { return int(t.Start) + int(t.open), int(t.End) - int(t.shut) }

// Content returns what lies between the token's delimiters.
func (t Token) Content(src string) string {
	start, end := t.Inner()
	return src[start:end]
}

// A scanner holds what the tokenizers share.
type scanner struct {
	src    string
	pos    int
	tokens []Token

	line    int32 // of the offset counted
	counted int
	pending Flags // NewLine, if the next token is to have it

	depth    int
	brackets int // open ones
	retries  int // bytes that may yet be scanned a second time
	err      error
}

func newScanner(src string, bytesPerToken int) scanner {
	return scanner{
		src: src, tokens: make([]Token, 0, len(src)/bytesPerToken+8),
		line: 1, pending: NewLine, retries: 4*len(src) + 1<<16,
	}
}

// add appends the token from start to the current position.
func (s *scanner) add(kind Kind, start int) {
	if s.pending != 0 {
		s.countLines(start)
	}
	s.tokens = append(s.tokens, Token{Kind: kind, Flags: s.pending, Start: int32(start), End: int32(s.pos), Line: s.line})
	s.pending = 0
}

// addQuoted appends a token that has delimiters and may span lines.
func (s *scanner) addQuoted(kind Kind, flags Flags, start, open, shut int) {
	s.countLines(start)
	s.tokens = append(s.tokens, Token{
		Kind: kind, Flags: flags | s.pending, open: uint8(min(open, 255)), shut: uint8(min(shut, 255)),
		Start: int32(start), End: int32(s.pos), Line: s.line,
	})
	line := s.line
	s.countLines(s.pos)
	switch {
	case kind != Comment:
		s.pending = 0
	case s.line > line:
		s.pending = NewLine
	}
}

// addPiece appends a piece of a string. first and last say which ends of the
// string it has.
func (s *scanner) addPiece(first, last bool, flags Flags, start, open, shut int) {
	kind := Middle
	switch {
	case first && last:
		kind = String
	case first:
		kind = Head
	case last:
		kind = Tail
	}
	s.addQuoted(kind, flags, start, open, shut)
}

func (s *scanner) countLines(to int) {
	s.line += int32(strings.Count(s.src[s.counted:to], "\n"))
	s.counted = to
}

// attempt runs scan, which reports whether what it read was complete. If not,
// the scanner is put back.
func (s *scanner) attempt(scan func() bool) bool {
	before := *s
	s.depth++
	if s.depth > maxNesting || s.retries < 0 {
		s.err = ErrNesting
	}
	if s.err == nil && scan() {
		s.depth--
		return true
	}
	before.tokens = s.tokens[:len(before.tokens)]
	before.retries, before.err = s.retries-(s.pos-before.pos), s.err
	*s = before
	return false
}

// invalid gives up on the line from start.
func (s *scanner) invalid(start int) {
	s.toLineEnd()
	s.add(Invalid, start)
}

func (s *scanner) more() bool { return s.pos < len(s.src) && s.err == nil }

func (s *scanner) at(prefix string) bool { return strings.HasPrefix(s.src[s.pos:], prefix) }

// peek returns the byte n places ahead, or 0.
func (s *scanner) peek(n int) byte {
	if s.pos+n < len(s.src) {
		return s.src[s.pos+n]
	}
	return 0
}

func (s *scanner) skip(n int) { s.pos = min(s.pos+n, len(s.src)) }

func (s *scanner) toLineEnd() {
	if i := strings.IndexByte(s.src[s.pos:], '\n'); i >= 0 {
		s.pos += i
	} else {
		s.pos = len(s.src)
	}
}

// past moves past the next occurrence of text, or to the end if there is none.
func (s *scanner) past(text string) bool {
	i := strings.Index(s.src[s.pos:], text)
	if i < 0 {
		s.pos = len(s.src)
		return false
	}
	s.pos += i + len(text)
	return true
}

// pastQuote moves past the next quote that is not escaped.
func (s *scanner) pastQuote(quote string, escape byte, multiline bool) bool {
	for src, i := s.src, s.pos; i < len(src); i++ {
		switch c := src[i]; {
		case c == quote[0] && strings.HasPrefix(src[i:], quote):
			s.pos = i + len(quote)
			return true
		case c == escape && c != 0:
			i++
		case c == '\n' && !multiline:
			s.pos = i
			return false
		}
	}
	s.pos = len(s.src)
	return false
}

func (s *scanner) pastWord() {
	i := s.pos
	for i < len(s.src) && isWord(s.src[i]) {
		i++
	}
	s.pos = i
}

func (s *scanner) number() {
	start := s.pos
	s.pastWord()
	if s.peek(0) == '.' {
		s.pos++
	}
	// Python allows a keyword straight after a number, as in "1if x else 2".
	for i := start; i < s.pos; i++ {
		if rest := s.src[i:s.pos]; rest == "if" || rest == "or" || rest == "and" || rest == "else" || rest == "for" {
			s.pos = i
		}
	}
	if s.src[s.pos-1] == '.' && isDigit(s.peek(0)) {
		s.pastWord()
	}
	s.add(Number, start)
}

// operator adds the longest operator of either language.
func (s *scanner) operator() {
	start, c, next := s.pos, s.peek(0), s.peek(1)
	s.pos++
	switch c {
	case '(', '[', '{':
		if s.brackets++; s.brackets > maxBrackets {
			s.err = ErrNesting
		}
	case ')', ']', '}':
		s.brackets = max(s.brackets-1, 0)
	case '.':
		if s.at("..") {
			s.pos += 2
		}
	case '=', '!':
		if c == '=' && next == '>' {
			s.pos++
		} else if s.at("==") {
			s.pos += 2
		} else if next == '=' {
			s.pos++
		}
	case '+', '-':
		if next == '=' {
			s.pos++
		}
	case '*', '/', '<', '>', '&', '|', '%', '^':
		if next == c {
			s.pos++
		}
		if s.peek(0) == '=' {
			s.pos++
		}
	}
	s.add(Operator, start)
}

func isDigit(c byte) bool { return c-'0' < 10 }

// isWord counts every character beyond ASCII as a letter.
func isWord(c byte) bool { return c|0x20-'a' < 26 || isDigit(c) || c == '_' || c == '$' || c >= 0x80 }
