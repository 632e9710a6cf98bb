package prefilter

import (
	"cmp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

const (
	// maxProduct is the most literals that joining neighbouring sets may make.
	maxProduct = 16
	// maxClass is the most characters of a class that are spelt out.
	maxClass = 10
	// unbounded is more characters than any window is worth.
	unbounded = 1 << 16
)

// A set holds literals, one of which is in every match.
type set []string

// required returns the sets that every match of re satisfies, rarest first.
func required(re *syntax.Regexp) []set {
	var sets []set
	for _, s := range clauses(re) {
		s = s.minimal()
		if !slices.Contains(s, "") && !slices.Contains(s, " ") && !slices.ContainsFunc(sets, func(t set) bool { return slices.Equal(s, t) }) {
			sets = append(sets, s)
		}
	}
	slices.SortStableFunc(sets, func(a, b set) int { return cmp.Compare(a.frequency(), b.frequency()) })
	return sets
}

func clauses(re *syntax.Regexp) []set {
	if s := exact(re); s != nil {
		return []set{s}
	}
	switch re.Op {
	case syntax.OpCapture, syntax.OpPlus:
		return clauses(re.Sub[0])
	case syntax.OpRepeat:
		if re.Min > 0 {
			return clauses(re.Sub[0])
		}
	case syntax.OpConcat:
		return concatenation(re.Sub)
	case syntax.OpAlternate:
		var union set
		for _, branch := range re.Sub {
			sets := required(branch)
			if len(sets) == 0 {
				return nil
			}
			union = append(union, sets[max(0, slices.IndexFunc(sets, set.canTrigger))]...)
		}
		return []set{union}
	}
	return nil
}

// concatenation joins neighbouring parts into longer literals while they stay few.
func concatenation(parts []*syntax.Regexp) []set {
	var sets []set
	run := set{""}
	for _, part := range parts {
		s := exact(part)
		switch {
		case s == nil:
			sets, run = append(append(sets, run), clauses(part)...), set{""}
		case len(run) > 1 && len(s) > 1 && len(run)*len(s) > maxProduct:
			sets, run = append(sets, run), s
		default:
			run = run.times(s)
		}
	}
	return append(sets, run)
}

// exact returns all the strings that re matches, or nil if they are many.
func exact(re *syntax.Regexp) set {
	switch re.Op {
	case syntax.OpEmptyMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText,
		syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return set{""}
	case syntax.OpLiteral:
		if literal := strings.ToLower(string(re.Rune)); !strings.ContainsFunc(literal, unicode.IsControl) {
			return set{literal}
		}
	case syntax.OpCharClass:
		return class(re.Rune)
	case syntax.OpCapture:
		return exact(re.Sub[0])
	case syntax.OpQuest:
		if s := exact(re.Sub[0]); s != nil {
			return append(s, "")
		}
	case syntax.OpAlternate:
		var union set
		for _, branch := range re.Sub {
			s := exact(branch)
			if s == nil {
				return nil
			}
			union = append(union, s...)
		}
		return union
	case syntax.OpConcat:
		product := set{""}
		for _, part := range re.Sub {
			s := exact(part)
			if s == nil || len(product) > 1 && len(s) > 1 && len(product)*len(s) > maxProduct {
				return nil
			}
			product = product.times(s)
		}
		return product
	}
	return nil
}

// class spells out the characters of a small class that folded text can hold.
func class(ranges []rune) set {
	var s set
	for pair := range slices.Chunk(ranges, 2) {
		for r := pair[0]; r <= pair[1]; r++ {
			if unicode.IsControl(r) || unicode.IsUpper(r) {
				continue
			}
			if s = append(s, string(r)); len(s) > maxClass {
				return nil
			}
		}
	}
	return s
}

func (s set) times(t set) set {
	product := make(set, 0, len(s)*len(t))
	for _, a := range s {
		for _, b := range t {
			product = append(product, a+b)
		}
	}
	return product
}

// minimal drops the literals that contain another, which add nothing.
func (s set) minimal() set {
	s = slices.Compact(slices.Sorted(slices.Values(s)))
	return slices.DeleteFunc(slices.Clone(s), func(a string) bool {
		return slices.ContainsFunc(s, func(b string) bool { return a != b && strings.Contains(a, b) })
	})
}

func (s set) canTrigger() bool {
	return !slices.ContainsFunc(s, func(literal string) bool { return len(literal) < MinTrigger })
}

// frequency guesses how often the set occurs in a text, on an arbitrary scale.
func (s set) frequency() int {
	total := 0
	for _, literal := range s {
		total += 1 << max(0, 24-Rarity(literal)/2)
	}
	return total
}

// Rarity guesses how rare a string is in English text and code. It grows with
// the string's length, and faster with unusual characters.
func Rarity(literal string) int {
	rarity := 0
	for i := range len(literal) {
		rarity += 3 - int(commonness[literal[i]])
	}
	return rarity
}

var commonness = [256]uint8{
	' ': 2, 'e': 2, 't': 2, 'a': 2, 'o': 2, 'i': 2, 'n': 2, 's': 2, 'r': 2,
	'l': 1, 'c': 1, 'd': 1, 'h': 1, 'u': 1, 'p': 1, 'm': 1, '-': 1, '.': 1,
}

// longest returns the most characters that re can match, up to unbounded.
func longest(re *syntax.Regexp) int {
	n := 0
	switch re.Op {
	case syntax.OpLiteral:
		n = len(re.Rune)
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		n = 1
	case syntax.OpStar, syntax.OpPlus:
		n = unbounded
	case syntax.OpRepeat:
		if n = re.Max * longest(re.Sub[0]); re.Max < 0 {
			n = unbounded
		}
	case syntax.OpAlternate:
		for _, branch := range re.Sub {
			n = max(n, longest(branch))
		}
	default:
		for _, part := range re.Sub {
			n += longest(part)
		}
	}
	return min(n, unbounded)
}

// canBeEmpty reports whether re can match without taking a character.
func canBeEmpty(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return false
	case syntax.OpStar, syntax.OpQuest:
		return true
	case syntax.OpRepeat:
		return re.Min == 0 || canBeEmpty(re.Sub[0])
	case syntax.OpAlternate:
		return slices.ContainsFunc(re.Sub, canBeEmpty)
	}
	return !slices.ContainsFunc(re.Sub, func(part *syntax.Regexp) bool { return !canBeEmpty(part) })
}
