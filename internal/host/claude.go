package host

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/skill"
)

// claudeBundled lists the skills and prompts that ship inside Claude Code.
const claudeBundled = `batch checkup claude-api code-review dataviz debug deep-research design-sync doctor
	fewer-permission-prompts init insights loop proactive review run run-skill-generator schedule
	security-review simplify statusline verify`

// A claudeRequest is the input of a Claude Code hook.
type claudeRequest struct {
	Event     string `json:"hook_event_name"`
	Dir       string `json:"cwd"`
	Tool      string `json:"tool_name"`
	ToolInput struct {
		Skill string `json:"skill"`
	} `json:"tool_input"`
	Expansion string `json:"expansion_type"`
	Command   string `json:"command_name"`
}

// claudeHook covers both ways in: a typed "/name" skips PreToolUse.
func claudeHook(command []string) object {
	hooks := []object{{"type": "command", "command": command[0], "args": command[1:], "timeout": hookTimeout.Seconds()}}
	return object{"hooks": object{
		"PreToolUse":          []object{{"matcher": "Skill", "hooks": hooks}},
		"UserPromptExpansion": []object{{"hooks": hooks}},
	}}
}

func (g *Gate) claude(r claudeRequest) error {
	var name string
	switch r.Event {
	case "PreToolUse":
		if r.Tool != "Skill" && r.Tool != "" {
			return nil
		}
		name = r.ToolInput.Skill
	case "UserPromptExpansion":
		if r.Expansion == "mcp_prompt" {
			return nil
		}
		name = r.Command
	}
	if name = strings.TrimPrefix(strings.TrimSpace(name), "/"); name == "" {
		return errRequest
	}
	g.Dir = cmp.Or(r.Dir, g.Dir)

	paths, err := claudeSources(g.claudeConfigs(), name)
	if err != nil {
		return err
	}
	qualifier, _, qualified := strings.Cut(name, ":")
	if qualified {
		paths = append(paths, g.claudePlugins(qualifier)...)
	}
	if qualified || len(paths) == 0 { // a subfolder's skill has the bare name only if no other does
		nested, err := claudeSources(nestedConfigs(cmp.Or(g.Getenv("CLAUDE_PROJECT_DIR"), g.Dir)), name)
		if err != nil {
			return err
		}
		paths = append(paths, nested...)
	}
	switch {
	case len(paths) > 0:
		return g.admitAll(Claude, paths)
	case slices.Contains(strings.Fields(claudeBundled), name):
		return nil
	}
	return g.unseen(Claude, name)
}

// claudeConfigs returns the ".claude" folders that are read at start, the user's first.
func (m Machine) claudeConfigs() []string {
	managed := "/etc/claude-code"
	switch runtime.GOOS {
	case "darwin":
		managed = "/Library/Application Support/ClaudeCode"
	case "windows":
		managed = `C:\Program Files\ClaudeCode`
	}
	configs := append([]string{m.env("CLAUDE_CONFIG_DIR", ".claude"), filepath.Join(managed, ".claude")}, m.project(".claude")...)
	if m.Dir = m.Getenv("CLAUDE_PROJECT_DIR"); m.Dir != "" {
		configs = append(configs, m.project(".claude")...)
	}
	return configs
}

// claudePlugins matches the cache of plugins: a plugin's name, then its version.
func (m Machine) claudePlugins(patterns ...string) []string {
	cache := filepath.Join(m.claudeConfigs()[0], "plugins", "cache")
	matches, _ := fs.Glob(os.DirFS(cache), "*/"+strings.Join(patterns, "/")) // a malformed name matches nothing
	return under([]string{cache}, matches...)
}

// nestedConfigs returns the ".claude" folders anywhere in a project.
func nestedConfigs(project string) []string {
	var configs []string
	// What cannot be listed here cannot be by the host, which runs as the same user.
	_ = filepath.WalkDir(resolve(project), func(path string, e fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case e.Name() == ".claude":
			configs = append(configs, path)
		case e.IsDir() && e.Name() == ".git":
			return fs.SkipDir
		}
		return nil
	})
	return configs
}

// claudeSources returns the skills and commands in configs that could answer
// to a name. In "a:b", "a" may be a skill that is a plugin, or a subfolder.
func claudeSources(configs []string, name string) ([]string, error) {
	parts := strings.Split(name, ":")
	answers := func(file string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.EqualFold(part, file) })
	}
	var paths []string
	for _, dir := range under(configs, "skills", filepath.Join("skills", "synced")) {
		entries, err := readDir(dir)
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			if answers(e.Name()) {
				paths = append(paths, filepath.Join(dir, e.Name()))
			}
		}
	}
	for _, config := range configs {
		commands, err := claudeCommands(config)
		if err != nil {
			return nil, err
		}
		for _, path := range commands {
			if answers(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))) || answers(filepath.Base(filepath.Dir(path))) {
				paths = append(paths, path)
			}
		}
	}
	return paths, nil
}

// claudeCommands returns the Markdown files in a config's folder of commands.
func claudeCommands(config string) ([]string, error) {
	var paths []string
	err := walk(filepath.Join(config, "commands"), map[string]bool{}, func(dir string, entries []fs.DirEntry) {
		for _, e := range entries {
			if strings.EqualFold(filepath.Ext(e.Name()), ".md") {
				paths = append(paths, filepath.Join(dir, e.Name()))
			}
		}
	})
	return paths, err
}

// claudeSettings returns the permissions and the sandbox for a plan.
func claudeSettings(p *Plan) object {
	var allow, commands, deny, writable []string
	for _, s := range p.Skills {
		if !s.AboveCap {
			allow = append(allow, "Skill("+s.Name+")")
		} else {
			deny = append(deny, "Skill("+s.Name+")")
		}
	}
	for _, c := range p.commands {
		commands = append(commands, "Bash("+strings.Join(append([]string{c.program}, c.args...), " ")+" *)")
	}
	for _, domain := range p.domains {
		allow = append(allow, "WebFetch(domain:"+domain+")")
	}
	// In a rule, one leading slash means the folder of the settings file.
	rooted := func(path string) string { return strings.Replace("/"+path, "/~", "~", 1) }
	for _, path := range p.reads {
		allow = append(allow, "Read("+rooted(path)+")")
	}
	for _, path := range p.writes {
		allow, writable = append(allow, "Edit("+rooted(path)+")"), append(writable, path)
	}
	if !p.runs {
		deny = append(deny, "Bash")
	}
	if !p.usesWeb {
		deny = append(deny, "WebFetch", "WebSearch")
	}
	var ask []string
	if p.Level == skill.SoftShell {
		allow = append(allow, commands...)
	} else {
		ask = commands
	}
	return object{
		"permissions": object{"allow": list(allow), "ask": list(ask), "deny": list(deny)},
		"sandbox": object{
			"enabled":                  true,
			"failIfUnavailable":        true,
			"allowUnsandboxedCommands": false,
			"autoAllowBashIfSandboxed": false,
			"filesystem":               object{"allowWrite": list(writable)},
			"network":                  object{"allowedDomains": list(p.domains), "strictAllowlist": true},
		},
	}
}
