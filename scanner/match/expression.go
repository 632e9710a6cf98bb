package match

import (
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/dlclark/regexp2/v2"

	"github.com/skillcdr/skillcdr/internal/prefilter"
	"github.com/skillcdr/skillcdr/skill"
)

const (
	// LookaroundReach is how many characters lookaround sees beyond a match.
	LookaroundReach = 200
	// maxLookaround is the most bytes that the backtracking engine is given.
	maxLookaround = 16 << 10
)

// An expression is one line of a rule's pattern.
type expression struct {
	rule   *skill.Rule
	source string
	filter prefilter.Filter

	once       sync.Once
	linear     *regexp.Regexp
	lookaround func() (*regexp2.Regexp, error) // nil if linear is the whole expression
	err        error
}

// reach returns how many characters on either side of a trigger can bear on a
// match, or 0 if the whole line can.
func (e *expression) reach() int {
	switch {
	case e.filter.Width == 0:
		return 0
	case strings.Contains(e.source, "(?<") || strings.Contains(e.source, "(?=") || strings.Contains(e.source, "(?!"):
		return e.filter.Width + LookaroundReach
	}
	return e.filter.Width
}

// find returns the start and end of each match in text. After an error nothing
// is known about text.
func (e *expression) find(text string) ([][]int, error) {
	e.once.Do(e.compile)
	if e.err != nil {
		return nil, e.err
	}
	if e.lookaround == nil {
		return e.linear.FindAllStringIndex(text, -1), nil
	}
	if !e.linear.MatchString(text) {
		return nil, nil
	}
	if len(text) > maxLookaround {
		return nil, errors.New("too much text for lookaround")
	}
	re, err := e.lookaround()
	if err != nil {
		return nil, err
	}
	return re.FindAllStringIndex(text, -1)
}

func (e *expression) compile() {
	parsed := prefilter.Parse(e.source)
	e.linear, e.err = regexp.Compile(parsed.Linear)
	if parsed.Lookaround != "" {
		e.lookaround = sync.OnceValues(parsed.CompileLookaround)
	}
}
