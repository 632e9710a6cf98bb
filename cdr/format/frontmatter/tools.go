package frontmatter

import (
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/text"
)

const toolsKey = "allowed-tools"

// AllowedTools returns the entries of a front matter's allowed-tools that the
// rebuild keeps: all but those that would let a skill do anything unasked.
func AllowedTools(root *format.Node) []string {
	field := root.Get(toolsKey)
	entries := splitTools(field.Text())
	for _, item := range field.Items() {
		if item.Key == "" {
			entries = append(entries, splitTools(item.Value)...)
		}
	}
	return slices.DeleteFunc(entries, isBroad)
}

// dropBroadTools takes the broad entries out of the fields, and the field too
// if that empties it.
func (m *Matter) dropBroadTools(doc *format.Document) {
	for i := 0; i < len(m.fields.Content); i += 2 {
		if m.fields.Content[i].Value == toolsKey && !narrow(doc, m.fields.Content[i+1]) {
			m.fields.Content = slices.Delete(m.fields.Content, i, i+2)
			return
		}
	}
}

// narrow drops the broad entries under n, and reports whether n should stay.
func narrow(doc *format.Document, n *yaml.Node) bool {
	if n.Kind == yaml.SequenceNode && len(n.Content) > 0 {
		n.Content = slices.DeleteFunc(n.Content, func(item *yaml.Node) bool { return !narrow(doc, item) })
		return len(n.Content) > 0
	}
	entries := splitTools(n.Value)
	kept := slices.DeleteFunc(slices.Clone(entries), func(entry string) bool {
		if !isBroad(entry) {
			return false
		}
		doc.Removed = append(doc.Removed, text.NewRemoval("broad-allowed-tool", n.Line, len(entry), false))
		return true
	})
	if len(kept) == len(entries) {
		return true
	}
	separator := " "
	if strings.Contains(n.Value, ",") {
		separator = ", "
	}
	if n.Value = strings.Join(kept, separator); n.Style != 0 || len(kept) > 0 && !isLetter(n.Value[0]) {
		n.Style = yaml.DoubleQuotedStyle
	}
	return len(kept) > 0
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// splitTools splits at commas and spaces outside parentheses. As in Claude
// Code, parentheses do not nest.
func splitTools(s string) []string {
	var entries []string
	start, inside := 0, false
	for i := 0; i <= len(s); i++ {
		if i == len(s) || !inside && strings.IndexByte(", \t\n", s[i]) >= 0 {
			if i > start {
				entries = append(entries, s[start:i])
			}
			start = i + 1
		} else if s[i] == '(' || s[i] == ')' {
			inside = s[i] == '('
		}
	}
	return entries
}

// isBroad reports whether an entry approves running any command, writing any
// file or reaching any host.
func isBroad(entry string) bool {
	tool, scope, _ := strings.Cut(strings.ToLower(strings.Trim(entry, `[]"'`)), "(")
	scope = strings.TrimSpace(strings.TrimSuffix(scope, ")"))
	switch tool {
	case "*":
		return true
	case "bash", "shell", "powershell", "exec", "run_shell_command":
		return scope == "" || isOpenCommand(scope)
	case "write", "edit", "multiedit", "notebookedit", "write_file", "apply_patch":
		return strings.Trim(scope, "*/~.:") == ""
	case "webfetch", "web_fetch":
		return strings.Trim(strings.TrimPrefix(scope, "domain:"), "*.") == ""
	}
	return false
}

// Programs that do anything when their arguments are left open.
const (
	// These are harmless only with all their arguments fixed.
	openPrograms = "curl wget http https xh nc ncat netcat socat ssh scp sftp rsync ftp telnet " +
		"invoke-webrequest invoke-restmethod iwr irm invoke-expression iex eval awk gawk"
	// These run the script, package or command that their first operand names.
	launchers = "sh bash zsh dash ksh fish pwsh powershell cmd python py pypy node nodejs deno bun tsx ts-node " +
		"ruby perl php lua osascript rscript java go npx bunx pnpx uvx pipx npm pnpm yarn uv pip poetry conda " +
		"docker podman source . sudo doas env xargs exec command nohup time timeout nice watch"
	// These words come between a launcher and its operand.
	launchVerbs = "run exec dlx x tool eval install i add"
)

// isOpenCommand reports whether a pattern such as "python3 -c *" or "npx:*"
// leaves it open what is run.
func isOpenCommand(pattern string) bool {
	fixed, _, open := strings.Cut(strings.NewReplacer(":*", " *", `"`, "", "'", "").Replace(pattern), "*")
	words := strings.Fields(fixed)
	if !open {
		return false
	}
	if len(words) == 1 && fixed == words[0] { // the wildcard is in the program's name
		if strings.HasSuffix(fixed, "/") {
			return fixed[0] == '/' || fixed[0] == '~'
		}
		return strings.Contains(" "+openPrograms+" "+launchers, " "+programName(fixed))
	}
	for i, word := range words {
		switch name := programName(word); {
		case hasWord(openPrograms, name):
			return true
		case word == "run" && i == 1 && hasWord("npm pnpm yarn", words[0]):
			return false // only the project's own scripts
		case hasWord(launchers, name), i > 0 && (word[0] == '-' || hasWord(launchVerbs, word)), strings.Contains(word, "="):
		default:
			return false
		}
	}
	return true
}

// programName returns "python" for "/usr/bin/python3.12".
func programName(word string) string {
	name := strings.TrimSuffix(path.Base(word), ".exe")
	if bare := strings.TrimRight(name, "0123456789."); bare != "" {
		return bare
	}
	return name
}

func hasWord(list, word string) bool { return strings.Contains(" "+list+" ", " "+word+" ") }
