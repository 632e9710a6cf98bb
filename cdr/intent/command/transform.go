package command

import (
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/skill"
)

// transform lowers the programs that encode and decode.
func (c call) transform() (skill.Value, bool) {
	switch c.name {
	case "base64", "base32":
		o := parse(c.args, "-w -o")
		return c.saveTo(o.value("-o"), c.recode(c.name, o.has("-d -D --decode"), c.input(o.operands))), true
	case "xxd":
		o := parse(c.args, "-c -l")
		return c.recode("hex", o.has("-r"), c.input(o.operands)), true
	case "gzip", "gunzip", "zcat", "bzip2", "bunzip2", "xz":
		o := parse(c.args, "")
		data := c.input(o.operands)
		encoding := "gzip"
		if c.name[0] == 'b' {
			encoding = "bzip2"
		}
		return c.recode(encoding, o.has("-d --decompress") || among(c.name, "gunzip zcat bunzip2"), data), true
	case "rev":
		return c.at.Decode("reverse", c.stdin), true
	case "tr":
		return c.tr(parse(c.args, "")), true
	case "openssl", "gpg":
		o := parse(c.args, "-in -out -o --output -k -K -pass -iv -connect -base64x -r --passphrase")
		if o.has("-connect") {
			return c.at.Connect(o.value("-connect"), c.stdin), true
		}
		encoding := "cipher"
		if slices.ContainsFunc(c.args, func(v skill.Value) bool { return strings.HasSuffix(v.Text, "base64") }) {
			encoding = "base64"
		}
		data := c.input(o.values("-in"))
		if c.name == "gpg" {
			data = c.input(o.operands)
		}
		return c.saveTo(o.value("-out -o --output"), c.recode(encoding, o.has("-d --decrypt"), data)), true
	}
	return skill.Value{}, false
}

func (c call) recode(encoding string, decodes bool, data skill.Value) skill.Value {
	if decodes {
		return c.at.Decode(encoding, data)
	}
	return skill.Unknown(data)
}

func (c call) tr(o options) skill.Value {
	switch from, to := strings.ToLower(o.operand(0).Text), strings.ToLower(o.operand(1).Text); {
	case strings.Contains(from, "a-z") && strings.Contains(to, "n-za-m"):
		return c.at.Decode("rot13", c.stdin)
	case o.has("-d") && len(from) == 1:
		return retext(c.stdin, strings.ReplaceAll(c.stdin.Text, o.operand(0).Text, ""))
	}
	return skill.Unknown(c.stdin)
}

func (c call) echo() skill.Value {
	args, escapes := c.args, false
	for len(args) > 0 && among(args[0].Text, "-n -e -ne -en -E") {
		escapes = escapes || strings.Contains(args[0].Text, "e")
		args = args[1:]
	}
	if escapes {
		return c.unescape(skill.Join(args, " "))
	}
	return skill.Join(args, " ")
}

func (c call) printf() skill.Value {
	if len(c.args) == 0 {
		return skill.Value{}
	}
	layout, args := c.unescape(c.args[0]), c.args[1:]
	parts := []skill.Value{retext(layout, "")}
	for rest := layout.Text; ; {
		before, after, found := strings.Cut(rest, "%")
		parts = append(parts, skill.Literal(before))
		if !found || after == "" || len(args) == 0 {
			return skill.Concat(append(parts, args...)...)
		}
		parts, args, rest = append(parts, args[0]), args[1:], after[1:]
	}
}

// unescape resolves backslash escapes. Text that is mostly numeric escapes is a
// disguise, and counts as decoded.
func (c call) unescape(v skill.Value) skill.Value {
	if numeric := strings.Count(v.Text, `\x`) + strings.Count(v.Text, `\1`); numeric > 2 && numeric*8 > len(v.Text) {
		return c.at.Decode("escapes", v)
	}
	return retext(v, strings.ReplaceAll(v.Text, `\n`, "\n"))
}
