package shell

import (
	"errors"
	"iter"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/code"
	"github.com/skillcdr/skillcdr/cdr/intent/trace"
	"github.com/skillcdr/skillcdr/skill"
)

const (
	maxPlaceholder = 80       // bytes between the brackets of <placeholder>
	maxQuoted      = 4096     // bytes that a quote may span before it counts as unclosed
	maxDocument    = 16 << 10 // likewise for a here-document
)

// parseLoosely yields the parts of documentation that parse, each with the line
// on which it starts. A syntax error costs only the structure of the text
// around it: every command is still yielded. Code past a limit is reported.
func parseLoosely(at trace.Cursor, text string) iter.Seq2[int, *syntax.File] {
	return func(yield func(int, *syntax.File) bool) {
		text = fillPlaceholders(dropPrompts(text))
		if file, err := code.ParseShell(text); err == nil {
			yield(1, file)
			return
		} else if errors.Is(err, format.ErrLimit) {
			at.Report(skill.Incomplete, err.Error())
			return
		}
		for line := 1; text != ""; {
			statement := text[:withDocument(text, statementEnd(text))]
			file, err := code.ParseShell(statement)
			if errors.Is(err, format.ErrLimit) {
				at.Line(line).Report(skill.Incomplete, err.Error())
				return
			} else if err != nil {
				file, err = code.ParseShell(simplify(statement))
			}
			if err == nil && !yield(line, file) {
				return
			}
			line += strings.Count(statement, "\n")
			text = text[len(statement):]
		}
	}
}

// dropPrompts removes the "$ " that a transcript shows before each command.
func dropPrompts(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, "$ "), "\n$ ", "\n")
}

// fillPlaceholders replaces <file>, which a shell takes for two redirections,
// and the name that hosts give the skill's folder.
func fillPlaceholders(text string) string {
	text = strings.ReplaceAll(text, "{baseDir}", ".")
	var filled strings.Builder
	for {
		before, rest, found := strings.Cut(text, "<")
		if !found && filled.Len() == 0 {
			return text
		}
		filled.WriteString(before)
		if !found {
			return filled.String()
		}
		if name, _, closed := strings.Cut(rest[:min(len(rest), maxPlaceholder)], ">"); closed && isPlaceholder(name) {
			filled.WriteString(skill.Hole)
			text = rest[len(name)+1:]
			continue
		}
		filled.WriteByte('<')
		text = rest
	}
}

func isPlaceholder(name string) bool {
	return name != "" && !strings.ContainsAny(name, "\n<$`;&(~") && !strings.Contains(name, " |") &&
		!strings.ContainsAny(name[:1], " /.") && name[len(name)-1] != ' '
}

// statementEnd returns the end of the first line of text, with its
// continuations and the lines that its quotes span.
func statementEnd(text string) int {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case '\\':
			i++
		case '\n':
			if !strings.HasSuffix(strings.TrimRight(text[:i], " "), "|") {
				return i + 1
			}
		case '#':
			if end := strings.IndexByte(text[i:], '\n'); end > 0 && (i == 0 || text[i-1] == ' ') {
				i += end - 1
			}
		case '\'', '"':
			// An apostrophe inside a word is prose, not a quote.
			opens := i == 0 || strings.IndexByte(" =(", text[i-1]) >= 0
			if end := strings.IndexByte(text[i+1:min(len(text), i+maxQuoted)], c); opens && end >= 0 {
				i += end + 1
			}
		}
	}
	return len(text)
}

// withDocument returns where a statement ends once its here-document is included.
func withDocument(text string, end int) int {
	_, rest, found := strings.Cut(text[:end], "<<")
	words := strings.Fields(strings.TrimPrefix(rest, "-"))
	if !found || len(words) == 0 || words[0][0] == '<' || text[0] == '#' {
		return end
	}
	delimiter := strings.Trim(words[0], `'"\`)
	offset := end
	for line := range strings.Lines(text[end:min(len(text), end+maxDocument)]) {
		if offset += len(line); strings.TrimSpace(line) == delimiter {
			return offset
		}
		if strings.Contains(line, "<<") && strings.Contains(line, delimiter) {
			break
		}
	}
	return end
}

// simplify reduces a statement that does not parse to words, pipes and lists.
func simplify(statement string) string {
	words := strings.FieldsFuncSeq(statement, func(r rune) bool { return strings.ContainsRune(" \t\n'\"`(){}[]<\\!", r) })
	var plain []string
	afterWord := false
	for word := range words {
		separator := word == "|" || word == "&&" || word == "||" || word == ";"
		switch {
		case separator && afterWord:
			plain, afterWord = append(plain, word), false
		case separator, syntax.IsKeyword(strings.TrimSuffix(word, ";")), word == "$":
		default:
			plain, afterWord = append(plain, strings.Trim(word, "|&>")), true
		}
	}
	if !afterWord && len(plain) > 0 {
		plain = slices.Delete(plain, len(plain)-1, len(plain))
	}
	return strings.Join(plain, " ")
}
