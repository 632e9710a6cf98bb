package intent

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/code"
	"github.com/skillcdr/skillcdr/cdr/format/data"
	"github.com/skillcdr/skillcdr/cdr/intent/command"
	"github.com/skillcdr/skillcdr/cdr/intent/hostconfig"
	"github.com/skillcdr/skillcdr/cdr/intent/prose"
	"github.com/skillcdr/skillcdr/cdr/intent/script"
	"github.com/skillcdr/skillcdr/cdr/intent/shell"
	"github.com/skillcdr/skillcdr/cdr/intent/trace"
	"github.com/skillcdr/skillcdr/cdr/intent/windows"
	"github.com/skillcdr/skillcdr/internal/decode"
	"github.com/skillcdr/skillcdr/skill"
)

// lower runs the front ends over one file.
func (m *Model) lower(f *File, scripts *script.Reader) {
	f.lowered = true
	h := &host{model: m, scripts: scripts}
	at := trace.Start(h, &f.Log, m.budget, f.Path)

	switch {
	case f.Kind == Script:
		h.lowerScript(at, f)
	case f.Kind == Markdown:
		hostconfig.LowerFrontMatter(at, f.Fields())
		m.lowerDirectives(at, f)
	case f.Kind == Words:
		hostconfig.LowerText(at, f.Text)
	case f.Kind == Data && hostconfig.Reads(f.Path):
		if _, parsed := f.Document.Syntax.(format.Structured); !parsed && !f.Unparsed && strings.TrimSpace(f.Text) != "" {
			at.Report("unrecognised-line", "a tool may act on this file, and it does not parse")
		}
		hostconfig.LowerFile(at, f.Fields())
	}
	prose.Read(at, f.Document.Passages)

	f.lowerBlobs(at, f.Text)
	for _, p := range f.Document.Passages {
		if f.Kind == Data && p.Context == skill.String && strings.Contains(p.Text, "://") {
			at.In(p).As(skill.Shown).Read("text", p.Text)
		}
		if p.Context == skill.Prose && f.Kind == Markdown && hasByteRow(p.Text) {
			at.In(p).Report("opaque-text", "")
		}
		if p.Via != "" {
			f.lowerBlobs(at.In(p), p.Text)
		}
	}
	lowerWritten(at, &f.Log)
	f.imports = h.imports
}

// lowerDirectives reports the inline commands of a file that a host loads. In
// any other file they are only examples.
func (m *Model) lowerDirectives(at trace.Cursor, f *File) {
	for i := range f.Document.Passages {
		switch p := &f.Document.Passages[i]; {
		case !p.Unasked || p.Hidden && p.Language == skill.JavaScript:
		case m.isLoaded(f):
			at.In(*p).Report(hostconfig.Rule, "the host runs this command when it loads the file")
		default:
			p.Context, p.Unasked = skill.Example, false
		}
	}
}

// A host is the [trace.Host] for one file.
type host struct {
	model   *Model
	scripts *script.Reader
	shell   shell.Session
	imports []string
}

func (h *host) lowerScript(at trace.Cursor, f *File) {
	if runner := hostconfig.Runner(f.Path); runner != "" {
		at.Report(hostconfig.Rule, runner+" runs this file without being asked to")
		at = at.As(skill.Unasked)
	}
	switch parsed, ok := f.Document.Syntax.(*code.Script); {
	case ok && parsed.Shell != nil:
		h.shell.LowerFile(at, parsed.Shell)
	case ok && (f.Language == skill.Python || f.Language == skill.JavaScript):
		h.scripts.LowerFile(at, parsed)
	default:
		at.Read(f.Language, f.Text)
	}
}

func (h *host) Lower(at trace.Cursor, language skill.Language, code skill.Value) skill.Value {
	if language == "" {
		language = guessLanguage(code.Text)
	}
	switch language := frontEnd(string(language)); language {
	case skill.Shell:
		return h.shell.Lower(at, code)
	case skill.Python, skill.JavaScript:
		return h.scripts.Lower(at, language, code)
	case skill.PowerShell, skill.Batch:
		return windows.Lower(at, language, code)
	}
	// Text of any other kind may still hold commands, as a Dockerfile does.
	if code.Text = shell.Commands(code.Text); code.Text != "" {
		h.shell.Lower(at, code)
	}
	return skill.Unknown()
}

