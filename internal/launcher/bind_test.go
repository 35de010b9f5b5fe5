//go:build linux

package launcher

import (
	"fmt"
	"testing"
)

func TestShare(t *testing.T) {
	cpus := []int{0, 4, 1, 5, 2, 6}
	for ranks, want := range map[int]string{
		1: "[0 4 1 5 2 6]", 3: "[0 4][1 5][2 6]", 4: "[0][4 1][5][2 6]", 12: "[0][0][4][4][1][1][5][5][2][2][6][6]",
	} {
		got := ""
		for rank := range ranks {
			got += fmt.Sprint(share(cpus, rank, ranks))
		}
		if got != want {
			t.Errorf("%d ranks get %s, want %s", ranks, got, want)
		}
	}
}
