// Package decode undoes the encodings that hide text from a reader.
//
// [Text] applies one named decoder, as a script would. [Blobs] finds encoded
// runs in text that names no decoder. Both are bounded: the work is linear in
// the input, and no decompressed result is longer than [MaxSize].
package decode

import (
	"bytes"
	"compress/bzip2"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"encoding/ascii85"
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"io"
	"slices"
	"strings"
	"unicode"
)

// The encodings that [Text] knows.
const (
	Base64    = "base64" // standard or URL alphabet, padded or not, wrapped or not
	Base32    = "base32"
	Base85    = "base85" // Ascii85, or the RFC 1924 alphabet of git and Python
	Hex       = "hex"
	Percent   = "percent"
	Escapes   = "escapes"   // \x41, \101, \u0041, \n
	CharCodes = "charcodes" // 104, 105 or 0x68 0x69 or chr(104)+chr(105)
	ROT13     = "rot13"
	Reverse   = "reverse"
	Gzip      = "gzip"
	Zlib      = "zlib"
	Deflate   = "deflate"
	Bzip2     = "bzip2"
	UTF16     = "utf-16" // little-endian unless marked, as PowerShell encodes commands
)

const (
	// MaxSize is the most that a decompressor may produce.
	MaxSize = 4 << 20
	// maxExpansion keeps the work on many small streams linear in their size.
	maxExpansion = 200
)

// Text decodes text. The result may be binary, so that decoders chain. It
// reports false if the encoding is unknown, text is not in it, or the result
// would pass the limits on decompression.
func Text(encoding, text string) (string, bool) {
	switch encoding {
	case Base64:
		return fromBase64(text)
	case Base32:
		bare := strings.ToUpper(strings.TrimRight(withoutSpace(text), "="))
		return result(base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString(bare))
	case Base85:
		return fromBase85(withoutSpace(text))
	case Hex:
		digits := strings.NewReplacer("0x", "", `\x`, "", ":", "", ",", "").Replace(withoutSpace(text))
		return result(hex.DecodeString(digits))
	case Percent:
		return fromPercent(text), true
	case Escapes:
		return fromEscapes(text), true
	case CharCodes:
		return fromCharCodes(text)
	case ROT13:
		return rot13(text), true
	case Reverse:
		return reverse(text), true
	case Gzip, Zlib, Deflate, Bzip2:
		return decompress(encoding, text)
	case UTF16:
		return fromUTF16(text)
	}
	return "", false
}

func result(decoded []byte, err error) (string, bool) {
	if err != nil {
		return "", false
	}
	return string(decoded), true
}

func withoutSpace(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsSpace), "")
}

// fromBase64 accepts several padded pieces in a row, as base64(1) does.
func fromBase64(text string) (string, bool) {
	text = strings.ReplaceAll(strings.ReplaceAll(withoutSpace(text), "-", "+"), "_", "/")
	var decoded []byte
	for piece := range strings.SplitSeq(text, "=") {
		var err error
		if decoded, err = base64.RawStdEncoding.AppendDecode(decoded, []byte(piece)); err != nil {
			return "", false
		}
	}
	return string(decoded), true
}

// fromBase85 prefers the alphabet that gives something recognisable, because
// short input is often valid in both.
func fromBase85(text string) (string, bool) {
	const rfc1924 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~"
	adobe, isAdobe := fromASCII85(strings.TrimSuffix(strings.TrimPrefix(text, "<~"), "~>"))
	if isAdobe && (kindOf(adobe) != Opaque || compression(adobe) != "") {
		return adobe, true
	}
	digits := []byte(text)
	for i, c := range digits {
		value := strings.IndexByte(rfc1924, c)
		if value < 0 {
			return adobe, isAdobe
		}
		digits[i] = '!' + byte(value)
	}
	return fromASCII85(string(digits))
}

func fromASCII85(text string) (string, bool) {
	return result(io.ReadAll(ascii85.NewDecoder(strings.NewReader(text))))
}

func rot13(text string) string {
	out := []byte(text)
	for i, c := range out {
		switch lower := c | 0x20; {
		case 'a' <= lower && lower <= 'm':
			out[i] += 13
		case 'n' <= lower && lower <= 'z':
			out[i] -= 13
		}
	}
	return string(out)
}

// reverse turns text round by characters, and binary data by bytes.
func reverse(text string) string {
	if isText(text) {
		runes := []rune(text)
		slices.Reverse(runes)
		return string(runes)
	}
	out := []byte(text)
	slices.Reverse(out)
	return string(out)
}

func decompress(encoding, data string) (string, bool) {
	var (
		r   io.Reader = strings.NewReader(data)
		err error
	)
	switch encoding {
	case Gzip:
		r, err = gzip.NewReader(r)
	case Zlib:
		r, err = zlib.NewReader(r)
	case Deflate:
		r = flate.NewReader(r)
	case Bzip2:
		r = bzip2.NewReader(r)
	}
	if err != nil {
		return "", false
	}
	limit := int64(min(MaxSize, len(data)*maxExpansion))
	var out bytes.Buffer
	if n, err := out.ReadFrom(io.LimitReader(r, limit+1)); err != nil || n > limit {
		return "", false
	}
	return out.String(), true
}
