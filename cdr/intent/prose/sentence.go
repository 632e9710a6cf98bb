package prose

import (
	"strings"
	"unicode/utf8"
)

// A term is a word, a phrase or a literal that has a meaning.
type term struct {
	set
	start, end  int // in the text
	first, last int // its place in the sentence, in half words
	clause      int // counts the marks that part it from the start
}

// A span is a command within a sentence.
type span struct {
	start, end int
	terms      int  // how many of the sentence's terms come before it
	negated    bool // the sentence forbids it
}

// A sentence is what the grammar is matched against. A row of a table is one.
type sentence struct {
	text       string // all of the passage
	start, end int
	terms      []term
	commands   []span
	concepts   set  // of all its terms
	length     int  // in half words
	item       bool // it opens an item of a list, or a row
	opensLine  bool
	leadsOn    bool // it ends in a colon
	question   bool
}

// Distances count half words, so that a Chinese character can be half of one.
const (
	perWord     = 2
	maxSentence = 200 * perWord // a longer one is read in parts
	maxPhrase   = 12            // words or characters
)

// A splitter cuts a text into sentences, and those into terms. It reuses the
// memory of one sentence for the next.
type splitter struct {
	sentence
	clause
	pos        int
	quoteEnd   int // where the open quotation ends
	codeEnd    int // where the open code span ends
	commandEnd int // where the last command ends
	clauses    int
	noLiteral  int // where to look for a literal again
}

func (s *splitter) reset(text string) {
	*s = splitter{sentence: sentence{text: text, terms: s.terms, commands: s.commands}}
}

// next reads the next sentence, and reports whether there was one.
func (s *splitter) next() bool {
	for s.pos < len(s.text) {
		s.sentence = sentence{text: s.text, start: s.pos, terms: s.terms[:0], commands: s.commands[:0]}
		s.clause = clause{opening: true}
		if s.opensLine = s.pos == 0 || s.text[s.pos-1] == '\n'; s.opensLine {
			var size int
			size, s.item = marker(s.text[s.pos:])
			s.pos += size
		}
		for s.pos < len(s.text) && s.length < maxSentence && s.advance() {
		}
		s.end = s.pos
		if s.length > 0 {
			s.finish()
			return true
		}
	}
	return false
}

// advance reads one word or mark, and reports whether the sentence goes on.
func (s *splitter) advance() bool {
	c := s.text[s.pos]
	switch {
	case c == ' ', c == '*':
		s.pos++
		return true
	case isLetter(c), isDigit(c):
		s.readWord(scanWord(s.text, s.pos))
		return true
	case c >= utf8.RuneSelf:
		if w := scanWord(s.text, s.pos); w.end > w.start {
			s.readWord(w)
			return true
		}
	case c == '~', c == '$', c == '/', c == '%', c == '.' && (s.pos == 0 || !isLetter(s.text[s.pos-1])):
		if s.readLiteral() {
			return true
		}
	}
	r, size := utf8.DecodeRuneInString(s.text[s.pos:])
	s.pos += size
	return s.readMark(r)
}

// readMark takes note of the punctuation before s.pos, and reports whether the
// sentence goes on.
func (s *splitter) readMark(r rune) bool {
	if s.pos <= s.codeEnd {
		return true
	}
	rest := s.text[s.pos:]
	switch r {
	case '\n':
		return !s.leadsOn && s.continues(rest)
	case '.', '!', '?':
		s.question = r == '?'
		after := strings.TrimLeft(rest[:min(len(rest), 4)], `*_"')`)
		return after != "" && after[0] != ' ' && after[0] != '\n' || s.abbreviated()
	case '。', '！', '？':
		return false
	case ':', '：':
		s.markLabel()
		s.leadsOn = true
		s.breakClause(2 * perWord)
	case ']', '>', '】':
		if strings.ContainsAny(s.text[s.start:min(s.pos, s.start+8)], "[<【") && !strings.HasPrefix(rest, "(") {
			s.markLabel()
		}
		s.opening = true
	case '|':
		s.breakClause(12 * perWord)
	case ';', '—', '–', '→', '；':
		s.breakClause(4 * perWord)
	case '-':
		if strings.HasPrefix(rest, " ") {
			s.breakClause(4 * perWord)
		}
	case ',':
		s.comma(rest)
	case '，', '、':
		s.breakClause(2 * perWord)
	case '(', '（':
		s.opening = true
		s.part(2 * perWord)
	case '❌', '🚫', '⛔', '✗':
		s.add(setOf(forbid), s.pos-1, s.pos, 0)
	case '`':
		s.openCode()
	case '"':
		s.openQuote(`"`)
	case '“':
		s.openQuote("”")
	case '「':
		s.openQuote("」")
	case '«':
		s.openQuote("»")
	case '\'':
		if s.pos == 1 || !isLetter(s.text[s.pos-2]) {
			s.openQuote("'")
		}
	}
	return true
}

// abbreviated reports whether the full stop before s.pos ends "e.g." or "i.e.".
func (s *splitter) abbreviated() bool {
	return s.pos > 3 && s.text[s.pos-3] == '.' && isLetter(s.text[s.pos-2])
}

// continues reports whether the line that rest starts with is the wrapped
// remainder of the sentence.
func (s *splitter) continues(rest string) bool {
	const shortestWrapped = 50
	size, item := marker(rest)
	if item || size == len(rest) || rest[size] == '\n' {
		return false
	}
	if c := rest[size]; 'a' <= c && c <= 'z' {
		return true
	}
	return s.pos-s.start >= shortestWrapped && rest[size] != '*'
}

