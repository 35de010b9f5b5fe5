package store

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"time"
)

// docs/checkpoint-format.md describes these layouts; a test holds them to it.
const (
	version = 1

	rankMagic     = "SHMRUNRK"
	manifestMagic = "SHMRUNMF"

	sumSize      = 4
	preambleSize = 16 // magic, version and their checksum, in every version
	headerSize   = 64
	manifestSize = 48
	entrySize    = 26 // without the name and type that follow
)

var (
	le         = binary.LittleEndian
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

// checksum extends a CRC-32C. It goes piece by piece because the assembly
// cannot be preempted, and would hold up the garbage collector.
func checksum(sum uint32, b []byte) uint32 {
	const piece = 1 << 20
	for ; len(b) > piece; b = b[piece:] {
		sum = crc32.Update(sum, castagnoli, b[:piece])
	}
	return crc32.Update(sum, castagnoli, b)
}

// seal returns the preamble, then fields, then the checksum of fields.
func seal(magic string, fields []byte) []byte {
	b := le.AppendUint32([]byte(magic), version)
	b = le.AppendUint32(b, checksum(0, b))
	return le.AppendUint32(append(b, fields...), checksum(0, fields))
}

// unseal returns the fields of the record of size bytes that b starts with. The
// preamble has its own checksum so that a flipped bit never reads as a newer version.
func unseal(magic string, size int, b []byte) ([]byte, error) {
	switch {
	case len(b) < preambleSize:
		return nil, damaged("cut short at %d bytes", len(b))
	case string(b[:8]) != magic:
		return nil, damaged("starts with %q, not %q", b[:8], magic)
	case le.Uint32(b[12:]) != checksum(0, b[:12]) || le.Uint32(b[8:]) == 0:
		return nil, damaged("unreadable format version")
	case le.Uint32(b[8:]) > version:
		return nil, fmt.Errorf("%w: format version %d, and this release reads up to %d", ErrVersion, le.Uint32(b[8:]), version)
	case len(b) < size:
		return nil, damaged("cut short at %d bytes", len(b))
	}
	fields := b[preambleSize : size-sumSize]
	if le.Uint32(b[size-sumSize:]) != checksum(0, fields) {
		return nil, damaged("wrong checksum in the header")
	}
	return fields, nil
}

func appendGeneration(b []byte, g Generation) []byte {
	b = le.AppendUint64(b, g.Run)
	b = le.AppendUint64(b, g.Number)
	return le.AppendUint32(b, uint32(g.Ranks))
}

func decodeGeneration(b []byte) Generation {
	return Generation{Run: le.Uint64(b), Number: le.Uint64(b[8:]), Ranks: int(le.Uint32(b[16:]))}
}

func encodeManifest(g Generation, at time.Time) []byte {
	return seal(manifestMagic, le.AppendUint64(appendGeneration(nil, g), uint64(at.UnixNano())))
}

func decodeManifest(b []byte) (Generation, time.Time, error) {
	fields, err := unseal(manifestMagic, manifestSize, b)
	if err != nil {
		return Generation{}, time.Time{}, err
	}
	if len(b) > manifestSize {
		return Generation{}, time.Time{}, damaged("longer than %d bytes", manifestSize)
	}
	g := decodeGeneration(fields)
	if err := g.check(0); err != nil {
		return Generation{}, time.Time{}, damaged("%v", err)
	}
	return g, time.Unix(0, int64(le.Uint64(fields[20:]))), nil
}

// A header starts a rank file. The data, the index and the index's checksum follow.
type header struct {
	gen       Generation
	rank      int
	sections  uint32
	dataSize  uint64
	indexSize uint64
}

func (h header) fileSize() uint64 { return headerSize + h.dataSize + h.indexSize + sumSize }

// fields encodes the header. The index's checksum covers these bytes too, which ties
// the index to its header.
func (h header) fields() []byte {
	b := appendGeneration(nil, h.gen)
	b = le.AppendUint32(b, uint32(h.rank))
	b = le.AppendUint32(b, h.sections)
	b = le.AppendUint64(b, h.dataSize)
	return le.AppendUint64(b, h.indexSize)
}

// decodeHeader decodes the start of a file, and checks it against the file's size.
func decodeHeader(b []byte, fileSize int64) (header, error) {
	fields, err := unseal(rankMagic, headerSize, b)
	if err != nil {
		return header{}, err
	}
	h := header{
		gen:       decodeGeneration(fields),
		rank:      int(le.Uint32(fields[20:])),
		sections:  le.Uint32(fields[24:]),
		dataSize:  le.Uint64(fields[28:]),
		indexSize: le.Uint64(fields[36:]),
	}
	size, want := uint64(fileSize), h.fileSize()
	switch {
	case want != size:
		return header{}, damaged("has %d bytes, not %d", size, want)
	case h.dataSize > size || h.indexSize > size: // want has wrapped
		return header{}, damaged("has %d bytes, too few for %d of data and %d of index", size, h.dataSize, h.indexSize)
	case h.sections > MaxSections || uint64(h.sections)*entrySize > h.indexSize:
		return header{}, damaged("claims %d sections in an index of %d bytes", h.sections, h.indexSize)
	}
	return h, nil
}

func appendEntry(b []byte, s Section) []byte {
	b = le.AppendUint16(b, uint16(s.Kind))
	b = le.AppendUint16(b, uint16(len(s.Name)))
	b = le.AppendUint16(b, uint16(len(s.Type)))
	b = le.AppendUint64(b, s.Shape)
	b = le.AppendUint64(b, uint64(len(s.Data)))
	b = le.AppendUint32(b, checksum(0, s.Data))
	return append(append(b, s.Name...), s.Type...)
}

// decodeEntry decodes the fixed part of an entry, and checks nothing.
func decodeEntry(b *[entrySize]byte) (e Entry, nameSize, typeSize int) {
	e.Kind = Kind(le.Uint16(b[0:]))
	e.Shape = le.Uint64(b[6:])
	e.Size = int64(le.Uint64(b[14:]))
	e.sum = le.Uint32(b[22:])
	return e, int(le.Uint16(b[2:])), int(le.Uint16(b[4:]))
}
