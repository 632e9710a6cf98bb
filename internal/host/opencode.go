package host

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"go.yaml.in/yaml/v3"
)

//go:embed opencode.js
var opencodeTemplate string

// An opencodeRequest is what our plugin asks. It names a skill that the model
// wants, or a typed command, which may be a skill.
type opencodeRequest struct {
	Dir     string `json:"cwd"`
	Skill   string `json:"skill"`
	Command string `json:"command"`
}

func opencodePlugin(command []string) ([]byte, error) {
	array, err := json.Marshal(command)
	fill := strings.NewReplacer("COMMAND", string(array), "TIMEOUT", fmt.Sprint(hookTimeout.Milliseconds()))
	return []byte(fill.Replace(opencodeTemplate)), err
}

func (g *Gate) opencode(r opencodeRequest) error {
	name := cmp.Or(r.Skill, r.Command)
	if name == "" {
		return errRequest
	}
	g.Dir = cmp.Or(r.Dir, g.Dir)
	skills, err := findSkills(g.folders(Opencode))
	if err != nil {
		return err
	}
	var paths []string
	for _, s := range skills {
		if mayBeNamed(s.path, name) {
			paths = append(paths, s.root)
		}
	}
	switch {
	case len(paths) > 0:
		return g.admitAll(Opencode, paths)
	case r.Skill == "":
		return nil // an ordinary command
	}
	return g.unseen(Opencode, name)
}

// mayBeNamed reports whether opencode, which goes by the front matter, might
// know a SKILL.md by a name. It errs on the side of yes.
func mayBeNamed(path, name string) bool {
	const maxFrontMatter = 1 << 20
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(file, maxFrontMatter))
	if err != nil {
		return true
	}
	text, opened := bytes.CutPrefix(bytes.TrimPrefix(text, []byte("\ufeff")), []byte("---"))
	if !opened {
		return false
	}
	text, _, closed := bytes.Cut(text, []byte("\n---"))
	if language, _, _ := bytes.Cut(text, []byte("\n")); !closed || len(bytes.TrimSpace(language)) > 0 {
		return true // "---js" computes its fields
	}
	var fields struct{ Name string }
	if yaml.Unmarshal(text, &fields) != nil {
		// opencode repairs some broken YAML, in which an escape can spell the name.
		return bytes.Contains(text, []byte(name)) || bytes.ContainsRune(text, '\\')
	}
	return strings.TrimSpace(fields.Name) == name
}
