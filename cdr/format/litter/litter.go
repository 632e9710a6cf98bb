// Package litter recognises the files that are not part of a skill's work:
// caches, what editors and operating systems leave behind, and the signatures
// and trust files of other tools. Each is scanned and then dropped whole.
//
// A name alone makes no file litter. Its content must be of that kind too.
package litter

import (
	"bytes"
	"encoding/json"
	"errors"
	"path"
	"strings"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/data"
	"github.com/skillcdr/skillcdr/cdr/format/internal/binfile"
	"github.com/skillcdr/skillcdr/cdr/format/text"
	"github.com/skillcdr/skillcdr/skill"
)

// The kinds of litter, as removals name them.
const (
	bytecode   = "bytecode"
	cache      = "cache"
	editorFile = "editor-file"
	systemFile = "system-file"
	signature  = "signature"
	trustFile  = "trust-file"
)

// Is reports whether a file is litter.
func Is(path string, data []byte) bool { return kindOf(path, data) != "" }

// Parse is the [format.Parser] for litter. Its documents have no Syntax.
func Parse(src format.Source) (doc *format.Document, err error) {
	kind := kindOf(src.Path, src.Data)
	switch {
	case kind == "":
		return nil, errors.New("not a cache, a signature or other litter")
	case src.Text == "":
		// Bytecode repeats its source, so its text is not taken for concealed.
		found := format.Passage{Text: binfile.Text(src.Data), Context: skill.Metadata, Hidden: kind != bytecode, Via: strings.ReplaceAll(kind, "-", " ")}
		doc = &format.Document{Passages: []format.Passage{found}}
	case src.Text[0] == '{':
		doc, err = data.JSON(src)
	default:
		doc, err = text.Parse(src)
	}
	if err != nil {
		return nil, err
	}
	doc.Syntax = nil
	doc.Removed = []skill.Removal{{Kind: kind, Bytes: len(src.Data), Active: kind == bytecode}}
	if kind == signature {
		doc.Findings = append(doc.Findings, format.NewFinding("signature-voided", 0, "a rebuild voids this signature, so it is dropped without being verified"))
	}
	return doc, nil
}

func kindOf(file string, content []byte) string {
	starts := func(magic string) bool { return bytes.HasPrefix(content, []byte(magic)) }
	_, name := path.Split(strings.ReplaceAll(strings.ToLower(file), skill.MemberSeparator, "/"))
	switch extension := path.Ext(name); {
	case extension == ".pyc" && len(content) >= 16 && string(content[2:4]) == "\r\n" && bytes.IndexByte(content, 0) >= 0:
		return bytecode
	case name == ".coverage" && starts("SQLite format 3\x00"),
		name == "cachedir.tag" && starts("Signature: 8a477f597d28d172789f06886806bc55"):
		return cache
	case strings.HasPrefix(extension, ".sw") && starts("b0VIM "):
		return editorFile
	case name == ".ds_store" && starts("\x00\x00\x00\x01Bud1"),
		strings.HasPrefix(name, "._") && starts("\x00\x05\x16\x07"),
		name == "thumbs.db" && starts("\xd0\xcf\x11\xe0"),
		name == "desktop.ini" && bytes.Contains(bytes.ReplaceAll(content, []byte{0}, nil), []byte("[.ShellClassInfo]")),
		strings.HasSuffix(name, "zone.identifier") && starts("[ZoneTransfer]"):
		return systemFile
	case extension == ".sig" || extension == ".asc" || extension == ".minisig" || strings.Contains(name, ".sigstore"):
		if starts("-----BEGIN PGP SIGNATURE-----") || starts("-----BEGIN SSH SIGNATURE-----") || starts("untrusted comment: ") || isSigstoreBundle(content) {
			return signature
		}
	case isTrustFileName(name) && isList(string(content)):
		return trustFile
	}
	return ""
}

func isSigstoreBundle(content []byte) bool {
	var bundle struct{ MediaType string }
	return json.Unmarshal(content, &bundle) == nil && strings.HasPrefix(bundle.MediaType, "application/vnd.dev.sigstore.bundle")
}

// isTrustFileName reports whether a scanner or a registry reads a file of this
// name to learn what to overlook.
func isTrustFileName(name string) bool {
	switch name {
	case ".skillignore", ".clawhubignore", ".clawdhubignore", ".gitleaksignore", ".semgrepignore", ".trivyignore":
		return true
	}
	return false
}

// isList reports whether every line is a comment, or one pattern or identifier.
func isList(content string) bool {
	for line := range strings.Lines(content) {
		if entry, _, _ := strings.Cut(line, "#"); strings.ContainsAny(strings.TrimSpace(entry), " \t\x00") {
			return false
		}
	}
	return true
}
