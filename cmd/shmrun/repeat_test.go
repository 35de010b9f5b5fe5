//go:build linux

package main

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// repeat calls f for 0 to n-1, ten at a time, where n is full if
// SHMRUN_TEST_LONG=1 and a tenth of it otherwise.
func repeat(t *testing.T, full int, f func(i int)) {
	t.Parallel()
	n := full / 10
	if long() {
		n = full
	}
	var next atomic.Int64
	var workers sync.WaitGroup
	for range 10 {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n && !t.Failed(); i = int(next.Add(1)) - 1 {
				f(i)
			}
		})
	}
	workers.Wait()
}

func shmrun(t *testing.T, args ...string) (output, code string) {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	out, err := exec.CommandContext(ctx, bin+"/shmrun", args...).CombinedOutput()
	return string(out), exitCode(err)
}

func TestManyJobsDoNotMeet(t *testing.T) {
	repeat(t, 500, func(i int) {
		out, code := shmrun(t, "-n", "4", "-x", fmt.Sprint("VALUE=", i), bin+"/rank", "hello")
		if code != "0" || strings.Count(out, fmt.Sprintf(" of 4: sum %d\n", 4*i)) != 4 || strings.Count(out, "\n") != 4 {
			t.Errorf("job %d exited with %s:\n%s", i, code, out)
		}
	})
}

// The culprit races with the ranks that fail because of it.
func TestTheFirstCodeAlwaysWins(t *testing.T) {
	ways := [][]string{{bin + "/rank", "fail", "exit", "3"}, {bin + "/rank", "fail", "abort", "3"}, {"sh", "-c", "exit 3"}}
	repeat(t, 1000, func(i int) {
		way := ways[i%len(ways)]
		if out, code := shmrun(t, append([]string{"-n", "3"}, way...)...); code != "3" || strings.Count(out, "\n") != 1 {
			t.Errorf("%q exited with %s:\n%s", way, code, out)
		}
	})
}
