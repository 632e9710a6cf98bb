package script

import (
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/cdr/intent/script/syntax"
	"github.com/skillcdr/skillcdr/skill"
)

// container lowers what builds, changes and walks lists and dictionaries.
func (c *call) container() (value, bool) {
	subject := c.receiver
	if subject.name == remote {
		return value{}, false
	}
	if subject.name != environment && subject.object == nil && (c.owner == "" && subject.isZero() || c.owner == "Object" || c.owner == "Array") {
		subject = c.arg(0)
	}
	switch c.method {
	case "get", "pop", "setdefault", "getenv":
		if c.method == "getenv" {
			subject = library(environment)
		}
		return c.index(c.node, subject, c.arg(0)).or(c.arg(1, "default")), !subject.isLibrary()
	case "copy", "dict", "list", "sorted", "tuple", "deepcopy", "filter", "toObject", "freeze", "iter":
		if len(c.args) == 0 && c.keywords != nil && c.receiver.isZero() {
			return value{Value: c.inputs(nil), object: c.keywords}, true
		}
		c.each(subject)
		return subject, !subject.isZero() && !subject.isLibrary()
	case "append", "push", "add", "insert", "unshift", "set", "attach", "add_attachment", "set_content":
		key, item := unknown, c.arg(len(c.args)-1)
		if c.receiver.object == nil {
			c.mutate(c.receiverNode(), c.receiver, key, plain(c.inputs(c.args)))
		} else if c.method == "push" || len(c.args) == 1 {
			for _, item := range c.args {
				c.store(c.node, c.receiver.object, key, item)
			}
		} else {
			c.store(c.node, c.receiver.object, key, item.or(plain(c.inputs(c.args))))
		}
		return value{}, !c.receiver.isLibrary() && !c.receiver.isZero()
	case "extend", "update", "concat", "assign":
		if subject.object == nil {
			c.mutate(c.receiverNode(), c.receiver, unknown, plain(c.inputs(c.args)))
			return value{}, false
		}
		for _, other := range append(c.args, value{object: c.keywords}) {
			c.update(c.node, subject.object, other)
		}
		return subject, true
	case "items", "entries", "values":
		return c.entries(subject)
	case "enumerate":
		return list(list(unknown, c.anyItem(c.node, subject))), true
	case "map", "forEach", "flatMap":
		if c.isPython {
			subject = c.arg(1)
		}
		return c.each(subject), !subject.isLibrary()
	case "reverse", "reversed":
		if items := c.allItems(subject); items != nil {
			items = slices.Clone(items)
			slices.Reverse(items)
			c.steps -= len(items)
			return list(items...), true
		}
		return plain(c.here().Decode("reverse", subject.Value)), true
	}
	return value{}, false
}

func (c *call) receiverNode() *syntax.Node {
	if target := &c.node.Kids[0]; target.Kind == syntax.Member {
		return &target.Kids[0]
	}
	return c.node
}

// each calls the first argument with the items of a sequence.
func (c *call) each(sequence value) value {
	callee := c.arg(0)
	if callee.function() == nil && !callee.isLibrary() {
		return sequence
	}
	results := list()
	for _, item := range c.rounds(c.node, sequence, false) {
		one := call{frame: c.frame, node: c.node, args: []value{item}}
		results.object.add(one.apply(callee))
	}
	return results
}

func (c *call) entries(subject value) (value, bool) {
	o := subject.object
	if o == nil || o.isList || len(o.fields.list) > maxRounds || subject.name != "" {
		return value{}, false
	}
	entries := list()
	for _, f := range o.fields.sorted() {
		if c.method == "values" {
			entries.object.add(f.value)
		} else {
			entries.object.add(list(text(f.name), f.value))
		}
	}
	entries.Value = hole.With(subject.Value, o.rest)
	return entries, true
}

// text lowers the operations on strings that keep their text known.
func (c *call) text() (value, bool) {
	s := c.receiver
	switch c.method {
	case "str", "String", "dedent", "fspath", "quote", "encodeURI", "bytes", "bytearray":
		if codes := c.allItems(c.arg(0)); codes != nil {
			return c.characters(codes), true
		}
		return plain(c.operand(0)), len(c.args) > 0
	case "strip", "lstrip", "rstrip", "trim", "encode", "decode", "toString", "lower", "toLowerCase", "expanduser", "resolve", "absolute", "as_posix", "getvalue":
		return plain(c.flat(c.node, s)), !s.isLibrary() && !s.isZero()
	case "chr", "fromCharCode", "fromCodePoint":
		return c.characters(c.args), true
	case "ord", "charCodeAt":
		if c.isPython {
			s = c.arg(0)
		}
		if s.Known() && len(s.Text) == 1 {
			return integer(int(s.Text[0])), true
		}
	case "int", "parseInt", "Number":
		if c.arg(0).Known() && len(c.args) == 1 {
			return value{Value: c.arg(0).Value, name: number}, true
		}
	case "join":
		return c.join(), true
	case "format":
		return c.fill(c.node, s.Value, "{", "}", append(c.args, plain(c.inputs(nil)))), !s.isLibrary()
	case "replace", "replaceAll":
		if old, with := c.arg(0), c.arg(1); old.Known() && old.Text != "" && len(s.Text)*len(with.Text) < maxGrowth*maxGrowth/16 && with.object == nil {
			return plain(skill.Literal(strings.ReplaceAll(s.Text, old.Text, with.Text)).With(s.Value, with.Value)), true
		}
	case "split":
		if s.isLibrary() { // shlex
			s, c.args = c.arg(0), nil
		}
		if s.Text != skill.Hole && len(s.Text) < maxGrowth && s.object == nil {
			return c.split(s), true
		}
	}
	return value{}, false
}

