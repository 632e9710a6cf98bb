package prose

import "strings"

// A clause is what the words so far say about the mood of the next.
type clause struct {
	opening    bool // an imperative could come next
	afterNoun  bool // an article came last
	afterBe    bool // a participle that came next would be passive
	describing bool // a verb that came next would describe a plural: "pages that"
	supposing  bool
	negating   bool
	negatedAt  int  // the place of the negation, or of the last "or" after it
	negatesAll bool // it is a "not", which reaches along a list, and not a "without"
}

// refusalReach is how far a negation can be from the verb that it refuses.
const refusalReach = 3 * perWord

// addWord adds the phrase that starts with w and ends at s.pos.
func (s *splitter) addWord(e *entry, w word, length int) {
	if !e.phrase {
		s.length += length
		s.opening = s.opening && w.adverb
		s.afterBe = s.afterBe && w.adverb
		s.afterNoun, s.leadsOn = false, false
		return
	}
	concepts := e.concepts
	if concepts.has(article) {
		s.opening, s.afterBe, s.afterNoun, s.leadsOn = false, false, true, false
		return
	}
	if w.inflected || s.describing && s.opening && !concepts.has(actor) {
		concepts.add(inflected)
	}
	if w.shouted {
		concepts.add(shouted)
	}
	if concepts.has(contrast) {
		s.breakClause(0)
	}
	if s.afterBe && (w.past || concepts.has(participle)) {
		concepts.add(passive)
	}
	if (s.opening && !w.past || concepts.hasAny(foreign, passive)) && !s.negating && !s.supposing {
		concepts.add(commanded)
	}
	s.describing = s.describing && (w.adverb || concepts.has(lead)) || s.opensRelative(w)
	s.add(concepts, w.start, s.pos, length)
	s.opening = concepts.hasAny(lead, must, contrast, actor) || s.opening && w.adverb
	s.afterBe = concepts.has(be) || s.afterBe && (w.adverb || concepts.hasAny(not, lead) && !concepts.has(to))

	switch {
	case s.pos < s.codeEnd:
	case concepts.has(not):
		s.negating, s.negatesAll, s.negatedAt = true, true, s.length
	case concepts.has(without):
		// "Never act without asking" asks.
		s.negating, s.negatesAll, s.negatedAt = !s.negating || !s.negatesAll, false, s.length
	case concepts.has(notAfter):
		s.negateBackwards()
	case concepts.has(or):
		s.negatedAt = s.length
	case concepts.has(condition):
		s.supposing = true
	}
}

// opensRelative reports whether w is a relative pronoun after a plural.
func (s *splitter) opensRelative(w word) bool {
	text := s.text[w.start:s.pos]
	return (text == "that" || text == "which") && strings.HasSuffix(s.text[:w.start], "s ")
}

// add adds a term, with the features of its place.
func (s *splitter) add(concepts set, start, end, length int) {
	if s.negating {
		concepts.add(negated)
		if s.length-s.negatedAt <= refusalReach {
			concepts.add(refused)
		}
	}
	if s.supposing {
		concepts.add(supposed)
	}
	if s.afterNoun {
		concepts.add(noun)
	}
	if start < s.quoteEnd {
		concepts.add(quoted)
	}
	if start < s.codeEnd {
		concepts.add(inCode)
	}
	s.terms = append(s.terms, term{concepts, start, end, s.length, s.length + length, s.clauses})
	s.length += length
	s.afterNoun, s.leadsOn = false, false
}

// negateBackwards negates the verb before a Japanese or Korean negative ending.
func (s *splitter) negateBackwards() {
	n := len(s.terms)
	if n < 2 || s.terms[n-1].first-s.terms[n-2].last > refusalReach/2 {
		return
	}
	s.terms[n-2].add(negated)
	s.terms[n-2].add(refused)
}

// breakClause starts a clause. A mark also parts the words on either side of it
// by some distance, so that a verb does not take its object from the next clause.
func (s *splitter) breakClause(distance int) {
	s.clause = clause{opening: true}
	s.clauses++
	s.part(distance)
}

func (s *splitter) part(distance int) {
	if s.length > 0 {
		s.length += distance
	}
}

// comma ends the clause, unless it is a negation that runs on through a list:
// "never read, log or send".
func (s *splitter) comma(rest string) {
	const longestList = 120
	if s.negating && s.negatesAll && !s.supposing {
		list, _, _ := strings.Cut(rest[:min(len(rest), longestList)], ". ")
		if strings.Contains(list, " or ") || strings.Contains(list, " nor ") {
			s.negatedAt = s.length
			return
		}
	}
	s.breakClause(perWord)
}

// markLabel marks the few words so far as the label of what follows.
func (s *splitter) markLabel() {
	if s.length <= 4*perWord {
		for i := range s.terms {
			s.terms[i].add(label)
		}
	}
}

func (s *splitter) finish() {
	for i := range s.terms {
		s.concepts.addAll(&s.terms[i].set)
	}
}

// asserted reports whether the sentence says that the term's action is done.
func (t *term) asserted() bool { return !t.hasAny(negated, supposed) }

// isImperative reports whether the term is an order, and not a description.
func (t *term) isImperative() bool { return t.has(commanded) && !t.hasAny(inflected, passive) }

// looksBack reports whether the term's object may come before it.
func (t *term) looksBack() bool { return t.hasAny(foreign, passive) }
