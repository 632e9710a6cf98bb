package wire

import (
	"context"
	"errors"

	"github.com/skillcdr/skillcdr"
	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/quarantine/source"
	"github.com/skillcdr/skillcdr/skill"
)

// Answer does what a request asks with a pipeline that has that basis, and
// returns the reply. It is where a worker parses.
func Answer(ctx context.Context, p *skillcdr.Pipeline, basis Basis, message []byte) []byte {
	var req request
	content, err := decode(message, &req)
	if err == nil {
		err = basis.Match(req.Basis)
	}
	r := reply{Ticket: Ticket{Job: req.Job, Input: req.Input, Basis: basis}}
	switch {
	case err != nil:
	case req.Upload != nil:
		content, err = r.unpack(ctx, p.Policy().Limits, req.Upload, content)
	default:
		content, err = r.examine(ctx, p, &req, content)
	}
	if err != nil {
		return Refusal(r.Ticket, err)
	}
	return encode(r, content)
}

var errOtherInput = errors.New("the content does not have the job's digest")

func (r *reply) unpack(ctx context.Context, limits skill.Limits, u *Upload, data []byte) (content []byte, err error) {
	if skill.Sum(data) != r.Input {
		return nil, errOtherInput
	}
	add := func(item quarantine.Item) {
		f := found{Source: item.Source, Origin: item.Origin}
		if b, err := item.Load(ctx); err != nil {
			f.Error = err.Error()
		} else {
			before := len(content)
			content = appendBundle(content, b)
			f.Folder, f.Size = b.Folder(), len(content)-before
		}
		r.Skills = append(r.Skills, f)
	}
	if u.Receipt != nil {
		add(source.Redeem(u.Source, u.Receipt, data, limits))
		return content, nil
	}
	finder := quarantine.Finder{Limits: limits, Strays: func(_ string, n int) { r.Strays = n }}
	for item := range finder.Bytes(u.Source, u.Name, data, u.Origin) {
		if add(item); int64(len(content)) > MaxMessage(limits) {
			return nil, errors.New("its skills are too large together")
		}
	}
	return content, nil
}

func (r *reply) examine(ctx context.Context, p *skillcdr.Pipeline, req *request, packed []byte) (content []byte, err error) {
	b, err := quarantine.Unpack(req.Folder, packed)
	if err != nil {
		return nil, err
	}
	if b.Digest() != r.Input {
		return nil, errOtherInput
	}
	r.Result = p.Examine(ctx, b, skillcdr.Circumstances{Date: req.Date, Previous: req.Previous})
	if rebuilt := r.Result.Rebuilt; req.Deliver && rebuilt != nil {
		if r.Rebuilt = rebuilt.Digest(); r.Rebuilt != r.Input {
			content = appendBundle(nil, rebuilt)
		}
	}
	return content, nil
}

// MaxMessage returns the size past which no message is read. It leaves room
// for a rebuild that is larger than its input, and for the findings.
func MaxMessage(limits skill.Limits) int64 { return min(2*limits.BundleBytes+32<<20, 1<<31-1) }
