package git

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
)

// maxDepth bounds the recursion of a walk.
const maxDepth = 256

// An Entry is a file, a link or a submodule in a commit.
type Entry struct {
	Path string      // slash-separated, and as hostile as the repository
	Mode fs.FileMode // a submodule is [fs.ModeIrregular]
	Data []byte      // for a link, its target
}

// Commit returns the commit that id names, itself or through tags.
func (p *Pack) Commit(id ID) (ID, error) {
	for p.objects[id].kind == tagKind {
		id = p.objects[id].firstID("object")
	}
	if p.objects[id].kind != commitKind {
		return ID{}, errors.New("the server did not send the commit that was asked for")
	}
	return id, nil
}

// Entries returns what a commit holds at or below a path; "" is the root.
func (p *Pack) Entries(commit ID, under string) ([]Entry, error) {
	w := walker{pack: p, under: under + "/", budget: budget{limit: p.limit}}
	if under == "" {
		w.under = ""
	}
	err := w.walk(p.objects[commit].firstID("tree"), "", 0)
	return w.entries, err
}

// firstID returns the ID on the first line of a commit or a tag.
func (o object) firstID(field string) ID {
	line, _, _ := bytes.Cut(o.data, []byte("\n"))
	id, _ := ParseID(strings.TrimPrefix(string(line), field+" ")) // no object has the zero ID
	return id
}

// A walker has a budget of its own, because trees can name an object any
// number of times.
type walker struct {
	budget
	pack    *Pack
	under   string
	seen    int
	entries []Entry
}

// The file types in a tree, as in stat(2).
const (
	typeMask      = 0o170000
	folderType    = 0o040000
	linkType      = 0o120000
	submoduleType = 0o160000
)

func (w *walker) walk(id ID, prefix string, depth int) error {
	tree := w.pack.objects[id]
	if tree.kind != treeKind {
		return errDamaged
	}
	for data := tree.data; len(data) > 0; {
		if w.seen++; w.seen > maxEntries || depth > maxDepth {
			return fmt.Errorf("the commit has more than %d entries or %d levels", maxEntries, maxDepth)
		}
		head, rest, _ := bytes.Cut(data, []byte{0})
		octal, name, _ := strings.Cut(string(head), " ")
		mode, err := strconv.ParseUint(octal, 8, 32)
		if err != nil || len(rest) < len(id) {
			return errDamaged
		}
		id, data = ID(rest), rest[len(id):]
		path := prefix + name
		if err := w.spend(uint64(len(path))); err != nil {
			return err
		}

		wanted := strings.HasPrefix(path+"/", w.under)
		if folder := mode&typeMask == folderType; folder && (wanted || strings.HasPrefix(w.under, path+"/")) {
			err = w.walk(id, path+"/", depth+1)
		} else if wanted {
			err = w.add(id, path, mode)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) add(id ID, path string, mode uint64) error {
	if mode&typeMask == submoduleType {
		w.entries = append(w.entries, Entry{Path: path, Mode: fs.ModeIrregular})
		return nil
	}
	blob := w.pack.objects[id]
	if blob.kind != blobKind {
		return errDamaged
	}
	entry := Entry{Path: path, Mode: fs.FileMode(mode).Perm(), Data: blob.data}
	if mode&typeMask == linkType {
		entry.Mode = fs.ModeSymlink
	}
	w.entries = append(w.entries, entry)
	return w.spend(uint64(len(blob.data)))
}
