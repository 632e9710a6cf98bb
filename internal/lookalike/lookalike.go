// Package lookalike recognises package names that are one slip away from a very
// popular package's, which is how typosquatters get their code installed.
package lookalike

import (
	_ "embed"
	"strings"
)

// Each list has a popular name on every line, followed by any honest packages
// that are close to it.
var (
	//go:embed npm.txt
	npm string
	//go:embed pypi.txt
	pypi string
)

const (
	// minName is the length below which most slips give another real name.
	minName = 5
	// minLoose is the length from which any one wrong, extra or missing letter is suspect.
	minLoose = 8
)

// Package returns the popular package that name imitates. The manager is "npm"
// or "pypi", and name has no version.
func Package(manager, name string) (imitated string, ok bool) {
	var list string
	switch name = strings.ToLower(name); manager {
	case "npm":
		list = npm
	case "pypi": // which treats these separators alike
		list, name = pypi, strings.NewReplacer("_", "-", ".", "-").Replace(name)
	}
	for known := range strings.FieldsSeq(list) {
		if known == name {
			return "", false
		}
	}
	bones := skeleton(name)
	for line := range strings.Lines(list) {
		if popular, _, _ := strings.Cut(strings.TrimSpace(line), " "); imitates(name, bones, popular) {
			return popular, true
		}
	}
	return "", false
}

// imitates takes name together with its skeleton.
func imitates(name, bones, popular string) bool {
	if len(popular) < minName {
		return false
	}
	// Only a scope's owner can publish in it.
	if scope, _, ok := strings.Cut(popular, "/"); ok && strings.HasPrefix(name, scope+"/") {
		return false
	}
	return len(bones) <= len(popular) && bones == skeleton(popular) || isSlip(name, popular)
}

// skeleton drops separators, and merges the characters that look alike.
func skeleton(name string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case '-', '_', '.', '@', '/':
			return -1
		case '0':
			return 'o'
		case '1', 'i':
			return 'l'
		}
		return r
	}, strings.ReplaceAll(name, "rn", "m"))
}

// isSlip reports whether name is popular with one typing mistake.
func isSlip(name, popular string) bool {
	head := 0
	for head < min(len(name), len(popular)) && name[head] == popular[head] {
		head++
	}
	typed, meant := name[head:], popular[head:]
	for typed != "" && meant != "" && typed[len(typed)-1] == meant[len(meant)-1] {
		typed, meant = typed[:len(typed)-1], meant[:len(meant)-1]
	}
	switch {
	case len(typed) == 2 && len(meant) == 2:
		return typed[0] == meant[1] && typed[1] == meant[0]
	case len(typed) > 1 || len(meant) > 1:
		return false
	case strings.ContainsAny(typed+meant, "0123456789"):
		return false // another major version
	case len(typed) != len(meant) && head > 0 && typed+meant == popular[head-1:head]:
		return true // a letter doubled, or a double letter made single
	}
	// A new first letter makes a new word, as in "preact".
	return head > 0 && len(popular) >= minLoose
}
