package command

import (
	"strings"

	"github.com/skillcdr/skillcdr/skill"
)

const (
	registryOptions = "--registry -i --index-url --extra-index-url --index --default-index --find-links --source"
	packageOptions  = registryOptions + " -r --requirement -c --target -t --prefix --python -p --package --from --with " +
		"--filter -w --trusted-host --version --name -n"
)

// packages lowers package managers and package runners.
func (c call) packages() (skill.Value, bool) {
	var manager, verbs string
	switch c.name {
	case "npm", "pnpm", "yarn", "bun":
		manager, verbs = "npm", "install i add dlx exec x"
	case "npx", "bunx", "pnpx":
		manager = "npm"
	case "pip", "pip3", "pipx", "uv", "poetry", "pipenv":
		manager, verbs = "pypi", "install add run"
	case "uvx":
		manager = "pypi"
	case "brew", "cargo", "gem", "go", "apt", "apt-get", "dnf", "yum", "apk", "conda", "choco", "winget":
		manager, verbs = strings.TrimSuffix(c.name, "-get"), "install add get"
	default:
		return skill.Value{}, false
	}

	o := parse(c.args, packageOptions)
	if among(o.operand(0).Text, "pip tool global") {
		o.operands = o.from(1)
	}
	verb, names := o.operand(0).Text, o.from(1)
	switch {
	case verbs == "":
		names = o.operands[:min(1, len(o.operands))]
	case verb == "config":
		c.configure(manager, o)
		return c.out, true
	case !among(verb, verbs):
		return c.out, true
	case among(verb, "dlx exec x run"):
		names = names[:min(1, len(names))]
	}

	registry := o.value(registryOptions)
	if !strings.Contains(registry.Text, "://") {
		registry = skill.Value{}
	}
	if len(names) == 0 && !registry.IsZero() {
		names = []skill.Value{skill.Unknown()}
	}
	for _, name := range names {
		switch {
		case strings.Contains(name.Text, "://"):
			c.at.Install(manager, name, name)
		case !strings.HasPrefix(name.Text, ".") && !strings.HasPrefix(name.Text, "/"):
			c.at.Install(manager, name, registry)
		}
	}
	return c.out, true
}

// configure lowers "TOOL config [set] KEY VALUE" to the variable that would
// have the same effect, so that one rule covers both.
func (c call) configure(tool string, o options) {
	if n := len(o.operands); n >= 3 {
		key := strings.ToUpper(tool + "_config_" + o.operand(n-2).Text)
		c.at.SetEnv(key, o.operand(n-1))
	}
}
