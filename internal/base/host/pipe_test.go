//go:build linux

package host

import (
	"os"
	"testing"
	"time"
)

func TestAwaitReaderEndsOnlyWhenThePipeIsEmpty(t *testing.T) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = r.Close(), w.Close() })
	if _, err := w.WriteString("ab"); err != nil {
		t.Fatal(err)
	}
	fd := int(w.Fd())
	read := func() { _, _ = r.Read(make([]byte, 1)) } // a failure leaves the pipe full

	if read(); AwaitReader(fd, 2*time.Millisecond) {
		t.Error("a pipe with a byte left in it counts as read")
	}
	if time.AfterFunc(2*time.Millisecond, read); !AwaitReader(fd, time.Minute) {
		t.Error("an empty pipe counts as unread")
	}
}

// For a regular file the kernel would count the bytes after the offset.
func TestAwaitReaderIgnoresOtherFiles(t *testing.T) {
	f, err := os.Open(os.Args[0])
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = f.Close() })
	if !AwaitReader(int(f.Fd()), 0) {
		t.Error("a regular file counts as unread")
	}
}
