package script

import (
	"slices"
	"strings"
)

// fewFields is how many fields are searched one by one. Nearly every scope and
// container has fewer, and a map for each was most of what a script cost.
const fewFields = 12

// fields holds values by name. The zero value is empty.
type fields struct {
	list  []field
	index map[string]int // into list, once it is long
}

type field struct {
	name  string
	value value
}

func (fs *fields) find(name string) *value {
	if fs.index != nil {
		if i, ok := fs.index[name]; ok {
			return &fs.list[i].value
		}
		return nil
	}
	for i := range fs.list {
		if fs.list[i].name == name {
			return &fs.list[i].value
		}
	}
	return nil
}

func (fs *fields) set(name string, v value) {
	if old := fs.find(name); old != nil {
		*old = v
		return
	}
	fs.list = append(fs.list, field{name, v})
	if fs.index == nil && len(fs.list) > fewFields {
		fs.index = make(map[string]int, 2*fewFields)
	}
	for i := len(fs.index); fs.index != nil && i < len(fs.list); i++ {
		fs.index[fs.list[i].name] = i
	}
}

func (fs *fields) sorted() []field {
	sorted := slices.Clone(fs.list)
	slices.SortFunc(sorted, func(a, b field) int { return strings.Compare(a.name, b.name) })
	return sorted
}
