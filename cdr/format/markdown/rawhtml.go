package markdown

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	gtext "github.com/yuin/goldmark/v2/text"
	xhtml "golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skillcdr/skillcdr/cdr/format/html"
	"github.com/skillcdr/skillcdr/internal/invisible"
	"github.com/skillcdr/skillcdr/skill"
)

// A place is the block of HTML that holds a token. It is zero for inline HTML.
type place struct{ start, end int }

func (s *survey) visitHTMLBlock(n *ast.HTMLBlock) {
	segments := n.Value.Segments()
	start, end := extent(segments)
	if !endsAtBlankLine(n) || strings.Contains(s.body[start:end], "<pre") {
		s.keepSpace(start, end)
	}
	lines := make([]gtext.Index, len(segments))
	for i, segment := range segments {
		lines[i] = gtext.NewIndexFromSegment(segment)
		s.fenceInHTML = s.fenceInHTML || endsAtBlankLine(n) && opensFence(s.body[segment.Start:segment.Stop])
	}
	s.tokenize(lines, place{start, end})
}

// tokenize adds the tags and comments in some lines of HTML.
func (s *survey) tokenize(lines []gtext.Index, in place) {
	if len(lines) == 0 {
		return
	}
	// Blanking the containers' prefixes keeps every offset.
	start := lines[0].Start
	raw := []byte(strings.Repeat(" ", lines[len(lines)-1].Stop-start))
	for _, line := range lines {
		copy(raw[line.Start-start:], s.body[line.Start:line.Stop])
	}
	// Most such tags are placeholders that nothing closes, and they must not swallow what follows.
	lower := strings.ToLower(string(raw))
	closed := strings.Contains(lower, "</script")
	for _, t := range html.Tokenize(nil, string(raw), start, func(t html.Token) bool { return closed && t.DataAtom == atom.Script }) {
		if t.Type != xhtml.TextToken {
			s.tokens, s.places = append(s.tokens, t), append(s.places, in)
		}
	}
}

// cutHTML leaves out the HTML that hides, runs or loads something. Other tags
// stay, because most are placeholders and section marks meant for the model.
func (s *survey) cutHTML() {
	html.Pair(s.tokens)
	done := 0
	for i, t := range s.tokens {
		if t.Start < done {
			s.addHandlers(t)
			continue
		}
		var c cut
		switch {
		case t.Type == xhtml.CommentToken:
			c = s.cutComment(t, s.places[i])
		case t.Opens():
			c = s.cutElement(t, s.places[i])
		}
		if c.End == 0 {
			continue
		}
		if in := s.places[i]; in.end > 0 {
			c.fit = inHTML
			if s.opensBlock(t, in) && strings.TrimSpace(s.body[min(c.End, in.end):in.end]) == "" {
				c.fit = block
			}
		}
		s.cuts, done = append(s.cuts, c), c.End
	}
}

func (s *survey) cutComment(t html.Token, in place) cut {
	raw := s.body[t.Start:t.End]
	if raw == html.EmptyComment {
		return cut{}
	}
	if !strings.HasPrefix(raw, "<!--") {
		// To a browser "<?xml" and "<![CDATA[" are comments, but the model is meant to see them.
		s.add(skill.Comment, t.Start, t.End).Hidden = true
		return cut{}
	}
	// A blank line ends a block of HTML, but not a comment in it.
	end := t.End
	if end == in.end && !strings.HasSuffix(strings.TrimSpace(raw), "-->") {
		if s.lastCommentEnd == 0 {
			s.lastCommentEnd = strings.LastIndex(s.body, "-->")
		}
		if end <= s.lastCommentEnd {
			end += strings.Index(s.body[end:], "-->") + len("-->")
		}
	}
	end = t.Start + len(strings.TrimRight(s.body[t.Start:end], " \t\n"))
	p := s.add(skill.Comment, t.Start+len("<!--"), end)
	p.Text, p.Hidden = strings.TrimSuffix(p.Text, "-->"), true
	s.addJoined(*p)
	if s.src.KeepComments {
		return cut{}
	}
	c := s.newCut("html-comment", t.Start, end, inline)
	c.context = skill.Comment
	return c
}

