//go:build !race

package overlay

import (
	"bytes"
	"testing"
)

// Any amd64 processor has the instruction, so the test need not run on one that gains by it.
func TestCopyByStringIsCopy(t *testing.T) {
	defer func(was bool) { stringsWin = was }(stringsWin)
	stringsWin = true

	start := make([]byte, 8*minString)
	for i := range start {
		start[i] = byte(i % 251)
	}
	const from = 3 * minString
	lengths := []int{0, 1, minString - 1, minString, minString + 1, 2*minString + 7}
	for _, have := range lengths {
		for _, room := range lengths {
			for _, shift := range []int{-from, -have, -Line, -1, 0, 1, Line, have - 1, have, have + 3} {
				got, want, to := bytes.Clone(start), bytes.Clone(start), from+shift
				Copy(got[to:to+room], got[from:from+have])
				if copy(want[to:to+room], want[from:from+have]); !bytes.Equal(got, want) {
					t.Errorf("%d bytes into %d that start %d further on: Copy and copy differ", have, room, shift)
				}
			}
		}
	}
}
