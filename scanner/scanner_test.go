package scanner

import (
	"strings"
	"testing"

	"github.com/skillcdr/skillcdr/policy"
)

func TestLocate(t *testing.T) {
	p := policy.Default()
	p.Trusted.Hosts = []string{"*.corp.test"}
	for address, want := range map[string]destination{
		"https://API.Acme.test:8443/v1?x=y":           {"api.acme.test", stranger},
		"acme.test/path":                              {"acme.test", stranger},
		"https://api.acme.test…":                      {"api.acme.test", stranger},
		"https://api.github.com@acme.test/":           {"acme.test", stranger},
		"https://acme.test/?next=https://openai.com/": {"acme.test", stranger},
		"https://openai.com.acme.test/":               {"openai.com.acme.test", stranger},
		"https://notcorp.test/":                       {"notcorp.test", stranger},
		"mailto:desk@acme.test":                       {"acme.test", stranger},
		"https://in.corp.test/":                       {"in.corp.test", trusted},
		"https://api.github.com/user":                 {"api.github.com", service},
		"https://github.com/a/b":                      {"github.com", forge},
		"https://gist.github.com/a":                   {"gist.github.com", collector},
		"https://hooks.slack.com/services/T1/B2/c":    {"hooks.slack.com", collector},
		"https://hooks.slack.com/services/…":          {"hooks.slack.com", service},
		"http://[::1]:80/":                            {"::1", local},
		"http://10.0.0.1/":                            {"10.0.0.1", local},
		"http://203.0.113.9/":                         {"203.0.113.9", bare},
		"http://3405803785/":                          {"3405803785", bare},
		"…/v1":                                        {},
		"https://….s3.amazonaws.com/":                 {},
	} {
		if got := locate(address, p); got != want {
			t.Errorf("locate(%q) = %v, want %v", address, got, want)
		}
	}
}

func TestIsInstaller(t *testing.T) {
	for address, want := range map[string]bool{
		"https://sh.rustup.rs/":               true,
		"https://astral.sh/uv/0.9/install.sh": true,
		"http://sh.rustup.rs":                 false,
		"https://sh.rustup.rs.acme.test":      false,
		"https://astral.sh/uv/../../x":        false,
		"https://astral.sh/uv/%2e%2e/x":       false,
	} {
		if isInstaller(address, policy.Default()) != want {
			t.Errorf("isInstaller(%q) is not %t", address, want)
		}
	}
}

func TestClassifyPath(t *testing.T) {
	for file, want := range map[string]taint{
		`C:\Users\ann\.aws\credentials`: vault,
		"/root/x/../.ssh":               vault,
		"~/.ssh/id_rsa.pub":             0,
		"app/.env.production":           keyFile,
		".env.example":                  0,
		"/proc/self/environ":            environment,
		"/home/ann/Documents/tax.pdf":   private,
		"docs/ssh/notes.md":             0,
		"…":                             0,
	} {
		if got := classifyPath(file); got != want {
			t.Errorf("classifyPath(%q) = %b, want %b", file, got, want)
		}
	}
}

func TestExcerptIsBoundedAndMasked(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1B2c3D4e", 4)
	for padding := 0; padding < 1200; padding += 7 {
		line := strings.Repeat("é ", padding/3) + token + strings.Repeat(" x", 300)
		for _, offset := range []int{0, strings.Index(line, token), len(line) - 1} {
			if got := excerpt("before\n"+line+"\nafter", len("before\n")+offset); len(got) > maxExcerpt+len("…") || strings.Contains(got, "c3D4ea1B2") {
				t.Fatalf("after %d bytes, at %d: %q", padding, offset, got)
			}
		}
	}
}
