package pml

import (
	"slices"

	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/job"
)

// Revoke breaks a group's collectives: on every member, the operations in its
// collective lane are withdrawn, and new ones refused. The cause is from fault.Pack.
func (e *Engine) Revoke(g *call.Group, cause []byte) {
	context := call.ContextOf(g.ID, call.CollectiveLane)
	e.pool.Lock()
	defer e.pool.Unlock()
	if _, known := e.revoked[context]; known || e.stopped != 0 {
		return
	}
	for rank := range g.Size() {
		if p := e.peer(g.WorldRank(rank)); p.rank != e.rank && p.state < job.Finishing {
			e.post(p, backlogged{label: labelRevoke, words: words{context}, tail: cause})
		}
	}
	e.revoke(context, revocation{e.rank, fault.Unpack(cause)})
}

// A revocation is who broke a group's collectives, as a rank of the world, and why.
type revocation struct {
	by    int
	cause error
}

func (r revocation) errorFor(m *call.Message) error { return m.BrokenBy(m.Group.RankOf(r.by), r.cause) }

func (e *Engine) revoke(context uint64, r revocation) {
	e.revoked[context] = r
	for _, o := range slices.Collect(e.indexed().byContext.queue(key{context: context})) {
		e.withdraw(o, r.errorFor(&o.Message))
	}
	e.dropAll(context)
}