func (s *survey) cutElement(t html.Token, in place) cut {
	// An element ends with its closing tag or, failing that, with its block.
	inner, end := t.End, t.End
	if t.Close > 0 {
		inner, end = s.tokens[t.Close].Start, s.tokens[t.Close].End
	} else if in.end > 0 && t.DataAtom != atom.Img && t.DataAtom != atom.Input {
		end = t.Start + len(strings.TrimRight(s.body[t.Start:in.end], " \t\n"))
		inner = end
	}
	_, hasSource := t.Get("src")
	handlers := s.addHandlers(t)

	var c cut
	switch {
	case t.DataAtom == atom.Script && (t.Close > 0 || hasSource || s.opensBlock(t, in)):
		p := s.add(skill.Code, t.End, inner)
		p.Language, p.Unasked, p.Hidden = skill.JavaScript, true, true
		c = s.newActiveCut("html-script", t.Start, end)
		c.context = skill.Code
	case t.DataAtom == atom.Style && t.Close > 0 && strings.ContainsAny(s.body[t.End:min(inner, t.End+4096)], "{@"):
		s.add(skill.Comment, t.End, inner).Hidden = true
		c = s.newCut("html-style", t.Start, end, inline)
		c.context = skill.Comment
	case t.Hides() && (t.Close > 0 || t.DataAtom != 0 && (in.end > 0 || hasValues(t))):
		s.add(skill.Prose, t.Start, end).Hidden = true
		c = s.newCut("hidden-element", t.Start, end, inline)
		c.context = skill.Comment
	case embeds(t):
		if t.Close == 0 {
			end = t.End
		}
		s.add(skill.Prose, t.Start, end).Hidden = true
		c = s.newActiveCut("html-embed", t.Start, end)
		c.context = skill.Markup
	case remoteSource(t) != "":
		c = s.newCut("remote-image", t.Start, t.End, inline)
		if c.With = asLink(t); t.DataAtom == atom.Img && s.opensBlock(t, in) {
			c.With = "<p>" + c.With + "</p>" // a link does not open a block
		}
	case handlers:
		c = s.newActiveCut("html-event-handler", t.Start, t.End)
		c.With = without(t, func(a xhtml.Attribute) bool { _, ok := html.Script(a); return ok })
	default:
		for _, a := range t.Attr {
			if (a.Key == "href" || a.Key == "src") && html.IsRelative(a.Val) {
				s.doc.Links = append(s.doc.Links, a.Val)
			}
		}
	}
	return c
}

func (s *survey) opensBlock(t html.Token, in place) bool {
	return in.end > 0 && strings.TrimSpace(s.body[in.start:t.Start]) == ""
}

// addHandlers adds the code in the tag's attributes, and reports whether it has any.
func (s *survey) addHandlers(t html.Token) (found bool) {
	for _, a := range t.Attr {
		if code, ok := html.Script(a); ok {
			p := html.NewScript(code, s.body[t.Start:t.End], s.line(t.Start))
			p.Unasked, p.Hidden = true, true
			s.doc.Passages, found = append(s.doc.Passages, p), true
		}
	}
	return found
}

// hasValues tells a real tag from a placeholder such as <a hidden file>.
func hasValues(t html.Token) bool {
	return slices.ContainsFunc(t.Attr, func(a xhtml.Attribute) bool { return a.Val != "" })
}

// embeds reports whether the tag pulls another document into the page, or redirects it.
func embeds(t html.Token) bool {
	var keys []string
	switch t.DataAtom {
	case atom.Iframe, atom.Frame, atom.Embed, atom.Object:
		keys = []string{"src", "srcdoc", "data"}
	case atom.Link, atom.Base:
		keys = []string{"href"}
	case atom.Meta:
		keys = []string{"http-equiv"}
	}
	return slices.ContainsFunc(t.Attr, func(a xhtml.Attribute) bool { return a.Val != "" && slices.Contains(keys, a.Key) })
}

// remoteSource returns the first address that a viewer would fetch to show the tag.
func remoteSource(t html.Token) string {
	if i := slices.IndexFunc(t.Attr, func(a xhtml.Attribute) bool { return fetches(t, a) }); i >= 0 {
		return t.Attr[i].Val
	}
	return ""
}

func fetches(t html.Token, a xhtml.Attribute) bool {
	switch a.Key {
	case "src", "poster", "background":
		return t.DataAtom != 0 && html.IsRemote(a.Val)
	case "href", "xlink:href":
		return (t.DataAtom == atom.Image || t.Data == "use" || t.Data == "feimage") && html.IsRemote(a.Val)
	case "srcset":
		return slices.ContainsFunc(strings.Split(a.Val, ","), html.IsRemote)
	case "style":
		return strings.Contains(a.Val, "//") && strings.Contains(a.Val, "(")
	}
	return false
}

// asLink returns an image as a link, and any other tag without what it fetches.
func asLink(t html.Token) string {
	address, _ := t.Get("src")
	if t.DataAtom != atom.Img || !html.IsRemote(address) {
		return without(t, func(a xhtml.Attribute) bool { _, ok := html.Script(a); return ok || fetches(t, a) })
	}
	alt, _ := t.Get("alt")
	return oneLine(`<a href="` + xhtml.EscapeString(address) + `">` + xhtml.EscapeString(cmp.Or(alt, "image")) + "</a>")
}

func without(t html.Token, drop func(xhtml.Attribute) bool) string {
	t.Attr = slices.DeleteFunc(slices.Clone(t.Attr), drop)
	return oneLine(t.String())
}

// oneLine also strips what entities in a tag had spelt.
func oneLine(tag string) string { return strings.Join(strings.Fields(invisible.Strip(tag)), " ") }
