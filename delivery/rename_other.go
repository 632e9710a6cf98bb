//go:build !linux && !darwin

package delivery

import (
	"errors"
	"os"
)

func rename(from, to place) error { return os.Rename(from.path, to.path) }

func exchange(_, _ place) error { return errors.ErrUnsupported }
