package hang

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/shmrun/shmrun/internal/job"
)

func op(call string, d job.Direction, peer, tag int) job.Operation {
	return job.Operation{Call: call, Direction: d, Comm: "world", Peer: peer, WorldPeer: peer, Tag: tag, Bytes: 8}
}

func blocked(call string, pending ...job.Operation) rankState {
	return rankState{state: job.Running, answered: true, Report: job.Report{
		Blocked: []job.Blocked{{Call: call, Site: "main.go:7", Waited: 10 * time.Second, Pending: pending}},
	}}
}

func world(size int, each func(rank int) rankState) (ranks []rankState) {
	for rank := range size {
		ranks = append(ranks, each(rank))
	}
	return ranks
}

func TestDescribe(t *testing.T) {
	for _, tc := range []struct {
		name  string
		ranks []rankState
		want  string
	}{
		{"both send", world(2, func(rank int) rankState {
			s := blocked("Send", op("Send", job.To, 1-rank, 5))
			s.pid, s.Unmatched = 100+rank, []job.Operation{op("", job.From, 1-rank, 5)}
			return s
		}), `
rank 0 (pid 100): blocked 10s in Send at main.go:7
    sending 8 bytes to rank 1, tag 5, on world
    unmatched: 8 bytes from rank 1, tag 5, on world
rank 1 (pid 101): blocked 10s in Send at main.go:7
    sending 8 bytes to rank 0, tag 5, on world
    unmatched: 8 bytes from rank 0, tag 5, on world
wait cycle: rank 0 in Send -> rank 1 in Send -> rank 0
`},
		{"a ring folds", world(1024, func(rank int) rankState {
			s := blocked("Recv", op("Recv", job.From, (rank+1023)%1024, 0))
			s.Blocked[0].Waited += time.Duration(rank) * time.Second
			return s
		}), `
ranks 0-1023: blocked 10s in Recv at main.go:7
    receiving from own rank-1, tag 0, on world
wait cycle: rank 0 in Recv -> rank 1023 in Recv -> rank 1022 in Recv -> 1018 more -> rank 3 in Recv -> rank 2 in Recv -> rank 1 in Recv -> rank 0
`},
		{"one misses a barrier", world(1024, func(rank int) rankState {
			if rank == 7 {
				return blocked("Wait", op("Irecv", job.From, job.Any, job.Any))
			}
			return blocked("Barrier", op("Barrier", job.For, 7, 0))
		}), `
ranks 0-6,8-1023: blocked 10s in Barrier at main.go:7
    waiting for rank 7, on world
rank 7: blocked 10s in Wait at main.go:7
    receiving from any rank, any tag, on world (Irecv)
`},
		{"every other state", []rankState{
			{state: job.Absent}, {state: job.Finished}, {state: job.Running}, {state: job.Running, answered: true},
			blocked("Recv", job.Operation{Comm: "rows", Peer: 0, WorldPeer: 3}),
		}, `
rank 0: not joined
rank 1: finished
rank 2: no answer (stopped, starved or dead)
rank 3: running, not blocked in any call
rank 4: blocked 10s in Recv at main.go:7
    receiving from rank 0 (world rank 3), tag 0, on rows
`},
		{"a cycle beyond the first rank", world(3, func(rank int) rankState {
			return blocked("Ssend", op("Ssend", job.To, min(rank+1, 2), rank))
		}), `
rank 0: blocked 10s in Ssend at main.go:7
    sending 8 bytes to rank 1, tag 0, on world
rank 1: blocked 10s in Ssend at main.go:7
    sending 8 bytes to rank 2, tag 1, on world
rank 2: blocked 10s in Ssend at main.go:7
    sending 8 bytes to rank 2, tag 2, on world
wait cycle: rank 2 in Ssend -> rank 2
`},
		{"a garbled report", []rankState{blocked("Re\x1b\ncv", op("", job.From, 1<<20, 0))}, `
rank 0: blocked 10s in Re ; cv at main.go:7
    receiving from rank 1048576, tag 0, on world
`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if got := describe(tc.ranks); got != tc.want[1:] {
				t.Errorf("got\n%swant%s", got, tc.want)
			}
		})
	}
}

func TestACycleIsNamedOnlyWhereNothingCanMove(t *testing.T) {
	from := func(rank int) job.Operation { return op("Irecv", job.From, rank, 0) }
	for _, tc := range []struct {
		name   string
		change func(s *rankState) // of rank 0, which waits for rank 1 as that does for it; rank 2 runs
		cycle  bool
	}{
		{"both wait", func(*rankState) {}, true},
		{"it woke while the reports were collected", func(s *rankState) { s.woke = true }, false},
		{"it has a deadline", func(s *rankState) { s.MayEnd = true }, false},
		{"another goroutine computes", func(s *rankState) { s.Busy = true }, false},
		{"it needs rank 2 as well", func(s *rankState) { *s = blocked("WaitAll", from(2), from(1)) }, true},
		{"rank 2 would do instead", func(s *rankState) { *s = blocked("WaitAny", from(1), from(2)); s.Blocked[0].Any = true }, false},
		{"another goroutine waits for anyone", func(s *rankState) { s.Blocked = append(s.Blocked, blocked("Recv", from(job.Any)).Blocked...) }, false},
	} {
		ranks := []rankState{blocked("Recv", from(1)), blocked("Recv", from(0)), {state: job.Running, answered: true}}
		tc.change(&ranks[0])
		if got := describe(ranks); strings.Contains(got, "wait cycle") != tc.cycle {
			t.Errorf("%s: got\n%s", tc.name, got)
		}
	}
}

func TestUnlikeRanksStayCompact(t *testing.T) {
	got := describe(world(1024, func(rank int) rankState { return blocked("Recv", op("Recv", job.From, job.Any, rank)) }))
	rest := fmt.Sprintf("ranks %d-1023: blocked 10s in Recv at main.go:7\n", maxDetailed)
	if strings.Count(got, "\n") != 2*maxDetailed+1 || !strings.HasSuffix(got, rest) {
		t.Errorf("got\n%swant %d ranks in full, and then\n%s", got, maxDetailed, rest)
	}
}

func TestRanges(t *testing.T) {
	for want, ranks := range map[string][]int{
		"3": {3}, "0-1": {0, 1}, "0,2-4,9": {0, 2, 3, 4, 9}, "1-9/2,10": {1, 3, 5, 7, 9, 10}, "0,4,8": {0, 4, 8},
	} {
		if got := ranges(ranks); got != want {
			t.Errorf("ranges(%v) = %q, want %q", ranks, got, want)
		}
	}
}
