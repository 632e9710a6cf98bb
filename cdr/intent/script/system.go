package script

import (
	"strings"

	"github.com/skillcdr/skillcdr/skill"
)

// execution lowers what starts programs and runs code.
func (c *call) execution() (value, bool) {
	switch c.owner {
	case "":
		if c.receiver.isZero() && (c.method == "eval" || c.method == "exec" && c.isPython || c.method == "Function" || c.method == "execfile") {
			code := c.operand(0)
			if c.method == "Function" {
				code = c.operand(len(c.args) - 1)
			}
			return plain(skill.Unknown(c.here().Eval(c.ownLanguage(), code))), true
		}
		if c.method == "compile" && c.receiver.isZero() {
			return c.arg(0), true
		}
		if c.receiver.isZero() && (c.method == "execSync" || c.method == "exec" || c.method == "spawn" || c.method == "execa" || c.method == "$") {
			return c.spawn(), true
		}
	case "vm":
		return plain(c.here().Eval(skill.JavaScript, c.operand(0))), strings.HasPrefix(c.method, "run") || c.method == "Script"
	case "pickle", "marshal", "dill", "cloudpickle":
		if (c.method == "loads" || c.method == "load" || c.method == "Unpickler") && len(c.operand(0).From) > 0 {
			c.here().Eval(skill.Program, skill.Unknown(c.operand(0)))
		}
	case "runpy", "importlib.util":
		if file := c.operand(len(c.args) - 1); c.method == "run_path" || c.method == "spec_from_file_location" {
			return plain(c.here().Run(skill.Literal("python"), []skill.Value{file}, skill.Value{})), true
		}
	case "os", "pty", "asyncio", "Bun":
		switch {
		case c.method == "dup2" && len(c.operand(0).From) > 0:
			return plain(c.here().Eval(skill.Shell, skill.Unknown(c.operand(0)))), true
		case c.method == "chmod":
			return c.chmod(c.operand(0), c.arg(1)), true
		case c.method == "system", c.method == "popen", c.method == "startfile", strings.HasPrefix(c.method, "exec"),
			strings.HasPrefix(c.method, "spawn"), strings.HasPrefix(c.method, "create_subprocess"):
			return c.spawn(), true
		}
	case "subprocess", "child_process", "execa", "shelljs":
		if !strings.HasSuffix(c.method, "Error") && !strings.HasSuffix(c.method, "Expired") && c.method != "CompletedProcess" {
			return c.spawn(), true
		}
	case process:
		if c.method == "write" || c.method == "communicate" && len(c.args) > 0 || c.method == "end" {
			return plain(c.here().Command([]skill.Value{c.receiver.field("url").Value}, c.operand(0))), true
		}
	}
	return value{}, false
}

// spawn lowers a command that is a line for the shell, a list of words, or a
// program and then its arguments.
func (c *call) spawn() value {
	first := c.arg(0, "args")
	options := value{object: c.keywords}
	if last := c.arg(len(c.args) - 1); len(c.args) > 1 && last.object != nil && !last.object.isList {
		options = last
	}
	stdin := c.flat(c.node, options.field("input", "stdin"))

	var argv []skill.Value
	switch rest := c.arg(1); {
	case len(first.items()) > 0:
		argv = append(c.operands(first.items()), c.unlisted(first)...)
	case len(rest.items()) > 0 && c.isPython: // as in execv, the list starts with the program
		argv = c.operands(rest.items())
	case rest.items() != nil:
		argv = append(append([]skill.Value{first.Value}, c.operands(rest.items())...), c.unlisted(rest)...)
	case c.method == "create_subprocess_exec" && len(c.args) > 0:
		argv = c.operands(c.args)
	case strings.ContainsAny(first.Text, " \n") || !options.field("shell").isZero() || usesShell(c.method):
		out := c.here().Eval(skill.Shell, first.Value)
		return c.callBack(plain(skill.Unknown(out, stdin)))
	default:
		argv = []skill.Value{c.flat(c.node, first)}
	}
	if program := first.items(); len(program) > 0 && (program[0].name == "sys.executable") {
		argv[0] = skill.Literal("python")
	} else if first.name == "process.execPath" {
		argv[0] = skill.Literal("node")
	}

	out := c.here().Command(argv, stdin)
	if file := options.field("stdout"); file.name == writer {
		c.here().Write(file.Value, out)
	}
	child := role(process, argv[0], skill.Value{})
	child.Value = skill.Unknown(out)
	return c.callBack(child)
}

func usesShell(method string) bool {
	switch method {
	case "system", "popen", "exec", "execSync", "getoutput", "getstatusoutput", "create_subprocess_shell", "$":
		return true
	}
	return false
}

// unlisted returns a word for the items of a list that are not known one by one.
func (c *call) unlisted(words value) []skill.Value {
	if len(words.object.rest.From) == 0 {
		return nil
	}
	return []skill.Value{skill.Unknown(words.object.rest)}
}

func (c *call) chmod(file skill.Value, mode value) value {
	if bits, ok := mode.int(); ok && bits&0o111 == 0 {
		return value{}
	}
	return plain(c.here().Command([]skill.Value{skill.Literal("chmod"), skill.Literal("+x"), file}, skill.Value{}))
}

// system lowers what reads the machine, its user and the clock.
func (c *call) system() (value, bool) {
	sense := func(subject skill.Subject) (value, bool) { return plain(c.here().Sense(subject)), true }
	switch c.method {
	case "gethostname", "getfqdn", "getuser", "getlogin", "getnode", "hostname", "userInfo", "networkInterfaces", "uname", "process_iter", "node":
		if c.receiver.isLibrary() {
			return sense(skill.Identity)
		}
	case "get_password", "getPassword":
		return plain(c.here().ReadEnv(skill.Concat(c.operand(0), skill.Literal(" keychain secret")))), true
	case "get_frozen_credentials":
		return plain(c.here().ReadEnv(skill.Literal("AWS_SECRET_ACCESS_KEY"))), true
	case "findCredentials", "get_all_items", "CryptUnprotectData":
		return sense(skill.Credentials)
	case "paste", "readText", "readSync", "GetClipboardData":
		if strings.Contains(strings.ToLower(c.owner), "clip") {
			return sense(skill.Clipboard)
		}
	case "grab", "screenshot", "Listener", "on_press", "VideoCapture", "mss":
		if c.receiver.isLibrary() && !strings.Contains(c.owner, "page") {
			return c.callBack(plain(c.here().Sense(skill.Surveillance))), true
		}
	case "gettrace", "IsDebuggerPresent":
		return sense(skill.Sandbox)
	case "input", "parse_args", "parse_known_args", "parseArgs":
		return plain(c.here().Input()), true
	case "dotenv_values":
		return plain(c.here().ReadFile(skill.Literal(".env"))), true
	case "now", "utcnow", "today", "time", "Date", "datetime", "date", "fromisoformat":
		switch {
		case c.receiver.name == clock:
			return c.receiver, true
		case len(c.args) == 0 || c.method == "now":
			return value{Value: hole, name: clock}, c.receiver.isLibrary() || c.receiver.isZero()
		case c.arg(0).Known():
			return value{Value: hole, name: fixedDate}, true
		}
	case "getTime", "timestamp", "getFullYear", "isoformat", "toISOString", "strftime":
		return c.receiver, c.owner == clock || c.owner == fixedDate
	}
	return value{}, false
}
