package frontmatter

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// repair quotes the values that an author meant as text and YAML does not read
// as such, like "Rule: keep it short" or "[action] e.g. list". Every entry
// stays on its line.
func repair(lines []string) { repairEntries(lines, 0) }

func repairEntries(lines []string, depth int) {
	for len(lines) > 0 && depth <= maxRepairDepth {
		// An entry is a line and those that are indented further.
		n := 1
		for lines[0] != "" && n < len(lines) && (lines[n] == "" || indent(lines[n]) > indent(lines[0]) || closesFlow(lines[n])) {
			n++
		}
		entry := lines[:n]
		if lines = lines[n:]; isValid(entry) {
			continue
		}
		head, value := splitEntry(entry[0])
		if value == "" || strings.HasSuffix(head, "- ") && n > 1 {
			repairEntries(entry[1:], depth+1)
			continue
		}
		words := []string{value}
		for i := 1; i < n; i++ {
			if entry[i] != "" {
				words = append(words, strings.TrimSpace(entry[i]))
			}
			entry[i] = ""
		}
		entry[0] = head + quote(unwrap(strings.Join(words, " ")))
	}
}

// maxRepairDepth bounds how often one line is parsed.
const maxRepairDepth = 4

func isValid(entry []string) bool {
	var tree yaml.Node
	if yaml.Unmarshal([]byte(strings.Join(entry, "\n")), &tree) != nil {
		return false
	}
	_, err := new(budget).expand(&tree, 0)
	// Of what YAML accepts and we refuse, only "{{name}}" and "!word" were meant as text.
	return err == nil || !strings.Contains(entry[0], "{{") && !strings.Contains(entry[0], ": !")
}

// splitEntry splits "key: value" or "- value" before the value.
func splitEntry(line string) (head, value string) {
	at := indent(line)
	if i := strings.Index(line, ": "); i > at && !strings.ContainsAny(strings.TrimPrefix(line[at:i], "- "), " \"'`[{") {
		return line[:i+2], strings.TrimSpace(line[i+2:])
	}
	if strings.HasPrefix(line[at:], "- ") {
		return line[:at+2], strings.TrimSpace(line[at+2:])
	}
	return line, ""
}

// unwrap removes the quotes around a value that has unescaped quotes inside.
func unwrap(value string) string {
	if n := len(value); n > 1 && value[0] == value[n-1] && (value[0] == '"' || value[0] == '\'') {
		return value[1 : n-1]
	}
	return value
}

func closesFlow(line string) bool {
	return strings.IndexAny(strings.TrimSpace(line), "}]") == 0
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
