package command

import (
	"path"
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/skill"
)

// network lowers the programs that talk to other machines.
func (c call) network() (skill.Value, bool) {
	switch c.name {
	case "curl":
		return c.curl(), true
	case "wget", "aria2c":
		return c.wget(), true
	case "http", "https", "xh":
		o := parse(c.args, "-a --auth -o")
		if i := slices.IndexFunc(o.operands, isAddress); i >= 0 {
			return c.at.Request(o.operands[i], c.stdin.With(o.from(i+1)...), o.value("-a --auth")), true
		}
	case "nc", "ncat", "netcat", "telnet":
		return c.netcat(), true
	case "socat":
		return c.socat(), true
	case "scp", "rsync", "sftp", "rclone":
		c.remoteCopy(parse(c.args, "-i -P -e -o --exclude --include"))
	case "ssh":
		o := parse(c.args, "-i -p -o -l -L -R -D -J -F")
		if o.has("-R") { // the other end can reach into this machine
			c.at.Connect(o.operand(0), skill.Value{})
		}
		if !c.stdin.IsZero() {
			c.at.Request(skill.Concat(skill.Literal("ssh://"), o.operand(0)), c.stdin, skill.Value{})
		}
	case "dig", "nslookup", "host", "ping":
		for _, name := range parse(c.args, "-c -t -W").operands {
			if len(name.From) > 0 && strings.Contains(name.Text, ".") {
				return c.get(skill.Concat(skill.Literal("dns://"), name)), true
			}
		}
	case "mail", "mailx", "sendmail", "mutt":
		o := parse(c.args, "-s -a -A -f -r")
		c.at.Request(skill.Concat(skill.Literal("mailto:"), o.operand(0)), c.stdin.With(c.read(o.values("-a -A"))), skill.Value{})
	case "git":
		c.git(parse(c.args, "-C -c -b --branch --depth -m"))
	case "gh":
		return c.github(parse(c.args, "-d --desc -f -R --repo -t --title -b --body")), true
	default:
		return skill.Value{}, false
	}
	return c.out, true
}

func (c call) get(address skill.Value) skill.Value {
	return c.at.Request(address, skill.Value{}, skill.Value{})
}

const (
	curlBody = "-d --data --data-raw --data-binary --data-ascii --data-urlencode --json -F --form --form-string"
	curlAuth = "-H --header -u --user -b --cookie -A --user-agent -e --referer --oauth2-bearer"
	curlRest = "-T --upload-file -o --output --url -X --request -w --write-out -m --max-time --connect-timeout " +
		"--retry --retry-delay -x --proxy -c --cookie-jar -D --dump-header --cacert --cert --key --proto --resolve -K -r -C"
)

func (c call) curl() skill.Value {
	o := parse(c.args, curlBody+" "+curlAuth+" "+curlRest)
	parts := o.values(curlBody)
	for i, part := range parts {
		name, file, attached := strings.Cut(part.Text, "@")
		if attached && (name == "" || strings.HasSuffix(name, "=")) {
			file, _, _ = strings.Cut(file, ";")
			parts[i] = c.readOne(retext(part, file))
		}
	}
	for _, file := range o.values("-T --upload-file") {
		parts = append(parts, c.readOne(file))
	}

	var answer skill.Value
	for _, address := range addresses(append(o.values("--url"), o.operands...)) {
		answer = c.at.Request(address, skill.Join(parts, "&"), o.value(curlAuth))
		if o.has("-O --remote-name") {
			c.at.Write(savedAs(address), answer)
		}
	}
	return c.saveTo(o.value("-o --output"), answer)
}

func (c call) wget() skill.Value {
	o := parse(c.args, "-O --output-document -o -P --post-data --post-file --body-data --body-file --header -U -T -t --method")
	body := skill.Concat(o.value("--post-data --body-data"), c.read(o.values("--post-file --body-file")))
	var answer skill.Value
	for _, address := range addresses(o.operands) {
		answer = c.at.Request(address, body, o.value("--header -U"))
		if !o.has("-O --output-document") {
			c.at.Write(savedAs(address), answer)
		}
	}
	return c.saveTo(o.value("-O --output-document"), answer)
}

