package deploy

import (
	"os"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func TestRolesAreKeptApart(t *testing.T) {
	var compose struct {
		Services map[string]struct {
			Entrypoint, Volumes []string
			NetworkMode         string   `yaml:"network_mode"`
			ReadOnly            bool     `yaml:"read_only"`
			CapDrop             []string `yaml:"cap_drop"`
			Memory              string   `yaml:"mem_limit"`
			Processes           int      `yaml:"pids_limit"`
		}
	}
	text, err := os.ReadFile("compose.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if err := yaml.Unmarshal(text, &compose); err != nil {
		t.Fatal(err)
	}
	script, err := os.ReadFile("check")
	if err != nil {
		t.Fatal(err)
	}

	for name, s := range compose.Services {
		for _, mount := range s.Volumes {
			volume, _, _ := strings.Cut(mount, ":")
			private := volume == "skills-state" || (volume == "skills-deliveries" || volume == "skills-public-key") && !strings.HasSuffix(mount, ":ro")
			if private && name != "vault-skills" {
				t.Errorf("%s mounts %s", name, mount)
			}
			if !strings.HasPrefix(mount, "$") && !strings.Contains(string(script), `"$id-`+mount+`"`) {
				t.Errorf("the check under podman does not mount %s", mount)
			}
		}
	}
	vault := compose.Services["vault-skills"]
	if vault.NetworkMode != "none" || !vault.ReadOnly || !slices.Equal(vault.CapDrop, []string{"ALL"}) || vault.Memory != "512m" || vault.Processes != 128 {
		t.Errorf("vault-skills is %+v", vault)
	}
	if start := compose.Services["agent"].Entrypoint; !slices.Contains(start, "verify") || start[len(start)-1] != "--" {
		t.Errorf("the agent starts with %q", start)
	}
}
