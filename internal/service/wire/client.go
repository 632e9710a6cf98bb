package wire

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/skillcdr/skillcdr"
	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/skill"
)

// A Transport takes a request to a worker and returns the reply. An error says
// why there is none, and holds the skill.
type Transport interface {
	Do(ctx context.Context, request []byte) (reply []byte, err error)
}

// A Client has skills unpacked and examined elsewhere. Whatever goes wrong
// there, the skill comes back held as incomplete. It is safe for concurrent use.
type Client struct {
	Pipeline *skillcdr.Pipeline // never given anything to parse
	Basis    Basis
	Unpacker Transport
	Examiner Transport
}

// Examine stands in for [skillcdr.Pipeline.Examine]. The result has no Listings.
func (c *Client) Examine(ctx context.Context, b *skill.Bundle, at skillcdr.Circumstances) *skill.Result {
	return c.result(ctx, b, at, true)
}

// Scan is like Examine for a skill that will not be delivered: Rebuilt stays with the worker.
func (c *Client) Scan(ctx context.Context, b *skill.Bundle, at skillcdr.Circumstances) *skill.Result {
	return c.result(ctx, b, at, false)
}

// Unpack stands in for [quarantine.Finder.Bytes]. It returns at least one item,
// and the number of files that belong to no skill.
func (c *Client) Unpack(ctx context.Context, u Upload) (items []quarantine.Item, strays int) {
	items, strays, err := c.unpack(ctx, u)
	if err != nil {
		return []quarantine.Item{u.Unread(fmt.Errorf("unpacking: %w", err))}, 0
	}
	return items, strays
}

// Unread returns an item that is held because the upload could not be opened.
func (u Upload) Unread(cause error) quarantine.Item {
	name, _, _ := strings.Cut(u.Name, ".")
	return loaded(u.Source, u.Origin, skill.NewBundle(name, nil, []skill.Omission{{Cause: skill.LimitReached, Detail: cause.Error()}}))
}

func (c *Client) unpack(ctx context.Context, u Upload) (items []quarantine.Item, strays int, err error) {
	req := request{Ticket: c.ticket(skill.Sum(u.Data)), Upload: &u}
	r, content, err := call(ctx, c.Unpacker, req.Ticket, encode(req, u.Data))
	if err != nil {
		return nil, 0, err
	}
	for _, f := range r.Skills {
		if f.Error != "" {
			items = append(items, quarantine.Failed(f.Source, errors.New(f.Error)))
			continue
		}
		if f.Size < 0 || f.Size > len(content) {
			return nil, 0, errDamaged
		}
		b, err := quarantine.Unpack(f.Folder, content[:f.Size])
		if err != nil {
			return nil, 0, err
		}
		items, content = append(items, loaded(f.Source, f.Origin, b)), content[f.Size:]
	}
	if len(items) == 0 {
		return nil, 0, errDamaged
	}
	return items, r.Strays, nil
}

func loaded(source string, origin skill.Origin, b *skill.Bundle) quarantine.Item {
	return quarantine.Item{Source: source, Origin: origin, Load: func(context.Context) (*skill.Bundle, error) { return b, nil }}
}

func (c *Client) result(ctx context.Context, b *skill.Bundle, at skillcdr.Circumstances, deliver bool) *skill.Result {
	req := request{Ticket: c.ticket(b.Digest()), Folder: b.Folder(), Date: at.Date, Previous: at.Previous, Deliver: deliver}
	r, content, err := call(ctx, c.Examiner, req.Ticket, appendBundle(encode(req, nil), b))
	if err == nil {
		err = r.attach(b, content)
	}
	if err != nil {
		return c.Pipeline.Incomplete(b, err)
	}
	return r.Result
}

// attach checks that a reply's result is about b, and gives it its bundles.
func (r *reply) attach(b *skill.Bundle, content []byte) (err error) {
	result := r.Result
	if result == nil || result.Digest != b.Digest() || !skill.ValidName(result.Name) {
		return errors.New("the worker's result is not about this skill")
	}
	if v := result.Verdict; v != skill.Held && v != skill.Rejected && (v != skill.Cleared || result.Incomplete) {
		return errors.New("the worker's result has no verdict")
	}
	result.Input = b
	switch r.Rebuilt {
	case "":
	case b.Digest():
		result.Rebuilt = b
	default:
		if result.Rebuilt, err = quarantine.Unpack(b.Folder(), content); err != nil || result.Rebuilt.Digest() != r.Rebuilt {
			return errDamaged
		}
	}
	return nil
}

func (c *Client) ticket(input skill.Digest) Ticket {
	return Ticket{Job: rand.Text(), Input: input, Basis: c.Basis}
}

// call returns the reply to the request that has a ticket, and the reply's content.
func call(ctx context.Context, t Transport, ticket Ticket, request []byte) (*reply, []byte, error) {
	message, err := t.Do(ctx, request)
	if err != nil {
		return nil, nil, err
	}
	var r reply
	content, err := decode(message, &r)
	if err != nil {
		return nil, nil, fmt.Errorf("reading the worker's reply: %w", err)
	}
	switch {
	case r.Failure != "":
		return nil, nil, errors.New(r.Failure)
	case r.Job != ticket.Job || r.Input != ticket.Input:
		return nil, nil, errors.New("the worker's reply is to another job")
	}
	return &r, content, r.Basis.Match(ticket.Basis)
}
