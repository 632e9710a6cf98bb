package decode

import (
	"strings"
)

// A Blob is a run of encoded data in a text.
type Blob struct {
	Start, End int    // byte offsets in the text
	Encoding   string // the outermost encoding
	Depth      int    // how many layers were peeled, from 1 to MaxDepth
	Data       string // what was under them
	Kind       Kind
}

// MaxDepth is the most layers that are peeled from one blob.
const MaxDepth = 8

const (
	// minRun is the length of the shortest blob, which holds 15 bytes in base64.
	minRun = 20
	// minOpaque is the fewest unrecognisable bytes that make a blob. It is above
	// the size of every common hash, id, token and signature.
	minOpaque = 192
	// minWrap is the narrowest column at which encoded data is wrapped.
	minWrap = 40
)

// Blobs finds the encoded runs in text, in order: base64, base32 and hex, also
// when wrapped over lines, and runs of escapes or character codes.
//
// Hashes, ids, addresses, paths and integrity values are not blobs: a short run
// counts only if it decodes to something recognisable.
func Blobs(text string) []Blob {
	var blobs []Blob
	// Any long run covers one of every minRun bytes, so most are never looked at.
	for floor, i := 0, minRun-1; i < len(text); i += minRun {
		if classes[text[i]] == 0 {
			continue
		}
		start, end := extent(text, floor, i, alphabet)
		n := len(blobs)
		if end-start >= minRun {
			blobs, end = appendAlphabetic(blobs, text, start, end)
		}
		if len(blobs) == n && classes[text[i]]&numeric != 0 {
			if from, to := extent(text, floor, i, numeric); to-from >= minRun {
				blobs = appendNumeric(blobs, text, from, to)
				if len(blobs) > n || to-end >= minRun {
					end = to
				}
			}
		}
		if len(blobs) > n || end-i >= minRun {
			floor, i = end, end-1
		}
	}
	return blobs
}

// The classes of byte that runs are made of.
const (
	alphabet = 1 << iota // of base64 in either form, and so of base32 and hex
	numeric              // of escapes and character codes
	both     = alphabet | numeric
)

// classes holds the classes of each byte.
var classes = [256]uint8{
	'0': both, both, both, both, both, both, both, both, both, both,
	'A': both, both, both, both, both, both, alphabet, alphabet, alphabet, alphabet, alphabet, alphabet, alphabet,
	'N': alphabet, alphabet, alphabet, alphabet, alphabet, alphabet, alphabet,
	'U': alphabet, alphabet, alphabet, alphabet, alphabet, alphabet,
	'a': both, both, both, both, both, both, alphabet, alphabet, alphabet, alphabet, alphabet, alphabet, alphabet,
	'n': alphabet, alphabet, alphabet, alphabet, alphabet, alphabet, alphabet,
	'u': both, alphabet, alphabet, both, alphabet, alphabet,
	'+': alphabet, '/': alphabet, '-': alphabet, '_': alphabet,
	' ': numeric, ',': numeric, ';': numeric, '&': numeric, '#': numeric, '%': numeric, '\\': numeric,
}

// extent returns the run of one class that holds text[i], not reaching below floor.
func extent(text string, floor, i int, class byte) (start, end int) {
	start, end = i, i
	for end < len(text) && classes[text[end]]&class != 0 {
		end++
	}
	for end > i && start > floor && classes[text[start-1]]&class != 0 {
		start--
	}
	return start, end
}

// appendAlphabetic adds the blobs of the run text[start:end] and of the lines
// that continue it, and returns where those end.
func appendAlphabetic(blobs []Blob, text string, start, end int) ([]Blob, int) {
	if !looksEncoded(text[start:end]) {
		return blobs, end
	}
	lines := wrapped(text, start, end)
	end = lines[len(lines)-1].end
	// The last line may be a word that merely follows the data.
	for n := len(lines); n >= max(1, len(lines)-1); n-- {
		var run strings.Builder
		for _, line := range lines[:n] {
			run.WriteString(text[line.start:line.end])
		}
		if b, ok := alphabetic(run.String()); ok && (b.Kind != Opaque || n == 1 || sameBlock(text, lines[:n])) {
			b.Start, b.End = start, lines[n-1].end
			return append(blobs, b), b.End
		}
	}
	for _, line := range lines {
		blobs = appendEmbedded(blobs, text, line)
	}
	return blobs, end
}

