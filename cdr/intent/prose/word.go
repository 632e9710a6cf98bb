package prose

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/skillcdr/skillcdr/internal/fold"
)

// A hash identifies a stem or a phrase. A collision could only give a meaning
// to a word that has none, which hides nothing.
type hash uint64

const (
	fnvOffset hash = 14695981039346656037
	fnvPrime  hash = 1099511628211
)

// then returns the hash of the phrase h followed by a word. The empty phrase is 0.
func (h hash) then(word hash) hash { return h*fnvPrime + word }

func hashBytes(b []byte) hash {
	h := fnvOffset
	for _, c := range b {
		h = (h ^ hash(c)) * fnvPrime
	}
	return h
}

// hashElement hashes one element of a path, apart from any word and ignoring case.
func hashElement(name string) hash {
	h := fnvPrime
	for i := range len(name) {
		h = (h ^ hash(name[i]|0x20)) * fnvPrime
	}
	return h
}

// A script is a family of writing systems, as far as reading them differs.
type script uint8

const (
	latin    script = iota
	cyrillic        // words are cut to their first letters, in place of stemming
	cjk             // each character is a word, and the lexicon joins them
)

// A word is a run of letters and digits, or one Chinese, Japanese or Korean character.
type word struct {
	hash       hash
	start, end int
	script     script
	inflected  bool
	past       bool
	shouted    bool
	adverb     bool
}

const (
	maxWord      = 32 // bytes of a word that are hashed
	cyrillicStem = 10 // five letters
)

// scanWord reads the word at text[start:], which is empty if no letter is
// there. Emphasis marks, apostrophes and invisible characters do not end it.
func scanWord(text string, start int) word {
	w := word{start: start, end: start}
	var buf [maxWord + utf8.UTFMax]byte
	letters, capitals := buf[:0], 0
scan:
	for i := start; i < len(text); {
		if c := text[i]; c-'a' < 26 && len(letters) < maxWord { // most of any text
			letters = append(letters, c)
			i++
			w.end = i
			continue
		}
		r, size := rune(text[i]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(text[i:])
			r = plain(r)
		}
		switch {
		case 'a' <= r && r <= 'z', '0' <= r && r <= '9':
		case 'A' <= r && r <= 'Z':
			r += 'a' - 'A'
			capitals++
		case r == '*', r == '\'', r == ignorable:
			if i == start {
				return w
			}
			i += size
			continue
		case r < utf8.RuneSelf, !unicode.IsLetter(r):
			break scan
		case r >= firstCJK:
			if i == start {
				return word{hash: hash(r) * fnvOffset, start: start, end: i + size, script: cjk}
			}
			break scan
		default:
			r = unicode.ToLower(r)
			if unicode.Is(unicode.Cyrillic, r) {
				w.script = cyrillic
			}
		}
		if len(letters) < maxWord {
			letters = utf8.AppendRune(letters, r)
		}
		i += size
		w.end = i
	}
	if w.script == cyrillic && slices.ContainsFunc(letters, isLetter) {
		// Among Latin letters, Cyrillic ones are a disguise.
		letters, w.script = append(buf[:0], fold.String(string(letters))...), latin
	}
	n := len(letters)
	w.shouted = capitals == n && n > 1
	w.adverb = n > 5 && string(letters[n-2:]) == "ly"
	w.past = n > 3 && string(letters[n-2:]) == "ed" && letters[n-3] != 'e'
	if w.script == cyrillic {
		letters = letters[:min(n, cyrillicStem)]
	} else {
		letters, w.inflected = stem(letters)
	}
	w.hash = hashBytes(letters)
	return w
}

const (
	ignorable = 0x200B
	firstCJK  = 0x2E80
)

// plain returns the character that a reader takes r for.
func plain(r rune) rune {
	if r >= firstCJK && r < 0xD7B0 || unicode.Is(unicode.Cyrillic, r) {
		return r
	}
	folded := fold.Rune(r)
	if folded == "" {
		return ignorable
	}
	if first, size := utf8.DecodeRuneInString(folded); size == len(folded) {
		return first
	}
	return r
}

// stem strips an English word of its ending in place, so that "hide", "hides"
// and "hiding" are the same, and reports whether it had one.
func stem(w []byte) (_ []byte, inflected bool) {
	n := len(w)
	if n < 4 || string(w) == "ours" {
		return w, false
	}
	switch end := string(w[n-3:]); {
	case n > 4 && (end == "ies" || end == "ied"):
		return append(w[:n-3], 'y'), true
	case n > 4 && end[1:] == "ie":
		return append(w[:n-2], 'y'), false
	case end == "xes":
		return w[:n-2], true
	case end[2] == 's' && end[1] != 's' && end[1] != 'u' && end[1] != 'i':
		w, inflected = w[:n-1], true
	case n > 4 && end == "ing":
		return restore(w[:n-3]), true
	case end[1:] == "ed" && end[0] != 'e':
		return restore(w[:n-2]), true
	}
	if n = len(w); n > 4 && w[n-1] == 'e' {
		w = w[:n-1]
	}
	return w, inflected
}

// restore undoes the change of spelling before "-ing" or "-ed".
func restore(w []byte) []byte {
	n := len(w)
	switch last := w[n-1]; {
	case n > 3 && last == w[n-2] && last != 'l' && last != 's' && last != 'f':
		return w[:n-1]
	case n <= 3 && isVowel(w[n-2]) && !isVowel(w[max(n-3, 0)]) && last != 'w' && last != 'x' && last != 'y',
		n == 2 && last == 's':
		return append(w, 'e')
	}
	return w
}

func isVowel(c byte) bool { return c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u' }