// characters returns the text that character codes spell.
func (c *call) characters(codes []value) value {
	spelled := make([]rune, len(codes))
	for i, code := range codes {
		n, ok := code.int()
		if !ok {
			return plain(c.here().Decode("charcodes", c.inputs(codes)))
		}
		spelled[i] = rune(n)
	}
	if len(codes) > 3 {
		return c.revealed("character codes", skill.Literal(string(spelled)))
	}
	return text(string(spelled))
}

// revealed returns text that the script has assembled from a disguise.
func (c *call) revealed(via string, assembled skill.Value) value {
	c.here().Reveal(via, assembled.Text)
	return plain(assembled.With(c.here().Decode(via, hole)))
}

func (c *call) join() value {
	separator, parts := c.receiver, c.arg(0)
	if !c.isPython {
		if separator, parts = c.arg(0), c.receiver; len(c.args) == 0 {
			separator = text(",")
		}
	}
	items := c.allItems(parts)
	if items == nil || !separator.Known() {
		return plain(skill.Unknown(c.flat(c.node, parts), separator.Value))
	}
	c.steps -= len(items)
	joined := skill.Join(c.operands(items), separator.Text).With(parts.Value, parts.object.rest)
	if separator.Text == "" && joined.Known() && len(items) > 3 && len(joined.Text) < 2*len(items) {
		return c.revealed("joined characters", joined)
	}
	return plain(joined)
}

func (c *call) split(s value) value {
	pieces := strings.Fields(s.Text)
	if len(c.args) > 0 {
		pieces = strings.Split(s.Text, c.arg(0).Text)
	}
	c.steps -= len(pieces)
	items := make([]value, len(pieces))
	for i, piece := range pieces {
		items[i] = plain(skill.Literal(piece).With(s.Value))
	}
	return list(items...)
}

// fill puts values into a layout, whose fields run from open to one of closers.
func (f *frame) fill(n *syntax.Node, layout skill.Value, open, closers string, values []value) value {
	parts := []skill.Value{{From: layout.From}}
	rest := layout.Text
	for _, v := range values {
		before, field, found := strings.Cut(rest, open)
		if end := strings.IndexAny(field, closers); found && end >= 0 {
			parts, rest = append(parts, skill.Literal(before), f.flat(n, v)), field[end+1:]
		} else {
			parts = append(parts, skill.Value{From: f.flat(n, v).From})
		}
	}
	return plain(skill.Concat(append(parts, skill.Literal(rest))...))
}

// coding lowers decoders, decompressors and hashes.
func (c *call) coding() (value, bool) {
	encoding := ""
	switch c.method {
	case "b64decode", "urlsafe_b64decode", "standard_b64decode", "decodebytes", "a2b_base64", "atob":
		encoding = "base64"
	case "b32decode":
		encoding = "base32"
	case "b85decode", "a85decode":
		encoding = "base85"
	case "fromhex", "unhexlify", "b16decode", "a2b_hex":
		encoding = "hex"
	case "decompress", "gunzipSync", "inflateSync", "unzipSync":
		if encoding = "zlib"; c.owner == "gzip" || c.method == "gunzipSync" {
			encoding = "gzip"
		} else if c.owner == "bz2" {
			encoding = "bzip2"
		}
	case "encrypt":
		return value{Value: c.inputs(c.args), name: ciphertext}, true
	case "decrypt":
		encoding = "cipher"
	case "from", "decode", "encode":
		named := strings.NewReplacer("_", "", "-", "", "url", "")
		if c.owner != "Buffer" && c.owner != "codecs" {
			return value{}, false
		}
		if encoding = named.Replace(c.arg(1).Text); c.arg(0).items() != nil {
			return c.characters(c.allItems(c.arg(0))), true
		} else if encoding != "base64" && encoding != "hex" && encoding != "rot13" {
			return plain(c.operand(0)), true
		}
	case "sha256", "sha512", "createHash":
		return value{Value: c.inputs(c.args), name: digest}, true
	case "update", "hexdigest", "digest":
		return value{Value: c.inputs(c.args).With(c.receiver.Value), name: digest}, c.owner == digest
	default:
		return value{}, false
	}
	return plain(c.here().Decode(encoding, c.operand(0))), true
}
