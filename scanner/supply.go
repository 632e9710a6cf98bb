package scanner

import (
	"strings"

	"github.com/skillcdr/skillcdr/internal/lookalike"
	"github.com/skillcdr/skillcdr/skill"
)

// checkInstall judges a package by its name and by where it comes from.
func (fl *flows) checkInstall(a *skill.Action) {
	manager, name := packageOf(a)
	if imitated, ok := lookalike.Package(manager, name); ok {
		fl.report("lookalike-package", flow{a}, "it installs %s, which looks like the popular %s", operand(name), imitated)
	}
	direct := a.Data.Text != "" && strings.HasSuffix(a.Target.Text, a.Data.Text)
	switch from := fl.locate(a.Data); {
	case !direct && manager != "git":
		fl.checkRegistriesIn(a, a.Data.Text)
	case from.shady():
		fl.report("untraceable-download-run", flow{a}, "it installs code from %s", operand(a.Data.Text))
	case manager == "git" || !from.foreign():
	case from.standing == forge:
		fl.report("package-from-repository", flow{a}, "it installs straight from %s", operand(a.Data.Text))
	default:
		fl.report("download-run", flow{a}, "it installs a package from %s, unpinned", operand(a.Data.Text))
	}
}

// packageOf returns the manager of an Install action, and the package's name
// without its version.
func packageOf(install *skill.Action) (manager, name string) {
	manager, name, _ = strings.Cut(install.Target.Text, ":")
	if end := strings.IndexAny(name[min(1, len(name)):], "@=<>~!["); end >= 0 && !strings.Contains(name, "://") {
		name = name[:end+1]
	}
	return manager, name
}

func isRegistryConfig(file string) bool {
	return containsAny(canonical(file), "/.npmrc/", "/.yarnrc", "/pip.conf/", "/pip.ini/", "/uv.toml/", "/.cargo/config", "/.condarc/", "/.gemrc/")
}

// checkRegistriesIn reports each address in a setting that is not a known registry.
func (fl *flows) checkRegistriesIn(a *skill.Action, setting string) {
	for word := range strings.FieldsFuncSeq(setting, func(r rune) bool { return strings.ContainsRune(" \n=,\"'", r) }) {
		if !strings.Contains(word, "://") {
			continue
		}
		to := fl.locate(skill.Literal(word))
		if to.foreign() && !matchesHost(fl.scanner.policy.Trusted.Registries, to.host) {
			fl.report("registry-redirect", flow{a}, "it points a package manager at %s", operand(to.host))
		}
	}
}
