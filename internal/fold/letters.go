package fold

import (
	"encoding/binary"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/skillcdr/skillcdr/internal/invisible"
)

// Rune returns r folded as it would be in a word of its own script.
func Rune(r rune) string {
	f := letterFolder{in: string(r), lineEnd: utf8.UTFMax, nativeLine: true}
	return string(f.run())
}

// foldLetters is the first pass, which folds each character.
func foldLetters(s string, trail *edits) []byte {
	f := letterFolder{in: s, out: make([]byte, 0, len(s)), trail: trail}
	return f.run()
}

type letterFolder struct {
	in    string
	out   []byte
	trail *edits

	// What is known of the current word and line, and where they end.
	wordEnd, lineEnd      int
	latinWord, nativeLine bool
}

func (f *letterFolder) run() []byte {
	for i := 0; i < len(f.in); {
		if i += f.appendPrintable(f.in[i:]); i == len(f.in) {
			break
		}
		to := len(f.out)
		size := f.appendOther(i)
		if len(f.out)-to != size {
			f.trail.add(i, i+size, to, len(f.out))
		}
		i += size
	}
	return f.out
}

// appendPrintable folds the printable ASCII at the start of s, eight bytes at
// a time where it can, and returns its length.
func (f *letterFolder) appendPrintable(s string) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	out, i := f.out, 0
	for ; i+8 <= len(s); i += 8 {
		w := binary.LittleEndian.Uint64([]byte(s[i : i+8]))
		if (w|(w-' '*ones)|(w+ones))&tops != 0 {
			break
		}
		capitals := (w + (0x80-'A')*ones) &^ (w + (0x7f-'Z')*ones) & tops
		out = binary.LittleEndian.AppendUint64(out, w|capitals>>2)
	}
	for ; i < len(s) && ' ' <= s[i] && s[i] <= '~'; i++ {
		out = append(out, byte(unicode.ToLower(rune(s[i]))))
	}
	f.out = out
	return i
}

// appendOther folds the character at i, and returns its length.
func (f *letterFolder) appendOther(i int) int {
	r, size := utf8.DecodeRuneInString(f.in[i:])
	switch {
	case r == '\n', 0x4e00 <= r && r <= 0x9fff, 0xac00 <= r && r <= 0xd7a3, 0x2500 <= r && r <= 0x259f:
		// Ideographs, Hangul and box drawing are most of what is not ASCII.
		f.out = append(f.out, f.in[i:i+size]...)
	case 'А' <= r && r <= 'я' && !strings.HasPrefix(f.in[i+size:], "\xcc"): // Russian, with no combining mark
		if c, ok := imitates(r); ok && f.amongLatin(i) {
			f.out = append(f.out, c)
		} else {
			f.out = utf8.AppendRune(f.out, unicode.ToLower(r))
		}
	case r == '\r' && strings.HasPrefix(f.in[i+1:], "\n"):
	case unicode.IsSpace(r), r == '\u2800':
		f.out = append(f.out, ' ')
	case r == utf8.RuneError, r < utf8.RuneSelf, invisible.KindOf(r) != invisible.Visible:
	case unicode.IsMark(r) && len(f.out) > 0 && f.out[len(f.out)-1] < utf8.RuneSelf:
	default:
		return f.appendVisible(i, r, size)
	}
	return size
}

func (f *letterFolder) appendVisible(i int, r rune, size int) int {
	if c, ok := plain(r); ok {
		f.out = append(f.out, c)
		return size
	}
	parts := norm.NFKD.PropertiesString(f.in[i:]).Decomposition()
	if len(parts) > 0 && parts[0] < utf8.RuneSelf {
		for _, part := range string(parts) {
			if !unicode.IsMark(part) {
				f.out = utf8.AppendRune(f.out, unicode.ToLower(part))
			}
		}
		return size
	}
	if len(parts) > 0 {
		r, _ = utf8.DecodeRune(parts)
	}
	if c, ok := imitates(r); ok && f.amongLatin(i) {
		f.out = append(f.out, c)
		return size
	}
	// Marks and jamo that follow compose with this character.
	cluster := f.in[i : i+max(size, norm.NFKC.NextBoundaryInString(f.in[i:], true))]
	if len(cluster) == size && len(parts) == 0 {
		f.out = utf8.AppendRune(f.out, unicode.ToLower(r))
		return size
	}
	for _, part := range norm.NFKC.String(cluster) {
		if invisible.KindOf(part) == invisible.Visible {
			f.out = utf8.AppendRune(f.out, unicode.ToLower(part))
		}
	}
	return len(cluster)
}

