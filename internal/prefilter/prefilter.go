// Package prefilter works out what a text must contain for a pattern to match,
// so that the pattern need not run anywhere else.
//
// A pattern has one regular expression on each line, and each gets a [Filter].
// The filters of a pattern are kept as one string, which can be stored with the
// catalogue and used again with almost no work.
package prefilter

import (
	"errors"
	"fmt"
	"iter"
	"regexp/syntax"
	"strconv"
	"strings"
)

// MinTrigger is the length of the shortest literal that can be a trigger.
const MinTrigger = 4

// Folded text has no control characters, so no literal needs these.
const (
	betweenFilters  = "\n"
	betweenClauses  = "\t"
	betweenLiterals = "\x1f"
)

// A Filter describes every match of one expression in folded text.
type Filter struct {
	Width int // the most characters in a match, or 0 if there is no bound
	// Trigger is the rarest clause whose literals are all long enough to search
	// for, or "" if there is none.
	Trigger Clause
	others  string
}

// A Clause is a set of literals, at least one of which is in every match.
type Clause string

// Literals returns the members of c.
func (c Clause) Literals() iter.Seq[string] { return strings.SplitSeq(string(c), betweenLiterals) }

// Admits reports whether text, which holds a trigger, holds a literal of every
// other clause too. It also says how many searches that took.
func (f *Filter) Admits(text string) (ok bool, searches int) {
	if f.others == "" {
		return true, 0
	}
clauses:
	for clause := range strings.SplitSeq(f.others, betweenClauses) {
		for literal := range Clause(clause).Literals() {
			if searches++; strings.Contains(text, literal) {
				continue clauses
			}
		}
		return false, searches
	}
	return true, searches
}

// Prepare checks a pattern and returns its filters, for [Filters] to read.
func Prepare(pattern string) (string, error) {
	var filters []string
	for source := range expressions(pattern) {
		filter, err := prepare(Parse(source))
		if err != nil {
			return "", fmt.Errorf("pattern %#q: %w", source, err)
		}
		filters = append(filters, filter)
	}
	if len(filters) == 0 {
		return "", errors.New("the pattern is blank")
	}
	return strings.Join(filters, betweenFilters), nil
}

// Filters returns each expression of a pattern with its filter, given what
// [Prepare] returned for it.
func Filters(pattern, prepared string) iter.Seq2[string, Filter] {
	return func(yield func(string, Filter) bool) {
		for source := range expressions(pattern) {
			var filter string
			filter, prepared, _ = strings.Cut(prepared, betweenFilters)
			width, clauses, _ := strings.Cut(filter, betweenClauses)
			trigger, others, _ := strings.Cut(clauses, betweenClauses)
			n, _ := strconv.Atoi(width) // no bound is always a safe answer
			if !yield(source, Filter{Width: n, Trigger: Clause(trigger), others: others}) {
				return
			}
		}
	}
}

func expressions(pattern string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.SplitSeq(pattern, "\n") {
			if strings.TrimSpace(line) != "" && !yield(line) {
				return
			}
		}
	}
}

func prepare(e Expression) (string, error) {
	tree, err := syntax.Parse(e.Linear, syntax.Perl)
	if err != nil {
		return "", err
	}
	if e.Lookaround != "" {
		if _, err := e.CompileLookaround(); err != nil {
			return "", err
		}
	}
	if canBeEmpty(tree) {
		return "", errors.New("it matches the empty string, and so every line")
	}
	width := longest(tree)
	if width >= unbounded {
		width = 0
	}
	clauses := required(tree)
	fields := []string{strconv.Itoa(width), ""}
	for _, c := range clauses {
		if text := strings.Join(c, betweenLiterals); fields[1] == "" && c.canTrigger() {
			fields[1] = text
		} else {
			fields = append(fields, text)
		}
	}
	return strings.Join(fields, betweenClauses), nil
}
