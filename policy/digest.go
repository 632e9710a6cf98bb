package policy

import (
	"encoding/json"

	"github.com/skillcdr/skillcdr/skill"
)

// Digest identifies the policy by its content. It is the policy's version in a
// clearance.
func (p *Policy) Digest() skill.Digest {
	data, _ := json.Marshal(p) // a Policy holds nothing that JSON cannot express
	return skill.Sum(data)
}
