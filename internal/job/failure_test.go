//go:build linux

package job

import (
	"errors"
	"strings"
	"sync"
	"testing"
)

func TestFirstFailureWins(t *testing.T) {
	const ranks = 8
	bothKinds(t, Config{Ranks: ranks}, func(t *testing.T, j *Job) {
		if _, failed := j.Failure(); failed || j.Failed() {
			t.Fatal("a new job has failed")
		}
		winners := make(chan int, ranks)
		var all sync.WaitGroup
		for rank := range ranks {
			all.Go(func() {
				if j.Member(rank).Record(10+rank, strings.Repeat("x", rank)); j.Fail(rank) {
					winners <- rank
				}
			})
		}
		all.Wait()
		if len(winners) != 1 {
			t.Fatalf("%d failures were the first", len(winners))
		}
		rank := <-winners
		j.Member(rank).Record(1, "second thoughts")
		j.Stop(errors.New("too late"))
		if got, _ := j.Failure(); got != (Failure{rank, 10 + rank, strings.Repeat("x", rank)}) || !j.Failed() {
			t.Errorf("rank %d failed first, but the failure is %+v", rank, got)
		}
	})
}

func TestStopHasNoCulprit(t *testing.T) {
	j, cause := must(Local(smallest)), errors.New("enough")
	wantError(t, j.StopCause(), "launcher")
	j.Stop(cause)
	j.Stop(errors.New("too late"))
	if got, failed := j.Failure(); !failed || got != (Failure{Rank: Outside}) || !errors.Is(j.StopCause(), cause) {
		t.Errorf("the failure is %+v, %v, because of %v", got, failed, j.StopCause())
	}
}

func TestLongLastWordsAreVisiblyShortened(t *testing.T) {
	m := must(Local(smallest)).Member(0)
	m.Record(3, strings.Repeat("€", 1000))
	end := strings.Repeat("€", 209)
	if code, cause, ok := m.Recorded(); !ok || code != 3 || cause != end+" [1746 bytes omitted] "+end {
		t.Errorf("got %d, %q, %v", code, cause, ok)
	}
	for _, n := range []int32{0, -1, int32(len(m.cause)) + 2, -1 << 31} {
		m.causeLen.Store(n)
		if _, cause, ok := m.Recorded(); ok {
			t.Errorf("with the length word at %d, got %q", n, cause)
		}
	}
}