// amongLatin reports whether the look-alike letter at i is meant to be read as
// Latin: its word has Latin letters, or its line has no letter that only its
// own script has.
func (f *letterFolder) amongLatin(i int) bool {
	if i >= f.lineEnd {
		line, _, _ := strings.Cut(f.in[i:], "\n")
		f.lineEnd = i + len(line)
		f.nativeLine = strings.ContainsFunc(f.in[strings.LastIndexByte(f.in[:i], '\n')+1:f.lineEnd], isNative)
	}
	if f.nativeLine && i >= f.wordEnd {
		start := len(strings.TrimRightFunc(f.in[:i], inWord))
		f.wordEnd = len(f.in) - len(strings.TrimLeftFunc(f.in[i:], inWord))
		f.latinWord = strings.ContainsFunc(f.in[start:f.wordEnd], func(r rune) bool { return r < utf8.RuneSelf })
	}
	return !f.nativeLine || f.latinWord
}

func inWord(r rune) bool {
	return unicode.IsLetter(r) || r >= utf8.RuneSelf && (unicode.IsMark(r) || invisible.KindOf(r) != invisible.Visible)
}

func isNative(r rune) bool {
	if r < 'Ͱ' || r > '֏' { // Greek, Cyrillic and Armenian
		return false
	}
	_, ok := imitates(r)
	return !ok
}

// plain returns the ASCII form of a sign or Latin letter that NFKD leaves alone.
func plain(r rune) (byte, bool) {
	for _, first := range [...]rune{'🅐', '🅰', '🇦'} {
		if first <= r && r < first+26 {
			return 'a' + byte(r-first), true
		}
	}
	if r > 0x3000 && (r < 0xa730 || r > 0xa7af) {
		return 0, false
	}
	return lookUp(r, "‘'’'‛'ʼ'′'“\"”\"„\"‐-‑-‒-–-—-−-⁄/∕/∣|"+
		"ıiȷjłlŁløoØođdĐdħhɑaɡgɩiɨiƅbǀl"+
		"ᴀaʙbᴄcᴅdᴇeꜰfɢgʜhɪiᴊjᴋkʟlᴍmɴnᴏoᴘpꞯqʀrꜱsᴛtᴜuᴠvᴡwʏyᴢz")
}

// imitates returns the Latin letter that a letter of another script looks like.
func imitates(r rune) (byte, bool) {
	if r < 'Ͱ' || r > 'Ᏼ' {
		return 0, false
	}
	return lookUp(r, "аaсcԁdеeһhіiјjкkӏlоoрpԛqѕsѵvԝwхxуyүy"+ // Cyrillic
		"АaВbСcЕeНhІiЈjКkМmОoРpЅsТtХxУyҮyԚqԜwӀi"+
		"αaϲcεeιiϳjκkηnοoρpτtυuνvχxγy"+ // Greek
		"ΑaΒbΕeΖzΗhΙiΚkΜmΝnΟoΡpΤtΥyΧx"+
		"ցgհhոnօoզqսuՕoՏsՍu"+ // Armenian
		"ᎪaᏴbᏟcᎠdᎬeᏀgᎻhᎫjᏦkᏞlᎷmᏢpᎡrᏚsᎢtᏙvᎳwᏃz") // Cherokee
}

// lookUp finds r in a list of pairs, each a character and its ASCII form.
func lookUp(r rune, pairs string) (byte, bool) {
	i := strings.IndexRune(pairs, r)
	if i < 0 {
		return 0, false
	}
	return pairs[i+utf8.RuneLen(r)], true
}
