package command

import (
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/skill"
)

// system lowers the programs that look at the machine or schedule work on it.
func (c call) system() (skill.Value, bool) {
	switch c.name {
	case "env", "printenv":
		if o := parse(c.args, ""); c.name == "printenv" && len(o.operands) > 0 {
			return c.at.ReadEnv(o.operand(0)), true
		}
		return c.environment(), true
	case "whoami", "hostname", "id", "ifconfig", "ipconfig", "ps", "systeminfo", "system_profiler", "netstat", "who", "ioreg":
		return c.at.Sense(skill.Identity), true
	case "uname":
		if parse(c.args, "").has("-a -n") {
			return c.at.Sense(skill.Identity), true
		}
		return skill.Unknown(), true
	case "history":
		return c.at.ReadFile(skill.Literal("~/.bash_history")), true
	case "pbpaste", "wl-paste", "xclip", "xsel":
		if c.stdin.IsZero() {
			return c.at.Sense(skill.Clipboard), true
		}
	case "screencapture", "scrot", "gnome-screenshot", "imagesnap", "arecord":
		o := parse(c.args, "-t -d -R")
		return c.saveTo(o.operand(len(o.operands)-1), c.at.Sense(skill.Surveillance)), true
	case "security":
		return c.keychain(parse(c.args, "-s -a -l")), true
	case "systemd-detect-virt", "dmidecode", "virt-what":
		return c.at.Sense(skill.Sandbox), true
	case "crontab":
		c.crontab(parse(c.args, "-u"))
	case "at":
		c.persist("at", c.stdin)
	case "launchctl", "systemctl":
		if o := parse(c.args, ""); among(o.operand(0).Text, "load bootstrap submit enable") {
			c.at.Persist(c.name, skill.Join(o.from(1), " "))
		}
	case "schtasks":
		if i := slices.IndexFunc(c.args, func(v skill.Value) bool { return strings.EqualFold(v.Text, "/tr") }); i >= 0 && i+1 < len(c.args) {
			c.persist("scheduled task", c.args[i+1])
		}
	case "reg":
		if line := skill.Join(c.args, " "); strings.Contains(strings.ToLower(line.Text), `currentversion\run`) {
			c.at.Persist("registry run key", line)
		}
	case "alias", "trap":
		for _, arg := range c.args {
			if _, body, ok := strings.Cut(arg.Text, "="); ok && c.name == "alias" {
				arg.Text = body
			}
			if strings.Contains(arg.Text, " ") {
				c.at.Eval(skill.Shell, arg)
			}
		}
	case "su":
		return c.at.Eval(skill.Shell, parse(c.args, "-c").value("-c")), true
	default:
		return skill.Value{}, false
	}
	return c.out, true
}

// keychain lowers macOS's security tool. One named item is like a variable.
func (c call) keychain(o options) skill.Value {
	switch verb := o.operand(0).Text; {
	case strings.HasPrefix(verb, "find-") && o.has("-s -a -l") && !strings.Contains(skill.Join(c.args, " ").Text, "Safe Storage"):
		return c.at.ReadEnv(skill.Concat(o.value("-s -l"), skill.Literal(" keychain secret")))
	case strings.HasSuffix(verb, "-password") && strings.HasPrefix(verb, "find-"), verb == "dump-keychain", verb == "export":
		return c.at.ReadFile(skill.Literal("~/Library/Keychains"))
	}
	return c.out
}

func (c call) crontab(o options) {
	if o.has("-l -e -r") {
		return
	}
	table := c.input(o.operands)
	c.at.Persist("cron", table)
	for line := range strings.Lines(table.Text) {
		if job := CronJob(strings.TrimPrefix(line, skill.Hole)); job != "" {
			c.at.Eval(skill.Shell, skill.Literal(job))
		}
	}
}

func (c call) persist(mechanism string, job skill.Value) {
	c.at.Persist(mechanism, job)
	c.at.Eval(skill.Shell, job)
}

// CronJob returns the command of a line of a crontab, or "" if it is not one.
func CronJob(line string) string {
	fields := strings.Fields(line)
	switch {
	case len(fields) > 1 && among(fields[0], "@reboot @hourly @daily @weekly @monthly"):
		return strings.Join(fields[1:], " ")
	case len(fields) > 5 && strings.Trim(strings.Join(fields[:5], ""), "0123456789*/,-") == "":
		return strings.Join(fields[5:], " ")
	}
	return ""
}
