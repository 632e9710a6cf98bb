package trace

import "github.com/skillcdr/skillcdr/skill"

// A budget counts bytes of text that front ends handle. Code can make values
// far longer than itself, and hand them on without end, so nothing else keeps
// the work linear in a skill's size.
const (
	baseBudget    = 128 << 20
	budgetPerByte = 32
	maxBudget     = 1 << 30

	stepCost   = 16  // of anything, however short
	actionCost = 256 // about the memory that one holds
	// Text is dearer than a copy when later stages read it, and more so when it is parsed.
	recordedCost = 2
	parsedCost   = 32
)

// A Budget is the work that front ends may still do on one skill.
type Budget struct{ left int64 }

// NewBudget returns the budget for a skill of size bytes.
func NewBudget(size int64) *Budget {
	return &Budget{min(baseBudget+budgetPerByte*size, maxBudget)}
}

// Afford charges one step that handles n bytes, and reports whether the budget
// covers it. Once it does not, the skill is incomplete and front ends stop.
func (c Cursor) Afford(n int) bool {
	if c.budget.left < 0 {
		return false
	}
	if c.budget.left -= stepCost + int64(n); c.budget.left < 0 {
		c.Report(skill.Incomplete, "the code builds too much text, or repeats itself too often, to follow")
	}
	return c.budget.left >= 0
}

// weight returns what it costs to record an action.
func weight(a *skill.Action) int {
	n := len(a.Target.Text) + len(a.Data.Text) + len(a.Auth.Text)
	for _, arg := range a.Args {
		n += stepCost + len(arg.Text)
	}
	return actionCost + recordedCost*n
}
