// Package html rebuilds HTML files, and holds what is known about tags for the
// formats that embed them.
//
// A page is written again from its tokens, each as its author spelt it, so
// that the placeholders of a template survive. Comments and invisible
// characters are dropped. So are hidden elements, unless the page has a script
// that may show them. Scripts stay, and are handed on as code.
package html

import (
	"errors"
	"fmt"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/text"
	"github.com/skillcdr/skillcdr/skill"
)

// maxTags is the most "<" that a file may hold.
const maxTags = 200_000

// Parse reads an HTML page or a fragment of one.
func Parse(src format.Source) (*format.Document, error) {
	if strings.Count(src.Text, "<") > maxTags {
		return nil, fmt.Errorf("%w: more than %d tags", format.ErrLimit, maxTags)
	}
	if err := text.CheckLineEnds(src.Text); err != nil {
		return nil, err
	}
	doc := &format.Document{Lines: make([]skill.Context, text.CountLines(src.Text))}
	p := &page{doc: doc, original: src.Text, keepComments: src.KeepComments}
	p.source = text.StripInvisible(doc, src.Text, 1)
	p.index, p.tokens = text.NewIndex(p.source), tokenize(p.source)
	for i := range doc.Lines {
		doc.Lines[i] = skill.Markup
	}
	p.read()
	doc.Syntax = p
	return doc, nil
}

type page struct {
	doc              *format.Document
	original, source string // before and after invisible characters were stripped
	keepComments     bool
	index            text.Index
	tokens           []Token
	edits            []text.Edit

	prose  strings.Builder // the text since the last tag that breaks a line
	from   int             // where that starts in the source
	hidden bool            // whether it is in a hidden element
}

// Emit writes the page without what was dropped.
func (p *page) Emit([]skill.File) ([]byte, error) {
	out := text.Apply(p.source, p.edits)
	if out != p.original && countScripts(tokenize(out)) > countScripts(tokenize(p.original)) {
		return nil, errors.New("removing hidden text would join what is left into a script")
	}
	return text.Plain(out).Emit(nil)
}

// tokenize reads raw text where a browser does: not inside SVG or MathML.
func tokenize(s string) []Token {
	foreign := 0
	tokens := Tokenize(nil, s, 0, func(t Token) bool {
		if t.DataAtom == atom.Svg || t.DataAtom == atom.Math {
			switch t.Type {
			case html.StartTagToken:
				foreign++
			case html.EndTagToken:
				foreign = max(foreign-1, 0)
			}
		}
		return foreign == 0 || t.DataAtom == atom.Script && t.Type == html.StartTagToken
	})
	Pair(tokens)
	return tokens
}

func countScripts(tokens []Token) (n int) {
	for _, t := range tokens {
		if t.Opens() && t.DataAtom == atom.Script {
			n++
		}
		for _, a := range t.Attr {
			if _, ok := Script(a); ok {
				n++
			}
		}
	}
	return n
}

func (p *page) read() {
	static := countScripts(p.tokens) == 0
	hiddenUntil, end := -1, 0
	for i, t := range p.tokens {
		if t.Opens() && t.Close > 0 && i > hiddenUntil && t.Hides() {
			p.flush(t.Start)
			if hiddenUntil, p.hidden = t.Close, true; static {
				p.drop("hidden-element", t.Start, p.tokens[t.Close].End)
			}
		}
		switch t.Type {
		case html.TextToken:
			p.addText(i)
		case html.CommentToken:
			p.addComment(t, static && p.hidden)
		default:
			p.addTag(t)
		}
		if end = t.End; i == hiddenUntil {
			p.flush(end)
			p.hidden = false
		}
	}
	p.flush(end)
	if end < len(p.source) { // a tag that the file ends in
		p.add(skill.Prose, end, len(p.source)).Hidden = true
	}
}