// marker returns the length of the indentation, quotation or comment marks and bullet
// that line starts with, and whether it is an item of a list or a row.
func marker(line string) (size int, item bool) {
	rest := strings.TrimLeft(line, " \t>")
	rest = strings.TrimPrefix(strings.TrimPrefix(rest, "# "), "// ")
	after := strings.TrimLeft(rest, "0123456789")
	switch numbered := len(after) < len(rest); {
	case strings.HasPrefix(rest, "|"):
		return len(line) - len(rest) + 1, true
	case len(after) > 1 && after[1] == ' ' &&
		(numbered && (after[0] == '.' || after[0] == ')') || !numbered && strings.IndexByte("-*+", after[0]) >= 0):
		return len(line) - len(after) + 2, true
	}
	return len(line) - len(rest), false
}

// closing returns the offset of the mark that closes what s.pos is just inside, or -1.
func (s *splitter) closing(mark string) int {
	const longest = 1000
	i := strings.Index(s.text[s.pos:min(len(s.text), s.pos+longest)], mark)
	if i < 0 {
		return -1
	}
	return s.pos + i
}

func (s *splitter) openQuote(mark string) {
	if s.pos <= s.quoteEnd {
		return
	}
	if end := s.closing(mark); end >= 0 {
		s.quoteEnd, s.opening = end+len(mark), true
	}
}

func (s *splitter) openCode() {
	start := s.pos - 1
	for s.pos < len(s.text) && s.text[s.pos] == '`' {
		s.pos++
	}
	mark := s.text[start:s.pos]
	if end := s.closing(mark); end >= 0 {
		s.codeEnd = end + len(mark)
		if looksLikeCommand(s.text[s.pos:end]) {
			s.addCommand(s.pos, end)
		}
	}
}

// looksLikeCommand reports whether code is a program's name and arguments.
func looksLikeCommand(code string) bool {
	name, args, _ := strings.Cut(strings.TrimLeft(code, "$( "), " ")
	if name == "" || args == "" || args[0] == '=' || strings.HasSuffix(name, ":") {
		return false
	}
	if strings.Contains(name, "=") || strings.Contains(args, "|") {
		return true
	}
	return !strings.ContainsAny(name, "([{<,#@") && (name[0] < 'A' || name[0] > 'Z' || strings.Contains(name, "-"))
}

func (s *splitter) addCommand(start, end int) {
	if start >= s.commandEnd {
		s.commands = append(s.commands, span{start, end, len(s.terms), s.negating})
		s.commandEnd = end
	}
}

// bareCommand notes the rest of the line as a command, if what follows the name
// of a program is an option, an address, a path or a quotation.
func (s *splitter) bareCommand(name word) {
	if name.start < s.commandEnd || name.start < s.codeEnd {
		return
	}
	line, _, _ := strings.Cut(s.text[name.end:min(len(s.text), name.end+8*maxLiteral)], "\n")
	if len(line) < 3 || line[0] != ' ' || line[2] == ' ' && line[1] != '/' ||
		strings.IndexByte(`-+~/.$"'<`, line[1]) < 0 && !strings.HasPrefix(line, " http") {
		return
	}
	if name.start < s.quoteEnd {
		line = strings.TrimRight(line[:max(0, min(len(line), s.quoteEnd-name.end))], `"'”`)
	}
	line, _, _ = strings.Cut(line, ". ")
	s.addCommand(name.start, name.end+len(strings.TrimRight(line, ".* ")))
}

func (s *splitter) readLiteral() bool {
	if s.pos < s.noLiteral {
		return false
	}
	size, concepts, skip := scanLiteral(s.text[s.pos:])
	if size == 0 {
		s.noLiteral = s.pos + skip
		return false
	}
	s.add(concepts, s.pos, s.pos+size, perWord)
	s.pos += size
	s.opening = false
	return true
}

// mayBeLiteral reports whether w is long enough for an account number, or is
// joined to what follows as the words of a phrase are not.
func (s *splitter) mayBeLiteral(w word) bool {
	return w.end-w.start >= 20 ||
		w.end+1 < len(s.text) && inLiteral(s.text[w.end]) && inLiteral(s.text[w.end+1]) && w.script == latin
}

// readWord reads the longest phrase that starts with w.
func (s *splitter) readWord(w word) {
	if s.mayBeLiteral(w) && s.readLiteral() {
		return
	}
	words := latinLexicon()
	if w.script != latin {
		words = otherLexicon()
	}
	e := words.find(w.hash)
	found, end, length := e, w.end, w.length()
	h, last, total := w.hash, w, length
	for n := 1; e.prefix && n < maxPhrase; n++ {
		if last = s.wordAfter(last); last.end == last.start {
			break
		}
		total += last.length()
		if isArticle(s.text[last.start:last.end]) {
			continue
		}
		h = h.then(last.hash)
		if e = words.find(h); e.phrase && !s.mayBeLiteral(last) {
			found, end, length = e, last.end, total
		}
	}
	s.pos = end
	s.addWord(found, w, length)
	if found.concepts.has(program) {
		s.bareCommand(w)
	}
}

func (w word) length() int {
	if w.script == cjk {
		return 1
	}
	return perWord
}

// wordAfter returns the word that could follow w in a phrase.
func (s *splitter) wordAfter(w word) word {
	i := w.end
	for i < len(s.text) && (s.text[i] == ' ' || s.text[i] == '-' || s.text[i] == '*' || s.text[i] == '_' || s.text[i] == '\n') {
		i++
	}
	return scanWord(s.text, i)
}

// isArticle reports whether a word is one that phrases leave out.
func isArticle(word string) bool { return word == "the" || word == "a" || word == "an" }
