package decode

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Kind is what decoded bytes turned out to be.
type Kind uint8

// The kinds.
const (
	Opaque      Kind = iota // nothing recognisable: random, encrypted or of an unknown format
	PlainText               // readable UTF-8, scripts included
	Executable              // machine code or bytecode
	Archive                 // an archive, or a compressed stream that could not be opened
	Image                   // an image, or other media such as a font
	Certificate             // a certificate, key or signature
)

func (k Kind) String() string {
	return [...]string{"opaque data", "text", "executable", "archive", "image", "certificate or key"}[k]
}

// kindOf tests for text first, so that a script cannot pass as an image by
// starting with an image's signature.
func kindOf(data string) Kind {
	has := func(prefixes ...string) bool {
		for _, prefix := range prefixes {
			if strings.HasPrefix(data, prefix) {
				return true
			}
		}
		return false
	}
	switch {
	case isText(data), has("#!/"):
		return PlainText
	case has("\x7fELF", "\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe", "\xca\xfe\xba\xbe", "\x00asm", "\xe3\x00\x00\x00", "c\x00\x00\x00"),
		has("MZ") && len(data) >= 64,
		len(data) > 16 && data[1:4] == "\x0d\r\n": // CPython's cache file
		return Executable
	case has("PK\x03\x04", "7z\xbc\xaf", "Rar!\x1a", "\xfd7zXZ", "\x28\xb5\x2f\xfd", "\x1f\x8b\x08", "BZh9"),
		len(data) > 262 && data[257:262] == "ustar":
		return Archive
	case has("\x89PNG", "\xff\xd8\xff", "GIF87a", "GIF89a", "RIFF", "\x00\x00\x01\x00", "wOFF", "wOF2", "OTTO", "\x00\x01\x00\x00", "OggS", "ID3"),
		len(data) > 12 && data[4:8] == "ftyp":
		return Image
	case isDER(data), has("\x00\x00\x00\x07ssh-", "\x00\x00\x00\x0bssh-", "\x00\x00\x00\x13ecdsa-", "openssh-key-v1"):
		return Certificate
	}
	return Opaque
}

// isText allows a few stray bytes, which would otherwise hide any script.
func isText(data string) bool {
	allowed := len(data) / 32
	for _, r := range data {
		if r == utf8.RuneError || unicode.IsControl(r) && !unicode.IsSpace(r) {
			if allowed--; allowed < 0 {
				return false
			}
		}
	}
	return data != ""
}

// isDER reports whether data is exactly one ASN.1 sequence.
func isDER(data string) bool {
	if len(data) < 4 || data[0] != 0x30 {
		return false
	}
	switch data[1] {
	case 0x81:
		return len(data) == 3+int(data[2])
	case 0x82:
		return len(data) == 4+int(data[2])<<8+int(data[3])
	}
	return len(data) == 2+int(data[1])
}

// compression returns the encoding that data's first bytes announce, or "".
func compression(data string) string {
	switch {
	case len(data) < 8:
		return ""
	case data[:3] == "\x1f\x8b\x08":
		return Gzip
	case data[0] == 0x78 && (0x7800+int(data[1]))%31 == 0:
		return Zlib
	case data[:3] == "BZh":
		return Bzip2
	case data[1] == 0 && data[3] == 0 && data[0] != 0 && data[2] != 0, data[:2] == "\xff\xfe":
		return UTF16
	}
	return ""
}
