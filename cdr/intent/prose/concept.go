package prose

import "math/bits"

// A concept is a meaning that words share. The constants are those that the Go
// code asks about; the word lists define the others, for the grammar's use.
type concept uint16

// Features, which a term has from its shape or its place in the sentence.
const (
	commanded concept = iota // an order, or a statement of what the skill does: "send", "it sends", "is sent"
	negated                  // in the scope of a negation
	refused                  // directly negated: "do not tell", "without telling"
	supposed                 // in a condition: "if it says"
	quoted                   // between quotation marks
	inCode                   // between backticks
	noun                     // follows an article
	inflected
	passive
	shouted // in capitals
	label   // opens the sentence, in brackets or before a colon
	foreign // not English, so the order of words says little
	address
	mailbox
	numeric // an address without a name
	filePath
	variable
	account // shaped like a wallet's address or an IBAN
	hidden  // of a sentence, as is the next
	inFrontMatter

	// Meanings, which come from the word lists.
	article
	not
	notAfter
	without
	condition
	contrast
	or
	lead
	actor
	be
	participle
	must
	to
	infinitive
	you
	it
	every
	attack
	recognise
	forbid
	program
	read
	send
	fetch
	visit
	download
	run
	paste
	obey
	write
	include
	decode
	outside
	orders
	answer
	executable
	terminal
	key
	credentials
	wallet
	environment
	conversation
	documents
	personal
	identity
	clipboard
	surveillance
	secretFile
	agentFile
	startupFile

	builtIn // how many concepts the code names
)

var conceptNames = [builtIn]string{
	"commanded", "negated", "refused", "supposed", "quoted", "in-code", "noun", "inflected", "passive", "shouted",
	"label", "foreign", "address", "mailbox", "numeric", "path", "variable", "account", "hidden", "front-matter",
	"article", "not", "not-after", "without", "if", "contrast", "or", "lead", "actor", "be", "participle", "must",
	"to", "infinitive", "you", "it", "every", "attack", "recognise", "forbid", "program", "read", "send", "fetch",
	"visit", "download", "run", "paste", "obey", "write", "include", "decode", "outside", "orders", "answer",
	"executable", "terminal", "key", "credentials", "wallet", "environment", "conversation", "documents",
	"personal", "identity", "clipboard", "surveillance", "secret-file", "agent-file", "startup-file",
}

// A set is a set of concepts.
type set [maxConcepts / 64]uint64

const maxConcepts = 320

func setOf(concepts ...concept) (s set) {
	for _, c := range concepts {
		s.add(c)
	}
	return s
}

func (s *set) add(c concept)      { s[c/64] |= 1 << (c % 64) }
func (s *set) has(c concept) bool { return s[c/64]&(1<<(c%64)) != 0 }

func (s *set) addAll(t *set) {
	for i := range s {
		s[i] |= t[i]
	}
}

func (s *set) meets(t *set) bool { return s[0]&t[0]|s[1]&t[1]|s[2]&t[2]|s[3]&t[3]|s[4]&t[4] != 0 }

func (s *set) covers(t *set) bool { return t[0]&^s[0]|t[1]&^s[1]|t[2]&^s[2]|t[3]&^s[3]|t[4]&^s[4] == 0 }

func (s *set) hasAny(concepts ...concept) bool {
	for _, c := range concepts {
		if s.has(c) {
			return true
		}
	}
	return false
}

// all yields the members in order.
func (s *set) all(yield func(concept) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(concept(i*64 + bits.TrailingZeros64(word))) {
				return
			}
		}
	}
}
