package codec

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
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

// seal writes the format that the package comment gives.
func seal(s *schema, cols *columns) ([]byte, error) {
	head := binary.LittleEndian.AppendUint64([]byte{version}, s.shape)
	head = append(head, byte(len(s.name)))
	buf := bytes.NewBuffer(append(head, s.name...))
	if err := gob.NewEncoder(buf).Encode(cols); err != nil {
		return nil, err
	}
	return appendChecksum(buf.Bytes()), nil
}

func appendChecksum(body []byte) []byte {
	return binary.LittleEndian.AppendUint32(body, crc32.ChecksumIEEE(body))
}

// unseal returns the columns in data, if it is whole and has the shape of s.
func unseal(s *schema, data []byte) (*columns, error) {
	if len(data) < nameOff+checksumLen {
		return nil, fmt.Errorf("%d bytes are too few for an encoded value", len(data))
	}
	body, checksum := data[:len(data)-checksumLen], data[len(data)-checksumLen:]
	payloadOff := nameOff + int(body[nameLenOff])
	if payloadOff > len(body) || crc32.ChecksumIEEE(body) != binary.LittleEndian.Uint32(checksum) {
		return nil, errors.New("the data is damaged, or is not an encoded value")
	}
	if body[0] != version {
		return nil, fmt.Errorf("the data has format version %d, not %d", body[0], version)
	}
	if binary.LittleEndian.Uint64(body[shapeOff:]) != s.shape {
		name := string(body[nameOff:payloadOff])
		if name == s.name {
			return nil, fmt.Errorf("the value was encoded as a %s that is defined differently", name)
		}
		return nil, fmt.Errorf("the value was encoded as %s, which has another shape", name)
	}
	var cols columns
	payload := bytes.NewReader(body[payloadOff:])
	if err := gob.NewDecoder(payload).Decode(&cols); err != nil {
		return nil, fmt.Errorf("%w: %s", errMalformed, err.Error()) // a caller must not mistake gob's io.EOF for its own
	}
	if payload.Len() > 0 {
		return nil, errMalformed
	}
	return &cols, nil
}
