//go:build linux

package test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

const maxRandomRanks = 7

// A randomJob is a run of the program that testdata/random.h describes.
type randomJob struct {
	ranks, seed, steps int
	tuning             string
	checked            bool
}

var tunings = []string{
	"",
	"copy=pipeline,eager=64,fragment=1K,chunk=256",
	"ring=512,fragments=1,budget=0,jitter=7",
	"copy=kernel,eager=0,inline=0,chunk=4K",
}

// runIn returns the output of a command in a directory, and ends the test if that fails or takes too long.
func runIn(t *testing.T, dir string, env []string, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	var stderr strings.Builder
	cmd.Dir, cmd.Env, cmd.Stderr, cmd.WaitDelay = dir, append(os.Environ(), env...), &stderr, 10*time.Second
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", strings.Join(append(env, args...), " "), err, &stderr)
	}
	return string(out)
}

// buildRandom builds the program with an installed tree, and returns what runs a job and gives its output.
func buildRandom(t *testing.T, prefix, compiler string) func(randomJob) string {
	dir := t.TempDir()
	sources, err := filepath.Glob("testdata/random_*.c")
	if err != nil {
		t.Fatal(err)
	}
	runIn(t, ".", []string{"SHMRUN_CC=" + compiler}, append([]string{prefix + "/bin/mpicc", "-O1", "-g", "-o", dir + "/random"}, sources...)...)
	return func(j randomJob) string {
		return runIn(t, dir, []string{"SHMRUN_TUNE=" + j.tuning}, prefix+"/bin/shmrun", "--timeout", "2m", "-n", strconv.Itoa(j.ranks),
			"--check="+strconv.FormatBool(j.checked), "./random", strconv.Itoa(j.seed), strconv.Itoa(j.steps))
	}
}

func TestRandomPrograms(t *testing.T) {
	t.Parallel()
	run := buildRandom(t, plain, "cc")
	var report string
	for ranks := 1; ranks <= maxRandomRanks; ranks++ {
		report += run(randomJob{ranks: ranks, seed: ranks, steps: 2400 / ranks, tuning: tunings[ranks%len(tunings)], checked: ranks == 3})
	}
	// Each line names a choice, and gives its number of ways and a mask of those that a rank took.
	missed := map[string]uint64{}
	for line := range strings.Lines(report) {
		var (
			choice      string
			ways, taken uint64
		)
		if _, err := fmt.Sscan(line, &choice, &ways, &taken); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		if _, seen := missed[choice]; !seen {
			missed[choice] = 1<<ways - 1
		}
		missed[choice] &^= taken
	}
	const choices = 27
	if len(missed) != choices {
		t.Errorf("%d choices came up, want %d: %v", len(missed), choices, missed)
	}
	for choice, mask := range missed {
		if mask != 0 {
			t.Errorf("no rank took the ways of %q in the mask %#b", choice, mask)
		}
	}
}

func TestRandomProgramUnderAddressSanitizer(t *testing.T) {
	t.Parallel()
	buildRandom(t, sanitized, "cc "+sanitize)(randomJob{ranks: 3, seed: 8, steps: 500})
}

// TestSoak runs jobs with new seeds. A failure gives the command that repeats its job.
func TestSoak(t *testing.T) {
	duration, err := time.ParseDuration(os.Getenv("SHMRUN_SOAK"))
	if err != nil {
		t.Skip("runs for the duration in SHMRUN_SOAK, such as 20m")
	}
	const steps = 3000
	run, jobs := buildRandom(t, plain, "cc"), 0
	for end := time.Now().Add(duration); jobs == 0 || time.Now().Before(end); jobs++ {
		run(randomJob{1 + rand.IntN(maxRandomRanks), rand.IntN(1 << 30), steps, tunings[rand.IntN(len(tunings))], rand.IntN(4) == 0})
	}
	t.Logf("%d jobs of %d steps", jobs, steps)
}
