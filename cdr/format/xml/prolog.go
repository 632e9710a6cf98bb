package xml

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillcdr/skillcdr/cdr/format/html"
	"github.com/skillcdr/skillcdr/cdr/format/text"
	"github.com/skillcdr/skillcdr/internal/invisible"
)

var errExternal = errors.New("the document makes its reader load something from outside the skill")

// checkProlog refuses an instruction or a document type with which another
// reader would see more than this one does.
func (r *reader) checkProlog(t Token) error {
	switch {
	case r.dirty && invisible.Find(t.Body) != nil:
		return errors.New("a declaration has an invisible character")
	case t.Kind == Doctype:
		return checkDoctype(t.Body)
	case strings.HasPrefix(t.Body, "xml-stylesheet") && isOutside(t.Get("href")):
		return errExternal
	case t.Start == 0 && strings.HasPrefix(t.Body, "xml"):
		return r.declareUTF8(t)
	}
	return nil
}

// declareUTF8 makes the declaration say what the rebuilt file is written in.
func (r *reader) declareUTF8(t Token) error {
	declared := t.Get("encoding")
	switch name := strings.ToLower(declared); {
	case name == "" || name == "utf-8" || name == "utf8":
	case strings.HasPrefix(name, "utf-16"):
		if at := strings.Index(r.source[:t.End], declared); at >= 0 {
			r.edits = append(r.edits, text.Edit{Start: at, End: at + len(declared), With: "UTF-8"})
		}
	case utf8.RuneCountInString(r.source) < len(r.source) ||
		!strings.HasSuffix(name, "ascii") && !strings.HasPrefix(name, "iso-8859-") && !strings.HasPrefix(name, "windows-125"):
		return errors.New("in the encoding that it declares, the document is other text than it is in UTF-8")
	}
	return nil
}

// checkDoctype allows the public document types, those in the skill, and
// declarations that add no text. Drawing programs name namespaces by entities.
func checkDoctype(body string) error {
	keyword := "" // of the declaration that a literal stands in
	address := "" // the last literal of the document type itself
	for i := 0; i < len(body); i++ {
		switch c := body[i]; {
		case strings.HasPrefix(body[i:], "<!--"):
			i += delimited(body[i:], Comment, "<!--", "-->").End - 1
		case c == '<':
			keyword = body[i:min(i+len("<!ENTITY"), len(body))]
		case c == '"' || c == '\'':
			literal := delimited(body[i:], Text, body[i:i+1], body[i:i+1])
			switch before := strings.TrimSpace(body[:i]); {
			case keyword == "":
				address = literal.Body
			case strings.HasSuffix(before, "SYSTEM") || strings.HasSuffix(before, "PUBLIC"):
				return errExternal
			case keyword != "<!ENTITY" || !isStandard(literal.Body):
				return errors.New("the document defines entities or default values, which can spell text that it does not show")
			}
			i += literal.End - 1
		}
	}
	if isOutside(address) {
		return errExternal
	}
	return nil
}

func isOutside(address string) bool {
	return address != "" && address[0] != '#' && !isStandard(address) &&
		(!html.IsRelative(address) || strings.Contains(address, "..") || strings.Contains(address, `\`))
}

// isStandard reports whether an address belongs to a body that publishes document types.
func isStandard(address string) bool {
	const maxLength = 100
	_, rest, _ := strings.Cut(address, "://")
	host, _, _ := strings.Cut(rest, "/")
	return strings.HasPrefix(address, "http") && len(address) <= maxLength && !strings.ContainsAny(address, "&%< \t\n") &&
		slices.Contains([]string{"www.w3.org", "www.apple.com", "ns.adobe.com", "www.oasis-open.org"}, host)
}
