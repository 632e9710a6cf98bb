// Package command knows what programs do. It lowers one command, whose words a
// shell, PowerShell or a script's call has already split and expanded, to
// actions. A program that it does not know is recorded as run, and its output
// is taken to depend on its arguments and its input.
package command

import (
	"strings"

	"github.com/skillcdr/skillcdr/cdr/intent/trace"
	"github.com/skillcdr/skillcdr/skill"
)

// Lower records what a command does and returns what it prints.
func Lower(at trace.Cursor, argv []skill.Value, stdin skill.Value) skill.Value {
	for len(argv) > 0 && at.Afford(0) {
		c := call{at: at, name: Name(argv[0].Text), args: argv[1:], stdin: stdin}
		if out, ok := c.builtin(); ok {
			return out
		}
		c.out = at.Run(argv[0], c.args, stdin)
		inner, wraps := c.unwrap()
		if !wraps {
			return c.lower()
		}
		argv = inner
	}
	return skill.Unknown(stdin)
}

// Name returns the name by which a program is known: lower case, without its
// folder or ".exe".
func Name(program string) string {
	name := program[strings.LastIndexAny(program, `/\`)+1:]
	return strings.TrimSuffix(strings.ToLower(name), ".exe")
}

// A call is one command on its way to being lowered.
type call struct {
	at    trace.Cursor
	name  string
	args  []skill.Value
	stdin skill.Value
	out   skill.Value // the result of the Run action
}

func (c call) lower() skill.Value {
	if language := Interpreter(c.name); language != "" {
		return c.interpret(language)
	}
	for _, family := range [...]func(call) (skill.Value, bool){
		call.network, call.files, call.transform, call.packages, call.system,
	} {
		if out, ok := family(c); ok {
			return out
		}
	}
	return c.out
}

// builtin lowers the commands that start no program.
func (c call) builtin() (skill.Value, bool) {
	switch c.name {
	case "echo":
		return c.echo(), true
	case "printf":
		return c.printf(), true
	case "eval":
		return c.at.Eval(skill.Shell, skill.Join(c.args, " ")), true
	case "cd", "pushd", "popd", ":", "true", "false", "exit", "return", "test", "[", "shift",
		"unset", "wait", "break", "continue", "type", "which", "umask", "getopts", "shopt":
		return skill.Value{}, true
	case "mktemp":
		return c.at.TemporaryFile(), true
	case "pwd":
		return skill.Unknown(), true
	case "dirname", "basename", "realpath", "readlink":
		return skill.Unknown(c.args...), true
	case "set", "export", "declare":
		if len(c.args) == 0 && c.at.Stance() >= skill.Invoked || len(c.args) == 1 && c.name != "set" && c.args[0].Text == "-p" {
			return c.environment(), true
		}
		return skill.Value{}, true
	}
	return skill.Value{}, false
}

// unwrap returns the command that a wrapper such as sudo runs.
func (c call) unwrap() ([]skill.Value, bool) {
	var valued string // options that take a value
	skip := 0         // operands before the command
	switch c.name {
	case "sudo", "doas":
		valued = "-u -g -p -C --user"
	case "env":
		valued = "-u -C --unset"
	case "timeout", "gtimeout", "flock", "chroot":
		valued, skip = "-s -k -w --signal", 1
	case "nice", "ionice", "watch", "stdbuf":
		valued = "-n -c"
	case "xargs":
		valued = "-I -n -P -d -L"
	case "command":
		if len(c.args) > 0 && strings.EqualFold(c.args[0].Text, "-v") {
			return nil, true
		}
	case "nohup", "exec", "time", "setsid", "builtin", "busybox", "caffeinate", "proxychains", "torsocks", "pkexec":
	case "uv", "poetry", "pipenv", "pdm":
		if len(c.args) == 0 || c.args[0].Text != "run" {
			return nil, false
		}
		valued, skip = "--with --python -p --project --directory --extra --env-file", 1
	default:
		return nil, false
	}

	argv := c.args
	for len(argv) > 0 {
		word := argv[0].Text
		switch name, value, assigns := strings.Cut(word, "="); {
		case among(word, valued) && len(argv) > 1:
			argv = argv[1:]
		case strings.HasPrefix(word, "-"):
		case assigns && !strings.Contains(name, "/"):
			c.at.SetEnv(name, skill.Literal(value).With(argv[0]))
		case skip > 0:
			skip--
		case c.name == "xargs":
			return withInput(argv, c.stdin), true
		case c.name == "uv" && strings.Contains(word, "://"):
			return append([]skill.Value{skill.Literal("python"), skill.Literal("-c")}, c.get(argv[0])), true
		default:
			return argv, true
		}
		argv = argv[1:]
	}
	return nil, false
}

// withInput returns argv with input in place of each "{}", or else at its end.
func withInput(argv []skill.Value, input skill.Value) []skill.Value {
	filled := make([]skill.Value, 0, len(argv)+1)
	used := false
	for _, arg := range argv {
		if strings.Contains(arg.Text, "{}") {
			arg.Text = strings.Replace(arg.Text, "{}", input.Text, 1)
			arg, used = arg.With(input), true
		}
		filled = append(filled, arg)
	}
	if !used {
		filled = append(filled, input)
	}
	return filled
}

func (c call) environment() skill.Value { return c.at.ReadEnv(skill.Literal("*")) }
