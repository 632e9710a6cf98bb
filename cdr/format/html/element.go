package html

import (
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/skill"
)

// EmptyComment stands in for something removed where the text on its two sides
// must not meet. It carries nothing, so it is never removed itself.
const EmptyComment = "<!-- -->"

// A Token is a tag, a comment or a run of text, with its place in the source.
type Token struct {
	html.Token
	Start, End int
	// Close is the index of the token that closes the element which this one
	// opens, or 0. [Pair] sets it.
	Close int
}

// Tokenize appends the tokens of s, which starts at offset in the source. raw
// says whether a start tag, such as script, is followed by raw text.
func Tokenize(tokens []Token, s string, offset int, raw func(Token) bool) []Token {
	z := html.NewTokenizer(strings.NewReader(s))
	for z.Next() != html.ErrorToken {
		t := Token{Start: offset, End: offset + len(z.Raw())}
		if t.Token = z.Token(); !raw(t) {
			z.NextIsNotRawText()
		}
		tokens, offset = append(tokens, t), t.End
	}
	return tokens
}

// Pair matches each end tag with the nearest open start tag of its name.
func Pair(tokens []Token) {
	open := map[string][]int{}
	for i, t := range tokens {
		switch {
		case t.Type == html.StartTagToken, t.Type == html.SelfClosingTagToken && t.DataAtom == atom.Script:
			open[t.Data] = append(open[t.Data], i)
		case t.Type == html.EndTagToken && len(open[t.Data]) > 0:
			stack := open[t.Data]
			tokens[stack[len(stack)-1]].Close, open[t.Data] = i, stack[:len(stack)-1]
		}
	}
}

// Opens reports whether t is a start tag.
func (t Token) Opens() bool {
	return t.Type == html.StartTagToken || t.Type == html.SelfClosingTagToken
}

// Get returns the value of the attribute. The first of its name counts.
func (t Token) Get(name string) (value string, ok bool) {
	for _, a := range t.Attr {
		if a.Key == name {
			return a.Val, true
		}
	}
	return "", false
}

// Hides reports whether the tag's own attributes keep its element from view.
func (t Token) Hides() bool {
	if _, hidden := t.Get("hidden"); hidden {
		return true
	}
	style, _ := t.Get("style")
	style = strings.ToLower(style)
	for declaration := range strings.SplitSeq(style, ";") {
		property, value, _ := strings.Cut(declaration, ":")
		value, _, _ = strings.Cut(value, "!")
		value = strings.TrimSpace(value)
		size, err := strconv.ParseFloat(strings.TrimRight(value, "abcdefghijklmnopqrstuvwxyz%"), 64)
		hides := false
		switch strings.TrimSpace(property) {
		case "display":
			hides = value == "none"
		case "visibility", "content-visibility":
			hides = value == "hidden" || value == "collapse"
		case "opacity":
			hides = err == nil && size < 0.1
		case "font-size":
			hides = err == nil && (size < 0.2 || size <= 2 && strings.Contains(value, "p"))
		case "height", "width", "max-height", "max-width":
			hides = err == nil && size <= 1 && !strings.Contains(value, "em") && strings.Contains(style, "overflow")
		case "left", "top", "right", "text-indent", "margin-left", "margin-top":
			hides = err == nil && size <= -999
		case "color":
			hides = value == "transparent"
		}
		if hides {
			return true
		}
	}
	return false
}

// Script returns the JavaScript in an event handler or a javascript: address.
func Script(a html.Attribute) (code string, ok bool) {
	// The names of events are among the atoms, but not all of them.
	if strings.HasPrefix(a.Key, "on") && a.Val != "" && (atom.Lookup([]byte(a.Key)) != 0 || strings.ContainsAny(a.Val, "(=`")) {
		return a.Val, true
	}
	switch a.Key {
	case "href", "xlink:href", "src", "action", "formaction", "data":
		return ScriptAddress(a.Val)
	}
	return "", false
}

// ScriptAddress returns the code in a javascript: address.
func ScriptAddress(address string) (code string, ok bool) {
	scheme, code, ok := strings.Cut(address, ":")
	if !ok || !strings.EqualFold(strings.Join(strings.Fields(scheme), ""), "javascript") {
		return "", false
	}
	if decoded, err := url.PathUnescape(code); err == nil {
		code = decoded
	}
	return code, true
}

// IsRemote reports whether a viewer would ask a server for the address.
func IsRemote(address string) bool {
	address = strings.ReplaceAll(strings.Join(strings.Fields(address), ""), `\`, "/")
	scheme, _, _ := strings.Cut(address, ":")
	switch strings.ToLower(scheme) {
	case "http", "https", "ftp", "file":
		return true
	}
	return strings.HasPrefix(address, "//")
}

// IsRelative reports whether the address names a file near the one that holds it.
func IsRelative(address string) bool {
	first, _, _ := strings.Cut(address, "/")
	return first != "" && first[0] != '#' && !strings.Contains(first, ":")
}

// NewScript returns the passage for JavaScript that was read from source.
func NewScript(code, source string, line int) format.Passage {
	p := format.Passage{Text: code, Line: line, Context: skill.Code, Language: skill.JavaScript}
	if !strings.Contains(source, code) {
		p.Via = "html escapes"
	}
	return p
}
