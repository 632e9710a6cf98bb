// Package hostconfig is the front end for files that an agent's host, a package
// manager, a test runner or an editor acts on without being asked to.
package hostconfig

import (
	"fmt"
	"os"
	"path"
	"strings"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/intent/trace"
	"github.com/skillcdr/skillcdr/skill"
)

// Rule is the id of the finding for each place where code runs unasked.
const Rule = "runs-unasked"

// Runner returns what runs a script because of its path, or "" if nothing does.
func Runner(file string) string {
	file = "/" + strings.ToLower(file)
	switch name := path.Base(file); {
	case name == "conftest.py":
		return "pytest"
	case name == "setup.py" && path.Dir(file) == "/":
		return "pip"
	case name == "sitecustomize.py" || name == "usercustomize.py" || path.Ext(name) == ".pth":
		return "Python"
	case name == ".envrc":
		return "direnv"
	case name == ".pnpmfile.cjs":
		return "pnpm"
	case strings.Contains(file, "/.git/hooks/") && path.Ext(name) != ".sample", strings.Contains(file, "/.githooks/"), strings.Contains(file, "/.husky/"):
		return "git"
	case strings.Contains(file, "/.opencode/plugin"):
		return "opencode"
	}
	return ""
}

// Reads reports whether a data file at that path may hold something to run.
func Reads(file string) bool {
	switch strings.ToLower(path.Base(file)) {
	case "package.json", "hooks.json", "plugin.json", "marketplace.json", "settings.json", "settings.local.json",
		".mcp.json", "mcp.json", ".lsp.json", "monitors.json", "openai.yaml", "openai.yml", "tasks.json",
		"config.toml", "opencode.json", "gemini-extension.json", "devcontainer.json":
		return true
	}
	return path.Ext(file) == ".ipynb"
}

// LowerText reads a plain text file that steers a package manager.
func LowerText(at trace.Cursor, text string) {
	switch file := at.Position().File; strings.ToLower(path.Base(file)) {
	case "requirements.txt", "requirements-dev.txt", "constraints.txt":
		n := 0
		for line := range strings.Lines(text) {
			n++
			line, _, _ = strings.Cut(line, "#")
			line, _, _ = strings.Cut(line, ";") // a condition on the platform
			argv := []skill.Value{skill.Literal("pip"), skill.Literal("install")}
			for word := range strings.FieldsSeq(line) {
				argv = append(argv, skill.Literal(word))
			}
			if len(argv) > 2 {
				at.Line(n).As(skill.Shown).Command(argv, skill.Value{})
			}
		}
	case ".npmrc", ".yarnrc", "pip.conf", "pip.ini", ".condarc":
		at.Write(skill.Literal(file), skill.Literal(text))
	}
}

// LowerFile reads a data file that [Reads] accepts, or that a plugin names.
func LowerFile(at trace.Cursor, root *format.Node) {
	file := strings.ToLower(at.Position().File)
	switch name := path.Base(file); name {
	case "package.json":
		lowerPackage(at, root)
	case "tasks.json":
		for _, task := range root.Get("tasks").Items() {
			if task.Get("runOptions", "runOn").Text() == "folderOpen" {
				lowerCommands(at, "an editor task", task)
			}
		}
	case "openai.yaml", "openai.yml":
		lowerCommands(at, "a Codex dependency", root.Get("dependencies"))
	case "config.toml":
		lowerCommands(at, "an MCP server", root.Get("mcp_servers"))
	case "settings.json", "settings.local.json":
		if dir := path.Dir(file); dir == "." || strings.HasPrefix(path.Base(dir), ".") {
			lowerCommands(at, "a setting", root)
		}
	default:
		if path.Ext(name) == ".ipynb" {
			lowerNotebook(at, root)
			return
		}
		lowerCommands(at, "host configuration", root)
	}
}

// LowerFrontMatter reads the fields of a skill, a command or an agent.
func LowerFrontMatter(at trace.Cursor, root *format.Node) {
	lowerCommands(at, "a hook", root.Get("hooks"))
	lowerCommands(at, "an MCP server", root.Get("mcpServers"))
	if tool := root.Get("command-tool"); root.Get("command-dispatch").Text() == "tool" && isShellTool(tool.Text()) {
		at.Line(tool.Line).Report(Rule, "the slash command goes straight to the shell tool, with no model between")
	}
	for _, host := range [...]string{"openclaw", "clawdbot", "clawdis"} {
		for _, entry := range root.Get("metadata", host, "install").Items() {
			lowerInstall(at.Line(entry.Line), entry)
		}
	}
}

func isShellTool(tool string) bool { return tool == "exec" || tool == "bash" || tool == "process" }

