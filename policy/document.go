package policy

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// formatVersion is the version of the policy and baseline formats.
const formatVersion = 1

// A document is a YAML file and the faults found in it so far.
type document struct {
	name   string
	root   *yaml.Node
	faults []error
}

// decode fills the struct that into points to, strictly, from a versioned file.
func decode(name string, data []byte, into any) (*document, error) {
	doc := &document{name: name, root: new(yaml.Node)}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	if err := decoder.Decode(doc.root); err == io.EOF {
		return doc, nil
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if err := decoder.Decode(new(yaml.Node)); err != io.EOF {
		return nil, fmt.Errorf("%s: more than one YAML document", name)
	}
	doc.root = doc.root.Content[0]

	// The version comes first: a newer file may have keys that are unknown here.
	if v := doc.at("version"); v != doc.root && v.Value != strconv.Itoa(formatVersion) {
		doc.failf(v, "version %q is not supported: this skillcdr reads version %d", v.Value, formatVersion)
		return nil, doc.err()
	}
	// Decoding refuses cycles and floods of aliases, which makes it safe to walk.
	if err := doc.root.Decode(new(any)); err != nil {
		return nil, fmt.Errorf("%s: %s", name, strings.Join(strings.Fields(err.Error()), " "))
	}
	doc.checkShape(doc.root, reflect.TypeOf(into).Elem())
	if err := doc.err(); err != nil {
		return nil, err
	}
	if err := doc.root.Decode(into); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return doc, nil
}

// checkShape reports each part of n that does not fit t. The decoder would
// report these too, but in Go's terms and not always with a line.
func (d *document) checkShape(n *yaml.Node, t reflect.Type) {
	if n.Alias != nil {
		n = n.Alias
	}
	switch kind := t.Kind(); {
	case n.Tag == "!!null":
	case kind == reflect.Slice && n.Kind != yaml.SequenceNode:
		d.failf(n, "expected a list")
	case kind == reflect.Slice:
		for _, item := range n.Content {
			d.checkShape(item, t.Elem())
		}
	case kind == reflect.Struct || kind == reflect.Map:
		d.checkMapping(n, t)
	default:
		err := n.Decode(reflect.New(t).Interface())
		if _, ok := errors.AsType[*yaml.TypeError](err); ok {
			d.failf(n, "expected a single %s", strings.TrimRight(kind.String(), "0123456789"))
		} else if err != nil {
			d.failf(n, "%v", err)
		}
	}
}

func (d *document) checkMapping(n *yaml.Node, t reflect.Type) {
	if n.Kind != yaml.MappingNode {
		d.failf(n, "expected keys and values")
		return
	}
	for pair := range slices.Chunk(n.Content, 2) {
		key, value := pair[0], pair[1]
		if t.Kind() == reflect.Map {
			d.checkShape(value, t.Elem())
		} else if known := keys(t, "yaml"); slices.Contains(known, key.Value) {
			d.checkShape(value, t.Field(slices.Index(known, key.Value)).Type)
		} else {
			d.failf(key, "unknown key %q: use one of %s", key.Value, strings.Join(known, ", "))
		}
	}
}

// at returns the last node that exists on a path of keys and indexes.
func (d *document) at(path ...any) *yaml.Node {
	n := d.root
	for _, step := range path {
		if i, ok := step.(int); ok && i < len(n.Content) {
			n = n.Content[i]
			continue
		}
		for pair := range slices.Chunk(n.Content, 2) {
			if len(pair) == 2 && pair[0].Value == step {
				n = pair[1]
				break
			}
		}
	}
	return n
}

func (d *document) failf(n *yaml.Node, format string, args ...any) {
	d.faults = append(d.faults, fmt.Errorf("%s:%d: %s", d.name, n.Line, fmt.Sprintf(format, args...)))
}

func (d *document) err() error { return errors.Join(d.faults...) }

// keys returns the name of each field of a struct in an encoding.
func keys(t reflect.Type, encoding string) []string {
	names := make([]string, t.NumField())
	for i := range names {
		names[i], _, _ = strings.Cut(t.Field(i).Tag.Get(encoding), ",")
	}
	return names
}
