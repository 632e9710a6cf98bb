// Package policy holds the operator's policy and its defaults. A policy never
// comes from the skill that is being examined.
package policy

import "github.com/skillcdr/skillcdr/skill"

// A Policy is the operator's say in a verdict. It is not modified once in use.
type Policy struct {
	Version int    `yaml:"version" json:"version"`
	Preset  Preset `yaml:"preset" json:"preset"`

	Trusted Trusted `yaml:"trusted" json:"trusted"`
	// Forbid lists capabilities that hold a skill, by their names in
	// [skill.Capabilities]: "remote_code" forbids all, "programs:docker" one.
	Forbid []string `yaml:"forbid" json:"forbid"`
	// AllowUnasked lets code that runs unasked clear, if nothing else counts against it.
	AllowUnasked bool `yaml:"allow_unasked" json:"allow_unasked"`
	// KeepComments keeps HTML comments, once scanned, for skills that use them as markers.
	KeepComments bool `yaml:"keep_comments" json:"keep_comments"`
	// MaxShellLevel, if set, holds a skill that needs a higher level, and keeps
	// it out of the grants. See [skill.Capabilities.ShellLevel].
	MaxShellLevel skill.ShellLevel `yaml:"max_shell_level" json:"max_shell_level,omitempty"`
	// FetchHosts, if not empty, holds the exact names of the only hosts that
	// skills are fetched from, redirects included.
	FetchHosts []string `yaml:"fetch_hosts" json:"fetch_hosts,omitempty"`
	// OwnSkills holds the folders of the user's own unsigned skills, which the
	// gates let through. Each is absolute or starts with "~/". A bare name stands
	// for a skill that ships inside a host.
	OwnSkills []string `yaml:"own_skills" json:"own_skills,omitempty"`
	// State holds, by a skill's name, the files and folders within it where it may
	// keep data of its own. Verification passes over that data, and updates keep it.
	State map[string][]string `yaml:"state" json:"state,omitempty"`

	Severities map[string]skill.Severity `yaml:"severities" json:"severities"` // by rule id
	Rules      []skill.Rule              `yaml:"rules" json:"rules"`
	Exceptions []skill.Exception         `yaml:"exceptions" json:"exceptions"`
	Limits     skill.Limits              `yaml:"limits" json:"limits"`

	// Review has no bearing on a verdict, so it is no part of the digest.
	Review Review `yaml:"review" json:"-"`
}

// Review says how held skills are approved. It counts only in the state folder's policy.
type Review struct {
	Unattended bool `yaml:"unattended"` // approve without asking on the terminal
}

// A Preset is a named starting point for a policy.
type Preset string

// The presets.
const (
	PresetDefault Preset = "default"
	PresetStrict  Preset = "strict" // a single medium finding holds a skill
)

// Trusted lists what the operator vouches for, beyond the built-in lists.
type Trusted struct {
	Hosts      []string `yaml:"hosts" json:"hosts"`           // exact names, or "*.example.com"
	Registries []string `yaml:"registries" json:"registries"` // hosts of package indexes
	Installers []string `yaml:"installers" json:"installers"` // exact addresses, or prefixes that end in "/"
}

// Default returns the policy that applies when the operator has none.
func Default() *Policy {
	return &Policy{Version: 1, Preset: PresetDefault, Limits: skill.DefaultLimits()}
}
