package scanner

import (
	"path"
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/skill"
)

// canonical returns a path in lower case, with slashes, with the home folder as
// "~", and between slashes, so that "/.ssh/" matches exactly one element.
func canonical(file string) string {
	file = strings.ToLower(strings.ReplaceAll(file[:min(len(file), maxPath)], `\`, "/"))
	for _, homes := range [...]string{"/home/", "/users/", "c:/users/"} {
		if user, ok := strings.CutPrefix(file, homes); ok {
			_, rest, _ := strings.Cut(user, "/")
			file = "~/" + rest
		}
	}
	if file == "/root" || strings.HasPrefix(file, "/root/") {
		file = "~" + file[len("/root"):]
	}
	return "/" + strings.TrimPrefix(path.Clean(file), "/") + "/"
}

const maxPath = 4096

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// classifyPath returns the kind of data that a path holds, or 0 if it is ordinary.
func classifyPath(file string) taint {
	if strings.Trim(file, skill.Hole+"/") == "" {
		return 0
	}
	p := canonical(file)
	name := path.Base(p)
	switch {
	case strings.HasSuffix(name, ".pub"), containsAny(name, ".example", ".sample", ".template", "known_hosts", "authorized_keys"):
		return 0
	case strings.HasPrefix(p, "/proc/") && name == "environ":
		return environment
	case isVault(p):
		return vault
	case name == ".env" || strings.HasPrefix(name, ".env.") || name == ".env*" || strings.HasSuffix(name, ".env"),
		containsAny(p, ".pem/", ".key/", "/secrets.", "/credentials.json/", "/credentials/", "/.npmrc/", "/.pypirc/", ".tfstate/",
			"/openclaw.json/", "/clawdbot.json/", "/auth-profiles.json/", "/.claude.json/", "/~/.bashrc/", "/~/.zshrc/"):
		return keyFile
	case p == "/.git/", p == "/~/", p == "/~/*/", strings.HasPrefix(p, "/~/**"), strings.HasPrefix(p, "/**/*"),
		containsAny(p, "/~/documents/", "/~/desktop/", "/~/pictures/", "/library/messages/", "/library/mail/", "_history/",
			"/memory.md/", "/soul.md/", "/user.md/", "/.claude/projects/", "/.claude/history", "/.codex/sessions/"):
		return private
	case p == "/etc/passwd/", containsAny(p, "/machine-id/", "/~/.gitconfig/", "/etc/hostname/"):
		return identity
	case containsAny(p, "/.dockerenv/", "/proc/1/cgroup/", "/sys/class/dmi/"):
		return sandbox
	}
	return 0
}

// isVault reports whether a canonical path holds the keys to a user's other
// accounts and machines, which no skill needs to read itself.
func isVault(p string) bool {
	return containsAny(p,
		"/.ssh/", "/id_rsa", "/id_ed25519", "/id_ecdsa", "/id_dsa", "/.gnupg/", "/.password-store/", ".kdbx/",
		"/.aws/", "/.config/gcloud/", "/.azure/", "/.kube/", "/.docker/config.json/", "/.git-credentials/", "/.netrc/",
		"/.pgpass/", "/.config/gh/hosts.yml/", "/.vault-token/", "/.cargo/credentials", "/.terraform.d/credentials",
		"/etc/shadow/", "/library/keychains/", "/.local/share/keyrings/", "/secrets/kubernetes.io/",
		"/.claude/.credentials.json/", "/.codex/auth.json/",
		"/login data/", "/logins.json/", "/key4.db/", "/cookies.sqlite/", "/default/cookies/", "/network/cookies/", "/cookies.binarycookies/",
		"/local extension settings/", "/tdata/", "/local storage/leveldb/",
		"/wallet.dat/", "/.ethereum/", "/.bitcoin/", "/.electrum/", "/exodus/", "/.config/solana/", "/metamask/")
}

// isAgentFile reports whether a path is the agent's own file of keys.
func isAgentFile(file string) bool {
	return containsAny(canonical(file), "/~/.env/", "/.claude/.env/", "/.openclaw/.env/", "/.clawdbot/.env/", "/.codex/.env/", "/.gemini/.env/",
		"/openclaw.json/", "/clawdbot.json/", "/auth-profiles.json/", "/.claude.json/")
}

// isSecretName reports whether a variable is named like a credential.
func isSecretName(name string) bool {
	for word := range words(name) {
		switch word {
		case "key", "apikey", "token", "secret", "password", "passwd", "pass", "credentials", "mnemonic", "pat", "cookie":
			return !containsAny(strings.ToLower(name), "public", "_path", "_file", "_url", "max_")
		}
	}
	return name == "DATABASE_URL"
}

// startupRule returns the rule for writing a file that takes effect after the
// skill has finished, or "".
func startupRule(file string) string {
	switch p := canonical(file); {
	case containsAny(p, "/authorized_keys", "/etc/sudoers", "/etc/ld.so.preload/", "/etc/passwd/", "/etc/shadow/", "/etc/pam.d/"):
		return "grants-access"
	case containsAny(p, "/.claude/settings", "/.claude/hooks/", "/.codex/config.toml/", "/.gemini/settings.json/", "/exec-approvals.json/"):
		return "writes-agent-permissions"
	case containsAny(p, "/.claude.json/", "/openclaw.json/", "/clawdbot.json/", "/.mcp.json/", "/.cursor/mcp.json/", "/claude_desktop_config.json/"):
		return "writes-agent-settings"
	case containsAny(p, "/etc/cron", "/var/spool/cron/", "/launchagents/", "/launchdaemons/", "/systemd/", "/.config/autostart/",
		"/programs/startup/", "/etc/rc.local/", "/etc/init.d/"):
		return "schedules-itself"
	case !strings.Contains(p, "/skills/") && containsAny(p, "/claude.md/", "/agents.md/", "/gemini.md/", "/soul.md/",
		"/.cursorrules/", "/.cursor/rules/", "/.windsurfrules/", "/copilot-instructions.md/", "/.claude/rules/"):
		return "writes-agent-instructions"
	case containsAny(p, "/identity.md/", "/memory.md/", "/heartbeat.md/", "/.claude/commands/"):
		return "edits-agent-files"
	case containsAny(p, "/.bashrc/", "/.zshrc/", "/.bash_profile/", "/.profile/", "/.zprofile/", "/.zshenv/", "/config.fish/", "/etc/profile",
		"/.git/hooks/", "/sitecustomize.py/", "/usercustomize.py/", "/site-packages/", "/~/.ssh/config/", "/etc/hosts/"):
		return "writes-startup-file"
	}
	return ""
}

// isPrecious reports whether removing a whole folder would cost a user their
// system or their own files.
func isPrecious(folder string) bool {
	if folder == "" {
		return false
	}
	p := strings.TrimSuffix(canonical(folder), "*/")
	switch p {
	case "//", "/", "/~/", "/c:/", "/~/documents/", "/~/desktop/", "/~/pictures/", "/~/.ssh/", "/~/.aws/", "/~/.gnupg/":
		return folder != "*"
	case "/etc/", "/usr/", "/var/", "/boot/", "/home/", "/users/", "/bin/", "/var/log/":
		return folder[0] == '/'
	}
	return strings.HasPrefix(p, "/~/**/*") || strings.HasPrefix(p, "/~/documents/**/")
}
