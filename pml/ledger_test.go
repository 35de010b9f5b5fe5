package pml

import (
	"strings"
	"testing"

	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/datatype"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/seal"
)

func TestTheLedgerSeesAReceiveThatEndedAsItBegan(t *testing.T) {
	check := func(err error) {
		if err != nil {
			t.Helper()
			t.Fatal(err)
		}
	}
	j, err := job.Local(job.Config{Ranks: 2, CPUs: 2})
	check(err)
	sender, receiver := NewEngine(seal.Key{}, j.Member(0), func(error) {}), NewEngine(seal.Key{}, j.Member(1), func(error) {})
	defer func() { check(sender.Close()); check(receiver.Close()) }()
	out := &call.Message{Name: "Send", Group: call.World(0, 2), Type: datatype.Of[byte](), Peer: 1}
	in := &call.Message{Name: "Irecv", Group: call.World(1, 2), Type: datatype.Of[byte](), Peer: 0}

	check(sender.Send(out))
	_, err = receiver.Recv(in) // and from now on it polls the sender's ring
	check(err)
	receiver.Track(nil)
	check(sender.Send(out))
	if receiver.onlyBusiness(in) == nil {
		t.Fatal("the receive would not go straight to the ring")
	}
	r := receiver.Irecv(in)
	if got := receiver.Unsettled(); !strings.Contains(got, "Irecv on world") {
		t.Errorf("before the wait, Unsettled is %q", got)
	}
	_, err = r.Wait()
	check(err)
	if got := receiver.Unsettled(); got != "" {
		t.Errorf("after the wait, Unsettled is %q", got)
	}
}
