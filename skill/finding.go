package skill

import (
	"fmt"
	"slices"
)

// Severity is how much a finding counts against a skill.
type Severity uint8

// The severities. The zero value means that none has been assigned yet.
const (
	Note     Severity = iota + 1 // reported, and counts for nothing
	Low                          // a weak sign
	Medium                       // a weak sign worth two low ones
	High                         // makes its line SUSPICIOUS
	Critical                     // makes its line MALICIOUS
)

var severityNames = []string{"", "note", "low", "medium", "high", "critical"}

func (s Severity) String() string { return severityNames[s] }

// MarshalText implements [encoding.TextMarshaler].
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *Severity) UnmarshalText(text []byte) error {
	i := slices.Index(severityNames, string(text))
	if i <= 0 {
		return fmt.Errorf("unknown severity %q: use note, low, medium, high or critical", text)
	}
	*s = Severity(i)
	return nil
}

// A Position is a place in the skill as its author wrote it.
type Position struct {
	File string `json:"file"` // "" for the skill as a whole; see [MemberSeparator]
	Line int    `json:"line"` // from 1; 0 for the file as a whole
}

// A Finding is one rule that applies at one place.
//
// The stage that notices it sets Rule, Position and Message. The scanner
// completes the rest from the catalogue and the policy.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Position
	Message    string   `json:"message"`
	Techniques []string `json:"techniques"` // MITRE ATT&CK ids
	Category   Category `json:"category"`
	Excerpt    string   `json:"excerpt,omitempty"` // bounded, with secrets masked, not escaped
	Fix        string   `json:"fix,omitempty"`
	Chain      []Step   `json:"chain,omitempty"`    // for a flow, from its source to its sink
	Excepted   bool     `json:"excepted,omitempty"` // the operator's exception keeps it from counting
}

// Incomplete is the rule of a finding which says that a limit or a crash kept
// some of a skill from being read. No policy can lower or except it.
const Incomplete = string(LimitReached)

// A Step is one action in the chain of a flow.
type Step struct {
	Position
	Action string `json:"action"` // such as "read ~/.ssh/id_rsa"
}

// A Removal is something that the rebuild leaves out. It never quotes the
// removed text, because it goes into the signed report, which the agent reads.
type Removal struct {
	Position
	Kind  string `json:"kind"`  // a fixed kebab-case phrase, such as "html-comment"
	Bytes int    `json:"bytes"` // how much was left out
	// Active marks content that could run or instruct unseen, such as bytecode
	// or a script tag: the original is then unfit for use.
	Active bool `json:"active,omitempty"`
}

// An Exception is an operator's decision that one rule does not count in one
// file, for as long as that file's content stays the same.
type Exception struct {
	Rule    string `yaml:"rule" json:"rule"`
	File    string `yaml:"file" json:"file"`
	Digest  Digest `yaml:"sha256" json:"sha256"` // of the file; of the bundle if File is ""
	Reason  string `yaml:"reason" json:"reason"`
	Expires string `yaml:"expires,omitempty" json:"expires,omitempty"` // the last day, as 2006-01-02
}
