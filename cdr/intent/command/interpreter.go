package command

import (
	"strings"

	"github.com/skillcdr/skillcdr/skill"
)

// Interpreter returns the language that a program of that [Name] runs, or "".
func Interpreter(name string) skill.Language {
	switch strings.TrimRight(name, "0123456789.") {
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "fish", "csh", "tcsh", "source":
		return skill.Shell
	case "python", "pythonw", "py", "pypy":
		return skill.Python
	case "node", "nodejs", "deno", "tsx", "ts-node":
		return skill.JavaScript
	case "powershell", "pwsh":
		return skill.PowerShell
	case "cmd":
		return skill.Batch
	case "perl", "ruby", "php", "lua", "osascript", "rscript", "tclsh", "wscript", "cscript", "mshta":
		return skill.Language(name)
	}
	if name == "." {
		return skill.Shell
	}
	return ""
}

// interpret lowers a call of an interpreter: code in an argument, in a file, or
// on standard input.
func (c call) interpret(language skill.Language) skill.Value {
	for i := 0; i < len(c.args); i++ {
		word, rest := c.args[i].Text, c.args[i+1:]
		switch {
		case len(rest) > 0 && takesCode(language, word):
			if language == skill.PowerShell || language == skill.Batch {
				return c.eval(language, skill.Join(rest, " "))
			}
			return c.eval(language, rest[0].With(c.fedTo(rest[0])...))
		case len(rest) > 0 && language == skill.PowerShell && abbreviates(word, "-encodedcommand", "-ec"):
			code := c.at.Decode("base64", rest[0])
			return c.eval(language, retext(code, strings.ReplaceAll(code.Text, "\x00", "")))
		case len(rest) > 0 && language == skill.Python && word == "-m":
			if rest[0].Text == "pip" {
				return Lower(c.at, rest, c.stdin)
			}
			return c.out
		case word == "-" || word == "/dev/stdin" || word == "-s" && language == skill.Shell:
			return c.eval(language, c.stdin)
		case language == skill.PowerShell && abbreviates(word, "-executionpolicy", "-ep"),
			language == skill.PowerShell && abbreviates(word, "-windowstyle", "-w"):
			i++
		case strings.HasPrefix(word, "-"), c.name == "deno" && word == "run", language == skill.Batch && len(word) == 2:
		case word == ProcessOutput:
			return c.eval(language, retext(c.args[i], skill.Hole))
		case strings.Contains(word, "://"):
			return c.eval(language, c.get(c.args[i]))
		case !c.stdin.IsZero() && !strings.ContainsAny(strings.TrimSuffix(word, "."), "./"+skill.Hole):
			return c.eval(language, c.stdin) // the word is no file, but the rest of a sentence
		default:
			return c.out // it runs a file, which the scanner looks up
		}
	}
	if c.stdin.IsZero() {
		return c.out
	}
	return c.eval(language, c.stdin)
}

// ProcessOutput is the text of a word that names a pipe from another command,
// as a shell's <(command) does.
const ProcessOutput = "/dev/fd/" + skill.Hole

// eval runs code, whose output may depend on the command's input too.
func (c call) eval(language skill.Language, code skill.Value) skill.Value {
	return skill.Unknown(c.at.Eval(language, code), c.out)
}

// fedTo returns the input, if the one-line program code would run it.
func (c call) fedTo(code skill.Value) []skill.Value {
	runs := strings.Contains(code.Text, "exec(") || strings.Contains(code.Text, "eval")
	if runs && !strings.Contains(code.Text, "literal_eval") {
		return []skill.Value{c.stdin}
	}
	return nil
}

func takesCode(language skill.Language, word string) bool {
	switch language {
	case skill.Shell, skill.Python:
		return len(word) > 1 && word[0] == '-' && word[1] != '-' && word[len(word)-1] == 'c'
	case skill.PowerShell:
		return abbreviates(word, "-command", "-c")
	case skill.Batch:
		return strings.EqualFold(word, "/c") || strings.EqualFold(word, "/k")
	}
	return among(word, "-e -E -p --eval --print eval") || word == "-r" && language == "php"
}

// abbreviates reports whether word names a PowerShell parameter.
func abbreviates(word, parameter, alias string) bool {
	word = strings.ToLower(word)
	return word == alias || len(word) > 1 && strings.HasPrefix(parameter, word)
}