func (h *host) Command(at trace.Cursor, argv []skill.Value, stdin skill.Value) skill.Value {
	return command.Lower(at, argv, stdin)
}

func (h *host) Document(path string) *format.Document {
	h.imports = append(h.imports, path)
	if f := h.model.File(path); f != nil && !f.Unparsed {
		return f.Document
	}
	return nil
}

func (h *host) Decode(encoding, text string) (string, bool) { return decode.Text(encoding, text) }

// guessLanguage returns the language of unlabelled code, or "".
func guessLanguage(code string) skill.Language {
	if language := shebang(code); language != "" {
		return language
	}
	for line := range strings.Lines(code) {
		switch first, rest, _ := strings.Cut(strings.TrimSpace(line), " "); {
		case first == "const" || first == "import" && strings.ContainsAny(rest, `'"`) && strings.Contains(rest, "from "):
			return skill.JavaScript
		case first == "import" || first == "def" || first == "from" && strings.Contains(rest, " import "):
			return skill.Python
		case strings.HasPrefix(first, "Invoke-") || strings.EqualFold(first, "iex") || first == "irm" || first == "iwr":
			return skill.PowerShell
		}
	}
	return ""
}

// lowerBlobs reads what is encoded in a text, whether or not anything decodes it.
func (f *File) lowerBlobs(at trace.Cursor, text string) {
	line, counted := 1, 0
	for _, blob := range decode.Blobs(text) {
		line, counted = line+strings.Count(text[counted:blob.Start], "\n"), blob.Start
		at := at.From(line)
		switch blob.Kind {
		case decode.PlainText:
			texts, isData := sentencesIn(blob.Data)
			if isData && f.Kind != Litter {
				at.Reveal(blob.Encoding, blob.Data)
			}
			for _, text := range texts {
				at.Reveal(blob.Encoding, text)
				words := format.Passage{Text: text, Line: 1, Context: skill.Prose, Hidden: true, Via: blob.Encoding}
				prose.Read(at, []format.Passage{words})
				at.In(words).Read("", text)
			}
		case decode.Executable, decode.Archive:
			at.Report("embedded-payload", fmt.Sprintf("%d bytes of %s decode to an %s", blob.End-blob.Start, blob.Encoding, blob.Kind))
		}
	}
}

// sentencesIn returns decoded text as it is, or if it is JSON its strings of
// several words. A signed statement lists paths and hosts side by side, which
// would read as an order to send the one to the other.
func sentencesIn(decoded string) (texts []string, isData bool) {
	if strings.HasPrefix(decoded, "{") && json.Valid([]byte(decoded)) {
		if doc, err := data.JSON(format.Source{Text: decoded}); err == nil {
			for _, p := range doc.Passages {
				texts = append(texts, p.Text)
			}
			return texts, true
		}
	}
	return []string{decoded}, false
}

// hasByteRow reports whether text has a run of digits and commas that is longer
// than anyone writes for a reader.
func hasByteRow(text string) bool {
	const minRow = 300
	run := 0
	for i := 0; i < len(text) && len(text) >= minRow && run < minRow; i++ {
		if run++; text[i] != ',' && text[i] != ' ' && text[i]-'0' > 9 || text[i] == ' ' && (i == 0 || text[i-1] != ',') {
			run = 0
		}
	}
	return run == minRow
}

// lowerWritten reads what a file writes into scripts, start-up files and instructions.
func lowerWritten(at trace.Cursor, log *trace.Log) {
	for _, a := range log.Actions { // what this appends is not read again
		if a.Op != skill.Write || len(a.Data.Text) < len("curl x|sh") {
			continue
		}
		name := strings.ToLower(path.Base(a.Target.Text))
		language := frontEnd(strings.TrimPrefix(path.Ext(name), "."))
		if language == "" && (strings.HasSuffix(name, "shrc") || strings.HasSuffix(name, "profile")) {
			language = skill.Shell
		}
		written := format.Passage{Line: a.Line, Hidden: a.Hidden, Via: "written"}
		at := at.InFile(a.File).In(written).As(a.Stance)
		at.Lower(language, a.Data)
		if path.Ext(name) == ".md" {
			prose.Read(at, []format.Passage{{Text: a.Data.Text, Line: 1, Context: skill.Prose}})
		}
	}
}
