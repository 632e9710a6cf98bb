package service

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"github.com/skillcdr/skillcdr/skill"
)

type node = map[string]any

var document = sync.OnceValue(func() (doc node) {
	_ = yaml.Unmarshal(description, &doc) // every test fails without it
	return doc
})

// at returns an object of the description, following references, and its pointer.
func at(path ...string) (n node, pointer string) {
	n = document()
	for _, key := range path {
		n, _ = n[key].(node)
		pointer += "/" + url.PathEscape(strings.ReplaceAll(key, "/", "~1"))
		if ref, ok := n["$ref"].(string); ok {
			n, pointer = at(strings.Split(ref, "/")[1:]...)
		}
	}
	return n, pointer
}

// conforms checks a response's status, headers, type and body against the description.
func conforms(req *http.Request, resp response) error {
	mux := http.NewServeMux()
	for _, route := range new(server).routes() {
		mux.Handle(route.pattern, http.NotFoundHandler())
	}
	_, pattern := mux.Handler(req)
	method, path, _ := strings.Cut(pattern, " ")
	kind, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	where := []string{"paths", path, strings.ToLower(method), "responses", strconv.Itoa(resp.StatusCode)}

	content, _ := at(append(where, "content", kind)...)
	if content == nil {
		return fmt.Errorf("status %d with %s is not described", resp.StatusCode, kind)
	}
	headers, _ := at(append(where, "headers")...)
	for name := range headers {
		if header, _ := at(append(where, "headers", name)...); header["required"] == true && resp.Header.Get(name) == "" {
			return fmt.Errorf("%s is missing", name)
		}
	}
	if content["schema"] == nil {
		return nil
	}
	_, pointer := at(append(where, "content", kind, "schema")...)
	compiler := jsonschema.NewCompiler()
	err := compiler.AddResource("openapi.json", document())
	schema, compileErr := compiler.Compile("openapi.json#" + pointer)
	if err := errors.Join(err, compileErr); err != nil {
		return err
	}
	for line := range bytes.Lines(resp.body) {
		value, parseErr := jsonschema.UnmarshalJSON(bytes.NewReader(line))
		err = errors.Join(err, parseErr, schema.Validate(value))
	}
	return err
}

func TestDescriptionHasExactlyTheRoutes(t *testing.T) {
	served, described := map[string]bool{}, map[string]bool{}
	for _, route := range new(server).routes() {
		served[route.pattern] = route.open
	}
	paths, _ := at("paths")
	for path, item := range paths {
		for method, operation := range item.(node) {
			_, open := operation.(node)["security"]
			described[strings.ToUpper(method)+" "+path] = open
		}
	}
	if !maps.Equal(served, described) {
		t.Errorf("served    %v\ndescribed %v", served, described)
	}
	newRig(t).start().expect(200, string(description), "GET /v1/openapi.yaml", nil)
}

func TestDescriptionHasExactlyTheFields(t *testing.T) {
	for _, kind := range []reflect.Type{reflect.TypeFor[skill.Result](), reflect.TypeFor[skill.Finding](), reflect.TypeFor[skill.Removal]()} {
		var fields []string
		for _, field := range reflect.VisibleFields(kind) {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
				fields = append(fields, name)
			}
		}
		slices.Sort(fields)
		properties, _ := at("components", "schemas", kind.Name(), "properties")
		if described := slices.Sorted(maps.Keys(properties)); !slices.Equal(described, fields) {
			t.Errorf("%s has %v\ndescribed are %v", kind, fields, described)
		}
	}
}
