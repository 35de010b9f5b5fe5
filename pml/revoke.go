package pml

import (
	"slices"

	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/job"
)

// Revoke breaks a group's collectives: on every member, the operations in its
// collective lane are withdrawn, and new ones refused.
func (e *Engine) Revoke(g *call.Group) {
	context := call.ContextOf(g.ID, call.CollectiveLane)
	e.pool.Lock()
	defer e.pool.Unlock()
	if _, known := e.revoked[context]; known || e.failure != nil || e.closing {
		return
	}
	for rank := range g.Size() {
		if p := e.peer(g.WorldRank(rank)); p.rank != e.rank && p.state < job.Finishing {
			e.control(p, labelRevoke, words{context})
		}
	}
	e.revoke(context, e.rank)
}

func (e *Engine) revoke(context uint64, by int) {
	e.revoked[context] = by
	for _, o := range slices.Collect(e.indexed().byContext.queue(key{context: context})) {
		e.withdraw(o, o.BrokenBy(o.Group.RankOf(by)))
	}
	e.dropAll(context)
}
