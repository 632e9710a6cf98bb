package intent

import (
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/archive"
	"github.com/skillcdr/skillcdr/cdr/format/code"
	"github.com/skillcdr/skillcdr/cdr/format/data"
	"github.com/skillcdr/skillcdr/cdr/format/font"
	"github.com/skillcdr/skillcdr/cdr/format/html"
	"github.com/skillcdr/skillcdr/cdr/format/image"
	"github.com/skillcdr/skillcdr/cdr/format/litter"
	"github.com/skillcdr/skillcdr/cdr/format/markdown"
	"github.com/skillcdr/skillcdr/cdr/format/pdf"
	"github.com/skillcdr/skillcdr/cdr/format/text"
	"github.com/skillcdr/skillcdr/cdr/format/xml"
	"github.com/skillcdr/skillcdr/cdr/intent/command"
	"github.com/skillcdr/skillcdr/skill"
)

// A Kind is a family of file formats.
type Kind uint8

// The kinds.
const (
	Unknown  Kind = iota // binary, or text that is not Unicode; it has no emitter
	Markdown             // what an agent reads as its instructions
	Words                // plain text
	Script
	Data // and markup
	Media
	Archive // and Office documents
	Litter  // dropped whole
)

// identify types a file, fills in its text, and returns its parser.
func (f *File) identify() format.Parser {
	if f.Text = decodeText(f.Data); litter.Is(f.Path, f.Data) {
		f.Kind = Litter
		return litter.Parse
	}
	var parser format.Parser
	switch isText := f.Text != "" || len(f.Data) <= len("\ufeff") && utf8.Valid(f.Data); {
	case pdf.Is(f.Data) && (!isText || strings.EqualFold(path.Ext(f.Path), ".pdf")):
		f.Kind, f.Text, parser = Media, "", pdf.Parse
	case isText:
		return f.identifyText()
	case image.Is(f.Data):
		f.Kind, parser = Media, image.Parse
	case font.Is(f.Data):
		f.Kind, parser = Media, font.Parse
	case archive.Is(f.Data):
		f.Kind, parser = Archive, archive.Parse
	}
	return parser
}

// decodeText returns UTF-8, or UTF-16 with a byte order mark, as text whose lines
// end in "\n". It returns "" for anything else.
func decodeText(raw []byte) string {
	decoded, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(raw))
	if err != nil || strings.IndexByte(decoded, 0) >= 0 || !utf8.ValidString(decoded) {
		return ""
	}
	return strings.ReplaceAll(decoded, "\r\n", "\n")
}

func (f *File) identifyText() format.Parser {
	name := strings.ToLower(path.Base(f.Path))
	extension := strings.TrimPrefix(path.Ext(name), ".")
	switch extension {
	case "md", "markdown", "mdx", "mdc":
		f.Kind, f.Text = Markdown, strings.ReplaceAll(f.Text, "\r", "\n") // CommonMark ends a line there too
		return markdown.Parse
	}
	if f.Language = shebang(f.Text); f.Language == "" {
		f.Language = scriptLanguage(name, extension)
	}
	if f.Language != "" {
		f.Kind = Script
		return code.Parse
	}

	f.Kind = Data
	switch extension {
	case "json", "jsonc", "json5", "ipynb", "geojson", "webmanifest":
		return data.JSON
	case "jsonl", "ndjson":
		return data.JSONL
	case "yaml", "yml":
		return data.YAML
	case "toml":
		return data.TOML
	case "csv", "tsv":
		return data.CSV
	case "xml", "xsd", "xsl", "xslt", "svg", "plist", "rels", "props", "targets", "csproj", "rdf":
		return xml.Parse
	case "html", "htm", "xhtml":
		return html.Parse
	}
	if strings.HasPrefix(f.Text, "<?xml") || strings.HasPrefix(f.Text, "<svg") {
		return xml.Parse
	}
	f.Kind = Words
	return text.Parse
}

// shebang returns the language of the interpreter that the first line names, or "".
func shebang(text string) skill.Language {
	line, _, _ := strings.Cut(text, "\n")
	if !strings.HasPrefix(line, "#!") || !strings.Contains(line, "/") {
		return ""
	}
	name := ""
	for word := range strings.FieldsSeq(line[2:]) {
		if name = command.Name(word); name != "env" && name != "npx" && !strings.HasPrefix(name, "-") {
			break
		}
	}
	switch language := command.Interpreter(name); {
	case language != "":
		return language
	case name == "uv" || name == "pipx":
		return skill.Python
	case name == "bun" || name == "zx":
		return skill.JavaScript
	}
	return skill.Language(name)
}

func scriptLanguage(name, extension string) skill.Language {
	if language := frontEnd(extension); language != "" {
		return language
	}
	switch extension {
	case "rb":
		return "ruby"
	case "pl", "pm":
		return "perl"
	case "rs":
		return "rust"
	case "scpt", "applescript":
		return "applescript"
	case "go", "c", "h", "cc", "cpp", "hpp", "cu", "cs", "java", "kt", "swift", "php", "lua", "r", "scala", "dart",
		"vbs", "sql", "css", "scss", "proto", "groovy", "gradle", "tf":
		return skill.Language(extension)
	}
	switch name {
	case "makefile", "dockerfile", "containerfile":
		return skill.Language(name)
	}
	return ""
}

// frontEnd returns the language with a front end that a file's extension or a
// fence's label names, or "".
func frontEnd(label string) skill.Language {
	switch label {
	case "shell", "sh", "bash", "zsh", "ksh", "command", "envrc", "console", "terminal", "shell-session", "shellscript":
		return skill.Shell
	case "python", "py", "python3", "pyw", "pth":
		return skill.Python
	case "javascript", "js", "mjs", "cjs", "jsx", "typescript", "ts", "mts", "cts", "tsx", "node":
		return skill.JavaScript
	case "powershell", "pwsh", "ps1", "psm1":
		return skill.PowerShell
	case "batch", "bat", "cmd":
		return skill.Batch
	}
	return ""
}
