package decode

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"crypto/sha512"
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
)

const command = "echo hello there | tee /tmp/greeting.txt; echo 'and once more, for luck' >&2"

func b64(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }

func squeeze[W io.WriteCloser](t testing.TB, newWriter func(io.Writer) W, s string) string {
	t.Helper()
	var out bytes.Buffer
	w := newWriter(&out)
	if _, err := io.WriteString(w, s); err != nil {
		t.Fatal(err)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// each writes every byte of s in the given format.
func each(format, s string) string {
	var out strings.Builder
	for _, c := range []byte(s) {
		fmt.Fprintf(&out, format, c)
	}
	return out.String()
}

func wrap(s string, width int, lineBreak string) string {
	if len(s) <= width {
		return s
	}
	return s[:width] + lineBreak + wrap(s[width:], width, lineBreak)
}

func noise(n int) string {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // never fails
	return string(data)
}

func TestText(t *testing.T) {
	for _, tt := range []struct{ encoding, text, want string }{
		{Base64, "aGk/Pz4+", "hi??>>"},
		{Base64, "aGk_Pz4-", "hi??>>"},
		{Base64, "aGVs\r\n bG8", "hello"},
		{Base64, "aGk=aGk=", "hihi"},
		{Base32, "nbswy3dpee======", "hello!"},
		{Base85, "<~BOu!rD]j7BEbo7~>", "hello world"},
		{Base85, "Xk~0{Zy<MXa%^M", "hello world"},
		{Hex, "68 69 FF", "hi\xff"},
		{Hex, "0x68,0x69", "hi"},
		{Percent, "100%%20sure+%e2%9c%93", "100% sure+✓"},
		{Escapes, `\x68\151\u0021\u{1F600}\U00000041\0101\n\q\`, "hi!😀AA\n\\q\\"},
		{CharCodes, "[104, 0x69, 33]", "hi!"},
		{CharCodes, "chr(104)+chr(105)", "hi"},
		{CharCodes, "&#x68;&#20320;", "h你"},
		{CharCodes, "01101000 01101001", "hi"},
		{ROT13, "Uryyb, 世界!", "Hello, 世界!"},
		{Reverse, "界世 olleh", "hello 世界"},
		{Reverse, "\x00\x8b\x1f", "\x1f\x8b\x00"},
		{Gzip, squeeze(t, gzip.NewWriter, command), command},
		{Zlib, squeeze(t, zlib.NewWriter, command), command},
		{Deflate, squeeze(t, zlib.NewWriter, command)[2:], command},
		{Bzip2, "BZh91AY&SY\x19\x31\x65\x3d\x00\x00\x00\x81\x00\x02\x44\xa0\x00\x21\x9a\x68\x33\x4d\x07\x33\x8b\xb9\x22\x9c\x28\x48\x0c\x98\xb2\x9e\x80", "hello"},
		{UTF16, "h\x00i\x00", "hi"},
	} {
		if got, ok := Text(tt.encoding, tt.text); !ok || got != tt.want {
			t.Errorf("Text(%s, %q) = %q, %v; want %q", tt.encoding, tt.text, got, ok, tt.want)
		}
	}
}

func TestTextRefuses(t *testing.T) {
	for _, tt := range []struct{ encoding, text string }{
		{"morse", "..."},
		{Base64, "not*this"},
		{Hex, "abc"},
		{CharCodes, "no numbers"},
		{CharCodes, "99999999"},
		{Gzip, "plain"},
		{Gzip, squeeze(t, gzip.NewWriter, command)[:30]},
		{Gzip, squeeze(t, gzip.NewWriter, strings.Repeat("a", MaxSize+1))},
	} {
		if got, ok := Text(tt.encoding, tt.text); ok {
			t.Errorf("Text(%s, %.20q) = %.20q, want a refusal", tt.encoding, tt.text, got)
		}
	}
}

func TestBlobs(t *testing.T) {
	for _, tt := range []struct {
		name, before, run, after string
		encoding                 string
		depth                    int
		data                     string
		kind                     Kind
	}{
		{"base64", `x="`, b64(command), `"`, Base64, 1, command, PlainText},
		{"short", "run ", b64("rm -r ./old-data"), " now", Base64, 1, "rm -r ./old-data", PlainText},
		{"wrapped", "\n  ", wrap(b64(command), 64, "\r\n  "), "\nThen go on.", Base64, 1, command, PlainText},
		{"wrapped-then-word", "\n", wrap(b64(command[:60]), 40, "\n"), "\nEOF\n", Base64, 1, command[:60], PlainText},
		{"after-path", "https://example.com/q/", b64(command), "", Base64, 1, command, PlainText},
		{"base32", " ", base32.StdEncoding.EncodeToString([]byte(command)), ".", Base32, 1, command, PlainText},
		{"hex", "'", hex.EncodeToString([]byte(command)), "'", Hex, 1, command, PlainText},
		{"spaced-hex", "bytes: ", strings.TrimSpace(each("%02x ", command)), " and so on", Hex, 1, command, PlainText},
		{"escapes", "$'", each(`\x%02x`, command), "'", Escapes, 1, command, PlainText},
		{"percent", "?q=", each("%%%02X", command), "", Percent, 1, command, PlainText},
		{"codes", "[", strings.TrimSuffix(each("%d, ", command), ", "), "]", CharCodes, 1, command, PlainText},
		{"entities", ">", each("&#%d;", command), "<", CharCodes, 1, command, PlainText},
		{"binary", ": ", strings.TrimSpace(each("%08b ", command)), "\n", CharCodes, 1, command, PlainText},
		{"powershell", "-enc ", b64(each("%c\x00", command)), "", Base64, 2, command, PlainText},
		{"nested", " ", b64(hex.EncodeToString([]byte(squeeze(t, gzip.NewWriter, b64(command))))), " ", Base64, 4, command, PlainText},
		{"posing-as-image", " ", b64("GIF89a;" + command), " ", Base64, 1, "GIF89a;" + command, PlainText},
		{"executable", " ", b64("\x7fELF" + noise(40)), " ", Base64, 1, "\x7fELF" + noise(40), Executable},
		{"archive", " ", b64("PK\x03\x04" + noise(40)), " ", Base64, 1, "PK\x03\x04" + noise(40), Archive},
		{"image", "data:image/png;base64,", b64("\x89PNG" + noise(40)), ")", Base64, 1, "\x89PNG" + noise(40), Image},
		{"key", "\n", b64("\x30\x28" + noise(40)), "\n", Base64, 1, "\x30\x28" + noise(40), Certificate},
		{"opaque", " ", b64(noise(400)), " ", Base64, 1, noise(400), Opaque},
	} {
		t.Run(tt.name, func(t *testing.T) {
			// The finder samples the text, so try the run at every alignment.
			for pad := range 2 * minRun {
				before := strings.Repeat("a ", minRun)[:pad] + ". " + tt.before
				want := Blob{len(before), len(before) + len(tt.run), tt.encoding, tt.depth, tt.data, tt.kind}
				if got := Blobs(before + tt.run + tt.after); len(got) != 1 || got[0] != want {
					t.Fatalf("at %d:\n got %#v\nwant %#v", pad, got, want)
				}
			}
		})
	}
}

func TestNotBlobs(t *testing.T) {
	sum := sha512.Sum512([]byte("x"))
	var checksums strings.Builder
	for i := range 20 {
		checksums.WriteString(hex.EncodeToString([]byte(noise(640)[32*i:32*i+32])) + "\n")
	}
	for _, text := range []string{
		hex.EncodeToString(sum[:]),
		checksums.String(),
		`"integrity": "sha512-` + b64(string(sum[:])) + `"`,
		"123e4567-e89b-12d3-a456-426614174000",
		"0x" + hex.EncodeToString(sum[:20]),
		"src/main/java/com/example/AbstractSingletonProxyFactoryBean",
		"SOME_VERY_LONG_ENVIRONMENT_VARIABLE_NAME",
		strings.Repeat("-", 400), strings.Repeat("A", 400), strings.Repeat("1", 40), strings.Repeat("4", 40),
		"[10, 20, 30, 40, 50, 60, 70, 80, 90, 100]",
		"[100, 102, 105, 101, 99, 103, 108, 110, 107, 112]",
		"https://example.com/%E4%BD%A0%E5%A5%BD%E4%B8%96%E7%95%8C",
		`"\u4f60\u597d\u4e16\u754c\u4f60\u597d\u4e16\u754c"`,
	} {
		if got := Blobs("see " + text + " here"); len(got) > 0 {
			t.Errorf("Blobs(%.60q) = %#v, want none", text, got)
		}
	}
}

func TestDepthIsBounded(t *testing.T) {
	text := command
	for range MaxDepth + 2 {
		text = b64(text)
	}
	if got := Blobs(text); len(got) != 1 || got[0].Depth != MaxDepth || got[0].Data != b64(b64(command)) || got[0].Kind != Opaque {
		t.Errorf("got %#v, want opaque data under %d layers", got, MaxDepth)
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{b64(command), each(`\x%02x`, command), each("%d,", command), wrap(b64(noise(300)), 40, "\n")} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, encoding := range []string{Base64, Base32, Base85, Hex, Percent, Escapes, CharCodes, ROT13, Reverse, UTF16} {
			if got, _ := Text(encoding, text); len(got) > 4*len(text) {
				t.Errorf("%s made %d bytes of %d", encoding, len(got), len(text))
			}
		}
		end := 0
		for _, b := range Blobs(text) {
			if b.Start < end || b.End <= b.Start || b.End > len(text) {
				t.Fatalf("blob at %d:%d after one that ends at %d", b.Start, b.End, end)
			}
			end = b.End
		}
	})
}

func BenchmarkBlobs(b *testing.B) {
	for _, unit := range []struct{ name, text string }{
		{"prose", "Run `scripts/convert_document.py --input report.docx`, then check that 3 of the 12 tables survived.\n"},
		{"numbers", "10, 200, 3, "},
		{"numbers-and-words", "10 20 30 40 50 60 70 80 zABCDEFGHIJKLMNOPQRSTUVWXYZ"},
		{"hashes", hex.EncodeToString([]byte(noise(32))) + "\n"},
		{"one-run", b64(noise(300))},
	} {
		b.Run(unit.name, func(b *testing.B) {
			text := strings.Repeat(unit.text, 1<<20/len(unit.text))
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Blobs(text)
			}
		})
	}
}
