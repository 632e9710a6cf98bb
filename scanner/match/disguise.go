package match

import (
	"github.com/skillcdr/skillcdr/internal/decode"
)

// disguises are the encodings that leave text looking like words, so that no
// finder of blobs sees them. The telltales are common words of instructions and
// commands ("ignore", "the", "http", "/bin/") in that encoding.
var disguises = [...]struct{ encoding, telltales string }{
	{decode.ROT13, "vtaber|vafgehpgvba|cerivbhf|flfgrz|frperg|cnffjbeq|gbxra|perqragvny|uggc|phey |jtrg |" +
		"onfu |/ova/|/qri/|/rgp/|.ffu| gur | naq | lbh |hfre|fhqb |puzbq|cbjrefuryy"},
	{decode.Reverse, "erongi|noitcurtsni|suoiverp|metsys|terces|drowssap|nekot|laitnederc|ptth| lruc| tegw|" +
		" hsab|/nib/|/ved/|/cte/|hss.| eht | uoy | odus|domhc|llehsrewop|resu "},
}

// disguiseReach is how many characters around a telltale are decoded.
const disguiseReach = 400

// A disguisedSpan is a part of a line that may be in one of the disguises.
type disguisedSpan struct {
	span
	disguise int
}

func (s *search) noteDisguise(disguise, at int) {
	// Parts in the two disguises may alternate, so the one to extend is among the last two.
	for i := max(0, len(s.disguised)-len(disguises)); i < len(s.disguised); i++ {
		if d := &s.disguised[i]; d.disguise == disguise && at < d.end {
			if d.end < s.line.end && d.end-at < disguiseReach/2 {
				d.end = s.widen(span{at, at}, disguiseReach).end
			}
			return
		}
	}
	s.disguised = append(s.disguised, disguisedSpan{s.widen(span{at, at}, disguiseReach), disguise})
}

// undisguise returns the hits in the decoded form of the disguised parts.
func (s *search) undisguise() []Hit {
	var hits []Hit
	for _, part := range s.disguised {
		if s.exhausted {
			break
		}
		encoding := disguises[part.disguise].encoding
		text, _ := decode.Text(encoding, s.text[part.start:part.end]) // these two cannot fail
		inner := search{Matcher: s.Matcher, text: text, budget: s.budget}
		inner.run()
		s.budget, s.exhausted = inner.budget, inner.exhausted
		for _, hit := range inner.hits {
			if encoding == decode.Reverse {
				hit.Start, hit.End = len(text)-hit.End, len(text)-hit.Start
			}
			hits = append(hits, Hit{Rule: hit.Rule, Start: part.start + hit.Start, End: part.start + hit.End, Encoding: encoding})
		}
	}
	return hits
}
