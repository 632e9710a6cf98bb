package host

import (
	"encoding/json"
	"io"
	"regexp"
	"strings"

	"github.com/skillcdr/skillcdr/skill"
)

const openClawProtocol = 1

// An openClawRequest is the input of OpenClaw's security.installPolicy command.
type openClawRequest struct {
	Protocol int    `json:"protocolVersion"`
	Name     string `json:"targetName"`
	Path     string `json:"sourcePath"`
	Request  struct {
		Specifier string `json:"requestedSpecifier"`
	} `json:"request"`
}

func openClawHook(command []string) object {
	return object{"security": object{"installPolicy": object{
		"enabled": true,
		"targets": []string{"skill"},
		"exec": object{
			"source":            "exec",
			"command":           command[0],
			"args":              command[1:],
			"timeoutMs":         hookTimeout.Milliseconds(),
			"noOutputTimeoutMs": hookTimeout.Milliseconds(),
			"passEnv":           []string{"HOME", "USERPROFILE"},
		},
	}}}
}

// openClaw allows only a folder that verifies. The protocol installs the bytes
// that it asks about, so a clean verdict on an original would not be enough.
func (g *Gate) openClaw(r openClawRequest) error {
	if r.Protocol != openClawProtocol || r.Path == "" || r.Name == "" {
		return errRequest
	}
	// The folder may be a staged copy. What counts is the name that it will be
	// installed under, with which a cleared skill could shadow any other.
	if g.isOwn(r.Path) || g.Verify(r.Path, r.Name) == nil {
		return nil
	}
	// The specifier is what the user typed. It may hold a password, and it is
	// about to be pasted into a shell.
	source := r.Request.Specifier
	if !isPlain(source, "@/:") || strings.Contains(source, "://") && strings.Contains(source, "@") {
		source = "SOURCE"
	}
	return unverified(OpenClaw, source)
}

func answerOpenClaw(w io.Writer, refusal Refusal) (exitCode int) {
	answer := object{"protocolVersion": openClawProtocol, "decision": "allow"}
	if refusal != "" {
		answer["decision"], answer["reason"] = "block", refusal
	}
	if json.NewEncoder(w).Encode(answer) != nil {
		return 2
	}
	return 0
}

// openClawConfig returns the part of openclaw.json for a plan.
func openClawConfig(p *Plan) object {
	tools := []string{"read"}
	access := "none"
	if p.readsFiles || p.runs {
		access = "ro"
	}
	if p.writesFiles {
		tools, access = append(tools, "write", "edit", "apply_patch"), "rw"
	}
	if p.usesWeb {
		tools = append(tools, "web_fetch")
	}
	// OpenClaw applies an allowlist only to commands on the gateway, where the
	// skills' scripts have the paths that the list names.
	sandbox, exec := "all", object{"mode": "deny", "strictInlineEval": true}
	if p.runs {
		tools, sandbox = append(tools, "exec"), "non-main"
		exec["host"], exec["mode"], exec["safeBins"] = "gateway", "ask", []string{}
		if p.Level == skill.SoftShell {
			exec["mode"] = "allowlist"
		}
	}
	var names []string
	for _, s := range p.Skills {
		if !s.AboveCap {
			names = append(names, s.Name)
		}
	}
	policy := object{
		"allow":    tools,
		"exec":     exec,
		"elevated": object{"enabled": false},
		"fs":       object{"workspaceOnly": len(p.reads)+len(p.writes) == 0},
	}
	if p.Level == skill.HardShell {
		delete(policy, "allow") // an empty list would allow everything
		policy["deny"] = []string{"*"}
	}
	return object{
		"tools": policy,
		"agents": object{"defaults": object{
			"skills":  list(names),
			"sandbox": object{"mode": sandbox, "workspaceAccess": access, "docker": object{"network": "none"}},
		}},
	}
}

// openClawApprovals returns the document for "openclaw approvals set". OpenClaw
// checks each segment of a chain, and the capabilities list each one's program.
func openClawApprovals(p *Plan) object {
	allowlist := []object{}
	for _, c := range p.commands {
		entry := object{"pattern": c.program}
		if len(c.args) > 0 {
			pattern := regexp.QuoteMeta(strings.Join(c.args, " "))
			if ecosystemOf(c.program) != "" {
				pattern += `(@latest|(@|==)[0-9.]+)?` // not an alias or an address
			}
			entry["argPattern"] = "^" + pattern + "( |$)"
		}
		allowlist = append(allowlist, entry)
	}
	security, ask := "allowlist", "always"
	if !p.runs {
		security = "deny"
	}
	if p.Level == skill.SoftShell {
		ask = "off"
	}
	return object{
		"version":  1,
		"defaults": object{"security": security, "ask": ask, "askFallback": "deny", "autoAllowSkills": false},
		"agents":   object{"main": object{"allowlist": allowlist}},
	}
}
