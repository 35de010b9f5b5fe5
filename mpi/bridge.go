package mpi

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/shmrun/shmrun/internal/bridge"
)

// A roster is a rank's communicators that have not been freed.
type roster struct{ comms sync.Map } // *communicator to *Comm

func (r *roster) add(c *Comm) *Comm {
	r.comms.Store(c.communicator, c)
	return c
}

func (r *roster) remove(c *Comm) { r.comms.Delete(c.communicator) }

func (r *roster) list() (comms []bridge.Comm[*Comm]) {
	for _, value := range r.comms.Range {
		c := value.(*Comm)
		comms = append(comms, bridge.Comm[*Comm]{Handle: c, Group: c.group, Team: c.team})
	}
	slices.SortFunc(comms, func(a, b bridge.Comm[*Comm]) int { return strings.Compare(a.Group.Name, b.Group.Name) })
	return comms
}

// bridged returns the rank's context with the value that package ckpt looks for.
func (r *rank) bridged() context.Context {
	return context.WithValue(r.ctx, bridge.Key{}, &bridge.Rank[*Comm]{Engine: r.Engine, Comms: r.roster.list, OnExit: r.onExit})
}
