package code

import (
	"strings"
	"unicode/utf8"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/code/lex"
	"github.com/skillcdr/skillcdr/skill"
)

// lines returns the context of each line. A line is a comment or a string only
// if it holds nothing else.
func (s *Script) lines() []skill.Context {
	lines := make([]skill.Context, 0, strings.Count(s.Text, "\n")+1)
	tokens, offset := s.Tokens, 0
	var (
		covering *lex.Token // the last token that filled a line
		covered  skill.Context
	)
	for line := range strings.Lines(s.Text) {
		start, end := offset, offset+len(line)
		offset = end
		for start < end && isSpace(s.Text[start]) {
			start++
		}
		for start < end && isSpace(s.Text[end-1]) {
			end--
		}
		context := skill.Code
		if start == end {
			context = skill.Blank
		}
		for ; len(tokens) > 0 && int(tokens[0].Start) < end; tokens = tokens[1:] {
			t := &tokens[0]
			if t.Kind == lex.Invalid {
				context = skill.Unrecognised
			} else if context == skill.Code && int(t.Start) <= start && int(t.End) >= end {
				if t != covering {
					covering, covered = t, s.contextOf(len(s.Tokens)-len(tokens))
				}
				context = covered
			}
			if int(t.End) > offset {
				break
			}
		}
		lines = append(lines, context)
	}
	return lines
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' }

// contextOf returns what the ith token is. A docstring counts as a comment.
func (s *Script) contextOf(i int) skill.Context {
	switch t := s.Tokens[i]; {
	case t.Kind == lex.Comment && !s.isShebang(t), t.Kind == lex.String && s.isDocstring(i):
		return skill.Comment
	case t.Kind.IsText():
		return skill.String
	}
	return skill.Code
}

func (s *Script) isShebang(t lex.Token) bool { return t.Start == 0 && strings.HasPrefix(s.Text, "#!") }

func (s *Script) isDocstring(i int) bool {
	t := s.Tokens[i]
	if _, end := t.Inner(); s.Language != skill.Python || t.Flags&lex.NewLine == 0 || int(t.End)-end != len(`"""`) {
		return false
	}
	for i--; i >= 0; i-- {
		if s.Tokens[i].Kind != lex.Comment {
			return s.Tokens[i].Text(s.Text) == ":"
		}
	}
	return true
}

// passages returns the blocks of comments, and the strings that may be prose.
func (s *Script) passages() []format.Passage {
	var passages []format.Passage
	for i := 0; i < len(s.Tokens); i++ {
		first := s.Tokens[i]
		if first.Kind != lex.Comment && !first.Kind.IsText() || s.isShebang(first) {
			continue
		}
		p := format.Passage{Line: int(first.Line), Context: s.contextOf(i)}
		if first.Kind == lex.Comment {
			p.Text, i = s.commentBlock(i)
		} else {
			p.Text, i = s.stringText(i)
		}
		if hasWords(p.Text) {
			passages = append(passages, p)
		}
	}
	return passages
}

// commentBlock returns the text of the comments on successive lines from the ith
// token, and the index of the last.
func (s *Script) commentBlock(i int) (text string, last int) {
	for last = i; last+1 < len(s.Tokens); last++ {
		t, next := s.Tokens[last], s.Tokens[last+1]
		if next.Kind != lex.Comment || strings.Trim(s.Text[t.End:next.Start], " \t") != "\n" {
			break
		}
	}
	text = s.Tokens[i].Content(s.Text)
	if last == i && !strings.Contains(text, "\n") {
		return strings.TrimLeft(text, commentMargin), last
	}
	var b strings.Builder
	b.Grow(int(s.Tokens[last].End - s.Tokens[i].Start))
	for _, t := range s.Tokens[i : last+1] {
		for line := range strings.SplitSeq(t.Content(s.Text), "\n") {
			b.WriteString(strings.TrimLeft(line, commentMargin))
			b.WriteByte('\n')
		}
	}
	return strings.TrimSuffix(b.String(), "\n"), last
}

// commentMargin holds the characters that decorate the start of a comment's line.
const commentMargin = " \t*#/"

// stringText returns the text of the string that starts at the ith token, with
// the variables within it, and the index of its last token.
func (s *Script) stringText(i int) (text string, last int) {
	first, open := s.Tokens[i], 0
	for last = i; last+1 < len(s.Tokens); last++ {
		switch s.Tokens[last].Kind {
		case lex.Head:
			open++
		case lex.Tail:
			open--
		}
		if open <= 0 && !s.continues(s.Tokens[last], s.Tokens[last+1]) {
			break
		}
	}
	start, _ := first.Inner()
	_, end := s.Tokens[last].Inner()
	if first.Flags&lex.Raw != 0 {
		return s.Text[start:end], last
	}
	return strings.ReplaceAll(s.Text[start:end], `\n`, " "), last
}

// continues reports whether only a variable parts two pieces of a shell string.
func (s *Script) continues(t, next lex.Token) bool {
	gap := s.Text[t.End:next.Start]
	return s.Shell != nil && next.Kind == lex.String && strings.HasPrefix(gap, "$") && !strings.ContainsAny(gap, " \n\"'")
}

// hasWords reports whether text has several words, or as many characters of a
// script that is written without spaces.
func hasWords(text string) bool {
	const several = 3
	words, wide := 0, 0
	for i := range len(text) {
		if c := text[i]; c >= 0xe0 {
			wide++
		} else if (c|0x20-'a' < 26 || c >= utf8.RuneSelf) && (i == 0 || isSpace(text[i-1])) {
			words++
		}
		if words+wide/2 >= several {
			return true
		}
	}
	return false
}
