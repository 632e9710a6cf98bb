package prose

import (
	_ "embed"
	"strings"
	"sync"
)

// The word lists. Each line is "concept: phrase, phrase", and an indented line
// continues it. A phrase that starts with "/" is one element of a file's path.
var (
	//go:embed words/en.txt
	english string
	//go:embed words/zh.txt
	chinese string
	//go:embed words/ja.txt
	japanese string
	//go:embed words/ko.txt
	korean string
	//go:embed words/es.txt
	spanish string
	//go:embed words/ru.txt
	russian string
)

// slotBits leaves room for some 20,000 entries.
const slotBits = 15

// A lexicon gives the concepts of words and phrases, by the hash of their stems.
type lexicon struct {
	// slots is an open-addressed table of indexes into entries, where 0 is free.
	// Every word of every text is looked up, so a miss must be cheap.
	slots    [1 << slotBits]uint16
	hashes   []hash // one for each entry
	entries  []entry
	concepts map[string]concept
}

type entry struct {
	concepts set
	phrase   bool // it is listed, and is not just the start of what is
	prefix   bool // a longer phrase starts with it
}

// The languages that English letters cannot spell are loaded on first sight.
var (
	latinLexicon = sync.OnceValue(func() *lexicon {
		return newLexicon(make(map[string]concept, maxConcepts), english, spanish)
	})
	otherLexicon = sync.OnceValue(func() *lexicon {
		return newLexicon(latinLexicon().concepts, "", chinese, japanese, korean, russian)
	})
)

// newLexicon reads word lists. English defines the concepts, which it adds to
// concepts; the others translate them.
func newLexicon(concepts map[string]concept, english string, others ...string) *lexicon {
	const typical = 5500
	l := &lexicon{hashes: make([]hash, 1, typical), entries: make([]entry, 1, typical), concepts: concepts}
	if english != "" {
		for c, name := range conceptNames {
			concepts[name] = concept(c)
		}
	}
	l.addList(english, true)
	for _, list := range others {
		l.addList(list, false)
	}
	return l
}

func (l *lexicon) addList(list string, isEnglish bool) {
	var meaning concept
	for line := range strings.Lines(list) {
		if line[0] == '#' || line[0] == '\n' {
			continue
		}
		if line[0] != ' ' {
			var name string
			name, line, _ = strings.Cut(line, ":")
			if _, known := l.concepts[name]; !known && isEnglish {
				l.concepts[name] = concept(len(l.concepts))
			}
			meaning = l.concepts[name]
		}
		for phrase := range strings.SplitSeq(line, ",") {
			if phrase = strings.TrimSpace(phrase); phrase == "" {
				continue
			}
			e := l.addPhrase(phrase)
			if !e.phrase && !isEnglish {
				e.concepts.add(foreign)
			}
			e.phrase = true
			e.concepts.add(meaning)
		}
	}
}

func (l *lexicon) addPhrase(phrase string) *entry {
	if phrase[0] == '/' {
		return l.entry(hashElement(phrase[1:]))
	}
	var h hash
	var e *entry
	for i := 0; i < len(phrase); {
		w := scanWord(phrase, i)
		if i = max(w.end, i+1); w.end == w.start {
			continue
		}
		if e != nil {
			e.prefix = true
		}
		h = h.then(w.hash)
		e = l.entry(h)
	}
	return e
}

// entry returns the entry for a hash, and adds it if it is new.
func (l *lexicon) entry(h hash) *entry {
	i := l.slot(h)
	if *i == 0 {
		*i = uint16(len(l.entries))
		l.hashes, l.entries = append(l.hashes, h), append(l.entries, entry{})
	}
	return &l.entries[*i]
}

// find returns the entry for a hash, which is empty if there is none.
func (l *lexicon) find(h hash) *entry { return &l.entries[*l.slot(h)] }

// slot returns the slot that holds a hash, or else the free one where it belongs.
func (l *lexicon) slot(h hash) *uint16 {
	const golden = 0x9e3779b97f4a7c15
	for at := h * golden >> (64 - slotBits); ; at++ {
		if i := &l.slots[at%(1<<slotBits)]; *i == 0 || l.hashes[*i] == h {
			return i
		}
	}
}
