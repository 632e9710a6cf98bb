// Package cdr rebuilds a skill from its model: content disarm and
// reconstruction. Every byte of the result is written by the emitter of the
// file's format, and what the model has no place for is left out and reported.
//
// Code is normalised, not disarmed. Only detection stops a harmful script.
package cdr

import (
	"bytes"
	"strings"

	"github.com/skillcdr/skillcdr/cdr/intent"
	"github.com/skillcdr/skillcdr/skill"
)

// A Copy is a rebuilt skill, with an account of how it differs from the original.
type Copy struct {
	Bundle    *skill.Bundle
	Removed   []skill.Removal
	Unrebuilt []string        // files that are missing from Bundle because no emitter could write them
	Findings  []skill.Finding // why an emitter failed
}

// Rebuild writes every file of a model again.
func Rebuild(m *intent.Model) *Copy {
	c := &Copy{}
	var files []skill.File
	for _, f := range m.Files {
		switch file, state := c.emit(f); state {
		case written:
			files = append(files, file)
		case failed:
			c.Unrebuilt = append(c.Unrebuilt, f.Path)
		}
	}
	for _, omitted := range m.Bundle.Omitted() {
		c.Removed = append(c.Removed, skill.Removal{Position: skill.Position{File: omitted.Path}, Kind: string(omitted.Cause)})
	}
	c.Bundle = skill.NewBundle(m.Bundle.Folder(), files, nil)
	return c
}

// Unsettled returns a finding for each file of a rebuilt skill that a second
// rebuild would change: the first one then left something in that should have
// gone. original is the model from which the skill was rebuilt.
func Unsettled(rebuilt, original *intent.Model) []skill.Finding {
	var findings []skill.Finding
	for _, f := range rebuilt.Files {
		if f == original.File(f.Path) {
			continue
		}
		if again, state := new(Copy).emit(f); state != written || !bytes.Equal(again.Data, f.Data) {
			findings = append(findings, notRebuilt(f, "rebuilding the rebuilt file would change it again"))
		}
	}
	return findings
}

func notRebuilt(f *intent.File, why string) skill.Finding {
	return skill.Finding{Rule: "not-rebuilt", Position: skill.Position{File: f.Path}, Message: why}
}

type outcome uint8

const (
	written outcome = iota
	dropped
	failed
)

func (c *Copy) emit(f *intent.File) (skill.File, outcome) {
	if f.Unparsed {
		return skill.File{}, failed
	}
	for _, removal := range f.Document.Removed {
		removal.File = f.Path
		c.Removed = append(c.Removed, removal)
	}
	if f.Document.Syntax == nil {
		return skill.File{}, dropped
	}

	var members []skill.File
	for _, member := range f.Members {
		switch file, state := c.emit(member); state {
		case written:
			file.Path = strings.TrimPrefix(file.Path, f.Path+skill.MemberSeparator)
			members = append(members, file)
		case failed:
			return skill.File{}, failed
		}
	}
	data, err := f.Document.Syntax.Emit(members)
	if err != nil {
		c.Findings = append(c.Findings, notRebuilt(f, err.Error()))
		return skill.File{}, failed
	}
	return skill.File{Path: f.Path, Data: data, Executable: f.Executable}, written
}
