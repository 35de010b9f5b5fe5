package bench

import (
	"testing"
	"time"
)

func TestSpellings(t *testing.T) {
	for text, want := range map[string]int{
		"8": 8, "8B": 8, "1e3": 1000, "64k": 64 << 10, "64KB": 64 << 10, "4 MiB": 4 << 20, "1.5M": 3 << 19, "1Gi": 1 << 30,
	} {
		if got, err := parseSize(text); got != want || err != nil {
			t.Errorf("%q gave %d and %v, want %d", text, got, err, want)
		}
	}
	for _, text := range []string{"500ms", "500 MS", "0.5", ".5s", "0.5 seconds", "500 msec"} {
		if got, err := parseBatch(text); got != time.Second/2 || err != nil {
			t.Errorf("%q gave %v and %v, want half a second", text, got, err)
		}
	}
}
