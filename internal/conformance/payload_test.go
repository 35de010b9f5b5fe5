package conformance

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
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

func wantStatus(t testing.TB, got mpi.Status, source, tag, count int) {
	if want := (mpi.Status{Source: source, Tag: tag, Count: count}); got != want {
		t.Helper()
		t.Fatalf("got status %+v, want %+v", got, want)
	}
}

func wantSame[T any](t testing.TB, what string, got, want T) {
	if !reflect.DeepEqual(got, want) {
		t.Helper()
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// waitOK returns the status of a request that must succeed.
func waitOK(t testing.TB, r mpi.Request) mpi.Status {
	t.Helper()
	status, err := r.Wait()
	check(t, err)
	return status
}

// errorOf drops a call's first result.
func errorOf[T any](_ T, err error) error { return err }

// raise sets a flag that ranks can wait for without calling package mpi.
func raise(t testing.TB, flag ...any) {
	t.Helper()
	check(t, os.WriteFile(filepath.Join(mpitest.SharedDir(t), fmt.Sprint(flag...)), nil, 0o666))
}

// stayAwayUntil keeps the caller out of package mpi until a flag is raised.
func stayAwayUntil(t testing.TB, flag ...any) {
	path := filepath.Join(mpitest.SharedDir(t), fmt.Sprint(flag...))
	for errorOf(os.Stat(path)) != nil {
		select {
		case <-time.After(200 * time.Microsecond):
		case <-t.Context().Done():
			t.FailNow()
		}
	}
}
