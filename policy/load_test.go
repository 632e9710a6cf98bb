package policy

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"

	"github.com/skillcdr/skillcdr/skill"
)

func TestParseErrors(t *testing.T) {
	for text, want := range map[string]string{
		"version: 1\ntrusted:\n  hots: []":            `p.yaml:3: unknown key "hots": use one of hosts, registries, installers`,
		"future: true\nversion: 2":                    `p.yaml:2: version "2" is not supported`,
		"preset: lax":                                 `p.yaml:1: unknown preset "lax"`,
		"severities:\n  a: low\n  b: severe":          `p.yaml:3: unknown severity "severe"`,
		"severities:\n  a: 9":                         `p.yaml:2: unknown severity "9"`,
		"severities:\n  a:":                           `p.yaml:2: the rule "a" needs a severity`,
		"forbid: remote_code":                         `p.yaml:1: expected a list`,
		"forbid:\n- hosts\n- remote-code":             `p.yaml:3: unknown capability "remote-code"`,
		"trusted:\n  hosts: [https://example.com]":    `p.yaml:2: "https://example.com" is not a host name`,
		"trusted:\n  hosts: ['*']":                    `p.yaml:2: "*" is not a host name`,
		"trusted:\n  installers: [example.com/i.sh]":  `p.yaml:2: "example.com/i.sh" is not an https address`,
		"own_skills: [skills/mine]":                   `p.yaml:1: "skills/mine" is not an absolute path`,
		"limits:\n  files: many":                      `p.yaml:2: expected a single int`,
		"limits:\n  files: 0":                         `p.yaml:2: each limit must be at least 1`,
		"exceptions:\n- rule: a\n  sha256: abc":       `p.yaml:2: an exception needs a rule and a reason`,
		"exceptions:\n- rule: a\n  expires: 1/2/2030": `p.yaml:3: "1/2/2030" is not a date`,
		"rules:\n- id: a":                             `p.yaml:2: a rule needs`,
		"preset: strict\npreset: default":             `line 2: mapping key "preset" already defined`,
		"preset: default\n---\npreset: strict":        `more than one YAML document`,
		"- preset":                                    `p.yaml:1: expected keys and values`,
		"forbid: &a [*a]":                             `contains itself`,
	} {
		if _, err := Parse("p.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q) = %v, want an error with %q", text, err, want)
		}
	}
}

func TestParseAsSaved(t *testing.T) {
	const text = "preset: strict\nlimits:\n  files: 7\n"
	want := Default()
	want.Preset, want.Limits.Files = PresetStrict, 7
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	for _, saved := range []string{text, "\uFEFF" + text, strings.ReplaceAll(text, "\n", "\r\n"), utf16, "---\n" + text} {
		if got, err := Parse("p.yaml", []byte(saved)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("Parse(%q) = %+v, %v", saved, got, err)
		}
	}
	if got, err := Parse("p.yaml", []byte("# nothing yet\n")); err != nil || got.Digest() != Default().Digest() {
		t.Errorf("a file of comments gives %+v, %v; want the default", got, err)
	}
}

func TestCreate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "policy.yaml")
	if err := Create(path, PresetStrict); err != nil {
		t.Fatal(err)
	}
	if err := Create(path, PresetDefault); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a second Create = %v, want it to refuse", err)
	}
	want := Default()
	want.Preset = PresetStrict
	if got, err := Load(path); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("Load = %+v, %v; want the default but for the preset", got, err)
	}
}

// The template's examples, the schema and the type must name the same keys.
func TestTemplateAndSchema(t *testing.T) {
	examples := regexp.MustCompile(`(?m)^#([a-z]|  )`).ReplaceAllString(template, "$1")
	p, err := Parse("template.yaml", []byte(examples))
	if err != nil {
		t.Fatal(err)
	}
	if p.Limits != skill.DefaultLimits() {
		t.Errorf("the template gives the default limits as %+v", p.Limits)
	}

	var settings, schemaDoc map[string]any
	quotedDates := regexp.MustCompile(`expires: (.*)`).ReplaceAllString(examples, `expires: "$1"`)
	if err := errors.Join(yaml.Unmarshal([]byte(quotedDates), &settings), json.Unmarshal([]byte(Schema()), &schemaDoc)); err != nil {
		t.Fatal(err)
	}
	want := slices.Sorted(slices.Values(keys(reflect.TypeFor[Policy](), "yaml")))
	for name, got := range map[string]map[string]any{"template": settings, "schema": schemaDoc["properties"].(map[string]any)} {
		if got := slices.Sorted(maps.Keys(got)); !slices.Equal(got, want) {
			t.Errorf("the %s has the keys %q, want %q", name, got, want)
		}
	}

	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("schema.json", schemaDoc); err != nil {
		t.Fatal(err)
	}
	compiled, err := compiler.Compile("schema.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := compiled.Validate(settings); err != nil {
		t.Error(err)
	}
	settings["forbid"] = []any{"remote-code"}
	if compiled.Validate(settings) == nil {
		t.Error("the schema accepts an unknown capability")
	}
}

func TestBaseline(t *testing.T) {
	input := skill.NewBundle("a", []skill.File{{Path: "SKILL.md", Data: []byte("a")}, {Path: "x.zip", Data: []byte("b")}}, nil)
	result := skill.Result{Verdict: skill.Held, Input: input, Findings: []skill.Finding{
		{Rule: "twice", Severity: skill.High, Position: skill.Position{File: "SKILL.md", Line: 1}},
		{Rule: "twice", Severity: skill.High, Position: skill.Position{File: "SKILL.md", Line: 2}},
		{Rule: "member", Severity: skill.Low, Position: skill.Position{File: "x.zip!/run.sh"}},
		{Rule: "whole", Severity: skill.High},
		{Rule: "weak-signs", Severity: skill.High},
		{Rule: "note", Severity: skill.Note},
		{Rule: "excepted", Severity: skill.High, Excepted: true},
	}}
	var b Baseline
	b.Accept(&result, "old", "")
	b.Accept(&result, "new", "2030-01-02")
	result.Incomplete = true
	b.Accept(&result, "incomplete", "")
	result.Incomplete, result.Verdict = false, skill.Rejected
	b.Accept(&result, "rejected", "")

	path := filepath.Join(t.TempDir(), "baseline.yaml")
	if err := b.Save(path); err != nil {
		t.Fatal(err)
	}
	loaded, err := LoadBaseline(path)
	if err != nil {
		t.Fatal(err)
	}
	want := []skill.Exception{
		{Rule: "whole", Digest: input.Digest(), Reason: "new", Expires: "2030-01-02"},
		{Rule: "twice", File: "SKILL.md", Digest: skill.Sum([]byte("a")), Reason: "new", Expires: "2030-01-02"},
		{Rule: "member", File: "x.zip", Digest: skill.Sum([]byte("b")), Reason: "new", Expires: "2030-01-02"},
	}
	if got := Default().With(loaded).Exceptions; !slices.Equal(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}
