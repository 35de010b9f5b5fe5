package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

func TestPublishedValues(t *testing.T) {
	for _, benchmark := range []string{"EP", "IS", "CG"} {
		for _, ranks := range []int{1, 3, 4, 8} {
			verify(t, benchmark+".S", ranks)
		}
	}
}

func TestLargerClasses(t *testing.T) {
	if os.Getenv("SHMRUN_TEST_LONG") != "1" {
		t.Skip("set SHMRUN_TEST_LONG=1 to run")
	}
	for _, name := range []string{"EP.W", "IS.W", "CG.W", "EP.A", "IS.A", "CG.A"} {
		verify(t, name, 5)
	}
}

func verify(t *testing.T, name string, ranks int) {
	t.Run(fmt.Sprintf("%s/%d", name, ranks), func(t *testing.T) {
		mpitest.Run(t, ranks, func(t testing.TB, c *mpi.Comm) {
			if _, err := problems[name].solve(c); err != nil {
				t.Fatal(err)
			}
		}, mpitest.Processes())
	})
}

func TestWrongAnswerFails(t *testing.T) {
	wrongEP, wrongIS, wrongCG := problems["EP.S"].(ep), problems["IS.S"].(is), problems["CG.S"].(cg)
	wrongEP.sumY *= 1 + 1e-7
	wrongIS.probes[4].below++
	wrongCG.zeta *= 1 + 1e-9
	mpitest.Run(t, 2, func(t testing.TB, c *mpi.Comm) {
		for _, p := range []problem{wrongEP, wrongIS, wrongCG} {
			if _, err := p.solve(c); !errors.Is(err, errUnverified) {
				t.Errorf("%T: got %v, want %v", p, err, errUnverified)
			}
		}
	})
	if near(math.NaN(), 1, 1e-8) {
		t.Error("NaN passes for 1")
	}
}

func TestCheckOrder(t *testing.T) {
	cases := []struct {
		parts [3][]int32
		want  error
	}{
		{[3][]int32{{1, 2}, nil, {2, 3}}, nil},
		{[3][]int32{{1, 3}, nil, {2, 3}}, errUnverified},
		{[3][]int32{{1}, {3, 2}, {4}}, errUnverified},
		{[3][]int32{{1}, {2}, {3}}, errUnverified},
	}
	mpitest.Run(t, 3, func(t testing.TB, c *mpi.Comm) {
		for _, test := range cases {
			if err := (is{keys: 4}).checkOrder(c, test.parts[c.Rank()]); !errors.Is(err, test.want) {
				t.Errorf("%v: got %v, want %v", test.parts, err, test.want)
			}
		}
	})
}

func TestChoose(t *testing.T) {
	for args, want := range map[string]string{
		"ep": "EP.S", "cg -class w": "CG.W", "IS -class=A": "IS.A",
		"": "", "ft": "", "ep -class Z": "", "ep -class": "", "ep W": "", "-class W ep": "",
	} {
		if got, err := choose(strings.Fields(args)); got != want || (err != nil) != (want == "") {
			t.Errorf("nas %s: got %q, %v; want %q", args, got, err, want)
		}
	}
}