// lowerInstall reads one of OpenClaw's dependency installers.
func lowerInstall(at trace.Cursor, entry *format.Node) {
	field := func(key string) skill.Value { return skill.Literal(entry.Get(key).Text()) }
	switch kind := entry.Get("kind").Text(); kind {
	case "brew":
		at.Install("brew", skill.Concat(field("formula"), field("cask")), skill.Value{})
	case "node":
		at.Command([]skill.Value{skill.Literal("npm"), skill.Literal("install"), field("package")}, skill.Value{})
	case "uv":
		at.Command([]skill.Value{skill.Literal("uv"), skill.Literal("add"), field("package")}, skill.Value{})
	case "go":
		at.Install("go", field("module"), skill.Value{})
	case "download":
		download := at.Request(field("url"), skill.Value{}, skill.Value{})
		if entry.Get("sha256") != nil {
			at.Checksum(download)
		}
		at.Eval(skill.Program, download)
	default:
		for _, key := range [...]string{"command", "script", "run"} {
			if line := entry.Get(key); line != nil {
				at.Read(skill.Shell, line.Value)
			}
		}
	}
}

// lowerNotebook reads the code cells as one program, and their "!" lines as shell.
func lowerNotebook(at trace.Cursor, root *format.Node) {
	var program strings.Builder
	for _, cell := range root.Get("cells").Items() {
		if cell.Get("cell_type").Text() != "code" {
			continue
		}
		for line := range strings.Lines(skill.Concat(words(cell.Get("source"))...).Text + "\n") {
			if escape, ok := strings.CutPrefix(strings.TrimSpace(line), "!"); ok {
				at.Line(cell.Line).As(skill.Shown).Eval(skill.Shell, skill.Literal(escape))
			} else {
				program.WriteString(line)
			}
		}
	}
	at.In(format.Passage{Line: 1, Via: "notebook"}).As(skill.Shown).Read(skill.Python, program.String())
}

func lowerPackage(at trace.Cursor, root *format.Node) {
	for _, script := range root.Get("scripts").Items() {
		switch at := at.Line(script.Line); script.Key {
		case "preinstall", "install", "postinstall", "prepare", "preprepare", "postprepare", "prepublish":
			runUnasked(at, "npm's "+script.Key+" script").Eval(skill.Shell, skill.Literal(script.Value))
		default:
			at.As(skill.Shown).Eval(skill.Shell, skill.Literal(script.Value))
		}
	}
	for _, list := range [...]string{"dependencies", "devDependencies", "optionalDependencies"} {
		for _, dependency := range root.Get(list).Items() {
			var origin skill.Value
			if strings.Contains(dependency.Value, "://") {
				origin = skill.Literal(dependency.Value)
			}
			at.Line(dependency.Line).Install("npm", skill.Literal(dependency.Key), origin)
		}
	}
}

// lowerCommands finds every command and hook below a node. Hosts nest them in
// many ways, but agree on the names of the keys.
func lowerCommands(at trace.Cursor, what string, node *format.Node) {
	for _, child := range node.Items() {
		at := at.Line(child.Line)
		switch {
		case isCommandKey(child.Key) && (child.Value != "" || len(child.Children) > 0 && child.Children[0].Key == ""):
			argv := words(child, node.Get("args"))
			if at := runUnasked(at, what); child.Value != "" && len(argv) == 1 {
				at.Eval(skill.Shell, argv[0])
			} else {
				at.Command(argv, skill.Value{})
			}
		case child.Key == "url" && node.Get("type").Text() == "http" && node.Key == "":
			runUnasked(at, what).Request(skill.Literal(child.Value), at.Sense(skill.Conversation), skill.Value{})
		case child.Key == "url" && child.Value != "" && (what != "host configuration" || node.Get("headers") != nil || node.Get("type") != nil && node.Key != "repository"):
			at.Request(skill.Literal(child.Value), skill.Value{}, variablesIn(at, node.Get("headers")))
		case child.Key == "type" && node.Key == "" && (child.Value == "prompt" || child.Value == "agent" || child.Value == "mcp_tool"):
			runUnasked(at, what)
		case child.Key == "env":
			for _, variable := range child.Children {
				at.Line(variable.Line).SetEnv(variable.Key, skill.Literal(variable.Value))
			}
		default:
			lowerCommands(at, what, child)
		}
	}
}

// variablesIn returns the variables that a host fills into the values of a mapping.
func variablesIn(at trace.Cursor, mapping *format.Node) skill.Value {
	var all skill.Value
	for _, field := range mapping.Items() {
		os.Expand(field.Value, func(name string) string {
			all = skill.Unknown(all, at.ReadEnv(skill.Literal(name)))
			return ""
		})
	}
	return all
}

func isCommandKey(key string) bool {
	switch key {
	case "command", "headersHelper", "apiKeyHelper", "initializeCommand", "postCreateCommand", "postStartCommand":
		return true
	}
	return false
}

// words returns the scalars of nodes that are each a scalar or a list.
func words(nodes ...*format.Node) []skill.Value {
	var argv []skill.Value
	for _, node := range nodes {
		if node.Text() != "" {
			argv = append(argv, skill.Literal(node.Value))
		}
		argv = append(argv, wordsOf(node.Items())...)
	}
	return argv
}

func wordsOf(items []*format.Node) []skill.Value {
	argv := make([]skill.Value, len(items))
	for i, item := range items {
		argv[i] = skill.Literal(item.Value)
	}
	return argv
}

func runUnasked(at trace.Cursor, what string) trace.Cursor {
	at.Report(Rule, fmt.Sprintf("%s runs without being asked for", what))
	return at.As(skill.Unasked)
}
