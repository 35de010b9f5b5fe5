package request_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

func TestBusyClientsTakeTurns(t *testing.T) {
	const clients, each = 3, 100
	for name, next := range map[string]func(rs ...mpi.Request) (int, mpi.Status, error){
		"WaitAny": mpi.WaitAny,
		"TestAny": func(rs ...mpi.Request) (int, mpi.Status, error) {
			i, status, _, err := mpi.TestAny(rs...)
			return i, status, err
		},
	} {
		t.Run(name, func(t *testing.T) {
			sent := make(chan struct{}, clients)
			mpitest.Run(t, clients+1, func(t testing.TB, c *mpi.Comm) {
				if c.Rank() != clients {
					for range each {
						check(t, mpi.Send[byte](c, nil, clients, 0))
					}
					sent <- struct{}{}
					return
				}
				rs, served := make([]mpi.Request, clients), make([]int, clients)
				for range clients {
					await(t, sent)
				}
				for i := range rs {
					rs[i] = mpi.Irecv[byte](c, nil, i, 0)
				}
				for range each {
					i, _, err := next(rs...)
					check(t, err)
					served[i]++
					rs[i] = mpi.Irecv[byte](c, nil, i, 0)
				}
				if slices.Max(served)-slices.Min(served) > 2 {
					t.Errorf("the clients were served %v times", served)
				}
			})
		})
	}
}

func TestAnyReturnsOnlyWhatIsCompleteHoweverTheListChanges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		type entry struct {
			request  mpi.Request
			complete func(mpi.Status, error)
			tag      int // zero while it is pending
		}
		var (
			world   *mpi.Comm
			entries []entry
			tags    int
		)
		started, over, result := make(chan struct{}), make(chan struct{}), make(chan error)
		go func() {
			result <- mpi.Run(1, func(c *mpi.Comm) error { world = c; close(started); <-over; return nil })
		}()
		defer func() {
			close(over)
			if err := <-result; err != nil {
				t.Error(err)
			}
		}()
		<-started
		t.Repeat(map[string]func(*rapid.T){
			"add": func(t *rapid.T) {
				r, complete := mpi.NewRequest(world, nil, nil)
				entries = slices.Insert(entries, rapid.IntRange(0, len(entries)).Draw(t, "at"), entry{r, complete, 0})
			},
			"complete": func(t *rapid.T) {
				for i := range entries {
					if e := &entries[i]; e.tag == 0 && rapid.Bool().Draw(t, "complete") {
						tags++
						e.tag = tags
						e.complete(mpi.Status{Tag: tags}, nil)
					}
				}
			},
			"test": func(t *rapid.T) {
				var rs []mpi.Request
				for _, e := range entries {
					rs = append(rs, e.request)
				}
				i, status, done, err := mpi.TestAny(rs...)
				some := slices.ContainsFunc(entries, func(e entry) bool { return e.tag != 0 })
				if err != nil || some != (i >= 0) || done != (some || len(rs) == 0) || some && status.Tag != entries[i].tag {
					t.Fatalf("got %d, %+v, %v, %v", i, status, done, err)
				}
				if some {
					r, complete := mpi.NewRequest(world, nil, nil)
					if entries[i] = (entry{r, complete, 0}); rapid.Bool().Draw(t, "delete") {
						entries = slices.Delete(entries, i, i+1)
					}
				}
			},
		})
	})
}
