package filter

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
)

// ATProto is the [Adapter] for a stream of AT Protocol responses that have a
// "feed", as getTimeline's does, or "posts", as searchPosts' does. Each post is
// one message, whose text goes on to say what the post links to, shows and quotes.
func ATProto(r io.Reader, maxBytes int) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		limited := &io.LimitedReader{R: r}
		in := json.NewDecoder(limited)
		for number := 1; ; number++ {
			var page struct{ Feed, Posts []json.RawMessage }
			limited.N = int64(maxBytes)
			err := in.Decode(&page)
			place := fmt.Sprintf("response %d", number)
			switch _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); {
			case err == io.EOF && limited.N > 0:
				return
			case err != nil && !mistyped:
				yield(Entry{Place: place, Err: fmt.Errorf("it is not JSON of at most %d bytes, so the rest is not read", maxBytes)})
				return
			case mistyped || page.Feed == nil && page.Posts == nil:
				if !yield(Entry{Place: place, Err: errors.New(`it has no list called "feed" or "posts"`)}) {
					return
				}
				continue
			}
			for i, raw := range slices.Concat(page.Feed, page.Posts) {
				e := Entry{Place: fmt.Sprintf("%s, post %d", place, i+1)}
				if e.Message, e.Err = readPost(raw, i < len(page.Feed)); !yield(e) {
					return
				}
			}
		}
	}
}

// A post is an app.bsky.feed.defs#postView, or the app.bsky.embed.record#viewRecord of a quoted one.
type post struct {
	URI    string
	Author struct{ Handle string }
	Record *record
	Embed  *embed
	// A quoted post has these in place of the last two.
	Value  *record
	Embeds []embed
}

// A record is an app.bsky.feed.post. Its author wrote it, so a field may be of any type.
type record struct {
	Text   *string
	Facets []struct{ Features []struct{ URI string } }
}

// An embed is any of the app.bsky.embed views.
type embed struct {
	Images   []struct{ Alt string }
	Alt      string // of a video
	External *struct{ URI, Title, Description string }
	Media    *embed
	Record   *struct {
		post
		Record *post // a quote beside media is wrapped once more
	}
}

func readPost(raw json.RawMessage, inFeed bool) (Message, error) {
	var item struct{ Post post }
	var into any = &item.Post
	if inFeed {
		into = &item
	}
	p := &item.Post
	if json.Unmarshal(raw, into) != nil || p.Record == nil || p.Record.Text == nil {
		return Message{}, errors.New("it is not a post")
	}
	parts := p.parts()
	id, err := json.Marshal(p.URI)
	return Message{ID: id, Author: p.Author.Handle, Text: new(strings.Join(parts, "\n\n"))}, err
}

// parts returns the paragraphs of a post's message.
func (p *post) parts() (parts []string) {
	add := func(label string, texts ...string) {
		if text := strings.Join(slices.DeleteFunc(texts, func(s string) bool { return s == "" }), "\n"); text != "" {
			parts = append(parts, label+text)
		}
	}
	if r := cmp.Or(p.Record, p.Value); r != nil && r.Text != nil {
		add("", *r.Text)
		for _, facet := range r.Facets {
			for _, feature := range facet.Features {
				add("Link: ", feature.URI) // the text may show another address
			}
		}
	}
	embeds := p.Embeds
	if p.Embed != nil {
		embeds = append(embeds, *p.Embed)
	}
	for _, e := range embeds {
		media := cmp.Or(e.Media, &e)
		for _, image := range media.Images {
			add("Image: ", image.Alt)
		}
		add("Video: ", media.Alt)
		if card := media.External; card != nil {
			add("Card: ", card.URI, card.Title, card.Description)
		}
		// What a quoted post quotes in turn is left out, which bounds the recursion.
		if e.Record != nil && p.Value == nil {
			if quoted := cmp.Or(e.Record.Record, &e.Record.post); quoted.Value != nil {
				add("Quoting ", "@"+quoted.Author.Handle+":")
				parts = append(parts, quoted.parts()...)
			}
		}
	}
	return parts
}
