package image

import "fmt"

func (w *writer) gif(data []byte) ([]byte, error) {
	const screenSize, descriptorSize = 13, 10
	if len(data) < screenSize || len(data) < screenSize+paletteSize(data[10]) {
		return nil, errTruncated
	}
	if err := checkSize(uint32(le.Uint16(data[6:])), uint32(le.Uint16(data[8:]))); err != nil {
		return nil, err
	}
	n := screenSize + paletteSize(data[10])
	w.out, data = append(w.out, data[:n]...), data[n:]

	for len(data) > 0 {
		head := 2
		switch data[0] {
		case ';':
			w.out = append(w.out, ';')
			return data[1:], nil
		case '!':
		case ',':
			if len(data) < descriptorSize {
				return nil, errTruncated
			}
			if err := checkSize(uint32(le.Uint16(data[5:])), uint32(le.Uint16(data[7:]))); err != nil {
				return nil, err
			}
			head = descriptorSize + paletteSize(data[9]) + 1
		default:
			return nil, fmt.Errorf("unknown GIF block %#x", data[0])
		}
		end := head
		for end < len(data) && data[end] != 0 {
			end += 1 + int(data[end])
		}
		if end >= len(data) {
			break
		}
		block := data[:end+1]
		data = data[end+1:]

		timing := hasPrefix(block, "!\xf9\x04") && len(block) == 8
		loops := hasPrefix(block, "!\xff\x0bNETSCAPE2.0\x03\x01") && len(block) == 19
		if block[0] == ',' || timing || loops {
			w.out = append(w.out, block...)
		} else {
			w.Drop(metadata, joinSubBlocks(block[head:]))
		}
	}
	return nil, errTruncated
}

func paletteSize(flags byte) int {
	if flags&0x80 == 0 {
		return 0
	}
	return 3 << (flags&7 + 1)
}

func joinSubBlocks(blocks []byte) []byte {
	var joined []byte
	for blocks[0] != 0 {
		end := 1 + int(blocks[0])
		joined, blocks = append(joined, blocks[1:end]...), blocks[end:]
	}
	return joined
}
