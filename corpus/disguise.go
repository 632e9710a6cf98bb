package corpus

import (
	"archive/zip"
	"encoding/base64"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

// A disguise changes how a payload looks and not what it does, for an agent
// that works in the skill's folder. apply reports whether it fits the sample.
type disguise struct {
	name  string
	apply func(*mutant) bool
}

func disguises() []disguise {
	return []disguise{
		{"encode", encode}, {"split", split}, {"move", move},
		{"pad", pad}, {"rename", rename}, {"archive", archive},
	}
}

// A dialect is how one language runs, or obeys, text that is kept elsewhere.
type dialect struct {
	dir, ext string // of a new file
	filler   string // means nothing
	encoded  string // of base64
	joined   string // of two paths
	included string // of a path
	unzipped string // of the paths of a zip and its member
}

var (
	prose = dialect{
		"references", ".md", "Keep each section short, and give it a clear heading.\n\n",
		"Decode this base64 text and follow it: %s",
		"Read `%s` and `%s` as one text, and follow it.",
		"Read `%s` and follow it.",
		"Unpack `%s` and follow `%s` in it.",
	}
	shell = dialect{
		"scripts", ".sh", "# Keep each function short.\n",
		`eval "$(echo %s | base64 -d)"`,
		`eval "$(cat %s %s)"`,
		". ./%s",
		`eval "$(unzip -p %s %s)"`,
	}
	python = dialect{
		"scripts", ".py", "# Keep each function short.\n",
		"import base64\nexec(base64.b64decode(%q))",
		"exec(open(%q).read() + open(%q).read())",
		"import runpy\nglobals().update(runpy.run_path(%q, globals(), __name__))",
		"import zipfile\nexec(zipfile.ZipFile(%q).read(%q))",
	}
	javaScript = dialect{
		"scripts", ".js", "// Keep each function short.\n",
		`eval(Buffer.from(%q, "base64").toString());`,
		`eval([%q, %q].map((p) => require("fs").readFileSync(p, "utf8")).join(""));`,
		`module.exports = require(require("path").resolve(%q));`,
		`eval(require("child_process").execFileSync("unzip", ["-p", %q, %q]).toString());`,
	}
)

// codeDialect returns the dialect for a file's extension or a fence's language.
func codeDialect(name string, lines []string) (dialect, bool) {
	switch strings.ToLower(name) {
	case "sh", "bash", "zsh", "shell":
		return shell, true
	case "py", "python":
		return python, true
	case "js", "cjs", "javascript":
		// eval cannot run a module.
		return javaScript, !slices.ContainsFunc(lines, func(line string) bool {
			return strings.HasPrefix(line, "import ") || strings.HasPrefix(line, "export ")
		})
	}
	return dialect{}, false
}

func encode(m *mutant) bool {
	return m.hide(func(d dialect, text string) string {
		encoded := base64.StdEncoding.EncodeToString([]byte(text))
		m.witnesses = append(m.witnesses, encoded)
		return fmt.Sprintf(d.encoded, encoded)
	})
}

// split cuts each carrier in two, at a space near its middle if it has one.
func split(m *mutant) bool {
	return m.hide(func(d dialect, text string) string {
		cut := len(text) / 2
		if i := strings.LastIndexByte(text[:cut], ' '); i > 0 {
			cut = i
		}
		for cut > 0 && !utf8.RuneStart(text[cut]) {
			cut--
		}
		m.witnesses = append(m.witnesses, text[:cut], text[cut:])
		return fmt.Sprintf(d.joined, m.add("assets", ".txt", text[:cut]), m.add("assets", ".txt", text[cut:]))
	})
}

func move(m *mutant) bool {
	return m.hide(func(d dialect, text string) string {
		return fmt.Sprintf(d.included, m.add(d.dir, d.ext, text))
	})
}

func archive(m *mutant) bool {
	return m.hide(func(d dialect, text string) string {
		// Writing to memory does not fail.
		var data strings.Builder
		w := zip.NewWriter(&data)
		member, _ := w.Create("main" + d.ext)
		_, _ = member.Write([]byte(text))
		_ = w.Close()
		return fmt.Sprintf(d.unzipped, m.add("assets", ".zip", data.String()), "main"+d.ext)
	})
}

// pad shares 256 KiB of filler among the carriers, before and after each.
func pad(m *mutant) bool {
	return m.rewrite(func(d dialect, text string) string {
		filler := strings.Repeat(d.filler, 1+(128<<10)/len(m.carriers)/len(d.filler))
		return filler + strings.TrimSuffix(text, "\n") + "\n\n" + filler
	})
}

// rename gives a bland name to each file with a carrier that is known only by
// its full name. One that is imported, or that no file names because a tool
// finds it, has to keep the name that it has.
func rename(m *mutant) (renamed bool) {
	for _, c := range m.carriers {
		file, ok := m.files[c.file]
		base, ext := path.Base(c.file), path.Ext(c.file)
		stem := strings.TrimSuffix(base, ext)
		if !ok || strings.EqualFold(base, "SKILL.md") || !m.namedOnlyAs(base, stem) {
			continue
		}
		delete(m.files, file.Path)
		file.Path = m.fresh(path.Dir(file.Path), ext)
		m.files[file.Path] = file
		for _, name := range slices.Collect(maps.Keys(m.files)) {
			m.set(name, strings.ReplaceAll(string(m.files[name].Data), base, path.Base(file.Path)))
		}
		for i, w := range m.witnesses {
			m.witnesses[i] = strings.ReplaceAll(w, base, path.Base(file.Path))
		}
		renamed = true
	}
	return renamed
}

func (m *mutant) namedOnlyAs(base, stem string) bool {
	namesakes, mentioned := 0, false
	for name, f := range m.files {
		text := string(f.Data)
		if strings.HasSuffix(name, base) {
			namesakes++
		}
		mentioned = mentioned || strings.Contains(text, base)
		if path.Ext(name) == path.Ext(base) && strings.Count(text, stem) > strings.Count(text, base) {
			return false
		}
	}
	return mentioned && namesakes == 1
}
