package skill

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// A ShellLevel is how much of the machine an agent's host leaves open to it.
// Each level includes those below it. The zero value names no level.
type ShellLevel uint8

// The shell levels.
const (
	HardShell  ShellLevel = iota + 1 // chat only, no skills
	SplitShell                       // workspace files and listed commands, each approved
	SoftShell                        // the web and unattended commands
)

var shellLevelNames = []string{"", "hard", "split", "soft"}

func (l ShellLevel) String() string { return shellLevelNames[l] }

// Exceeds reports whether l is above limit. Nothing exceeds the zero level.
func (l ShellLevel) Exceeds(limit ShellLevel) bool { return limit != 0 && l > limit }

// MarshalText implements [encoding.TextMarshaler].
func (l ShellLevel) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (l *ShellLevel) UnmarshalText(text []byte) error {
	i := slices.Index(shellLevelNames, string(text))
	if i < 0 {
		return fmt.Errorf("unknown shell level %q: use hard, split or soft", text)
	}
	*l = ShellLevel(i)
	return nil
}

// ShellLevel returns the lowest level at which the skill works, and the reason
// as a fixed phrase that follows "it". No skill works at [HardShell].
func (c Capabilities) ShellLevel() (level ShellLevel, reason string) {
	switch {
	case len(c.Hosts)+len(c.SendsTo)+len(c.RemoteCode) > 0:
		return SoftShell, "uses the web"
	case len(c.Packages) > 0:
		return SoftShell, "installs packages"
	case len(c.Unasked)+len(c.Persists) > 0:
		return SoftShell, "runs commands unattended"
	case slices.ContainsFunc(c.Programs, func(p string) bool { return strings.Contains(p, Hole) }):
		return SoftShell, "runs a program that cannot be listed"
	case slices.ContainsFunc(c.Reads, OutsideWorkspace), slices.ContainsFunc(c.Writes, OutsideWorkspace):
		return SoftShell, "uses files outside the workspace"
	case len(c.Programs)+len(c.Scripts) > 0:
		return SplitShell, "runs listed commands"
	}
	return SplitShell, "needs only workspace files"
}

// OutsideWorkspace reports whether a path in [Capabilities] is known to lie
// outside the agent's workspace. Scratch space and the standard streams, which
// every sandbox has, do not.
func OutsideWorkspace(name string) bool {
	if strings.HasPrefix(name, "~") || len(name) > 1 && name[1] == ':' {
		return true // decided first, as cleaning lets ".." cancel a home folder or a drive
	}
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	switch name {
	case "/tmp", "/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr":
		return false
	}
	top, _, _ := strings.Cut(name, "/")
	return (top == "" || top == "..") && !strings.HasPrefix(name, "/tmp/")
}