func (p *page) addText(i int) {
	t := p.tokens[i]
	if strings.TrimSpace(t.Data) == "" && p.prose.Len() == 0 {
		return
	}
	var parent Token
	if i > 0 && p.tokens[i-1].Opens() {
		parent = p.tokens[i-1]
	}
	kind, _ := parent.Get("type")
	switch kind = strings.ToLower(kind); {
	case parent.DataAtom == atom.Script && isScriptType(kind):
		p.add(skill.Code, t.Start, t.End).Language = skill.JavaScript
	case parent.DataAtom == atom.Script, parent.DataAtom == atom.Style:
		p.add(skill.Data, t.Start, t.End)
	default:
		if p.prose.Len() == 0 {
			p.from = t.Start
		}
		p.prose.WriteString(t.Data)
	}
}

func isScriptType(kind string) bool {
	kind = strings.TrimSpace(kind)
	return kind == "" || kind == "module" || strings.Contains(kind, "script") || strings.Contains(kind, "babel") || strings.Contains(kind, "jsx")
}

func (p *page) addComment(t Token, dropped bool) {
	raw := p.source[t.Start:t.End]
	if raw == EmptyComment {
		return
	}
	// "<?php" and "<![CDATA[" are comments to a browser, but not to a template's engine.
	if !strings.HasPrefix(raw, "<!--") {
		p.add(skill.Comment, t.Start, t.End).Hidden = true
		return
	}
	comment := p.add(skill.Comment, t.Start, t.End)
	comment.Text, comment.Hidden = strings.TrimSuffix(raw[len("<!--"):], "-->"), true
	if !p.keepComments && !dropped {
		p.drop("html-comment", t.Start, t.End)
	}
}

func (p *page) addTag(t Token) {
	switch t.DataAtom {
	case atom.A, atom.B, atom.Code, atom.Em, atom.Font, atom.I, atom.Kbd, atom.Mark, atom.Small, atom.Span, atom.Strong, atom.U, atom.Wbr:
	default:
		p.flush(t.Start)
	}
	for _, a := range t.Attr {
		raw, line := p.source[t.Start:t.End], p.index.Line(t.Start)
		switch code, isScript := Script(a); {
		case isScript:
			p.doc.Passages = append(p.doc.Passages, NewScript(code, raw, line))
		case (a.Key == "href" || a.Key == "src") && IsRelative(a.Val):
			p.doc.Links = append(p.doc.Links, a.Val)
		case a.Key == "src" && t.DataAtom == atom.Script && IsRemote(a.Val):
			p.doc.Unchecked = []string{"scripts that a page loads from the network"}
		case a.Key == "srcdoc":
			p.doc.Passages = append(p.doc.Passages, format.Passage{Text: a.Val, Line: line, Context: skill.Example, Language: "html", Via: "html escapes"})
		case a.Key == "alt", a.Key == "title", a.Key == "content", a.Key == "aria-label", a.Key == "value", strings.HasPrefix(a.Key, "data-"):
			if strings.Contains(a.Val, " ") {
				p.doc.Passages = append(p.doc.Passages, format.Passage{Text: a.Val, Line: line, Context: skill.Prose, Via: "html attribute"})
			}
		}
	}
}

// flush adds the text that has gathered, up to end, as one passage.
func (p *page) flush(end int) {
	if p.prose.Len() == 0 {
		return
	}
	passage := p.add(skill.Prose, p.from, end)
	if s := p.prose.String(); !strings.HasPrefix(passage.Text, s) {
		passage.Via = "html markup"
	}
	passage.Text, passage.Hidden = p.prose.String(), p.hidden
	p.prose.Reset()
}

// add adds a stretch of the source as a passage, and gives its lines that context.
func (p *page) add(context skill.Context, start, end int) *format.Passage {
	first := p.index.Line(start)
	for n, last := first, p.index.Line(end-1); n <= last; n++ {
		p.doc.Lines[n-1] = context
	}
	p.doc.Passages = append(p.doc.Passages, format.Passage{Text: p.source[start:end], Line: first, Context: context})
	return &p.doc.Passages[len(p.doc.Passages)-1]
}

func (p *page) drop(kind string, start, end int) {
	p.doc.Removed = append(p.doc.Removed, text.NewRemoval(kind, p.index.Line(start), end-start, false))
	edit := text.Edit{Start: start, End: end}
	if start > 0 && p.source[start-1] > ' ' && p.source[start-1] != '>' {
		edit.With = EmptyComment
	}
	p.edits = append(p.edits, edit)
}
