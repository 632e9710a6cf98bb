package filter

import (
	"strings"

	xhtml "golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skillcdr/skillcdr/cdr/format/html"
)

// maxTags keeps the tokens of a page within tens of megabytes.
const maxTags = 200_000

// pageText returns the text that a page shows, and the text that it hides.
// Scripts and styles are in neither: nothing will run them.
func pageText(page string) (shown, hidden string) {
	tokens := html.Tokenize(nil, page, 0, func(html.Token) bool { return true })
	html.Pair(tokens)

	var visible, unseen paragraphs
	hiddenUntil, preUntil := -1, -1
	for i, t := range tokens {
		if t.Opens() && hides(t) {
			hiddenUntil = max(hiddenUntil, closing(tokens, i))
			unseen.end("\n\n")
		}
		out := &visible
		if i <= hiddenUntil {
			out = &unseen
		}
		switch {
		case t.Type == xhtml.CommentToken:
			unseen.end("\n\n")
			unseen.words(t.Data)
		case t.Type != xhtml.TextToken:
			if out.end(separator(t.DataAtom)); t.Opens() && t.DataAtom == atom.Pre {
				preUntil = max(preUntil, t.Close)
			}
		case i > 0 && tokens[i-1].Opens() && (tokens[i-1].DataAtom == atom.Script || tokens[i-1].DataAtom == atom.Style):
		case i < preUntil:
			out.verbatim(t.Data)
		default:
			out.words(t.Data)
		}
	}
	return visible.String(), unseen.String()
}

func hides(t html.Token) bool {
	switch t.DataAtom {
	case atom.Template, atom.Noscript, atom.Noembed, atom.Noframes, atom.Iframe:
		return true
	}
	return t.Hides()
}

// closing returns the index of the last token of the element that tokens[i] opens.
func closing(tokens []html.Token, i int) int {
	t := tokens[i]
	switch t.DataAtom {
	case atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Hr, atom.Img, atom.Input, atom.Link, atom.Meta, atom.Source, atom.Track, atom.Wbr:
		return i
	case atom.Svg, atom.Math, 0:
		if t.Type == xhtml.SelfClosingTagToken {
			return i
		}
	}
	if t.Close == 0 { // it may reach to the end of the page
		return len(tokens)
	}
	return t.Close
}

// separator returns what a tag puts between the text on its two sides.
func separator(tag atom.Atom) string {
	switch tag {
	case atom.Td, atom.Th:
		return " "
	case atom.Br, atom.Li, atom.Tr, atom.Dt, atom.Dd, atom.Option:
		return "\n"
	case atom.P, atom.Div, atom.Title, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Pre, atom.Blockquote, atom.Hr,
		atom.Ul, atom.Ol, atom.Dl, atom.Table, atom.Section, atom.Article, atom.Aside, atom.Nav, atom.Header, atom.Footer,
		atom.Main, atom.Figure, atom.Figcaption, atom.Details, atom.Summary, atom.Form:
		return "\n\n"
	}
	return ""
}

// paragraphs gathers text, with only the strongest separator between two words.
type paragraphs struct {
	strings.Builder
	gap string
}

func (p *paragraphs) end(separator string) {
	if len(separator) > len(p.gap) || p.gap == " " && separator != "" {
		p.gap = separator
	}
}

func (p *paragraphs) verbatim(text string) {
	if p.Len() > 0 {
		p.WriteString(p.gap)
	}
	p.WriteString(text)
	p.gap = ""
}

func (p *paragraphs) words(text string) {
	for text != "" {
		word := text
		if i := strings.IndexAny(text, " \t\n\f\r"); i == 0 {
			p.end(" ")
			text = text[1:]
			continue
		} else if i > 0 {
			word = text[:i]
		}
		p.verbatim(word)
		text = text[len(word):]
	}
}
