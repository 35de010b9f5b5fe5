package overlay

import (
	"bytes"
	"testing"
)

func TestStreamCopiesExactly(t *testing.T) {
	src := make([]byte, 4*Line)
	for i := range src {
		src[i] = byte(i%255 + 1)
	}
	for offset := range Line + 1 {
		for n := range src {
			got, want := Make(6*Line), make([]byte, 6*Line)
			Own(got)
			Stream(got[offset:], src[1:1+n])
			if copy(want[offset:], src[1:1+n]); !bytes.Equal(got, want) {
				t.Fatalf("%d bytes at offset %d gave %v", n, offset, got)
			}
		}
	}
}
