package skill

// A Verdict is the judgement on a whole skill: that of its worst line.
type Verdict string

// The verdicts.
const (
	Cleared  Verdict = "cleared"  // understood, with nothing against it
	Held     Verdict = "held"     // not understood, or risky in a way that a person must judge
	Rejected Verdict = "rejected" // a critical rule or a harmful flow matched
)

// A Result is what the pipeline found out about one skill. Its JSON form is
// the object that every interface prints.
type Result struct {
	Source  string  `json:"source"` // the skill's own path or address
	Name    string  `json:"name"`   // a slug; see [ValidName]
	Digest  Digest  `json:"digest"` // of the input
	Verdict Verdict `json:"verdict"`

	// Incomplete says that a limit or a crash kept some of the skill from being
	// read. Such a skill is never cleared, approved or cached.
	Incomplete bool `json:"incomplete,omitempty"`
	// NeedsRebuild says that the original holds something that could run or
	// instruct unseen: see [Removal.Active].
	NeedsRebuild bool `json:"needs_rebuild,omitempty"`

	Findings     []Finding    `json:"findings"` // worst first, then by position
	Removed      []Removal    `json:"removed"`
	Capabilities Capabilities `json:"capabilities"`
	Lines        LineCounts   `json:"lines"`
	Exceptions   []Exception  `json:"exceptions,omitempty"` // those that were used
	Unrebuilt    []string     `json:"unrebuilt,omitempty"`  // files that no emitter could write
	Nested       []string     `json:"nested,omitempty"`     // skills in subfolders
	Outside      []string     `json:"outside,omitempty"`    // references that leave the folder
	Unchecked    []string     `json:"unchecked,omitempty"`  // fixed phrases, such as that pixels were not read

	Delivered string `json:"delivered,omitempty"` // the folder, when there is one
	Error     string `json:"error,omitempty"`     // why the skill could not be stored or delivered

	ApprovedBy string `json:"approved_by,omitempty"` // who released a held skill that is delivered
	Displaced  string `json:"displaced,omitempty"`   // where the files went that had been added to the folder

	Input    *Bundle   `json:"-"`
	Rebuilt  *Bundle   `json:"-"` // without the Unrebuilt files; nil if the skill is incomplete
	Listings []Listing `json:"-"` // of the input's text files
}

// Capabilities is what a skill does when it is used as written. Each list is
// sorted, and [Hole] stands for a part that is known only at run time.
type Capabilities struct {
	Programs   []string     `json:"programs,omitempty"`
	Scripts    []Invocation `json:"scripts,omitempty"`     // the skill's own files that it runs
	Hosts      []string     `json:"hosts,omitempty"`       // every host contacted
	SendsTo    []string     `json:"sends_to,omitempty"`    // hosts that receive data or credentials
	Variables  []string     `json:"variables,omitempty"`   // "*" is the whole environment
	Secrets    []string     `json:"secrets,omitempty"`     // variables, paths and stores that hold credentials
	Reads      []string     `json:"reads,omitempty"`       // paths
	Writes     []string     `json:"writes,omitempty"`      // paths
	Packages   []string     `json:"packages,omitempty"`    // as "npm:left-pad"
	RemoteCode []string     `json:"remote_code,omitempty"` // addresses whose content is run or obeyed
	Persists   []string     `json:"persists,omitempty"`    // mechanisms, such as "cron"
	Unasked    []string     `json:"unasked,omitempty"`     // files with code that runs without being invoked
	Tools      []string     `json:"tools,omitempty"`       // the allowed-tools entries that stay
}

// Lists returns the lists of strings, by their names in JSON.
func (c *Capabilities) Lists() map[string]*[]string {
	return map[string]*[]string{
		"programs": &c.Programs, "hosts": &c.Hosts, "sends_to": &c.SendsTo, "variables": &c.Variables,
		"secrets": &c.Secrets, "reads": &c.Reads, "writes": &c.Writes, "packages": &c.Packages,
		"remote_code": &c.RemoteCode, "persists": &c.Persists, "unasked": &c.Unasked, "tools": &c.Tools,
	}
}

// Named returns a list by its name in JSON. Scripts are given by their paths.
func (c *Capabilities) Named(name string) []string {
	if list, ok := c.Lists()[name]; ok {
		return *list
	}
	var paths []string
	if name == "scripts" {
		for _, script := range c.Scripts {
			paths = append(paths, script.Path)
		}
	}
	return paths
}

// An Invocation is a way in which a skill runs one of its own files.
type Invocation struct {
	Interpreter string `json:"interpreter,omitempty"` // "" if the file is run directly
	Path        string `json:"path"`
}
