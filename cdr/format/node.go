package format

// Structured is the [Syntax] of a file that has fields: a data file, or
// Markdown with front matter.
type Structured interface {
	Syntax
	// Root returns the fields, or nil if there are none. It may build them on demand.
	Root() *Node
}

// A Node is a value in a data file or in front matter. Its methods accept nil,
// so that lookups can be chained.
type Node struct {
	Key      string // in the mapping that holds it
	Value    string // of a scalar, unquoted
	Line     int
	Children []*Node // of a mapping or a list
}

// Get returns the node at a path of keys, or nil. The last of equal keys wins.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		var next *Node
		for _, child := range n.Items() {
			if child.Key == key {
				next = child
			}
		}
		n = next
	}
	return n
}

// Items returns the children.
func (n *Node) Items() []*Node {
	if n == nil {
		return nil
	}
	return n.Children
}

// Text returns the value of a scalar, or "".
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return n.Value
}
