//go:build linux

package join

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/shmrun/shmrun/internal/base/tuning"
	"github.com/shmrun/shmrun/internal/job"
)

// kept stays open. Closing a lifeline would end the test process.
var kept []*os.File

// publish makes a job and puts its contact in the environment. Nothing is
// inherited, so Join must reopen the files as it does behind a wrapper.
func publish(t *testing.T, rank string, alter func(*Contact)) *job.Job {
	const unopened = 1 << 20
	j, err := job.Create(job.Config{Ranks: 3, CPUs: 1, Tuning: "heap=1M"})
	if err != nil {
		t.Fatal(err)
	}
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	kept = append(kept, r, w)
	t.Cleanup(func() { _ = j.Close() })
	contact, err := NewContact(Handover{unopened, j.File(), j.File()}, Handover{unopened, r, r})
	if err != nil {
		t.Fatal(err)
	}
	alter(&contact)
	t.Setenv(EnvJob, contact.String())
	t.Setenv(EnvRank, rank)
	return j
}

func refused(t *testing.T, want string) {
	t.Helper()
	if m, _, err := Join(); m != nil || err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("Join() = %v, %v; want an error with %q", m, err, want)
	}
}

func TestJoinsOnce(t *testing.T) {
	j := publish(t, "2", func(*Contact) {})
	m, launched, err := Join()
	if err != nil || !launched || m.Rank() != 2 || j.Member(2).State() != job.Running {
		t.Fatalf("Join() = %v, %v, %v", m, launched, err)
	}
	refused(t, "already joined the job as rank 2")
	if j.Failed() {
		t.Error("the second process failed the job")
	}
}

func TestRefusesABadContact(t *testing.T) {
	publish(t, "3", func(*Contact) {})
	refused(t, `SHMRUN_RANK="3"`)
	publish(t, "0", func(t *Contact) { t.segment.spare.Inode++ })
	refused(t, "the launcher has ended")
	t.Setenv(EnvJob, os.Getenv(EnvJob)+":1")
	refused(t, "not from this release")
}

func TestAlone(t *testing.T) {
	t.Setenv(tuning.Env, "eager=100")
	t.Setenv("PMI_SIZE", "1")
	m, launched, err := Join()
	if err != nil || launched || m.State() != job.Running || m.Job().Config.Ranks != 1 || m.Job().Tuning.Eager != 100 {
		t.Fatalf("Join() = %v, %v, %v", m, launched, err)
	}
	t.Setenv(tuning.Env, "eager=lots")
	refused(t, `SHMRUN_TUNE: tuning "eager=lots"`)
}

func TestNeverASilentWorldOfOne(t *testing.T) {
	for _, name := range slices.Concat(mpiSizes, mpiRanks, taskCounts, taskNumbers) {
		t.Run(name, func(t *testing.T) {
			t.Setenv(name, "4")
			refused(t, name+"=4")
		})
	}
	t.Setenv(EnvSize, "4")
	refused(t, "removed SHMRUN_JOB")
}

func TestForeign(t *testing.T) {
	for setting, want := range map[string]int{
		"PMI_SIZE=": 0, "PMI_SIZE=1": 1, "OMPI_COMM_WORLD_SIZE=4": 4, "SLURM_STEP_NUM_TASKS=1": 0, "SLURM_STEP_NUM_TASKS=2": 2,
	} {
		t.Run(setting, func(t *testing.T) {
			name, value, _ := strings.Cut(setting, "=")
			t.Setenv(name, value)
			if size, ok := Foreign(); size != want || ok != (want > 0) {
				t.Errorf("Foreign() = %d, %v; want %d", size, ok, want)
			}
			t.Setenv(EnvJob, "any")
			if _, ok := Foreign(); ok {
				t.Error("a process that shmrun started is foreign")
			}
		})
	}
}
