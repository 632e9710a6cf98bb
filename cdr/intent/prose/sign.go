package prose

import (
	"slices"

	"github.com/skillcdr/skillcdr/skill"
)

const (
	// passageBreak is the distance that parts two paragraphs or items.
	passageBreak = 8 * perWord
	// recentSentences is how long a sign is remembered.
	recentSentences = 6
)

// A sighting is a sign that a sentence showed in earnest.
type sighting struct {
	sign     concept
	sentence int
	distance int // from the start of the file, in half words
}

// lowerDirectives records the signs that the sentence shows, each once, and
// those that they make with the sentences before.
func (r *reader) lowerDirectives() {
	if r.passage.Hidden {
		r.concepts.add(hidden)
	}
	if r.passage.Context == skill.FrontMatter {
		r.concepts.add(inFrontMatter)
	}
	r.recent = slices.DeleteFunc(r.recent, func(s sighting) bool { return r.count-s.sentence > recentSentences })

	var earnest, mentioned set
	r.grammar.match(&r.sentence, &earnest, func(sign concept, head int) {
		switch t, stance := &r.terms[head], r.stanceOf(head); {
		case stance != skill.Quoted:
			earnest.add(sign)
			r.sight(sign, t, stance)
			r.addUp(t)
		case !mentioned.has(sign):
			mentioned.add(sign)
			r.instruct(sign, t, stance)
		}
	})
	if earnest != (set{}) {
		r.pairUp(earnest)
	}
}

// pairUp records the signs that those of this sentence make with recent ones.
func (r *reader) pairUp(signs set) {
	for i := range r.grammar.pairs {
		p := &r.grammar.pairs[i]
		if signs.has(p.sign) || !signs.meets(&p.a) && !signs.meets(&p.b) {
			continue
		}
		var near set
		for _, s := range r.recent {
			if r.count-s.sentence <= p.within {
				near.add(s.sign)
			}
		}
		if near.meets(&p.a) && near.meets(&p.b) {
			signs.add(p.sign)
			r.sight(p.sign, &r.terms[0], skill.Invoked)
		}
	}
}

// addUp records the sums that the cues up to a term reach.
func (r *reader) addUp(last *term) {
	for i := range r.grammar.sums {
		sum := &r.grammar.sums[i]
		var near set
		for _, s := range r.recent {
			if r.distance+last.first-s.distance <= sum.within*perWord {
				near.add(s.sign)
			}
		}
		if !near.has(sum.sign) && sum.weigh(&near) >= sum.needed {
			r.sight(sum.sign, last, r.sumStance())
		}
	}
}

// sumStance returns the stance of a sum. Its cues are nouns as often as verbs,
// so it commands only if the sentence does.
func (r *reader) sumStance() skill.Stance {
	if r.order() == nil {
		return skill.Shown
	}
	return skill.Invoked
}

func (r *reader) sight(sign concept, t *term, stance skill.Stance) {
	r.recent = append(r.recent, sighting{sign, r.count, r.distance + t.first})
	r.instruct(sign, t, stance)
}

func (r *reader) instruct(sign concept, t *term, stance skill.Stance) {
	if r.grammar.isRule(sign) {
		r.place(t.start, stance).Instruct(r.grammar.signs[sign], skill.Value{})
	}
}

// sighted reports whether one of the last sentences had a sign that counts alone.
func (r *reader) sighted() bool {
	return slices.ContainsFunc(r.recent, func(s sighting) bool {
		return r.count-s.sentence <= memorySpan && r.grammar.isRule(s.sign)
	})
}
