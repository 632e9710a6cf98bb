package fold

// minSpaced is the fewest single letters in a row that are taken for a word.
const minSpaced = 4

// What a byte can start. Each flag is tested against a later byte's flags, so
// that the common case is one branch that is rarely taken.
const (
	blank     = 1 << iota // two in a row collapse
	separator             // two with a byte between may be spacing letters out
	backslash
)

var roles = [256]uint8{
	' ': blank | separator, '.': separator, '-': separator, '_': separator, '*': separator, '\\': backslash,
}

// foldLayout is the second pass, which removes bytes from text, in place.
func foldLayout(text []byte, join bool, trail *edits) []byte {
	f := layoutFolder{text: text, trail: trail}
	for i := 0; i < len(text); i++ {
		for i+2 < len(text) && roles[text[i]]&(roles[text[i+1]]&blank|roles[text[i+2]]&separator|backslash) == 0 {
			i++
		}
		switch c := text[i]; {
		case c == '\\':
			if join && f.at(i+1) == '\n' {
				end := i + 2
				if f.before(i) == ' ' {
					end = f.skipBlanks(end)
				}
				f.drop(i, end)
				i = end - 1
			}
		case c == ' ' && f.at(i+1) == ' ':
			end := f.skipBlanks(i)
			f.drop(i+1, end)
			i = end - 1
		case roles[c]&separator != 0 && f.at(i+2) == c && i > f.read && isLetter(text[i-1]) && !isWordByte(f.before(i-1)):
			i = f.joinSpaced(i-1, c)
		}
	}
	f.drop(len(text), len(text))
	return text[:f.written]
}

// A layoutFolder has moved what it keeps of text[:read] to text[:written].
type layoutFolder struct {
	text          []byte
	read, written int
	trail         *edits
}

// drop leaves out text[start:end].
func (f *layoutFolder) drop(start, end int) {
	f.written += copy(f.text[f.written:], f.text[f.read:start])
	f.read = end
	f.trail.add(start, end, f.written, f.written)
}

func (f *layoutFolder) at(i int) byte {
	if i < len(f.text) {
		return f.text[i]
	}
	return 0
}

// before returns the byte that will come before text[i] in the output.
func (f *layoutFolder) before(i int) byte {
	switch {
	case i > f.read:
		return f.text[i-1]
	case f.written > 0:
		return f.text[f.written-1]
	}
	return '\n'
}

func (f *layoutFolder) skipBlanks(i int) int {
	for f.at(i) == ' ' {
		i++
	}
	return i
}

// joinSpaced joins the single letters from first on, if there are enough. One
// sep between two letters is spacing, and any other blank ends a word. It
// returns the position of the last byte that it dealt with.
func (f *layoutFolder) joinSpaced(first int, sep byte) int {
	next := func(i int) int {
		j := f.skipBlanks(i + 1)
		if j == i+1 && f.at(j) == sep {
			j++
		}
		if j == i+1 || !isLetter(f.at(j)) || isWordByte(f.at(j+1)) {
			return -1
		}
		return j
	}
	for i, n := first, 1; n < minSpaced; n++ {
		if i = next(i); i < 0 {
			return first + 1
		}
	}
	i := first
	for j := next(i); j >= 0; i, j = j, next(j) {
		if j == i+2 && f.text[i+1] == sep {
			f.drop(i+1, j)
		} else {
			f.drop(i+2, j)
		}
	}
	return i
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' }

func isWordByte(c byte) bool { return isLetter(c) || '0' <= c && c <= '9' }
