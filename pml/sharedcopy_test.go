package pml

import (
	"testing"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/job"
)

// A rank with no cells left streams instead, which only a benchmark would notice.
func TestACellComesBackAfterItsCopy(t *testing.T) {
	engines := newEngines(t, 2)
	message := func(rank int) *call.Message {
		return &call.Message{Group: call.World(rank, 2), Type: datatype.Of[byte](), Buf: make([]byte, 1<<20), Peer: 1 - rank}
	}
	send, receiver := engines[0].Isend(message(0)), engines[1]
	_, err := receiver.Recv(message(1))
	check(t, err)
	_, err = send.Wait()
	check(t, err)

	receiver.pool.Lock()
	defer receiver.pool.Unlock()
	if free := len(receiver.copier.freeCells); free != job.Cells { // none until one has been taken
		t.Errorf("%d of %d cells are free", free, job.Cells)
	}
}
