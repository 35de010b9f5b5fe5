package pml

import (
	"iter"

	"github.com/shmrun/shmrun/internal/base/intrusive"
)

const wild = -1

// A pattern says which fields of a key are wild.
type pattern uint8

const (
	wildSource pattern = 1 << iota
	wildTag
	patterns = 4
)

func (k key) pattern() pattern {
	var p pattern
	if k.source == wild {
		p |= wildSource
	}
	if k.tag == wild {
		p |= wildTag
	}
	return p
}

// under returns the key with which a receive of that pattern asks for k.
func (k key) under(p pattern) key {
	if p&wildSource != 0 {
		k.source = wild
	}
	if p&wildTag != 0 {
		k.tag = wild
	}
	return k
}

// posted is the posted-receive queue. Only four keys can match a message, one for each
// pattern, so a message finds its receive in constant time.
type posted struct {
	table  table[op]
	counts [patterns]int
	serial uint64
}

func (q *posted) add(o *op) {
	q.serial++
	o.serial = q.serial
	q.counts[o.key.pattern()]++
	q.table.push(o.key, &o.link)
}

func (q *posted) remove(o *op) {
	q.counts[o.key.pattern()]--
	q.table.remove(o.key, &o.link)
}

// take removes and returns the earliest receive that matches, or nil.
func (q *posted) take(message key) *op {
	if q.counts[wildSource]|q.counts[wildTag]|q.counts[wildSource|wildTag] == 0 {
		l := q.table.pop(message)
		if l == nil {
			return nil
		}
		q.counts[0]--
		return l.Item
	}
	earliest := q.first(message)
	if earliest != nil {
		q.remove(earliest)
	}
	return earliest
}

// first returns what take would.
func (q *posted) first(message key) (earliest *op) {
	for p := range pattern(patterns) {
		if q.counts[p] == 0 {
			continue
		}
		if l := q.table.first(message.under(p)); l != nil && (earliest == nil || l.Item.serial < earliest.serial) {
			earliest = l.Item
		}
	}
	return earliest
}

// unexpected is the unexpected-message queue. Each message is listed under its key for
// every pattern that a receive has ever used. So a receive also finds its message in
// constant time, and a program pays only for the wildcards that it uses.
type unexpected struct {
	table   table[message]
	indexed [patterns]bool
	bySend  table[message]          // only RTS messages, by rtsKey
	all     intrusive.List[message] // in order of arrival
	count   int
}

func (q *unexpected) add(m *message) {
	q.count++
	m.arrival.Item = m
	q.all.Push(&m.arrival)
	if m.rts.send != 0 {
		m.bySend.Item = m
		q.bySend.push(rtsKey(m.key, m.rts.send), &m.bySend)
	}
	for p := range pattern(patterns) {
		if q.indexed[p] {
			q.index(m, p)
		}
	}
}

func (q *unexpected) index(m *message, p pattern) {
	m.links[p].Item = m
	q.table.push(m.key.under(p), &m.links[p])
}

func (q *unexpected) remove(m *message) {
	q.count--
	m.arrival.Unlink()
	q.unlistRTS(m)
	for p := range pattern(patterns) {
		if q.indexed[p] {
			q.table.remove(m.key.under(p), &m.links[p])
		}
	}
}

func rtsKey(k key, send id) key { return key{uint64(send), k.source, k.tag} }

// unlistRTS removes m from the table that findRTS searches, if it is there.
func (q *unexpected) unlistRTS(m *message) {
	if m.rts.send != 0 {
		q.bySend.remove(rtsKey(m.key, m.rts.send), &m.bySend)
	}
}

// find returns the earliest message that a receive with the key matches, or nil.
func (q *unexpected) find(k key) *message {
	if q.count == 0 {
		return nil
	}
	if p := k.pattern(); !q.indexed[p] {
		q.indexed[p] = true
		for m := range q.messages() {
			q.index(m, p)
		}
	}
	if l := q.table.first(k); l != nil {
		return l.Item
	}
	return nil
}

// findRTS returns the RTS of the send with this exact key and id, or nil.
func (q *unexpected) findRTS(k key, send id) *message {
	for m := range q.bySend.queue(rtsKey(k, send)) {
		if m.key == k {
			return m
		}
	}
	return nil
}

// messages yields them all, in order of arrival.
func (q *unexpected) messages() iter.Seq[*message] { return q.all.All }

// match returns the receive or matched probe that a new message goes to, or nil.
func (e *Engine) match(p *peer, v envelope) *op {
	o := e.posted.take(key{v.context, int32(p.rank), v.tag})
	if o != nil {
		o.phase = begun
	}
	return o
}
