package coll

// Count returns how many collectives the rank has called on the team. It reports
// false if one is still in progress.
func (t *Team) Count() (uint64, bool) {
	if !t.turns.take() {
		return 0, false
	}
	defer t.turns.pass()
	return t.count, true
}

// Broken reports whether a collective has failed on this rank, after which the
// members' counts mean nothing.
func (t *Team) Broken() bool { return t.broken.Load() != nil }
