package host

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/skillcdr/skillcdr/skill"
)

// printed returns a plan's configuration without layout.
func printed(t *testing.T, p *Plan, host Name) string {
	data, err := p.Print(host)
	if err == nil && host != Proxy {
		data, err = json.Marshal(json.RawMessage(data))
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestGrants(t *testing.T) {
	tidy := Skill{"tidy", "/v/tidy", skill.Capabilities{
		Programs: []string{"git", "jq", "python3"},
		Scripts:  []skill.Invocation{{Interpreter: "python3", Path: "scripts/a.py"}, {Path: "run.sh"}},
		Writes:   []string{"out.txt"},
	}}
	web := Skill{"web", "/v/web", skill.Capabilities{
		Programs: []string{"npx"}, Packages: []string{"npm:left-pad"}, Hosts: []string{"API.example.com:443"},
		Reads: []string{"/srv/data"}, Writes: []string{"~/.cache/web"},
	}}
	both, capped := NewPlan([]Skill{tidy, web}, 0), NewPlan([]Skill{tidy, web}, skill.SplitShell)
	for _, tt := range []struct {
		plan       *Plan
		host       Name
		has, lacks []string
	}{
		{both, OpenClaw, []string{
			`{"argPattern":"^/v/tidy/scripts/a\\.py( |$)","pattern":"python3"}`, `{"pattern":"/v/tidy/run.sh"}`, `{"pattern":"git"}`, `{"pattern":"jq"}`,
			`{"argPattern":"^-y left-pad(@latest|(@|==)[0-9.]+)?( |$)","pattern":"npx"}`, `"strictInlineEval":true`, `"ask":"off"`, `"workspaceAccess":"rw"`,
		}, []string{`{"pattern":"python3"}`, `{"pattern":"npx"}`, "*"}},
		{capped, OpenClaw, []string{`"ask":"always"`, `"above_cap":true`, `"skills":["tidy"]`, `"workspaceOnly":true`}, []string{"npx", "web_fetch", "example.com"}},
		{NewPlan([]Skill{tidy}, skill.HardShell), OpenClaw, []string{`"deny":["*"]`, `"security":"deny"`, `"skills":[]`}, []string{`"allow"`}},
		{both, Claude, []string{
			`"Bash(python3 /v/tidy/scripts/a.py *)"`, `"WebFetch(domain:api.example.com)"`, `"Read(//srv/data)"`, `"Edit(~/.cache/web)"`, `"ask":[]`,
		}, []string{"Bash(python3 *)"}},
		{capped, Claude, []string{`"allow":["Skill(tidy)"]`, `"deny":["Skill(web)","WebFetch","WebSearch"]`}, nil},
		{both, Proxy, []string{"\napi.example.com\n", `unresolved: the host of your "npm" registry`}, nil},
	} {
		got := printed(t, tt.plan, tt.host)
		for _, want := range tt.has {
			if !strings.Contains(got, want) {
				t.Errorf("%s lacks %s: %s", tt.host, want, got)
			}
		}
		for _, unwanted := range tt.lacks {
			if strings.Contains(got, unwanted) {
				t.Errorf("%s has %s: %s", tt.host, unwanted, got)
			}
		}
	}
}

func TestUnresolvedGrantsNothing(t *testing.T) {
	can := skill.Capabilities{
		Programs: []string{skill.Hole, "*", "a) Bash(b", "./other.sh", "/bin/sh", "bash", "python3.12", "Node.exe", "xargs", "npx"},
		Scripts:  []skill.Invocation{{Interpreter: "ruby", Path: "../x.rb"}, {Path: "*.sh"}, {Interpreter: "ruby", Path: skill.Hole}},
		Hosts:    []string{skill.Hole, skill.Hole + ".example.com", "*.example.com", ".com", "a.test\nb.test", "localhost", "10.0.0.1", "127.1"},
		Writes:   []string{"~", "/", "/etc", "~/*", "~/a/../..", "~root/x", "../x", skill.Hole},
	}
	p := NewPlan([]Skill{{"odd", "/v/odd", can}}, 0)
	if granted := fmt.Sprint(p.commands, p.domains, p.writes); granted != "[] [] []" {
		t.Errorf("granted %s", granted)
	}
	if got, want := len(p.Skills[0].Unresolved), len(can.Programs)+len(can.Scripts)+len(can.Hosts)+len(can.Writes); got != want {
		t.Errorf("%d are unresolved, want %d: %q", got, want, p.Skills[0].Unresolved)
	}
}
