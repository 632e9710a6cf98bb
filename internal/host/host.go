// Package host adapts skillcdr to the programs that load skills: where each
// keeps them, the hook by which it asks whether one may be used, and the
// configuration that grants verified skills what they need and no more.
//
// It never edits a host's files, and nothing that a gate says quotes a skill.
package host

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Name names a host.
type Name string

// The hosts.
const (
	Claude   Name = "claude"
	OpenClaw Name = "openclaw"
	Codex    Name = "codex"
	Opencode Name = "opencode"
	Gemini   Name = "gemini"
	Copilot  Name = "copilot"
	Cursor   Name = "cursor"
)

// Names returns the hosts that load skills.
func Names() []Name { return []Name{Claude, OpenClaw, Codex, Opencode, Gemini, Copilot, Cursor} }

// A Machine is what decides where the hosts look for skills.
type Machine struct {
	Home   string // the user's home folder
	Dir    string // the working folder
	Getenv func(string) string
}

// ThisMachine returns the machine as this process sees it.
func ThisMachine() (Machine, error) {
	home, homeErr := os.UserHomeDir()
	dir, dirErr := os.Getwd()
	return Machine{Home: home, Dir: dir, Getenv: os.Getenv}, errors.Join(homeErr, dirErr)
}

// SkillFolder returns the user's own skill folder for a host.
func (m Machine) SkillFolder(host Name) string { return m.folders(host)[0] }

// Installed returns the skills, plugins and folders of commands that any host
// would load, each once, with links resolved.
func (m Machine) Installed() ([]string, error) {
	var roots []string
	for _, host := range Names() {
		roots = append(roots, m.folders(host)...)
	}
	skills, err := findSkills(roots)
	if err != nil {
		return nil, err
	}
	var dirs []string
	for _, s := range skills {
		dirs = append(dirs, s.root)
	}
	for _, config := range m.claudeConfigs() {
		if commands, err := claudeCommands(config); err != nil {
			return nil, err
		} else if len(commands) > 0 {
			dirs = append(dirs, filepath.Join(config, "commands"))
		}
	}
	dirs = append(dirs, m.claudePlugins("*", "*")...)
	for i, dir := range dirs {
		dirs[i] = resolve(dir)
	}
	slices.Sort(dirs)
	return slices.Compact(dirs), nil
}

// folders returns the folders that a host loads skills from, the user's first.
func (m Machine) folders(host Name) []string {
	switch host {
	case Claude:
		return under(m.claudeConfigs(), "skills")
	case OpenClaw:
		state := m.env("OPENCLAW_STATE_DIR", ".openclaw")
		workspace := cmp.Or(m.Getenv("OPENCLAW_WORKSPACE_DIR"), filepath.Join(state, "workspace"))
		return under([]string{state, workspace, filepath.Join(workspace, ".agents"), m.home(".agents")}, "skills")
	case Codex:
		return under(append([]string{m.home(".agents"), m.env("CODEX_HOME", ".codex"), "/etc/codex"},
			m.project(".agents", ".codex")...), "skills")
	case Opencode:
		own := append([]string{filepath.Join(m.env("XDG_CONFIG_HOME", ".config"), "opencode")}, m.project(".opencode")...)
		shared := append([]string{m.home(".claude"), m.home(".agents")}, m.project(".claude", ".agents")...)
		return slices.Concat(under(own, "skills", "skill"), under(shared, "skills"))
	case Gemini:
		return under(append([]string{m.home(".gemini"), m.home(".agents")}, m.project(".gemini", ".agents")...), "skills")
	case Copilot:
		return under(append([]string{m.home(".copilot"), m.home(".agents")}, m.project(".github", ".claude", ".agents")...), "skills")
	case Cursor:
		return under(append([]string{m.home(".cursor"), m.home(".agents")}, m.project(".cursor", ".agents")...), "skills")
	}
	return nil
}

func (m Machine) home(name string) string { return filepath.Join(m.Home, name) }

// env returns the folder that a variable names, or else one in the home folder.
func (m Machine) env(variable, name string) string { return cmp.Or(m.Getenv(variable), m.home(name)) }

// project returns the named folders in the working folder and in each above it.
func (m Machine) project(names ...string) []string {
	dirs := []string{m.Dir}
	for dir := m.Dir; filepath.Dir(dir) != dir; {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	return under(dirs, names...)
}

func under(dirs []string, names ...string) []string {
	var paths []string
	for _, dir := range dirs {
		for _, name := range names {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// A manifest is a SKILL.md, or the file that makes a folder a plugin.
type manifest struct {
	path string
	root string // the outermost skill that holds it, which is what a clearance covers
}

// findSkills returns the manifests at any depth below folders.
func findSkills(folders []string) ([]manifest, error) {
	var found []manifest
	seen := map[string]bool{}
	for _, folder := range folders {
		root := ""
		err := walk(folder, seen, func(dir string, entries []fs.DirEntry) {
			for _, e := range entries {
				if !strings.EqualFold(e.Name(), "SKILL.md") && e.Name() != ".claude-plugin" {
					continue
				}
				if root == "" || !strings.HasPrefix(dir, root+string(filepath.Separator)) {
					root = dir
				}
				found = append(found, manifest{filepath.Join(dir, e.Name()), root})
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// walk visits dir and then the folders below it. It follows links, as hosts
// do, but enters no folder twice.
func walk(dir string, seen map[string]bool, visit func(dir string, entries []fs.DirEntry)) error {
	entries, err := readDir(dir)
	if err != nil || len(entries) == 0 || seen[resolve(dir)] {
		return err
	}
	seen[resolve(dir)] = true
	visit(dir, entries)
	for _, e := range entries {
		if !e.Type().IsRegular() {
			if err := walk(filepath.Join(dir, e.Name()), seen, visit); err != nil {
				return err
			}
		}
	}
	return nil
}

// readDir lists a folder, or nothing if there is no such folder.
func readDir(dir string) ([]fs.DirEntry, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, nil
	}
	return os.ReadDir(dir)
}

// resolve returns path without links, or as it is if it leads nowhere.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Clean(path)
}
