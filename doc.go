// Package skillcdr vets AI agent skills. It reads a skill into quarantine, works
// out what it does, and delivers a rebuilt copy with a signed clearance, or
// holds the skill and says why. No skill is ever run.
//
// [Pipeline.Examine] is the one function behind every interface.
package skillcdr
