// Package xml rebuilds XML, SVG included.
//
// A document is written again from its tokens, each as its author spelt it. An
// invisible character becomes a reference in text and attributes, and is
// dropped elsewhere. Comments stay, except in a picture, whose viewer does not
// show them. Scripts and event handlers stay, and are handed on as code. No
// entity is ever resolved: a document that needs one of its own is an error.
// One that is not well formed, as a template is not, is rebuilt as plain text.
package xml

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	nethtml "golang.org/x/net/html"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/html"
	"github.com/skillcdr/skillcdr/cdr/format/internal/value"
	"github.com/skillcdr/skillcdr/cdr/format/text"
	"github.com/skillcdr/skillcdr/internal/invisible"
	"github.com/skillcdr/skillcdr/skill"
)

const (
	maxDepth = 256
	maxTags  = 1_000_000
)

var errSyntax = errors.New("not well formed")

// Parse is the [format.Parser] for XML.
func Parse(src format.Source) (*format.Document, error) {
	if strings.Count(src.Text, "<") > maxTags {
		return nil, fmt.Errorf("%w: more than %d tags", format.ErrLimit, maxTags)
	}
	doc, runs, err := value.NewDocument(src.Text)
	if err != nil {
		return nil, err
	}
	r := &reader{doc: doc, source: src.Text, dirty: runs != nil, line: 1, dropComments: !src.KeepComments}
	if err := r.read(); errors.Is(err, errSyntax) {
		return r.asText(src)
	} else if err != nil {
		return nil, err
	}
	text.Report(doc, src.Text, 1, runs)
	out := text.TrimLines(doc, text.Apply(src.Text, r.edits), 1, func(_ int, space string) int { return len(space) })
	doc.Syntax = text.Plain(out)
	return doc, value.Check(doc)
}

type reader struct {
	doc          *format.Document
	source       string
	dirty        bool // the source has invisible characters
	picture      bool // the root is an svg element
	dropComments bool // from a picture
	edits        []text.Edit
	open         []string // the names of the elements
	script       int      // the depth of the script that is open, or 0
	pieces       []Token  // the text since the last tag, or since the script began
	at, line     int      // the furthest offset whose line is known, and that line
}

// asText rebuilds a document that is not well formed. A browser runs the
// scripts that come before the fault, so those are still handed on.
func (r *reader) asText(src format.Source) (*format.Document, error) {
	doc, err := text.Parse(src)
	if err != nil {
		return nil, err
	}
	if r.dirty {
		stripped := &reader{doc: new(format.Document), source: invisible.Strip(src.Text)}
		if !errors.Is(stripped.read(), errSyntax) {
			return nil, errors.New("an invisible character breaks the markup")
		}
	}
	r.flush()
	for _, p := range r.doc.Passages {
		if p.Context == skill.Code || p.Via != "" {
			doc.Passages = append(doc.Passages, p)
		}
	}
	return doc, value.Check(r.doc)
}

func (r *reader) read() error {
	for t := range Tokens(r.source) {
		if t.Kind == StartTag || t.Kind == EmptyTag {
			r.picture = Local(t.Name) == "svg"
			break
		}
	}
	for t := range Tokens(r.source) {
		if err := r.take(t); err != nil {
			return err
		}
	}
	if r.flush(); len(r.open) > 0 {
		return errSyntax
	}
	return nil
}

func (r *reader) take(t Token) error {
	switch t.Kind {
	case Invalid:
		return errSyntax
	case Text, CData:
		if len(r.pieces) > 0 || strings.TrimSpace(t.Body) != "" {
			r.pieces = append(r.pieces, t)
		}
	case StartTag, EmptyTag:
		if r.script == 0 {
			r.flush()
		}
		r.addAttributes(t)
		if t.Kind == EmptyTag {
			break
		}
		if r.open = append(r.open, t.Name); len(r.open) > maxDepth {
			return fmt.Errorf("%w: elements nested more than %d deep", format.ErrLimit, maxDepth)
		}
		if r.script == 0 && strings.EqualFold(Local(t.Name), "script") {
			r.script = len(r.open)
		}
	case EndTag:
		if len(r.open) == 0 || r.open[len(r.open)-1] != t.Name {
			return errSyntax
		}
		if r.script == 0 || r.script == len(r.open) {
			r.flush()
			r.script = 0
		}
		r.open = r.open[:len(r.open)-1]
	case Comment:
		if r.addComment(t) {
			return nil
		}
	case Instruction, Doctype:
		if err := r.checkProlog(t); err != nil {
			return fmt.Errorf("line %d: %w", r.lineOf(t.Start), err)
		}
		value.Add(r.doc, t.Body, r.lineOf(t.Start))
	}
	if r.dirty {
		return r.makeVisible(t)
	}
	return nil
}

