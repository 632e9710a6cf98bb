package service

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/skillcdr/skillcdr/internal/atomicfile"
)

// EnsureToken returns the bearer token in a file, which it makes if there is none.
func EnsureToken(name string) (string, error) {
	if err := atomicfile.Create(name, []byte(rand.Text()+"\n"), 0o600); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	data, err := os.ReadFile(name)
	token := strings.TrimSpace(string(data))
	if err == nil && token == "" {
		err = fmt.Errorf("the token file %q is empty; delete it to get a new token", name)
	}
	return token, err
}
