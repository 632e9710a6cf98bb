package sign

import (
	"strings"
	"time"

	"github.com/skillcdr/skillcdr/skill"
)

// ClearanceType is the predicate type of a clearance.
const ClearanceType = "https://github.com/skillcdr/skillcdr/clearance/v1"

// A Clearance says what was checked of one delivered skill. The agent can read
// it, so it holds no finding, no excerpt and nothing that was removed.
type Clearance struct {
	Name   string       `json:"name"`
	Input  skill.Digest `json:"input"`
	Origin skill.Origin `json:"origin"`
	Issued time.Time    `json:"issued"`

	Tool        string       `json:"tool"`
	Catalogue   string       `json:"catalogue"`
	Policy      skill.Digest `json:"policy"`
	Revocations Edition      `json:"revocations"` // of the list, when this was issued

	Lines        skill.LineCounts   `json:"lines"`
	Removed      []skill.Removal    `json:"removed"`
	Capabilities skill.Capabilities `json:"capabilities"`
	Exceptions   []skill.Exception  `json:"exceptions,omitempty"`
	Nested       []string           `json:"nested,omitempty"`
	Outside      []string           `json:"outside,omitempty"`
	Unchecked    []string           `json:"unchecked,omitempty"`
	State        []string           `json:"state,omitempty"`    // where the operator lets the skill keep data of its own
	Approval     *Approval          `json:"approval,omitempty"` // set if the skill was held

	Files []File `json:"-"` // the statement's subjects, in order of path
}

// A File is one delivered file.
type File struct {
	Path       string       `json:"path"`
	Digest     skill.Digest `json:"sha256"`
	Size       int64        `json:"size"`
	Executable bool         `json:"executable,omitempty"`
}

// An Approval records that an operator released a held skill.
type Approval struct {
	By        string       `json:"by"`
	Reason    string       `json:"reason"`
	Time      time.Time    `json:"time"`
	Findings  skill.Digest `json:"findings"`            // identifies those that the operator saw
	Unrebuilt []string     `json:"unrebuilt,omitempty"` // files delivered as the author wrote them
}

// NewClearance describes the delivery of a bundle for a result. The caller adds
// the origin, the time, the versions and any approval.
func NewClearance(r *skill.Result, delivered *skill.Bundle) *Clearance {
	c := &Clearance{
		Name: r.Name, Input: r.Digest, Lines: r.Lines, Capabilities: r.Capabilities,
		Nested: r.Nested, Outside: r.Outside, Unchecked: r.Unchecked, Removed: []skill.Removal{},
	}
	for _, f := range delivered.Files() {
		c.Files = append(c.Files, File{f.Path, delivered.Sum(f.Path), int64(len(f.Data)), f.Executable})
	}
	// The name of a dropped file or member is removed text too.
	deliveredName := func(name string) string {
		name, _, _ = strings.Cut(name, skill.MemberSeparator)
		if delivered.Sum(name) == "" {
			return ""
		}
		return name
	}
	for _, removal := range r.Removed {
		removal.File = skill.DeliveredPath(removal.File)
		if name := deliveredName(removal.File); name != removal.File {
			removal.Position = skill.Position{File: name}
		}
		c.Removed = append(c.Removed, removal)
	}
	for _, e := range r.Exceptions {
		e.File = deliveredName(skill.DeliveredPath(e.File))
		c.Exceptions = append(c.Exceptions, e)
	}
	return c
}

// Sign returns the clearance as a Sigstore bundle, with only the public part of
// its origin.
func (c *Clearance) Sign(key *Key) ([]byte, error) {
	subjects := make([]subject, len(c.Files))
	for i, f := range c.Files {
		s := &subjects[i]
		s.Name, s.Digest.SHA256, s.Annotations.Size, s.Annotations.Executable = f.Path, f.Digest, f.Size, f.Executable
	}
	public := *c
	public.Origin = c.Origin.Public(c.Name)
	return seal(key, ClearanceType, subjects, &public)
}

// OpenClearance returns the clearance in a bundle that one of keys has signed.
// It says nothing about the files on disk; package delivery checks those.
func OpenClearance(data []byte, keys []*PublicKey) (*Clearance, error) {
	s, err := open[Clearance](data, keys, ClearanceType)
	if err != nil {
		return nil, err
	}
	c := &s.Predicate
	if !skill.ValidName(c.Name) || !skill.ValidName(c.Revocations.Issuer) {
		return nil, ErrMalformed
	}
	c.Files = make([]File, len(s.Subject))
	for i, f := range s.Subject {
		c.Files[i] = File{f.Name, f.Digest.SHA256, f.Annotations.Size, f.Annotations.Executable}
	}
	return c, nil
}
