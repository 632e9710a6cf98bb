package patterns

import (
	_ "embed"
	"strings"
)

// AttackVersion is the edition of MITRE ATT&CK Enterprise that the ids belong to.
const AttackVersion = "18.1"

// techniques has a line for each technique that a built-in rule names, and for
// its parent: the id, the name and the tactics, separated by tabs.
//
//go:embed attack.tsv
var techniques string

// A Technique is an entry of MITRE ATT&CK.
type Technique struct {
	ID      string   // such as "T1059.004"
	Name    string   // such as "Command and Scripting Interpreter: Unix Shell"
	Tactics []string // such as "Execution"
}

// URL returns the address of the technique's page.
func (t Technique) URL() string {
	return "https://attack.mitre.org/techniques/" + strings.ReplaceAll(t.ID, ".", "/") + "/"
}

// LookupTechnique returns the technique with the given id. It knows those of
// the built-in rules; for any other it returns just the id, and false.
func LookupTechnique(id string) (Technique, bool) {
	for line := range strings.Lines(techniques) {
		known, rest, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if known != id {
			continue
		}
		name, tactics, _ := strings.Cut(rest, "\t")
		if parentID, _, isSub := strings.Cut(id, "."); isSub {
			parent, ok := LookupTechnique(parentID)
			return Technique{ID: id, Name: parent.Name + ": " + name, Tactics: parent.Tactics}, ok
		}
		return Technique{ID: id, Name: name, Tactics: strings.Split(tactics, ", ")}, true
	}
	return Technique{ID: id}, false
}
