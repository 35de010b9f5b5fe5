//go:build linux

package launcher

import (
	"errors"
	"os"
	"testing"
)

func TestACompletePipeDrawsAWarningOnlyOnceRead(t *testing.T) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer closeAll(r)
	if _, err := w.WriteString("input"); errors.Join(err, w.Close()) != nil {
		t.Fatal("cannot fill the pipe")
	}
	in := newInput(r)
	if warning := in.rewind() + in.rewind(); warning != "" {
		t.Errorf("before any read: %s", warning)
	}
	if _, err := r.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	if first, second := in.rewind(), in.rewind(); first == "" || second != "" {
		t.Errorf("after a read: %q, then %q", first, second)
	}
}
