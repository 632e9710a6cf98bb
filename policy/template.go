package policy

import (
	_ "embed"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

var (
	//go:embed template.yaml
	template string
	//go:embed schema.json
	schema string
)

// Schema returns the JSON Schema of a policy file.
func Schema() string { return schema }

// Create writes a policy in which every setting but the preset is a commented
// example. It does not replace a file that exists.
func Create(path string, preset Preset) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(strings.Replace(template, "preset: default", "preset: "+string(preset), 1))
	return errors.Join(err, file.Close())
}
