package report

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
)

// attackTable gives MITRE ATT&CK techniques a name and one of their tactics,
// in the order of the Enterprise matrix.
//
//go:embed attack.tsv
var attackTable string

// A tactic is a column of the matrix.
type tactic struct {
	Name       string
	Techniques []technique
}

type technique struct {
	ID, Name string
	Skills   int
}

// matrix arranges the number of skills that show each technique.
func matrix(skills map[string]int) []tactic {
	var tactics []tactic
	left := maps.Clone(skills)
	add := func(column, id, name string) {
		if len(tactics) == 0 || tactics[len(tactics)-1].Name != column {
			tactics = append(tactics, tactic{Name: column})
		}
		last := &tactics[len(tactics)-1]
		last.Techniques = append(last.Techniques, technique{id, name, skills[id]})
		delete(left, id)
	}
	for line := range strings.Lines(attackTable) {
		if row := strings.Split(strings.TrimSpace(line), "\t"); skills[row[0]] > 0 {
			add(row[1], row[0], row[2])
		}
	}
	for _, id := range slices.Sorted(maps.Keys(left)) {
		add("Other", id, "")
	}
	return tactics
}
