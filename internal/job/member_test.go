//go:build linux

package job

import (
	"os"
	"testing"
)

func TestOnlyOneJoinsAsARank(t *testing.T) {
	bothKinds(t, smallest, func(t *testing.T, j *Job) {
		m := j.Member(1)
		if err := m.Join(); err != nil || m.State() != Running || j.Member(0).State() != Absent {
			t.Fatalf("Join gave %v; the states are %d and %d", err, j.Member(0).State(), m.State())
		}
		if pid, namespace := m.PID(); pid != os.Getpid() || j.InProcess() && namespace != 0 {
			t.Errorf("process %d in namespace %d", pid, namespace)
		}
		wantError(t, m.Join(), "already joined the job as rank 1")
	})
}

func TestWatcherSeesTheStateOrGetsAnEvent(t *testing.T) {
	const watcher, bystander = 99, 98
	j := must(Local(Config{Ranks: 100}))
	events := j.Member(watcher).Events()
	if j.Member(0).Watch(watcher); events.Load() != 0 {
		t.Fatal("an event with no cause")
	}
	for state, want := range []uint64{Running: 0, Finishing: 1, Finished: 2} {
		if j.Member(0).Advance(State(state)); events.Load() != want || j.Member(bystander).Events().Load() != 0 {
			t.Fatalf("in state %d the watcher has had %d events, want %d and the bystander none", state, events.Load(), want)
		}
	}
	if got := j.Member(0).Watch(bystander); got != Finished {
		t.Errorf("a late watcher sees state %d", got)
	}
}
