// Package syntax parses Python and JavaScript, with TypeScript and JSX, into one
// small tree that keeps what moves values and leaves out the rest.
//
// The parsers reject nothing. They step over a token that makes no sense and
// keep every expression around it, so that a fault hides nothing.
package syntax

// A Node is an expression or a statement. The zero Node is something absent.
type Node struct {
	Kind  Kind
	Flags Flags
	Line  int32
	Text  string
	Kids  []Node
}

// A Kind says what a node is, and what its Text and Kids mean.
type Kind uint8

// The kinds.
const (
	Absent   Kind = iota
	Name          // Text
	String        // Text, with escapes undone
	Number        // Text
	Pattern       // Text of a regular expression
	Template      // parts to be joined
	List          // items
	Object        // Pairs and Spreads
	Pair          // key, value
	Spread        // value; Text is "**" if it spreads keywords
	Member        // object; Text
	Index         // object, key
	Slice         // object, from, to, step
	Call          // callee, arguments
	Keyword       // value; Text is the parameter's name
	Unary         // operand; Text is the operator
	Binary        // two or more operands; Text is the operator
	Choice        // condition, value if true, value if false
	Collect       // a For, whose Yields make a list
	Func          // a List of parameters, the body; Text is the name
	Class         // a List of bases, a Block of members; Text is the name
	Import        // Text names the module
	Assign        // target, value; Text is "" or the operator before "="
	Block         // statements
	If            // conditions and bodies in turn; a condition may be Absent
	For           // target, sequence, body
	Return        // value
	Yield         // value
	Global        // Text is a name that belongs to an outer scope
)

// Flags describe a node further.
type Flags uint8

// The flags.
const (
	Bytes     Flags = 1 << iota // a String of bytes
	Disguised                   // a String or Name in which plain letters were spelled otherwise
	Local                       // an Assign that declares in its block, or a Block that has one
	Hoisted                     // an Assign that declares in its function
	Unbound                     // a Func that takes no receiver: an arrow or a static method
	Getter                      // a Func that is called by reading it
	Keys                        // a For over the keys of an object
)

// Walk calls visit for n and all below it, in no particular order.
func (n *Node) Walk(visit func(*Node)) {
	for todo := []*Node{n}; len(todo) > 0; {
		n, todo = todo[len(todo)-1], todo[:len(todo)-1]
		visit(n)
		for i := range n.Kids {
			todo = append(todo, &n.Kids[i])
		}
	}
}
