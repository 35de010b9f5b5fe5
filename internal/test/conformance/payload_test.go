package conformance

import (
	"bytes"
	"encoding/binary"
	"testing"
)

// payload returns message number id. No two words of it, or of different
// messages, are alike.
func payload(id, size int) []byte { return writePayload(make([]byte, size), id) }

func payloadWord(id, off int) uint64 { return (uint64(id+1)<<36 + uint64(off)) * 0x9e3779b97f4a7c15 }

func writePayload(buf []byte, id int) []byte {
	off := 0
	for ; off+8 <= len(buf); off += 8 {
		binary.LittleEndian.PutUint64(buf[off:], payloadWord(id, off))
	}
	copy(buf[off:], binary.BigEndian.AppendUint64(nil, payloadWord(id, off)))
	return buf
}

func wantPayload(t testing.TB, buf []byte, id int) {
	off := 0
	for off+8 <= len(buf) && binary.LittleEndian.Uint64(buf[off:]) == payloadWord(id, off) {
		off += 8
	}
	if len(buf)-off >= 8 || !bytes.HasPrefix(binary.BigEndian.AppendUint64(nil, payloadWord(id, off)), buf[off:]) {
		t.Helper()
		t.Fatalf("%d bytes differ from message %d at offset %d", len(buf), id, off)
	}
}

const blankByte = 0xa5

// blank returns a buffer in which a stray write shows.
func blank(size int) []byte { return bytes.Repeat([]byte{blankByte}, size) }

func wantBlank(t testing.TB, buf []byte) {
	if n := len(buf) - bytes.Count(buf, []byte{blankByte}); n != 0 {
		t.Helper()
		t.Fatalf("%d of %d bytes that should be untouched have changed", n, len(buf))
	}
}
