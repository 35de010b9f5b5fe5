//go:build mpi

package sysmpi

// send starts a send. A small one is one call into C and pins nothing.
func (t *Transport) send(o *op) {
	if len(o.Buf) <= maxInline && !o.Sync {
		t.sendEnvelope(o, o.cell.enclose(o.Type.ID, o.Buf))
		t.settle(o)
		return
	}
	dest := o.Group.WorldRank(o.Peer)
	ticket := t.tickets[dest]
	t.tickets[dest] = (ticket + 1) % t.maxTag
	if t.sendEnvelope(o, o.cell.announce(o.Type.ID, ticket, len(o.Buf))); o.err == nil {
		t.track(o, t.payloads.Send(o.token, t.pin(o, o.Buf), dest, ticket, o.Sync))
	}
	t.settle(o)
}

func (t *Transport) sendEnvelope(o *op, envelope []byte) {
	if t.track(o, o.lane.comm.Send(o.token, envelope, o.Peer, o.Tag, false)); o.err == nil {
		o.lane.sent[o.Peer]++
	}
}
