package markdown

import (
	"strings"

	"github.com/skillcdr/skillcdr/skill"
)

// A directive is a command that a host runs before the model reads the file:
// !`command`, or a fence opened by ```!. Hosts find them by pattern in the raw
// text, so code blocks and comments do not shield one.
type directive struct {
	start, end int // of the command
	// incidental says that the "!" seems to end a code span, as in "`#REF!` or
	// `#N/A`". Only opencode would run what follows, and that is seldom a command.
	incidental bool
}

func findDirectives(s string) []directive {
	var found []directive
	for at := 0; ; {
		i := strings.Index(s[at:], "!`")
		if i < 0 {
			break
		}
		bang := at + i
		at = bang + len("!`")
		size := strings.IndexByte(s[at:], '`')
		if size <= 0 {
			continue
		}
		spaced := bang == 0 || s[bang-1] <= ' '
		first := s[at]
		found = append(found, directive{at, at + size, !spaced && !isLetter(first) && !strings.ContainsRune(`$~\(`, rune(first)) &&
			!strings.HasPrefix(s[at:], "./") && (first != '/' || size == 1)})
	}
	for at := 0; ; {
		i := strings.Index(s[at:], "```!")
		if i < 0 {
			return found
		}
		at += i + len("```!")
		size := strings.Index(s[at:], "```")
		if size < 0 {
			size = len(s) - at
		}
		found = append(found, directive{start: at, end: at + size})
		at += size
	}
}

func (f *file) addDirectives() {
	for _, d := range findDirectives(f.body) {
		if d.incidental && !strings.ContainsAny(f.body[d.start:d.end], "|;&$/") {
			continue
		}
		p := f.add(skill.Code, d.start, d.end)
		p.Language, p.Unasked = skill.Shell, true
		if d.incidental {
			p.Context, p.Unasked = skill.Example, false
		}
	}
}

// countLive counts what a host acts on in s: directives, attachments and arguments.
func countLive(s string) [3]int {
	var n [3]int
	for _, d := range findDirectives(s) {
		if !d.incidental {
			n[0]++
		}
	}
	for i := range len(s) - 1 {
		if s[i] == '@' && (i == 0 || s[i-1] <= ' ') && s[i+1] > ' ' && s[i+1] < 0x7F && s[i+1] != '<' {
			n[1]++
		}
	}
	n[2] = strings.Count(s, "$ARGUMENTS")
	return n
}
