package storetest

import (
	"maps"
	"math/rand/v2"
	"slices"
)

// AfterKill returns a copy of m as the next process would find it: nothing is
// lost and no lock is held. What was not synced still is not.
func (m *Mem) AfterKill() *Mem {
	m.mu.Lock()
	defer m.mu.Unlock()
	return &Mem{root: copier{}.node(m.root)}
}

// A copier maps nodes to their copies, as a node may be in several tables.
type copier map[*node]*node

func (c copier) node(n *node) *node {
	if n == nil || c[n] != nil {
		return c[n]
	}
	dup := &node{
		data:          slices.Clip(n.data),
		syncedData:    slices.Clip(n.syncedData),
		entries:       c.table(n.entries),
		syncedEntries: c.table(n.syncedEntries),
	}
	for _, ch := range n.unsynced {
		dup.unsynced = append(dup.unsynced, c.table(ch))
	}
	c[n] = dup
	return dup
}

func (c copier) table(t map[string]*node) map[string]*node {
	dup := maps.Clone(t)
	for name, n := range t {
		dup[name] = c.node(n)
	}
	return dup
}

// AfterPowerCut returns a copy of m as a reboot might leave it. With a nil rng,
// all that was not synced is lost. Otherwise each unsynced change to a directory
// survives or not by itself, and an unsynced file is old, cut short, or of full
// length with zeros at its end.
func (m *Mem) AfterPowerCut(rng *rand.Rand) *Mem {
	m.mu.Lock()
	defer m.mu.Unlock()
	return &Mem{root: m.root.afterPowerCut(rng)}
}

func (n *node) afterPowerCut(rng *rand.Rand) *node {
	if n.entries == nil {
		data := n.syncedData
		if rng != nil && !slices.Equal(data, n.data) {
			switch kept := rng.IntN(len(n.data) + 1); rng.IntN(3) {
			case 0:
				data = n.data[:kept]
			case 1:
				data = make([]byte, len(n.data))
				copy(data, n.data[:kept])
			}
		}
		return &node{data: slices.Clip(data), syncedData: slices.Clip(data)}
	}
	entries := maps.Clone(n.syncedEntries)
	for _, c := range n.unsynced {
		if rng != nil && rng.IntN(2) == 0 {
			c.apply(entries)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		entries[name] = entries[name].afterPowerCut(rng)
	}
	return &node{entries: entries, syncedEntries: maps.Clone(entries)}
}
