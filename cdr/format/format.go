// Package format is the contract between the pipeline and the kinds of file
// that it can rebuild. Each kind has a package below this one, which parses a
// file into a [Document] and writes it again from what it parsed.
//
// A parser is a pure function of its [Source]. It bounds nesting and size before
// it calls a library, and it judges nothing: it hands every piece of text to
// the scanner, including all that its emitter will leave out. An emitter
// reaches a fixpoint at once: parsing its output gives no removals, and
// emitting that again gives the same bytes.
package format

import (
	"errors"

	"github.com/skillcdr/skillcdr/skill"
)

// A Parser reads one kind of file. After an error the file is unrebuilt and
// holds the skill. Short of a limit its text, if it has any, is still scanned.
type Parser func(Source) (*Document, error)

// ErrLimit is wrapped by the error for a file that is past a stated limit,
// which makes the skill incomplete.
var ErrLimit = errors.New("limit reached")

// A Source is a file to parse.
type Source struct {
	skill.File
	// Text is Data as UTF-8 without a byte order mark, with "\r\n" turned into
	// "\n". It is "" for a binary file.
	Text         string
	Language     skill.Language // for code
	Limits       skill.Limits   // for an archive, what is left of them
	KeepComments bool           // emit HTML comments, which are still scanned
}

// A Document is a parsed file. The File of each position in it is left empty.
type Document struct {
	Lines    []skill.Context // one for each line of the source's Text
	Passages []Passage       // in reading order
	Members  []skill.File    // of an archive, or blobs that the file embeds
	Removed  []skill.Removal // what Emit leaves out
	Findings []skill.Finding

	Unchecked []string // fixed phrases for what was kept without being read
	Links     []string // relative destinations of links, as written

	// Syntax is the parser's own tree. It is nil if the file is dropped whole.
	Syntax Syntax
}

// Syntax is a parsed file that can be written again.
type Syntax interface {
	// Emit writes the file in its canonical form. members are the rebuilt
	// Members, without those that were dropped. An error means that the file
	// cannot be rebuilt faithfully.
	Emit(members []skill.File) ([]byte, error)
}

// A Passage is a stretch of a file that a front end reads as a unit: a
// paragraph, a comment, a fenced block, the value of a field.
type Passage struct {
	Text string // its nth line is the file's line Line+n-1, unless Via is set
	Line int    // where it starts

	// Context is Example for code that is shown and Code for code that runs;
	// both have a Language, which is "" if the file does not say.
	Context  skill.Context
	Language skill.Language
	Unasked  bool // a host runs it on loading the file

	// Hidden says that a person who views the file would not see the text.
	Hidden bool
	// Via names how the text was recovered, such as "unicode tags" or "png
	// metadata". It is "" for text that can be read in the source's Text, so
	// the catalogue is matched against a passage only if it is set.
	Via string
}

// NewFinding returns the finding of a parser's own check.
func NewFinding(rule string, line int, message string) skill.Finding {
	return skill.Finding{Rule: rule, Position: skill.Position{Line: line}, Message: message}
}
