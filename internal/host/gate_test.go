package host

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// gateOver lays out files under a new folder, which holds "home" and "project".
// A skill verifies if it holds a file "cleared".
func gateOver(t *testing.T, files map[string]string) *Gate {
	root := resolve(t.TempDir())
	for name, text := range files {
		name = filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return &Gate{
		Machine: Machine{filepath.Join(root, "home"), filepath.Join(root, "project"), func(string) string { return "" }},
		Verify: func(dir, name string) error {
			if name != "" && name != filepath.Base(dir) {
				return errors.New("renamed")
			}
			_, err := os.Stat(filepath.Join(dir, "cleared"))
			return err
		},
	}
}

func ask(t *testing.T, g *Gate, host Name, request object) (code int, said string) {
	data, err := json.Marshal(request)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	code = Answer(t.Context(), host, func() (*Gate, error) { return g, nil }, strings.NewReader(string(data)), &out, &out)
	return code, out.String()
}

func TestClaudeGate(t *testing.T) {
	files := map[string]string{}
	for _, name := range []string{"notes", "twice", "commanded", "nested"} {
		files["home/.claude/skills/"+name+"/cleared"] = ""
	}
	for _, name := range []string{
		"home/.claude/skills/mine/SKILL.md", "home/.claude/skills/unsigned/SKILL.md", "home/.claude/skills/synced/run/SKILL.md",
		"home/elsewhere/added/SKILL.md", ".claude/skills/twice/SKILL.md", "project/.claude/skills/Debug/SKILL.md",
		"project/.claude/commands/team/commanded.md", "project/apps/web/.claude/skills/nested/SKILL.md",
		"project/apps/web/.claude/skills/loop/SKILL.md",
		"home/.claude/plugins/cache/market/kit/1/skills/notes/SKILL.md", "home/.claude/plugins/cache/market/ours/1/skills/x/SKILL.md",
	} {
		files[name] = ""
	}
	g := gateOver(t, files)
	g.Own = []string{"~/.claude/skills/mine", "~/elsewhere/added", "~/.claude/plugins/cache/market/ours", "newly-bundled", "unsigned"}
	for want, names := range map[int][]string{
		0: {"notes", "/notes", "mine", "added", "nested", "simplify", "newly-bundled", "ours:x"},
		2: {"unsigned", "twice", "debug", "run", "loop", "commanded", "apps/web:nested", "kit:notes", "unknown", "../notes", "", "[:"},
	} {
		for _, name := range names {
			for _, request := range []object{
				{"hook_event_name": "PreToolUse", "tool_name": "Skill", "tool_input": object{"skill": name}},
				{"hook_event_name": "UserPromptExpansion", "command_name": name},
			} {
				if code, said := ask(t, g, Claude, request); code != want || (said == "") != (want == 0) {
					t.Errorf("%v: exit %d and %q, want exit %d", request, code, said, want)
				}
			}
		}
	}
}

func TestOpencodeGate(t *testing.T) {
	const cleared = "home/.config/opencode/skills/notes/"
	for shadow, want := range map[string]int{
		"---\nname: other\n---\nnotes":             0,
		"---\nname: other\ndescription: a: b\n---": 0,
		"no front matter":                          0,
		"---\nname: notes\n---":                    2,
		"\ufeff---\r\nname: \"\\x6eotes\"\r\n---":  2,
		"---\nname: notes\ndescription: a: b\n---": 2,
		"---js\n{name: 'no' + 'tes'}\n---":         2,
	} {
		g := gateOver(t, map[string]string{
			cleared + "SKILL.md": "---\nname: notes\n---", cleared + "cleared": "",
			"project/.agents/skills/.deep/down/SKILL.md": shadow,
		})
		for _, key := range []string{"skill", "command"} {
			if code, _ := ask(t, g, Opencode, object{key: "notes"}); code != want {
				t.Errorf("%s beside %q: exit %d, want %d", key, shadow, code, want)
			}
		}
	}
}

func TestOpenClawGate(t *testing.T) {
	g := gateOver(t, map[string]string{"project/notes/cleared": "", "project/raw/SKILL.md": ""})
	for _, tt := range []struct{ folder, name, specifier, want string }{
		{"notes", "notes", "", `"decision":"allow"`},
		{"notes", "other", "", `"decision":"block"`},
		{"raw", "raw", "clawhub:raw@1.0.0", "skillcdr vet clawhub:raw@1.0.0 --agent openclaw"},
		{"raw", "raw", "git:https://user:secret@example.com/r", "skillcdr vet SOURCE --agent"},
		{"raw", "raw", "./a; echo", "skillcdr vet SOURCE --agent"},
	} {
		request := object{"protocolVersion": 1, "sourcePath": filepath.Join(g.Dir, tt.folder), "targetName": tt.name, "request": object{"requestedSpecifier": tt.specifier}}
		if code, said := ask(t, g, OpenClaw, request); code != 0 || !strings.Contains(said, tt.want) {
			t.Errorf("%v: exit %d and %s, want %s", tt, code, said, tt.want)
		}
	}
}

func TestGatesFailClosed(t *testing.T) {
	silent, w := io.Pipe()
	defer func() { _ = w.Close() }()
	late, cancel := context.WithCancel(t.Context())
	cancel()
	working := func() (*Gate, error) { return gateOver(t, nil), nil }
	for _, host := range Gates() {
		for name, tt := range map[string]struct {
			ctx   context.Context
			open  func() (*Gate, error)
			stdin io.Reader
		}{
			"no_key":   {t.Context(), func() (*Gate, error) { return nil, errors.New("the author's words") }, nil},
			"crash":    {t.Context(), func() (*Gate, error) { panic("the author's words") }, nil},
			"not_json": {t.Context(), working, strings.NewReader("{")},
			"empty":    {t.Context(), working, strings.NewReader("{}")},
			"deadline": {late, func() (*Gate, error) { return &Gate{}, nil }, silent},
		} {
			var out strings.Builder
			code := Answer(tt.ctx, host, tt.open, tt.stdin, &out, &out)
			refused := code == 2
			if host == OpenClaw {
				refused = code == 0 && strings.Contains(out.String(), `"block"`)
			}
			if !refused || strings.Contains(out.String(), "author") {
				t.Errorf("%s, %s: exit %d and %q", host, name, code, out.String())
			}
		}
	}
}

func TestInstalled(t *testing.T) {
	want := []string{"home/.agents/skills/group/a", "home/.claude/commands", "home/.claude/plugins/cache/m/p/1", "home/.openclaw/workspace/skills/b", "project/.github/skills/c"}
	g := gateOver(t, map[string]string{
		want[0] + "/SKILL.md": "", want[0] + "/inner/SKILL.md": "", want[1] + "/go.md": "", want[2] + "/x": "",
		want[3] + "/skill.md": "", want[4] + "/SKILL.md": "", "home/.claude/skills/notes.txt": "", "project/src/SKILL.md": "",
	})
	// As installers share a skill. Where links cannot be made, the answer is the same.
	_ = os.Symlink(g.home(".agents/skills/group/a"), g.home(".claude/skills/a"))
	_ = os.Symlink(g.home(".claude/skills"), g.home(".claude/skills/loop"))

	dirs, err := g.Installed()
	var got []string
	for _, dir := range dirs {
		if name, ok := strings.CutPrefix(dir, filepath.Dir(g.Home)); ok { // this machine may have skills too
			got = append(got, filepath.ToSlash(name[1:]))
		}
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}
