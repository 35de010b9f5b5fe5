// Package killtest kills a job again and again, and checks that it ends as an unbroken one does.
package killtest

import (
	"context"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// patience bounds every job. It is far beyond what a loaded machine needs.
const patience = 5 * time.Minute

// Run kills a program's job at random moments, and resumes it on from 1 to 12 ranks. It does so a
// few times, or 1,000 under SHMRUN_TEST_LONG. The program takes "-steps N" as its last
// arguments, and prints one line that has "after N steps" and a checksum.
func Run(t *testing.T, shmrun string, program ...string) {
	t.Helper()
	kills, dir := 10, t.TempDir()
	if os.Getenv("SHMRUN_TEST_LONG") == "1" {
		kills = 1000
	}
	command := func(ranks int, steps string, flags ...string) *exec.Cmd {
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		t.Cleanup(cancel)
		cmd := exec.CommandContext(ctx, shmrun, slices.Concat([]string{"-n", strconv.Itoa(ranks)}, flags, program, []string{"-steps", steps})...)
		cmd.Stderr = new(strings.Builder)
		return cmd
	}
	for i := range kills {
		// One job in five is killed as it starts or restores, and the rest once they have saved.
		kill(t, command(1+rand.IntN(12), "2000000000", "--ckpt-dir", dir, "--ckpt-every", "5ms"), dir, i%5 != 4)
	}

	output := func(cmd *exec.Cmd) string {
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("%v: %v\n%s", cmd, err, cmd.Stderr)
		}
		return string(out)
	}
	// With no steps left to take, the program prints the state that it has restored.
	got := output(command(1+rand.IntN(12), "0", "--ckpt-dir", dir))
	steps := regexp.MustCompile(`after ([1-9]\d*) steps`).FindStringSubmatch(got)
	if steps == nil {
		t.Fatalf("the job has got nowhere: %q", got)
	}
	if want := output(command(1, steps[1])); got != want {
		t.Errorf("after %d kills the job gives %q, but an unbroken one gives %q", kills, got, want)
	}
	t.Logf("%d kills: %s", kills, got)
}

// kill starts a job and kills its launcher, which takes the ranks with it.
func kill(t *testing.T, job *exec.Cmd, dir string, letItSave bool) {
	t.Helper()
	before := newest(dir)
	if err := job.Start(); err != nil {
		t.Fatal(err)
	}
	var outcome error
	ended := make(chan struct{})
	go func() { outcome = job.Wait(); close(ended) }()
	await := func(d time.Duration) {
		select {
		case <-ended:
			t.Fatalf("%v ended by itself: %v\n%s", job, outcome, job.Stderr)
		case <-time.After(d):
		}
	}
	for letItSave && newest(dir) <= before {
		await(2 * time.Millisecond)
	}
	await(rand.N(40 * time.Millisecond))
	_ = job.Process.Kill() // if it has ended, its output says why
	<-ended
	for line := range strings.Lines(job.Stderr.(*strings.Builder).String()) {
		const remark = "ckpt: resuming from"
		if n := min(len(line), len(remark)); line[:n] != remark[:n] { // the kill may have cut it short
			t.Fatalf("%v said:\n%s", job, job.Stderr)
		}
	}
}

// newest returns a name that sorts as the number of the newest committed checkpoint does.
func newest(dir string) string {
	manifests, _ := filepath.Glob(dir + "/gen-*/manifest.shmrun") // the pattern is sound
	return slices.Max(append(manifests, ""))
}
