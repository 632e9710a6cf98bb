package decode

import "strings"

// minUnits is the fewest escapes or character codes that make a blob.
const minUnits = 8

// appendNumeric adds text[start:end] if it is a row of escapes or character codes.
func appendNumeric(blobs []Blob, text string, start, end int) []Blob {
	run := strings.TrimLeft(text[start:end], " ,;")
	if len(run) < minRun {
		return blobs
	}
	encoding, marker := CharCodes, "0123456789&"
	if strings.Count(run, `\`) >= minUnits {
		encoding, marker = Escapes, `\`
	} else if strings.Count(run, "%") >= minUnits {
		encoding, marker = Percent, "%"
	}
	first := strings.IndexAny(run, marker)
	if first < 0 {
		return blobs
	}
	start = end - len(run) + first
	run = strings.TrimRight(run[first:], " ,")
	if encoding == CharCodes {
		if pairs := hexPairs(run); len(pairs) >= 3*minUnits {
			if b, ok := open(Hex, pairs); ok && isDisguise(b) {
				b.Start, b.End = start, start+len(pairs)
				return append(blobs, b)
			}
		}
		// The run may end in the first letters of a word that follows.
		if last := strings.LastIndexAny(run, " ,"); last >= 0 && digit(run[last+1]) > 9 && run[last+1] != '&' {
			run = run[:last]
		}
	}
	if b, ok := open(encoding, run); ok && isDisguise(b) {
		b.Start, b.End = start, start+len(run)
		return append(blobs, b)
	}
	return blobs
}

// hexPairs returns the start of run that is bytes in hex with spaces between.
func hexPairs(run string) string {
	n := 0
	for n+2 <= len(run) && digit(run[n]) < 16 && digit(run[n+1]) < 16 && (n+2 == len(run) || run[n+2] == ' ') {
		n += 3
	}
	return run[:max(0, n-1)]
}

// isDisguise reports whether a row of numbers hides something. Tables of
// numbers are everywhere, and escapes are the usual way to write other scripts:
// only needlessly encoded words, and files, count.
func isDisguise(b Blob) bool {
	if b.Kind != PlainText {
		return b.Kind != Opaque
	}
	isPhrase := b.Depth > 1 || b.Encoding == Escapes || b.Encoding == Percent || strings.ContainsAny(b.Data, " ./")
	return len(b.Data) >= minUnits && isPhrase && isWordy(b.Data)
}

// isWordy reports whether at least a third of text is ASCII lower-case letters
// or two thirds are letters and spaces.
func isWordy(text string) bool {
	lower, other := 0, 0
	for i := range len(text) {
		switch c := text[i]; {
		case 'a' <= c && c <= 'z':
			lower++
		case 'A' <= c && c <= 'Z', c == ' ':
			other++
		}
	}
	return lower*3 >= len(text) || (lower+other)*3 >= len(text)*2 && strings.Contains(text, " ")
}
