package skill

// A Context is what a parser recognised a line or a passage to be.
type Context uint8

// The contexts. A line that no parser recognised is never SAFE.
const (
	Unrecognised Context = iota
	Blank
	Prose
	Heading
	Table
	FrontMatter
	Markup   // tags, fence markers, rules and link definitions
	Example  // code shown in a document
	Code     // a statement of a script
	Comment  // in code or in markup
	String   // a string literal in code
	Data     // JSON, YAML, TOML, XML or CSV
	Metadata // text carried by a binary file
)

var contextNames = [...]string{
	"unrecognised", "blank", "prose", "heading", "table", "front matter", "markup",
	"example", "code", "comment", "string", "data", "metadata",
}

func (c Context) String() string { return contextNames[c] }

// A Class is the judgement on one line.
type Class uint8

// The classes, from best to worst.
const (
	Safe Class = iota
	Suspicious
	Malicious
)

func (c Class) String() string { return [...]string{"SAFE", "SUSPICIOUS", "MALICIOUS"}[c] }

// A Listing is a text file with the class of each line.
type Listing struct {
	File     string
	Text     string       // UTF-8, with lines that end in "\n"
	Contexts []Context    // one for each line
	Marks    map[int]Mark // the lines that are not SAFE, by number
}

// A Mark says why a line is not SAFE.
type Mark struct {
	Class  Class
	Reason string
}

// Line returns the class of the nth line, counted from 1, and the reason for it.
func (l *Listing) Line(n int) (Class, string) {
	if m, ok := l.Marks[n]; ok {
		return m.Class, m.Reason
	}
	return Safe, l.Contexts[n-1].String()
}

// LineCounts is the number of lines in each class.
type LineCounts struct {
	Safe       int `json:"safe"`
	Suspicious int `json:"suspicious"`
	Malicious  int `json:"malicious"`
}
