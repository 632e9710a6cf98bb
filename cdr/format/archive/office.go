package archive

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/html"
	"github.com/skillcdr/skillcdr/cdr/format/text"
	"github.com/skillcdr/skillcdr/cdr/format/xml"
	"github.com/skillcdr/skillcdr/skill"
)

const (
	mediaTypeName = "mimetype"
	maxParagraphs = 200_000

	macroRule = "document-macro"
	loadRule  = "document-load"
)

// takeMediaType takes out the member that names a package's kind, which must
// not gain the line end that text does.
func (r *reader) takeMediaType() string {
	for i, member := range r.Members {
		if member.Path != mediaTypeName || len(member.Data) > 100 {
			continue
		}
		s := string(member.Data)
		if kind, ok := strings.CutPrefix(s, "application/"); ok && strings.Trim(kind, "abcdefghijklmnopqrstuvwxyz.+-") == "" {
			r.Members = slices.Delete(r.Members, i, i+1)
			return s
		}
	}
	return ""
}

// readOffice reads what the members mean together, if they are a document.
func (r *reader) readOffice() error {
	if !slices.ContainsFunc(r.Members, func(f skill.File) bool {
		return strings.EqualFold(f.Path, "[Content_Types].xml") || strings.EqualFold(f.Path, "META-INF/manifest.xml")
	}) {
		return nil
	}
	r.Members = slices.DeleteFunc(r.Members, func(f skill.File) bool {
		if isDisposable(f.Path) {
			r.Drop("document-cache", f.Data)
		}
		return isDisposable(f.Path)
	})
	for i, member := range r.Members {
		if name := strings.ToLower(member.Path); path.Base(name) == "vbaproject.bin" || strings.HasPrefix(name, "scripts/") {
			r.report(macroRule, member.Path, "holds macros")
		}
		// A part may have any name, so each is tried.
		source, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(member.Data))
		if err != nil || !strings.HasPrefix(strings.TrimSpace(source), "<") {
			continue
		}
		p := part{reader: r, name: member.Path}
		if err := p.read(source); err != nil {
			return err
		}
		if p.edits != nil {
			r.Members[i].Data = []byte(text.Apply(source, p.edits))
		}
	}
	return nil
}

// isDisposable reports whether a part is opaque, and made again when it is missing.
func isDisposable(name string) bool {
	return name == "layout-cache" || strings.HasSuffix(name, "docProps/thumbnail.emf") || strings.HasSuffix(name, "docProps/thumbnail.wmf") ||
		strings.HasPrefix(path.Base(name), "printerSettings") && path.Ext(name) == ".bin"
}

// report adds the first finding of a rule.
func (r *reader) report(rule, part, what string) {
	if !slices.ContainsFunc(r.Findings, func(f skill.Finding) bool { return f.Rule == rule }) {
		r.Findings = append(r.Findings, format.NewFinding(rule, 0, fmt.Sprintf("the part %q %s", part, what)))
	}
}

// A part reads one XML member of a document.
type part struct {
	*reader
	name  string
	edits []text.Edit // that remove references to disposable parts

	words, field strings.Builder // of the paragraph so far: its runs, and its field codes
	hidden       bool
}

func (p *part) read(source string) error {
	depth, parent := 0, "" // of paragraphs; the last element opened, if it still is
	for t := range xml.Tokens(source) {
		name := xml.Local(t.Name)
		isParagraph := name == "p" || name == "h" || name == "si" || name == "is"
		switch t.Kind {
		case xml.StartTag, xml.EmptyTag:
			if name == "encryption-data" {
				return errors.New("the document is encrypted")
			}
			if p.readTag(name, t); t.Kind == xml.StartTag {
				if parent = name; isParagraph {
					depth++
				}
			}
		case xml.EndTag:
			if parent = ""; isParagraph && depth > 0 {
				depth--
				p.flush()
			}
		case xml.Text, xml.CData:
			switch {
			case parent == "instrText":
				p.field.WriteString(xml.Unescape(t.Body))
			case parent == "f" && strings.Contains(strings.ToUpper(xml.Unescape(t.Body)), "WEBSERVICE("):
				p.report(loadRule, p.name, "has a formula that calls a server")
			case depth > 0 && parent != "posOffset" && parent != "align":
				p.words.WriteString(xml.Unescape(t.Body))
			}
		}
		if len(p.Passages) > maxParagraphs {
			return fmt.Errorf("%w: more than %d paragraphs", format.ErrLimit, maxParagraphs)
		}
	}
	p.flush()
	return nil
}

func (p *part) readTag(name string, t xml.Token) {
	switch name {
	case "s", "tab", "br", "line-break":
		p.words.WriteByte(' ')
	case "vanish":
		p.hidden = p.hidden || !slices.Contains([]string{"0", "false", "off"}, t.Get("val"))
	case "hidden-text", "hidden-paragraph":
		p.hidden = true
		p.words.WriteString(t.Get("string-value"))
	case "fldSimple":
		p.field.WriteString(" " + t.Get("instr") + " ")
	case "fldChar":
		p.field.WriteByte(' ')
	case "module", "event-listener", "macrosheet":
		p.report(macroRule, p.name, "holds or starts macros")
	case "ddeLink", "dde-source", "dde-connection-decl", "webPr", "dbPr":
		p.report(loadRule, p.name, "takes data from another program or a server")
	case "Relationship":
		if t.Get("TargetMode") == "External" && path.Base(t.Get("Type")) != "hyperlink" {
			p.report(loadRule, p.name, "loads something from outside the document")
		}
	case "image", "object", "object-ole", "plugin", "floating-frame", "section-source", "table-source", "script", "fill-image", "background-image":
		if address := t.Get("href"); address != "" && (!html.IsRelative(address) || strings.Contains(address, "..")) {
			p.report(loadRule, p.name, "loads something from outside the document")
		}
	}
	switch name {
	case "Relationship", "Override", "file-entry":
		if t.Kind == xml.EmptyTag && isDisposable(t.Get("Target")+t.Get("PartName")+t.Get("full-path")) {
			p.edits = append(p.edits, text.Edit{Start: t.Start, End: t.End})
		}
	}
}

// flush hands over a paragraph, whose runs may split any word.
func (p *part) flush() {
	for word := range strings.FieldsSeq(strings.ToUpper(p.field.String())) {
		if slices.Contains([]string{"DDE", "DDEAUTO", "INCLUDETEXT", "INCLUDEPICTURE", "IMPORT", "LINK"}, word) {
			p.report(loadRule, p.name, "has a field that loads a file or starts a program")
		}
	}
	if words := strings.TrimSpace(p.words.String()); words != "" {
		p.Passages = append(p.Passages, format.Passage{Text: words, Context: skill.Prose, Hidden: p.hidden, Via: "document text"})
	}
	p.words.Reset()
	p.field.Reset()
	p.hidden = false
}
