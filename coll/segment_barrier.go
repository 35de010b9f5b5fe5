package coll

// flatBarrier has every member wait for every other. Each rank needs to be scheduled
// only once, which is what counts when they share CPUs.
func flatBarrier(x *run) { x.barrier() }

// leaderBarrier has rank 0 wait for the others and then release them: 2n reads, not n².
func leaderBarrier(x *run) {
	if x.rank == 0 {
		_ = x.barrier() && x.put(nil)
		return
	}
	x.put(nil) // our arrival
	x.put(nil) // the step in which rank 0 answers
	x.waitFor(0)
}

// disseminationBarrier takes log n steps of one read each, for many real cores.
func disseminationBarrier(x *run) {
	for distance := 1; distance == 1 || distance < x.ranks; distance *= 2 {
		if !x.put(nil) || !x.waitFor(x.ahead(-distance)) {
			return
		}
	}
}
