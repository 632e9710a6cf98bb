package patterns

import (
	"path"
	"strconv"
	"strings"

	"github.com/skillcdr/skillcdr/skill"
)

// Parsing YAML and analysing patterns would take longer than scanning a skill,
// so each file of rules has a prepared form that is read without either. It is
// a row of fields: a number ends in a colon, and a text is its length, its bytes
// and a line feed. The first is the digest of the YAML; a stale form is ignored.
//
//go:generate go test -run=^TestPreparedIsCurrent$ -update

// preparedName returns where the prepared form of a file of rules is kept.
func preparedName(file string) string {
	return "prepared/" + strings.TrimSuffix(path.Base(file), ".yaml") + ".rules"
}

// A coder visits the fields of a rule, to read or to write them.
type coder interface {
	text(*string)
	number(*int)
}

func code(c coder, r *skill.Rule) {
	severity := int(r.Severity)
	c.number(&severity)
	r.Severity = skill.Severity(severity)
	for _, field := range [...]*string{&r.ID, (*string)(&r.Category), &r.Reason, &r.Fix, &r.Pattern, &r.Prepared} {
		c.text(field)
	}
	for _, list := range [...]*[]string{&r.Attack, &r.Atlas, &r.OWASP, &r.Match, &r.NoMatch} {
		n := len(*list)
		if c.number(&n); n != len(*list) {
			*list = make([]string, n)
		}
		for i := range *list {
			c.text(&(*list)[i])
		}
	}
}

// appendPrepared adds the rules of a prepared form, if it is whole and was made
// from the YAML with the given digest.
func appendPrepared(rules []skill.Rule, form, digest string) ([]skill.Rule, bool) {
	r := &reader{rest: form}
	var madeFrom string
	if r.text(&madeFrom); madeFrom != digest {
		return rules, false
	}
	n := len(rules)
	for r.rest != "" {
		rules = append(rules, skill.Rule{})
		code(r, &rules[len(rules)-1])
	}
	if r.failed {
		return rules[:n], false
	}
	return rules, true
}

type reader struct {
	rest   string
	failed bool
}

func (r *reader) number(n *int) {
	digits, rest, _ := strings.Cut(r.rest, ":")
	value, err := strconv.Atoi(digits)
	if err != nil || value < 0 || value > len(rest) {
		*r, value, rest = reader{failed: true}, 0, ""
	}
	*n, r.rest = value, rest
}

func (r *reader) text(s *string) {
	var n int
	r.number(&n)
	*s, r.rest = r.rest[:n], strings.TrimPrefix(r.rest[n:], "\n")
}
