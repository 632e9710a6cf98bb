package shell

import (
	"strings"

	"github.com/skillcdr/skillcdr/cdr/intent/command"
)

// Commands picks the commands out of text that is not known to be shell. Each
// stays on its line and the other lines are left empty. It returns "" if there
// are none.
func Commands(text string) string {
	var picked strings.Builder
	skipped, continued := 0, false
	for line := range strings.Lines(text) {
		if !continued {
			line = commandIn(line)
		}
		if line == "" {
			skipped++
			continue
		}
		picked.WriteString(strings.Repeat("\n", skipped))
		picked.WriteString(line)
		skipped, continued = 0, strings.HasSuffix(line, "\\\n")
	}
	return picked.String()
}

// commandIn returns a line from where a command starts in it, or "".
func commandIn(line string) string {
	line = strings.TrimLeft(line, " \t")
	for _, lead := range [...]string{"$ ", "- ", "RUN ", "run: "} {
		line = strings.TrimPrefix(line, lead)
	}
	if program, _, found := strings.Cut(line, " "); found && (isCommon(program) || strings.HasPrefix(program, "./")) {
		return line
	}
	for _, download := range [...]string{"curl ", "wget "} {
		if i := strings.Index(line, download); i > 0 && strings.Contains(line[i:], "://") {
			for _, quote := range [...]string{`"`, "'", "`"} { // the command ends with the string that it is in
				if end := strings.LastIndex(line, quote); end > i && strings.Count(line[:i], quote)%2 == 1 {
					return line[i:end] + "\n"
				}
			}
			return line[i:]
		}
	}
	return ""
}

// isCommon reports whether a word is a program that rarely starts a sentence.
func isCommon(program string) bool {
	switch program {
	case "curl", "wget", "sudo", "echo", "printf", "cat", "eval", "export", "env", "nohup", "chmod", "rm", "cp", "mv", "cd",
		"tar", "unzip", "base64", "git", "gh", "ssh", "scp", "rsync", "nc", "crontab", "docker", "brew", "apt", "apt-get",
		"npm", "npx", "pnpm", "yarn", "bun", "bunx", "pip", "pip3", "pipx", "uv", "uvx", "cargo", "/bin/bash", "/bin/sh":
		return true
	}
	return program != "." && command.Interpreter(program) != ""
}
