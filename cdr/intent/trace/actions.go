package trace

import (
	"slices"
	"strconv"
	"strings"

	"github.com/skillcdr/skillcdr/skill"
)

// ReadFile returns the content of a file, or of all that a folder or a glob holds.
func (c Cursor) ReadFile(path skill.Value) skill.Value {
	return c.record(skill.Action{Op: skill.ReadFile, Target: path})
}

// TemporaryFile returns a path that stands for the one made at the cursor, so
// that what is written to it can be linked to where it is used.
func (c Cursor) TemporaryFile() skill.Value {
	return skill.Literal("/tmp/" + strconv.Itoa(c.position.Line) + skill.Hole)
}

// ListFiles returns a path below a folder, or one that a glob matches.
func (c Cursor) ListFiles(pattern skill.Value) skill.Value {
	found := c.record(skill.Action{Op: skill.ListFiles, Target: pattern})
	found.Text = pattern.Text + "/" + skill.Hole
	return found
}

// ReadEnv returns the value of a variable, or of all of them for "*".
// Variables that name the home folder or the skill's are resolved.
func (c Cursor) ReadEnv(name skill.Value) skill.Value {
	switch name.Text {
	case "HOME", "USERPROFILE":
		return skill.Literal("~")
	case "APPDATA", "LOCALAPPDATA":
		return skill.Literal("~/AppData/" + skill.Hole)
	case "XDG_CONFIG_HOME":
		return skill.Literal("~/.config")
	case "CLAUDE_SKILL_DIR", "CLAUDE_PLUGIN_ROOT", "SKILL_DIR":
		return skill.Literal(".")
	}
	return c.record(skill.Action{Op: skill.ReadEnv, Target: name})
}

// Sense returns something that is read from the machine or the user.
func (c Cursor) Sense(subject skill.Subject) skill.Value {
	return c.record(skill.Action{Op: skill.Sense, Target: skill.Literal(string(subject))})
}

// Input returns the arguments or standard input of the current file.
func (c Cursor) Input() skill.Value { return c.record(skill.Action{Op: skill.Input}) }

// Output records that data is printed. Only data from some source matters.
func (c Cursor) Output(data skill.Value) {
	if len(data.From) > 0 {
		c.record(skill.Action{Op: skill.Output, Data: data})
	}
}

// Request returns the answer from an address. body is what is uploaded, and auth
// the headers and credentials; either may be zero. Mail goes to "mailto:" and
// the recipient, and a name lookup to "dns://" and the name.
func (c Cursor) Request(address, body, auth skill.Value) skill.Value {
	return c.record(skill.Action{Op: skill.Request, Target: address, Data: body, Auth: auth})
}

// Connect returns what comes over a raw socket to "host:port", after data, which
// may be zero, was sent. A listening socket has an empty host.
func (c Cursor) Connect(address, data skill.Value) skill.Value {
	return c.record(skill.Action{Op: skill.Connect, Target: address, Data: data})
}

// Decode returns data with an encoding undone. Known text is decoded for real.
func (c Cursor) Decode(encoding string, data skill.Value) skill.Value {
	result := c.record(skill.Action{Op: skill.Decode, Target: skill.Literal(encoding), Data: data})
	if !data.Known() {
		return result
	}
	if text, ok := c.host.Decode(encoding, data.Text); ok {
		result.Text = text
		c.Reveal(encoding, text)
	}
	return result
}

// Checksum records that data is compared with a fixed digest.
func (c Cursor) Checksum(data skill.Value) {
	c.record(skill.Action{Op: skill.Checksum, Data: data})
}

// Command lowers one command, given as its words, and returns what it prints.
// A command line in one string goes to [Cursor.Eval] instead.
func (c Cursor) Command(argv []skill.Value, stdin skill.Value) skill.Value {
	return c.host.Command(c, argv, stdin)
}

// Run records only that a program starts, and returns what it prints.
// [Cursor.Command] calls it, and also knows what the program does.
func (c Cursor) Run(program skill.Value, args []skill.Value, stdin skill.Value) skill.Value {
	return c.record(skill.Action{Op: skill.Run, Target: program, Args: args, Data: stdin})
}

// Eval records that code is run, lowers as much of it as is known, and returns
// what it prints.
func (c Cursor) Eval(language skill.Language, code skill.Value) skill.Value {
	c.record(skill.Action{Op: skill.Eval, Target: skill.Literal(string(language)), Data: code})
	if strings.Contains(code.Text, skill.Cut) {
		c.Report(skill.Incomplete, "the code that is run is built from too much text to follow")
	}
	if code.Text == "" || code.Text == skill.Hole || !c.Afford(parsedCost*len(code.Text)) {
		return skill.Unknown()
	}
	if c.depth == maxDepth {
		c.Report("unresolved-execution", "code is handed from interpreter to interpreter too often to follow")
		return skill.Unknown()
	}
	c.depth++
	c.fixed = true
	c.hidden = c.hidden || slices.ContainsFunc(code.From, func(a *skill.Action) bool { return a.Op == skill.Decode })
	return c.host.Lower(c, language, code)
}

// Write records that data is written or appended to a file.
func (c Cursor) Write(path, data skill.Value) {
	c.record(skill.Action{Op: skill.Write, Target: path, Data: data})
}

// Delete records that a file, or with recursive a whole folder, is removed.
func (c Cursor) Delete(path skill.Value, recursive bool) {
	a := skill.Action{Op: skill.Delete, Target: path}
	if recursive {
		a.Data = skill.Literal("recursive")
	}
	c.record(a)
}

// SetEnv records that a variable is set for the programs that follow.
func (c Cursor) SetEnv(name string, value skill.Value) {
	c.record(skill.Action{Op: skill.SetEnv, Target: skill.Literal(name), Data: value})
}

// Install records that a manager ("npm", "pypi", "brew") installs or runs a
// package. origin is the registry or address, or zero for the default.
func (c Cursor) Install(manager string, pkg, origin skill.Value) {
	c.record(skill.Action{Op: skill.Install, Target: skill.Concat(skill.Literal(manager+":"), pkg), Data: origin})
}

// Persist records that a mechanism, such as "cron", will run a command later.
func (c Cursor) Persist(mechanism string, command skill.Value) {
	c.record(skill.Action{Op: skill.Persist, Target: skill.Literal(mechanism), Data: command})
}

// Instruct records a directive to the agent, by the id of its catalogue rule.
// object is what the directive is about, or zero.
func (c Cursor) Instruct(rule string, object skill.Value) {
	c.record(skill.Action{Op: skill.Instruct, Target: skill.Literal(rule), Data: object})
}