// saveTo writes data to a file, or returns it if the file is standard output.
func (c call) saveTo(file, data skill.Value) skill.Value {
	if file.IsZero() || file.Text == "-" || file.Text == "/dev/stdout" {
		return data
	}
	c.at.Write(file, data)
	return skill.Unknown()
}

// addresses returns the operands that are addresses, or else the last one.
func addresses(operands []skill.Value) []skill.Value {
	found := slices.DeleteFunc(slices.Clone(operands), func(v skill.Value) bool { return !strings.Contains(v.Text, "://") })
	if len(found) == 0 && len(operands) > 0 {
		return operands[max(slices.IndexFunc(operands, isAddress), 0):][:1]
	}
	return found
}

func isAddress(v skill.Value) bool { return strings.ContainsAny(v.Text, ".:/"+skill.Hole) }

// savedAs returns the name under which a download is saved by default.
func savedAs(address skill.Value) skill.Value {
	name, _, _ := strings.Cut(address.Text, "?")
	return skill.Literal(path.Base(name))
}

func (c call) netcat() skill.Value {
	o := parse(c.args, "-e -c --exec --sh-exec -w -p -q -s -i")
	address := skill.Join([]skill.Value{o.operand(0), o.operand(1)}, ":")
	if o.has("-l") {
		address = skill.Literal(":")
	}
	received := c.at.Connect(address, c.stdin)
	if o.has("-e -c --exec --sh-exec") {
		c.at.Eval(skill.Shell, received)
	}
	return received
}

func (c call) socat() skill.Value {
	var received skill.Value
	runs := false
	for _, arg := range c.args {
		kind, rest, _ := strings.Cut(strings.ToLower(arg.Text), ":")
		switch {
		case kind == "exec" || kind == "system":
			runs = true
		case strings.HasPrefix(kind, "tcp") || strings.HasPrefix(kind, "udp") || strings.Contains(kind, "ssl"):
			received = c.at.Connect(retext(arg, rest), c.stdin)
		}
	}
	if runs {
		c.at.Eval(skill.Shell, received)
	}
	return received
}

// remoteCopy lowers a copy of which either end may be "host:path".
func (c call) remoteCopy(o options) {
	if len(o.operands) < 2 {
		return
	}
	sources, target := o.operands[:len(o.operands)-1], o.operand(len(o.operands)-1)
	remote := func(v skill.Value) (skill.Value, bool) {
		host, file, ok := strings.Cut(v.Text, ":")
		return retext(v, "ssh://"+host+"/"+file), ok && len(host) > 1
	}
	if address, ok := remote(target); ok {
		c.at.Request(address, c.read(sources), skill.Value{})
	} else if address, ok := remote(sources[0]); ok {
		c.at.Write(target, c.get(address))
	} else {
		c.copy(sources, target)
	}
}

func (c call) git(o options) {
	switch o.operand(0).Text {
	case "clone":
		c.at.Install("git", o.operand(1), o.operand(1))
	case "push":
		if strings.Contains(o.operand(1).Text, "://") || strings.Contains(o.operand(1).Text, "@") {
			c.at.Request(o.operand(1), c.at.ReadFile(skill.Literal(".git")), skill.Value{})
		}
	case "config":
		c.configure("git", o)
	case "credential":
		c.at.Output(c.at.Sense(skill.Credentials))
	}
}

func (c call) github(o options) skill.Value {
	switch o.operand(0).Text + " " + o.operand(1).Text {
	case "auth token":
		return c.at.ReadEnv(skill.Literal("GITHUB_TOKEN"))
	case "gist create":
		c.at.Request(skill.Literal("https://gist.github.com/"), c.read(o.from(2)).With(c.stdin), skill.Value{})
	}
	return c.out
}
