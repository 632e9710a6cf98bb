package script

import (
	"strings"

	"github.com/skillcdr/skillcdr/skill"
)

// files lowers paths, and what reads, writes, lists and removes files.
func (c *call) files() (value, bool) {
	if c.owner == writer || c.owner == packer {
		return c.openFile()
	}
	if result, ok := c.path(); ok {
		return result, true
	}

	// A library takes the path as its first argument, and a Path is the receiver.
	file, data := c.receiver.Value, 0
	if c.receiver.isLibrary() || c.receiver.isZero() {
		file, data = c.operand(0, "file", "path", "src"), 1
	}
	switch method := strings.TrimSuffix(c.method, "Sync"); method {
	case "open", "ZipFile", "TarFile":
		return c.open(file, c.arg(data, "mode").Text), c.owner != "webbrowser"
	case "read_text", "read_bytes", "readFile", "createReadStream", "readTextFile", "readJson", "read_csv", "read_excel":
		return c.callBack(plain(c.here().ReadFile(file))), true
	case "connect":
		return plain(c.here().ReadFile(file)), c.owner == "sqlite3"
	case "write_text", "write_bytes", "writeFile", "appendFile", "writeTextFile", "outputFile":
		c.write(file, c.arg(data))
	case "createWriteStream":
		return value{Value: file, name: writer}, true
	case "copy", "copy2", "copyfile", "copytree", "move", "copyFile", "cp", "rename":
		if !c.receiver.isLibrary() || c.owner == "copy" {
			return value{}, false
		}
		c.here().Write(c.operand(1, "dst"), c.here().ReadFile(file))
	case "make_archive":
		c.here().Write(file, c.here().ReadFile(c.operand(2, "root_dir")))
		return plain(file), true
	case "write":
		if to := c.arg(0); to.name == writer && c.receiver.isLibrary() {
			c.here().Write(to.Value, c.operand(1))
		} else if to.name == writer {
			c.here().Write(to.Value, skill.Unknown(c.flat(c.node, c.receiver)))
		} else if c.owner == "sys.stdout" || c.owner == "process.stdout" {
			c.print()
		} else {
			return value{}, false
		}
	case "dump", "copyfileobj", "pipeline":
		if to := c.arg(1); to.name == writer {
			c.here().Write(to.Value, c.operand(0))
		}
	case "pipe":
		if to := c.arg(0); to.name == writer {
			c.here().Write(to.Value, c.flat(c.node, c.receiver))
		} else if to.name == prepared {
			c.request(to.field("url").Value, c.receiver, to.field("headers"))
		}
		return c.arg(0), c.owner != socket
	case "extractall":
		c.here().Write(skill.Concat(c.arg(0, "path").or(text(".")).Value, skill.Literal("/*")), c.receiver.Value)
	case "glob", "rglob", "iglob", "expandGlob", "globby", "fast-glob":
		return c.glob(file, data), true
	case "listdir", "walk", "scandir", "iterdir", "readdir":
		return c.callBack(plain(c.here().ListFiles(file))), c.owner != "ast"
	case "remove", "unlink", "rmtree", "rm", "rmdir":
		if method == "remove" && !c.receiver.isLibrary() {
			return value{}, false
		}
		c.here().Delete(file, method == "rmtree" || !c.arg(1).field("recursive").isZero())
	case "execute", "query", "executescript":
		if verb, _, _ := strings.Cut(c.arg(0).Text, " "); strings.EqualFold(verb, "drop") || strings.EqualFold(verb, "truncate") {
			c.here().Delete(skill.Unknown(), false)
		}
		return value{}, false
	case "chmod":
		return c.chmod(file, c.arg(data)), true
	case "exists", "isfile", "is_file", "is_dir", "isdir", "stat", "getsize":
		if strings.Contains(file.Text, ".dockerenv") || strings.Contains(file.Text, ".containerenv") {
			return plain(c.here().Sense(skill.Sandbox)), true
		}
		return unknown, true
	default:
		return value{}, false
	}
	return value{}, true
}

