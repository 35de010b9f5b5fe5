package codec

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
)

const (
	version     = 1
	shapeOff    = 1
	nameLenOff  = 9
	nameOff     = 10
	checksumLen = 4
)

// gobTypes is the messages by which gob defines the struct of columns as type
// number gobTypeID. A reader skips them, and ignores the number, because gob
// numbers types in the order in which a process first uses them.
const (
	gobTypeID = 64
	gobTypes  = "\x4e\x7f\x03\x01\x01\x07columns\x01\xff\x80\x00\x01\x05" +
		"\x01\x04Ints\x01\xff\x82\x00\x01\x05Uints\x01\xff\x84\x00\x01\x06Floats\x01\xff\x86\x00" +
		"\x01\x07Strings\x01\xff\x88\x00\x01\x06Blocks\x01\xff\x8a\x00\x00\x00" +
		"\x15\xff\x81\x02\x01\x01\x07[]int64\x01\xff\x82\x00\x01\x04\x00\x00" +
		"\x16\xff\x83\x02\x01\x01\x08[]uint64\x01\xff\x84\x00\x01\x06\x00\x00" +
		"\x17\xff\x85\x02\x01\x01\x09[]float64\x01\xff\x86\x00\x01\x08\x00\x00" +
		"\x16\xff\x87\x02\x01\x01\x08[]string\x01\xff\x88\x00\x01\x0c\x00\x00" +
		"\x17\xff\x89\x02\x01\x01\x09[][]uint8\x01\xff\x8a\x00\x01\x0a\x00\x00"
)

// messageLen is the length of the gob message that holds the columns.
func (cols *columns) messageLen() int {
	n := uintLen(fromInt(gobTypeID)) + 1
	for _, c := range cols {
		if c.items > 0 {
			n += 1 + uintLen(uint64(c.items)) + c.size
		}
	}
	return n
}

// encodedLen is how many bytes layOut and seal append between them.
func encodedLen(s *schema, cols *columns) int {
	n := cols.messageLen()
	return nameOff + len(s.name) + len(gobTypes) + uintLen(uint64(n)) + n + checksumLen
}

// layOut appends all of the format but the checksum to b, which has room for it.
// It moves each column's data to its place there, where it can grow to its size.
func layOut(b []byte, s *schema, cols *columns) []byte {
	b = binary.LittleEndian.AppendUint64(append(b, version), s.shape)
	b = append(append(b, byte(len(s.name))), s.name...)
	b = appendUint(append(b, gobTypes...), uint64(cols.messageLen()))
	b = appendUint(b, fromInt(gobTypeID))
	previous := -1
	for id := range cols {
		if c := &cols[id]; c.items > 0 {
			b = appendUint(append(b, byte(id-previous)), uint64(c.items))
			start, end := len(b), len(b)+c.size
			b, c.data, previous = b[:end], append(b[start:start:end], c.data...), id
		}
	}
	return append(b, 0)
}

// seal appends the checksum of b[start:].
func seal(b []byte, start int) []byte {
	return binary.LittleEndian.AppendUint32(b, crc32.ChecksumIEEE(b[start:]))
}

// unseal returns the gob stream in data, if it is whole and has the shape of s.
func unseal(s *schema, data []byte) ([]byte, error) {
	if len(data) < nameOff+checksumLen {
		return nil, fmt.Errorf("%d bytes are too few for an encoded value", len(data))
	}
	body, checksum := data[:len(data)-checksumLen], data[len(data)-checksumLen:]
	streamOff := nameOff + int(body[nameLenOff])
	if streamOff > len(body) || crc32.ChecksumIEEE(body) != binary.LittleEndian.Uint32(checksum) {
		return nil, errors.New("the data is damaged, or is not an encoded value")
	}
	if body[0] != version {
		return nil, fmt.Errorf("the data has format version %d, not %d", body[0], version)
	}
	if binary.LittleEndian.Uint64(body[shapeOff:]) != s.shape {
		name := string(body[nameOff:streamOff])
		if name == s.name {
			return nil, fmt.Errorf("the value was encoded as a %s that is defined differently", name)
		}
		return nil, fmt.Errorf("the value was encoded as %s, which has another shape", name)
	}
	return body[streamOff:], nil
}

// split finds the columns in a gob stream, and returns their weight: the number
// of items, where each byte of a block is one.
func split(data []byte, cols *[numColumns]reader) (weight uint64, err error) {
	stream, message := reader{data: data}, reader{}
	for definesType := true; definesType; {
		message = reader{data: stream.bytes()}
		definesType = toInt(message.uint()) < 0
	}
	id := columnID(-1)
	for step := message.uint(); step != 0; step = message.uint() {
		if step >= uint64(numColumns-id) {
			return 0, errMalformed
		}
		id += columnID(step)
		items := message.uint()
		rest := message.data
		for ; items > 0 && !message.bad; items-- {
			n := message.uint()
			if id.hasBytes() {
				message.take(n)
			}
			if id != blockColumn {
				n = 1
			}
			weight += n
		}
		cols[id].data = rest[:len(rest)-len(message.data)]
	}
	if message.bad || len(message.data)+len(stream.data) > 0 {
		return 0, errMalformed
	}
	return weight, nil
}
