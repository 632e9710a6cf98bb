package report

import (
	"maps"
	"slices"

	"github.com/skillcdr/skillcdr/patterns"
)

// A tactic is a column of the ATT&CK matrix.
type tactic struct {
	Name       string
	Techniques []technique
}

type technique struct {
	patterns.Technique
	Skills int
}

// matrix arranges the number of skills that show each technique. Its columns
// are in the order of the Enterprise matrix, and none is empty.
func matrix(skills map[string]int) []tactic {
	const other = "Other"
	order := []string{
		"Reconnaissance", "Resource Development", "Initial Access", "Execution", "Persistence",
		"Privilege Escalation", "Defense Evasion", "Credential Access", "Discovery", "Lateral Movement",
		"Collection", "Command and Control", "Exfiltration", "Impact", other,
	}
	columns := map[string][]technique{}
	for _, id := range slices.Sorted(maps.Keys(skills)) {
		t, known := patterns.LookupTechnique(id)
		if !known {
			t.Tactics = []string{other}
		}
		for _, name := range t.Tactics {
			columns[name] = append(columns[name], technique{t, skills[id]})
		}
	}
	var tactics []tactic
	for _, name := range order {
		if columns[name] != nil {
			tactics = append(tactics, tactic{name, columns[name]})
		}
	}
	return tactics
}
