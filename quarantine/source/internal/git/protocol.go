// Package git reads one commit from the answers of git's smart HTTP protocol
// (gitprotocol-http, version 0, and gitformat-pack).
//
// It does no I/O and makes no checkout, so there is no hook, filter, submodule
// or configuration to run, and the caller's limits hold for every byte. It
// computes the name of each object, so what it returns is what the commit names.
package git

import (
	"bytes"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// The parts of the two requests.
const (
	Service     = "git-upload-pack"
	RefsPath    = "info/refs"
	RefsQuery   = "service=" + Service
	RequestType = "application/x-" + Service + "-request"
)

var errProtocol = errors.New("the server does not speak git's smart HTTP protocol")

// An ID names an object.
type ID [sha1.Size]byte

// ParseID reads an ID in hexadecimal.
func ParseID(s string) (id ID, ok bool) {
	raw, err := hex.DecodeString(s)
	if err != nil || len(raw) != len(id) {
		return id, false
	}
	return ID(raw), true
}

func (id ID) String() string { return hex.EncodeToString(id[:]) }

// Refs is what a server advertises.
type Refs struct {
	ids     map[string]ID
	shallow bool
}

// ParseRefs reads the answer to a request for [RefsPath].
func ParseRefs(data []byte) (*Refs, error) {
	line, data, err := nextLine(data)
	if err != nil || line != "# service="+Service {
		return nil, errProtocol
	}
	refs := &Refs{ids: map[string]ID{}}
	for len(data) > 0 {
		if line, data, err = nextLine(data); err != nil {
			return nil, err
		}
		line, capabilities, _ := strings.Cut(line, "\x00")
		if offered := strings.Fields(capabilities); len(offered) > 0 {
			if slices.Contains(offered, "object-format=sha256") {
				return nil, errors.New("repositories with SHA-256 object names are not supported")
			}
			refs.shallow = slices.Contains(offered, "shallow")
		}
		hexID, name, _ := strings.Cut(line, " ")
		if id, ok := ParseID(hexID); ok {
			refs.ids[name] = id
		}
	}
	return refs, nil
}

// Find returns the object for a full commit id, a tag, a branch or "HEAD". It
// prefers them in git's order, so no branch can pose as a commit.
func (r *Refs) Find(ref string) (ID, bool) {
	if id, ok := ParseID(ref); ok {
		return id, true
	}
	for _, prefix := range []string{"", "refs/", "refs/tags/", "refs/heads/"} {
		if id, ok := r.ids[prefix+ref]; ok {
			return id, true
		}
	}
	return ID{}, false
}

// Request returns the body that asks [Service] for an object without its history.
func (r *Refs) Request(id ID) []byte {
	if !r.shallow {
		return []byte(packet("want "+id.String()) + flush + packet("done"))
	}
	return []byte(packet("want "+id.String()+" shallow") + packet("deepen 1") + flush + packet("done"))
}

const flush = "0000"

func packet(line string) string { return fmt.Sprintf("%04x%s\n", len(flush)+len(line)+1, line) }

// nextLine reads one packet. A flush is an empty line.
func nextLine(data []byte) (line string, rest []byte, err error) {
	if rest, ok := bytes.CutPrefix(data, []byte(flush)); ok {
		return "", rest, nil
	}
	size, err := strconv.ParseUint(string(data[:min(len(data), len(flush))]), 16, 16)
	if err != nil || int(size) < len(flush) || int(size) > len(data) {
		return "", nil, errProtocol
	}
	return strings.TrimSuffix(string(data[len(flush):size]), "\n"), data[size:], nil
}