func (r *reader) lineOf(offset int) int {
	if offset < r.at {
		return r.line - strings.Count(r.source[offset:r.at], "\n")
	}
	r.at, r.line = offset, r.line+strings.Count(r.source[r.at:offset], "\n")
	return r.line
}

// flush hands over the text that has gathered.
func (r *reader) flush() {
	if len(r.pieces) == 0 {
		return
	}
	var parts []string
	for _, t := range r.pieces {
		if t.Kind == Text {
			t.Body = Unescape(t.Body)
		}
		parts = append(parts, t.Body)
	}
	joined, line := strings.Join(parts, ""), r.lineOf(r.pieces[0].Start)
	source := r.source[r.pieces[0].Start:r.pieces[len(r.pieces)-1].End]
	if r.pieces = r.pieces[:0]; r.script > 0 {
		r.addScript(joined, source, line)
	} else {
		r.addString(joined, source, line)
	}
}

func (r *reader) addScript(code, source string, line int) {
	p := format.Passage{Text: code, Line: line, Context: skill.Code, Language: skill.JavaScript}
	if !strings.Contains(source, code) {
		p.Via = "xml escapes"
	}
	value.Append(r.doc, p)
}

func (r *reader) addString(s, source string, line int) {
	if len(s) == len(source) || strings.Contains(source, strings.TrimSpace(s)) {
		value.Add(r.doc, s, line)
	} else {
		value.AddEscaped(r.doc, s, line, "xml escapes")
	}
}

func (r *reader) addAttributes(t Token) {
	for name, source := range t.Attributes() {
		s := Unescape(source)
		if code, ok := scriptIn(name, s); ok {
			r.addScript(code, source, r.lineOf(t.Start))
		} else if len(s) != len(source) || value.IsSentence(s) && name != "d" {
			r.addString(s, source, r.lineOf(t.Start))
		}
	}
}

// scriptIn returns the code in an attribute. SVG can animate any value into a link.
func scriptIn(name, s string) (code string, ok bool) {
	if strings.HasPrefix(name, "on") {
		return html.Script(nethtml.Attribute{Key: name, Val: s})
	}
	if slices.Contains([]string{"href", "src", "action", "formaction", "data", "to", "from", "values"}, Local(name)) {
		return html.ScriptAddress(s)
	}
	return "", false
}

// addComment hands over a comment and reports whether it is dropped.
func (r *reader) addComment(t Token) (dropped bool) {
	if t.Body == "" {
		return false
	}
	line := r.lineOf(t.Start)
	value.Append(r.doc, format.Passage{Text: invisible.Strip(t.Body), Line: line, Context: skill.Comment, Hidden: r.picture})
	if !r.picture || !r.dropComments {
		return false
	}
	edit := text.Edit{Start: t.Start, End: t.End}
	if len(r.pieces) > 0 {
		edit.With = "<!---->" // or the text around it would be joined
	}
	r.edits = append(r.edits, edit)
	if r.doc.Removed == nil { // the other removals come later
		r.doc.Removed = []skill.Removal{text.NewRemoval("xml-comment", line, 0, false)}
	}
	r.doc.Removed[0].Bytes += t.End - t.Start
	return true
}

// makeVisible rewrites a token that has invisible characters.
func (r *reader) makeVisible(t Token) error {
	source := r.source[t.Start:t.End]
	visible := invisible.Strip(source)
	switch {
	case visible == source:
		return nil
	case t.Kind == Text && len(r.open) > 0:
		visible = value.Escape(source, reference)
	case t.Kind == StartTag || t.Kind == EmptyTag:
		var tag strings.Builder
		tag.WriteString("<" + t.Name)
		for name, s := range t.Attributes() {
			fmt.Fprintf(&tag, ` %s="%s"`, name, value.Escape(strings.ReplaceAll(s, `"`, "&quot;"), reference))
		}
		if visible = tag.String() + source[1+len(t.Name)+len(t.Body):]; invisible.Find(visible) != nil {
			return fmt.Errorf("line %d: a name has an invisible character", r.lineOf(t.Start))
		}
	case visible != "" && next(visible).End < len(visible):
		return fmt.Errorf("line %d: without its invisible characters the markup would end early", r.lineOf(t.Start))
	}
	r.edits = append(r.edits, text.Edit{Start: t.Start, End: t.End, With: visible})
	return nil
}

// reference spells a character, or drops one that XML cannot hold.
func reference(r rune) string {
	if r < ' ' && r != '\r' {
		return ""
	}
	return fmt.Sprintf("&#x%X;", r)
}
