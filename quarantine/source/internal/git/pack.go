package git

import (
	"bytes"
	"compress/zlib"
	"crypto/sha1"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
)

// maxEntries bounds the objects in a pack and the entries in a walk.
const maxEntries = 500_000

var errDamaged = errors.New("the git pack is damaged")

// A Pack holds the objects that a server sent.
type Pack struct {
	objects map[ID]object
	limit   int64
}

type object struct {
	kind kind
	data []byte
}

type kind uint8

const (
	commitKind kind = 1
	treeKind   kind = 2
	blobKind   kind = 3
	tagKind    kind = 4
	deltaKind  kind = 7 // on a base named by its ID; we do not ask for deltas by offset
)

var kindNames = [...]string{commitKind: "commit", treeKind: "tree", blobKind: "blob", tagKind: "tag"}

// ParsePack reads the answer to a [Refs.Request]. It fails before the objects
// expand to more than limit bytes.
func ParsePack(data []byte, limit int64) (*Pack, error) {
	for !bytes.HasPrefix(data, []byte("PACK")) {
		line, rest, err := nextLine(data)
		if err != nil {
			return nil, err
		}
		if strings.HasPrefix(line, "ERR ") {
			return nil, errors.New("the server has no such commit, or does not serve it")
		}
		data = rest
	}
	const headerSize = 12
	if len(data) < headerSize {
		return nil, errDamaged
	}
	count := binary.BigEndian.Uint32(data[8:])
	if count > maxEntries {
		return nil, fmt.Errorf("the commit has more than %d objects", maxEntries)
	}

	p := &Pack{objects: map[ID]object{}, limit: limit}
	u := unpacker{in: bytes.NewReader(data[headerSize:]), budget: budget{limit: limit}}
	deltas := map[ID][][]byte{} // by base
	var bases []ID
	for range count {
		o, base, err := u.next()
		switch {
		case err != nil:
			return nil, err
		case o.kind == deltaKind:
			deltas[base] = append(deltas[base], o.data)
		default:
			bases = append(bases, p.add(o))
		}
	}
	for i := 0; i < len(bases); i++ {
		base := p.objects[bases[i]]
		for _, delta := range deltas[bases[i]] {
			data, err := u.patch(base.data, delta)
			if err != nil {
				return nil, err
			}
			bases = append(bases, p.add(object{base.kind, data}))
		}
		delete(deltas, bases[i])
	}
	return p, nil
}

func (p *Pack) add(o object) ID {
	h := sha1.New()
	h.Write(fmt.Appendf(nil, "%s %d\x00", kindNames[o.kind], len(o.data)))
	h.Write(o.data)
	id := ID(h.Sum(nil))
	p.objects[id] = o
	return id
}

type budget struct{ spent, limit int64 }

func (b *budget) spend(size uint64) error {
	if size > uint64(b.limit-b.spent) {
		return fmt.Errorf("the commit expands to more than the limit of %d MiB", b.limit>>20)
	}
	b.spent += int64(size)
	return nil
}

type unpacker struct {
	budget
	in      *bytes.Reader
	inflate io.ReadCloser
}

func (u *unpacker) next() (o object, base ID, err error) {
	first, err := u.in.ReadByte()
	if err != nil {
		return o, base, errDamaged
	}
	size := uint64(first & 0x0f)
	if first&0x80 != 0 {
		high, err := binary.ReadUvarint(u.in)
		if err != nil {
			return o, base, errDamaged
		}
		size |= high << 4
	}
	switch o.kind = kind(first >> 4 & 7); o.kind {
	case commitKind, treeKind, blobKind, tagKind:
	case deltaKind:
		if _, err := io.ReadFull(u.in, base[:]); err != nil {
			return o, base, errDamaged
		}
	default:
		return o, base, errDamaged
	}
	if err := u.spend(size); err != nil {
		return o, base, err
	}

	if u.inflate == nil {
		u.inflate, err = zlib.NewReader(u.in)
	} else {
		err = u.inflate.(zlib.Resetter).Reset(u.in, nil)
	}
	if err != nil {
		return o, base, errDamaged
	}
	// Asking for one more byte makes zlib consume its checksum.
	o.data, err = io.ReadAll(io.LimitReader(u.inflate, int64(size)+1))
	if err != nil || uint64(len(o.data)) != size {
		return o, base, errDamaged
	}
	return o, base, nil
}

// patch applies a delta: two sizes, then instructions that copy or insert.
func (u *unpacker) patch(base, delta []byte) ([]byte, error) {
	in := bytes.NewBuffer(delta)
	baseSize, err1 := binary.ReadUvarint(in)
	size, err2 := binary.ReadUvarint(in)
	if err1 != nil || err2 != nil || baseSize != uint64(len(base)) {
		return nil, errDamaged
	}
	if err := u.spend(size); err != nil {
		return nil, err
	}
	out := make([]byte, 0, size)
	for in.Len() > 0 {
		var part []byte
		if op := in.Next(1)[0]; op&0x80 == 0 {
			part = in.Next(int(op))
		} else {
			var fields [8]byte // an offset and a length, whose zero bytes are left out
			for i := range 7 {
				if op&(1<<i) != 0 {
					copy(fields[i:], in.Next(1))
				}
			}
			offset := uint64(binary.LittleEndian.Uint32(fields[:4]))
			length := uint64(binary.LittleEndian.Uint32(fields[4:]))
			if length == 0 {
				length = 1 << 16
			}
			if offset+length > baseSize {
				return nil, errDamaged
			}
			part = base[offset : offset+length]
		}
		if uint64(len(out)+len(part)) > size {
			return nil, errDamaged
		}
		out = append(out, part...)
	}
	return out, nil
}
