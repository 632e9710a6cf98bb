// Package patterns is the catalogue: every rule that any stage can report.
//
// The rules are data, one YAML list of [skill.Rule] for each topic under rules/.
// Each line of a rule's pattern is a regular expression in Go's syntax, plus
// lookahead and lookbehind; package match says what text it meets.
package patterns

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"go.yaml.in/yaml/v3"

	"github.com/skillcdr/skillcdr/skill"
)

//go:embed rules/*.yaml prepared
var embedded embed.FS

// usualRules is room for the built-in rules, so that loading them copies nothing.
const usualRules = 448

// A Catalogue is a set of rules with distinct ids. It is safe for concurrent use.
type Catalogue struct {
	rules   []skill.Rule
	index   map[string]int
	version string
}

// Load returns the built-in rules followed by extra, the operator's own.
// It fails if one of those is invalid or takes an id that is in use.
func Load(extra []skill.Rule) (*Catalogue, error) {
	return load(embedded, extra)
}

// Rules returns every rule, in a fixed order. The caller must not change them.
func (c *Catalogue) Rules() []skill.Rule { return c.rules }

// Rule returns the rule with the given id.
func (c *Catalogue) Rule(id string) (*skill.Rule, bool) {
	i, ok := c.index[id]
	if !ok {
		return nil, false
	}
	return &c.rules[i], true
}

// Version identifies the rules: it changes whenever one of them does.
func (c *Catalogue) Version() string { return c.version }

func load(fsys fs.FS, extra []skill.Rule) (*Catalogue, error) {
	files, err := fs.Glob(fsys, "rules/*.yaml")
	if err != nil {
		return nil, err
	}
	c := &Catalogue{rules: make([]skill.Rule, 0, usualRules), index: make(map[string]int, usualRules)}
	version := sha256.New()
	for _, file := range files {
		digest, err := c.read(fsys, file)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		version.Write([]byte(digest))
	}
	if len(extra) > 0 {
		c.rules = append(c.rules, extra...)
		if err := prepare(c.rules[len(c.rules)-len(extra):]); err != nil {
			return nil, err
		}
		if err := json.NewEncoder(version).Encode(extra); err != nil {
			return nil, err
		}
	}
	for i := range c.rules {
		id := c.rules[i].ID
		if _, taken := c.index[id]; taken {
			return nil, fmt.Errorf("rule %q: another rule has this id", id)
		}
		c.index[id] = i
	}
	c.version = hex.EncodeToString(version.Sum(nil)[:8])
	return c, nil
}

// read adds the rules of one file, and returns the file's digest.
func (c *Catalogue) read(fsys fs.FS, file string) (digest string, err error) {
	source, err := fs.ReadFile(fsys, file)
	if err != nil {
		return "", err
	}
	digest = digestOf(source)
	if form, err := fs.ReadFile(fsys, preparedName(file)); err == nil {
		var current bool
		if c.rules, current = appendPrepared(c.rules, string(form), digest); current {
			return digest, nil
		}
	}
	rules, err := parse(source)
	c.rules = append(c.rules, rules...)
	return digest, err
}

func digestOf(source []byte) string {
	sum := sha256.Sum256(source)
	return hex.EncodeToString(sum[:])
}

// parse reads and validates one file of rules.
func parse(source []byte) ([]skill.Rule, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(source))
	decoder.KnownFields(true)
	var rules []skill.Rule
	if err := decoder.Decode(&rules); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return rules, prepare(rules)
}
