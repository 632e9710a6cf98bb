package match

import (
	"encoding/binary"
	"strings"

	"github.com/skillcdr/skillcdr/internal/prefilter"
)

const (
	gramSize   = prefilter.MinTrigger
	sieveBits  = 18
	bucketBits = 12
)

// An index finds many literals in one pass. Each is filed under its rarest four
// bytes. Unlike an automaton it takes microseconds to build, which matters to
// a process that checks one skill.
type index struct {
	sieve    [1 << sieveBits / 8]uint8 // the hashes of all grams: most of a text stops here
	buckets  [1 << bucketBits]int32    // where each chain starts in literals; 0 is none
	literals []literal
}

type literal struct {
	text   string
	gram   uint32
	offset int32 // of gram in text
	next   int32
	owner  int32 // an index of Matcher.expressions, or below 0 for a disguise
}

func newIndex(expressions []expression) *index {
	x := &index{literals: make([]literal, 1, 6*len(expressions)+64)}
	for i := range expressions {
		if trigger := expressions[i].filter.Trigger; trigger != "" {
			for text := range trigger.Literals() {
				x.add(text, i)
			}
		}
	}
	for i, d := range disguises {
		for word := range strings.SplitSeq(d.telltales, "|") {
			x.add(word, ^i)
		}
	}
	return x
}

func (x *index) add(text string, owner int) {
	offset, best := 0, 0
	for i := 0; i+gramSize <= len(text); i++ {
		if rarity := prefilter.Rarity(text[i : i+gramSize]); rarity > best {
			offset, best = i, rarity
		}
	}
	gram := gramAt(text, offset)
	h := hash(gram)
	x.sieve[h/8] |= 1 << (h % 8)
	bucket := &x.buckets[h>>(sieveBits-bucketBits)]
	x.literals = append(x.literals, literal{text, gram, int32(offset), *bucket, int32(owner)})
	*bucket = int32(len(x.literals) - 1)
}

// scan calls found with a position inside each literal in text, in ascending
// order, until it returns false.
func (x *index) scan(text string, found func(owner, at int) bool) {
	for i := x.sift(text, 0); i >= 0; i = x.sift(text, i+1) {
		gram := gramAt(text, i)
		for n := x.buckets[hash(gram)>>(sieveBits-bucketBits)]; n != 0; n = x.literals[n].next {
			l := &x.literals[n]
			if start := i - int(l.offset); l.gram == gram && start >= 0 && strings.HasPrefix(text[start:], l.text) && !found(int(l.owner), i) {
				return
			}
		}
	}
}

// sift returns the first position from i on whose gram may be filed, or -1.
func (x *index) sift(text string, i int) int {
	for ; i+gramSize <= len(text); i++ {
		if h := hash(gramAt(text, i)); x.sieve[h/8]&(1<<(h%8)) != 0 {
			return i
		}
	}
	return -1
}

func gramAt(text string, i int) uint32 {
	return binary.LittleEndian.Uint32([]byte(text[i : i+gramSize]))
}

func hash(gram uint32) uint32 { return gram * 0x9e3779b1 >> (32 - sieveBits) }
