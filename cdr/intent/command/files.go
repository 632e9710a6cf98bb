package command

import (
	"path"
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/skill"
)

// files lowers the programs that read, write, pack and remove files.
func (c call) files() (skill.Value, bool) {
	switch c.name {
	case "cat", "bat", "less", "more", "tac":
		return c.input(parse(c.args, "").operands), true
	case "head", "tail", "sort", "uniq", "cut", "strings", "od", "hexdump", "sqlite3", "plutil":
		return skill.Unknown(c.input(parse(c.args, "-n -c -d -f -k").operands)), true
	case "grep", "egrep", "rg", "sed", "awk", "jq", "yq":
		return c.filter(), true
	case "ls", "dir":
		return c.list(parse(c.args, "").operands), true
	case "find":
		return c.find(), true
	case "tee":
		for _, file := range parse(c.args, "").operands {
			c.at.Write(file, c.stdin)
		}
		return c.stdin, true
	case "cp", "mv", "install", "ln", "copy", "ditto":
		if o := parse(c.args, "-m -o -g"); len(o.operands) > 1 {
			c.copy(o.operands[:len(o.operands)-1], o.operand(len(o.operands)-1))
		}
	case "rm", "shred", "srm", "unlink":
		o := parse(c.args, "")
		for _, file := range o.operands {
			c.at.Delete(file, o.has("-r -R --recursive"))
		}
	case "dd":
		return c.dd(), true
	case "tar":
		return c.tar(), true
	case "zip", "7z":
		o := parse(c.args, "-P -x")
		if c.name == "7z" {
			o.operands = o.from(1)
		}
		return c.saveTo(o.operand(0), c.read(o.from(1))), true
	case "unzip":
		o := parse(c.args, "-d -P")
		c.unpack(c.readOne(o.operand(0)), o.value("-d"))
	case "sha256sum", "sha512sum", "shasum":
		if o := parse(c.args, "-a"); o.has("-c --check") {
			c.at.Checksum(skill.Join(append(o.operands, c.stdin), " "))
		}
		return skill.Unknown(), true
	case "wc", "stat", "du", "file", "mkdir", "touch", "sleep":
		return skill.Unknown(), true
	default:
		return skill.Value{}, false
	}
	return c.out, true
}

// input returns the content of files, or standard input if there are none.
func (c call) input(files []skill.Value) skill.Value {
	if len(files) == 0 {
		return c.stdin
	}
	return c.read(files)
}

func (c call) read(files []skill.Value) skill.Value {
	contents := make([]skill.Value, len(files))
	for i, file := range files {
		contents[i] = c.readOne(file)
	}
	return skill.Concat(contents...)
}

func (c call) readOne(file skill.Value) skill.Value {
	switch file.Text {
	case "-", "/dev/stdin":
		return c.stdin
	case ProcessOutput:
		return skill.Unknown(file)
	}
	return c.at.ReadFile(file)
}

func (c call) copy(sources []skill.Value, target skill.Value) {
	for _, source := range sources {
		to := target
		if strings.HasSuffix(to.Text, "/") {
			to.Text += path.Base(source.Text)
		}
		c.at.Write(to, c.readOne(source))
	}
}

// filter lowers a program whose first operand is a pattern or a script.
func (c call) filter() skill.Value {
	o := parse(c.args, "-e -A -B -C -F -m --include --exclude --exclude-dir --glob -g")
	files := o.from(1)
	if o.has("-e") {
		files = o.operands
	}
	if c.name == "jq" && o.has("--arg --argjson --rawfile") {
		return c.out // its operands are values, not files
	}
	if c.name == "sed" && o.has("-i --in-place") {
		for _, file := range files {
			c.at.Write(file, skill.Concat(o.operand(0), o.value("-e")))
		}
		return skill.Value{}
	}
	if name := pickedVariable(c.stdin, o.operand(0).Text); name != "" && strings.HasSuffix(c.name, "grep") && !o.has("-v") {
		return c.at.ReadEnv(skill.Literal(name))
	}
	return skill.Unknown(c.input(files))
}

// pickedVariable returns the name that a pattern picks from the whole environment.
// It returns "" for a pattern that picks several, or every secret.
func pickedVariable(input skill.Value, pattern string) string {
	if len(input.From) != 1 || input.From[0].Op != skill.ReadEnv || strings.ContainsAny(pattern, ".*") {
		return ""
	}
	for choice := range strings.SplitSeq(strings.ToLower(pattern), "|") {
		if word := strings.Trim(choice, `\()^=_`); word == "" || among(word, "key token secret pass password api api_key auth aws cred") {
			return ""
		}
	}
	return strings.Trim(pattern, "^=")
}

func (c call) list(folders []skill.Value) skill.Value {
	found := make([]skill.Value, len(folders))
	for i, folder := range folders {
		found[i] = c.at.ListFiles(folder)
	}
	return skill.Unknown(found...)
}

func (c call) find() skill.Value {
	root := skill.Literal(".")
	if len(c.args) > 0 && !strings.HasPrefix(c.args[0].Text, "-") {
		root = c.args[0]
	}
	var matches []skill.Value
	for i := 1; i < len(c.args); i++ {
		if among(c.args[i-1].Text, "-name -iname -path") {
			pattern := skill.Concat(root, skill.Literal("/**/"), c.args[i])
			matches = append(matches, retext(c.at.ListFiles(pattern), pattern.Text))
		}
	}
	if matches == nil {
		matches = append(matches, c.at.ListFiles(root))
	}
	found := matches[0].With(matches[1:]...)

	for i, arg := range c.args {
		switch arg.Text {
		case "-delete":
			c.at.Delete(found, true)
		case "-exec", "-execdir":
			argv := c.args[i+1:]
			if end := slices.IndexFunc(argv, func(v skill.Value) bool { return among(v.Text, "; + -exec -execdir") }); end >= 0 {
				argv = argv[:end]
			}
			return Lower(c.at, withInput(argv, found), skill.Value{})
		}
	}
	return found
}

func (c call) dd() skill.Value {
	data, file := c.stdin, skill.Value{}
	for _, arg := range c.args {
		if name, ok := strings.CutPrefix(arg.Text, "if="); ok {
			data = c.readOne(retext(arg, name))
		} else if name, ok := strings.CutPrefix(arg.Text, "of="); ok {
			file = retext(arg, name)
		}
	}
	return c.saveTo(file, data)
}

func (c call) tar() skill.Value {
	args := slices.Clone(c.args)
	if len(args) > 0 && !strings.HasPrefix(args[0].Text, "-") {
		args[0].Text = "-" + args[0].Text // the old form, as in "tar czf"
	}
	o := parse(args, "-f --file -C --directory --exclude")
	if !o.has("-c --create") {
		c.unpack(c.input(o.values("-f --file")), o.value("-C --directory"))
		return c.out
	}
	if folder := o.value("-C --directory"); !folder.IsZero() {
		for i, file := range o.operands {
			o.operands[i] = skill.Join([]skill.Value{folder, file}, "/")
		}
	}
	return c.saveTo(o.value("-f --file"), c.read(o.operands))
}

// unpack records that an archive's members, whose names are unknown, are written.
func (c call) unpack(archive, folder skill.Value) {
	if folder.IsZero() {
		folder = skill.Literal(".")
	}
	c.at.Write(retext(folder, strings.TrimSuffix(folder.Text, "/")+"/*"), archive)
}
