package store

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"
	"sync"
	"time"
)

// docs/checkpoint-format.md describes these layouts; a test holds them to it.
const (
	version = 2 // that we write

	rankMagic     = "SHMRUNRK"
	manifestMagic = "SHMRUNMF"

	sumSize      = 4
	preambleSize = 16 // magic, version and their checksum, in every version
	headerSize   = 64
	manifestSize = 48

	// pieceSize is how much of a section each checksum covers, so that ranks can share the
	// verifying of a file. Format 1 has one checksum for a section of any size.
	pieceSize = 1 << 20
)

// entrySizes has the size of an entry's fixed part, by version.
var entrySizes = [...]int{1: 26, 2: 34}

var (
	le         = binary.LittleEndian
	castagnoli = sync.OnceValue(func() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) }) // which would delay every start
)

// checksum extends a CRC-32C. It goes piece by piece because the assembly
// cannot be preempted, and would hold up the garbage collector.
func checksum(sum uint32, b []byte) uint32 {
	for piece := range slices.Chunk(b, pieceSize) {
		sum = crc32.Update(sum, castagnoli(), piece)
	}
	return sum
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
	version   uint32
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
		version:   le.Uint32(b[8:]),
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
	case h.sections > MaxSections || uint64(h.sections)*uint64(entrySizes[h.version]) > h.indexSize:
		return header{}, damaged("claims %d sections in an index of %d bytes", h.sections, h.indexSize)
	}
	return h, nil
}

// sumsSize returns the size of the checksums of a section's data.
func sumsSize(dataSize int64) int64 { return (dataSize + pieceSize - 1) / pieceSize * sumSize }

func entrySize(s Section) int64 {
	return int64(entrySizes[version]+len(s.Name)+len(s.Type)+len(s.Dtype)) + sumsSize(int64(len(s.Data)))
}

func appendEntry(b []byte, s Section) []byte {
	b = append(b, byte(s.Kind), byte(s.Scope))
	b = le.AppendUint16(b, uint16(len(s.Name)))
	b = le.AppendUint16(b, uint16(len(s.Type)))
	b = le.AppendUint64(b, s.Shape)
	b = le.AppendUint64(b, uint64(len(s.Data)))
	b = le.AppendUint32(b, uint32(len(s.Dtype)))
	b = le.AppendUint64(b, s.Count)
	b = append(append(append(b, s.Name...), s.Type...), s.Dtype...)
	for piece := range slices.Chunk(s.Data, pieceSize) {
		b = le.AppendUint32(b, checksum(0, piece))
	}
	return b
}

// decodeEntry decodes the next entry of an index, whose data may have up to room bytes.
// take returns the index's next bytes, which are valid until it is called again.
func decodeEntry(version uint32, room int64, take func(n int64) ([]byte, error)) (Entry, error) {
	b, err := take(int64(entrySizes[version]))
	if err != nil {
		return Entry{}, err
	}
	e := Entry{Label: Label{Kind: Kind(b[0]), Scope: Scope(b[1]), Shape: le.Uint64(b[6:])}, Size: int64(le.Uint64(b[14:]))}
	switch {
	case !e.known() || version == 1 && (e.Kind > Communicator || e.Scope != PerRank):
		return Entry{}, damaged("a section has unknown kind %d or scope %d", e.Kind, e.Scope)
	case e.Size < 0 || e.Size > room:
		return Entry{}, damaged("a section claims %d bytes, and %d are left", uint64(e.Size), room)
	}
	var nameSize, typeSize, dtypeSize, sumsAfter = int64(le.Uint16(b[2:])), int64(le.Uint16(b[4:])), int64(0), int64(0)
	if version == 1 {
		e.piece, e.sums = max(e.Size, 1), string(b[22:])
	} else {
		e.piece, e.Count, dtypeSize, sumsAfter = pieceSize, le.Uint64(b[26:]), int64(le.Uint32(b[22:])), sumsSize(e.Size)
	}
	if dtypeSize > MaxDtype {
		return Entry{}, damaged("a section claims %d bytes of fields", dtypeSize)
	}
	if b, err = take(nameSize + typeSize + dtypeSize + sumsAfter); err != nil {
		return Entry{}, err
	}
	text := string(b)
	e.Name, e.Type, text = text[:nameSize], text[nameSize:][:typeSize], text[nameSize+typeSize:]
	e.Dtype, e.sums = text[:dtypeSize], e.sums+text[dtypeSize:]
	return e, nil
}