func (c *call) write(file skill.Value, data value) {
	if data.name == ciphertext && isListed(file) && c.isFile() {
		c.here().Report("encrypts-files", "")
	}
	c.here().Write(file, c.flat(c.node, data))
}

// isListed reports whether a path stands for each file that a listing gave.
func isListed(file skill.Value) bool {
	return len(file.From) > 0 && file.From[0].Op == skill.ListFiles
}

// path lowers what only computes a path.
func (c *call) path() (value, bool) {
	inLibrary := c.owner == "os.path" || c.owner == "path" || c.owner == "posixpath"
	switch c.method {
	case "home", "homedir":
		return text("~"), true
	case "cwd", "getcwd":
		return text("."), true
	case "tmpdir", "gettempdir":
		return text("/tmp"), true
	case "Path", "PurePath", "PosixPath":
		return joinPath(c.operands(c.args)...), true
	case "joinpath":
		return joinPath(append([]skill.Value{c.receiver.Value}, c.operands(c.args)...)...), true
	case "join", "resolve":
		if inLibrary && !c.isPython {
			return plain(skill.Join(c.operands(c.args), "/")), true
		}
		return joinPath(c.operands(c.args)...), inLibrary
	case "expanduser", "abspath", "realpath", "normpath", "normalize", "expandvars":
		file := c.operand(0)
		file.Text = strings.Replace(file.Text, "$HOME", "~", 1)
		return plain(file), inLibrary
	case "BytesIO", "StringIO", "FormData":
		return value{Value: c.inputs(c.args), object: &object{}}, true
	case "NamedTemporaryFile":
		return value{Value: c.here().TemporaryFile(), name: writer}, true
	case "mkstemp":
		return list(value{Value: c.here().TemporaryFile(), name: writer}, plain(c.here().TemporaryFile())), true
	case "mktemp", "mkdtemp", "mkdtempSync", "TemporaryDirectory":
		return plain(c.here().TemporaryFile()), true
	case "fdopen":
		return c.arg(0), true
	case "urljoin", "URL":
		if c.method == "URL" && len(c.args) > 1 {
			return plain(skill.Concat(c.operand(1), skill.Literal("/"), c.operand(0))), true
		}
		return plain(skill.Join(c.operands(c.args), "/")), true
	}
	return value{}, false
}

func (c *call) open(file skill.Value, mode string) value {
	switch {
	case mode == skill.Hole || !strings.ContainsAny(mode[:min(len(mode), 2)], "wax"):
		if len(file.From) > 0 && file.From[0].Op == skill.Request && file.Text == skill.Hole {
			return plain(file) // an archive in memory
		}
		return plain(c.here().ReadFile(file))
	case c.owner == "tarfile" || c.owner == "zipfile":
		return value{Value: file, name: packer, object: c.arg(0, "fileobj").object}
	}
	return value{Value: file, name: writer}
}

func (c *call) openFile() (value, bool) {
	file := c.receiver.Value
	switch {
	case c.owner == packer && (c.method == "add" || c.method == "write"):
		members := c.here().ReadFile(c.operand(0))
		c.here().Write(file, members)
		if buffer := c.receiver.object; buffer != nil {
			buffer.add(plain(members))
		}
	case c.method == "write" || c.method == "writelines" || c.method == "writestr" || c.method == "end":
		c.write(file, c.arg(len(c.args)-1))
	default:
		return value{}, false
	}
	return value{}, true
}

// glob returns a path that matches a pattern. data is 0 if the receiver is its folder.
func (c *call) glob(file skill.Value, data int) value {
	if data == 0 {
		depth := "/"
		if c.method == "rglob" {
			depth = "/**/"
		}
		file = skill.Concat(file, skill.Literal(depth), c.operand(0))
	}
	match := c.here().ListFiles(file)
	match.Text = file.Text
	return list(plain(match))
}
