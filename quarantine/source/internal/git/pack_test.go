package git

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"strings"
	"testing"
)

func idOf(o object) ID { return (&Pack{objects: map[ID]object{}}).add(o) }

// packOf packs objects. A delta's data starts with the ID of its base.
func packOf(objects ...object) []byte {
	out := binary.BigEndian.AppendUint32([]byte(packet("NAK")+"PACK\x00\x00\x00\x02"), uint32(len(objects)))
	for _, o := range objects {
		var base []byte
		if o.kind == deltaKind {
			base, o.data = o.data[:len(ID{})], o.data[len(ID{}):]
		}
		out = binary.AppendUvarint(append(out, 0x80|byte(o.kind)<<4|byte(len(o.data)&0x0f)), uint64(len(o.data)>>4))
		buffer := bytes.NewBuffer(append(out, base...))
		w := zlib.NewWriter(buffer)
		_, _ = w.Write(o.data)
		_ = w.Close()
		out = buffer.Bytes()
	}
	return out
}

func deltaOn(base object, size uint64, instructions string) object {
	id := idOf(base)
	return object{deltaKind, append(binary.AppendUvarint(binary.AppendUvarint(id[:], uint64(len(base.data))), size), instructions...)}
}

func treeOf(mode string, child object, names ...string) object {
	tree, id := object{kind: treeKind}, idOf(child)
	for _, name := range names {
		tree.data = fmt.Appendf(tree.data, "%s %s\x00%s", mode, name, id[:])
	}
	return tree
}

// read packs objects under a commit of the last, and returns its files or the error.
func read(objects ...object) string {
	commit := object{commitKind, fmt.Appendf(nil, "tree %s\n", idOf(objects[len(objects)-1]))}
	p, err := ParsePack(packOf(append(objects, commit)...), 1<<20)
	if err != nil {
		return err.Error()
	}
	entries, err := p.Entries(idOf(commit), "")
	if err != nil {
		return err.Error()
	}
	var files strings.Builder
	for _, e := range entries {
		fmt.Fprintf(&files, "%s=%s ", e.Path, e.Data)
	}
	return files.String()
}

func TestPack(t *testing.T) {
	base := object{blobKind, []byte("abcdef")}
	tree := treeOf("100644", object{blobKind, []byte("cdXY")}, "f")
	doubling := []object{base, treeOf("100644", base, "a", "b")}
	for range 40 {
		doubling = append(doubling, treeOf("40000", doubling[len(doubling)-1], "a", "b"))
	}
	for name, tt := range map[string]struct{ got, want string }{
		"delta_before_base": {read(deltaOn(base, 4, "\x91\x02\x02\x02XY"), base, tree), "f=cdXY"},
		"other_content":     {read(base, tree), "damaged"},
		"copy_past_base":    {read(base, deltaOn(base, 9, "\x90\x09"), tree), "damaged"},
		"large_object":      {read(object{blobKind, make([]byte, 2<<20)}, tree), "limit of 1 MiB"},
		"large_delta":       {read(base, deltaOn(base, 1<<60, ""), tree), "limit of 1 MiB"},
		"doubling_tree":     {read(doubling...), "limit of 1 MiB"},
	} {
		if !strings.Contains(tt.got, tt.want) {
			t.Errorf("%s: got %q, want %q", name, tt.got, tt.want)
		}
	}
}

// FuzzPack checks that no answer crashes a parser or passes its limit.
func FuzzPack(f *testing.F) {
	const limit = 1 << 12
	base := object{blobKind, []byte("abcdef")}
	f.Add(packOf(base, deltaOn(base, 4, "\x91\x02\x02\x02XY"), treeOf("100644", base, "f")))
	f.Add([]byte(packet("# service="+Service) + flush + packet(ID{}.String()+" HEAD\x00shallow")))
	f.Add(treeOf("100644", base, "f").data)
	f.Add([]byte("\x06\x04\x91\x02\x02\x02XY"))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = ParseRefs(data)
		_ = read(base, object{treeKind, data})
		if out, _ := (&unpacker{budget: budget{limit: limit}}).patch(base.data, data); len(out) > limit {
			t.Errorf("a delta gave %d bytes", len(out))
		}
		if p, err := ParsePack(data, limit); err == nil {
			size := 0
			for _, o := range p.objects {
				size += len(o.data)
			}
			if size > limit {
				t.Errorf("a pack gave %d bytes", size)
			}
		}
	})
}