// sameBlock tells wrapped data, whose lines may be hex of any width, from a
// list of hashes, whose lines are hex of a hash's width.
func sameBlock(text string, lines []span) bool {
	first := text[lines[0].start:lines[0].end]
	isHash := len(first) == 40 || len(first) == 64 || len(first) == 128
	return !isHash || strings.Trim(first, hexDigits) != ""
}

// appendEmbedded adds readable data that fills a line or ends a path or name.
func appendEmbedded(blobs []Blob, text string, line span) []Blob {
	const maxPrefixes = 4
	for start, tries := line.start, 0; line.end-start >= minRun && tries <= maxPrefixes; tries++ {
		run := text[start:line.end]
		if b, ok := alphabetic(run); ok && b.Kind != Opaque {
			b.Start, b.End = start, line.end
			return append(blobs, b)
		}
		separator := strings.IndexAny(run, "/_-")
		if separator < 0 {
			break
		}
		start += separator + 1
	}
	return blobs
}

type span struct{ start, end int }

// wrapped returns the run text[start:end], with its padding, and the runs that
// continue it on the next lines.
func wrapped(text string, start, end int) []span {
	var lines []span
	for {
		width := end - start
		for end < len(text) && text[end] == '=' && end-start < width+6 {
			end++
		}
		lines = append(lines, span{start, end})
		if width < max(minWrap, lines[0].end-lines[0].start) || width%4 != 0 || end-start > width {
			return lines
		}
		rest, isBreak := strings.CutPrefix(strings.TrimPrefix(text[end:], "\r"), "\n")
		if !isBreak {
			return lines
		}
		start = len(text) - len(strings.TrimLeft(rest, " \t"))
		_, end = extent(text, start, start, alphabet)
		// A line of data is the whole line: a sentence that follows is not part of it.
		if end == start || end+1 < len(text) && text[end] == ' ' && classes[text[end+1]]&alphabet != 0 {
			return lines
		}
	}
}

const hexDigits = "0123456789abcdefABCDEF"

// looksEncoded rules out most names and paths without decoding them: in
// encoded data at least one character in four is a capital or a digit.
func looksEncoded(run string) bool {
	marked := 0
	for i := range len(run) {
		if c := run[i]; 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' {
			marked++
		}
	}
	return marked*4 >= len(run)
}

// alphabetic decodes a run of base64, base32 or hex.
func alphabetic(run string) (Blob, bool) {
	switch digits := strings.TrimPrefix(run, "0x"); {
	case strings.Trim(digits, hexDigits) == "":
		return open(Hex, digits)
	case strings.Trim(run, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567=") == "":
		return open(Base32, run)
	}
	return open(Base64, run)
}

// open decodes run, peels the layers under it, and reports whether it is a blob.
func open(encoding, run string) (Blob, bool) {
	data, ok := Text(encoding, run)
	if !ok {
		return Blob{}, false
	}
	b := Blob{Encoding: encoding, Depth: 1, Data: data}
	limit := max(len(run), min(MaxSize, len(run)*maxExpansion))
	for inner, ok := peel(data); ok; inner, ok = peel(inner) {
		if b.Depth == MaxDepth || len(inner) > limit {
			return b, true // opaque, because the last layer is unread
		}
		b.Data = inner
		b.Depth++
	}
	switch b.Kind = kindOf(b.Data); b.Kind {
	case Opaque:
		return b, len(b.Data) >= minOpaque && variety(b.Data) >= 64
	case PlainText:
		return b, variety(b.Data) >= 5
	}
	return b, true
}

// variety counts the different bytes in data. A ruler or filler has few.
func variety(data string) int {
	var seen [256]bool
	distinct := 0
	for i := range len(data) {
		if !seen[data[i]] {
			seen[data[i]] = true
			distinct++
		}
	}
	return distinct
}

// peel removes one layer from data that is compressed or wholly encoded.
func peel(data string) (string, bool) {
	if encoding := compression(data); encoding != "" {
		inner, ok := Text(encoding, data)
		return inner, ok && (encoding != UTF16 || isWordy(inner) || isBare(inner))
	}
	if !isBare(data) {
		return "", false
	}
	for _, encoding := range [...]string{Hex, Base32, Base64} {
		if inner, ok := Text(encoding, data); ok && (kindOf(inner) != Opaque || compression(inner) != "" || len(inner) >= minOpaque) {
			return inner, true
		}
	}
	return "", false
}

// isBare reports whether data could be base64, base32 or hex and nothing else.
func isBare(data string) bool {
	for i := range len(data) {
		if c := data[i]; classes[c]&alphabet == 0 && c != '=' && c != '\n' && c != '\r' {
			return false
		}
	}
	return len(data) >= minRun/2
}
