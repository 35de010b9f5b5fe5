package check

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/shmrun/shmrun/internal/base/datatype"
)

func TestTheTreeFindsWhatASearchOfAListDoes(t *testing.T) {
	random, memory := rand.New(rand.NewPCG(1, 2)), datatype.Aligned(1<<14)
	buffer := func() []byte { return memory[random.IntN(len(memory)-32):][:random.IntN(32)] }
	var tree *span
	var list []*entry
	hits := 0
	for range 5000 {
		e := &entry{access: access{reads: buffer()}}
		tree, list = tree.with(e.reads, e), append(list, e)

		var got []*entry
		buf, before := buffer(), len(list)
		tree = tree.without(buf, &got)
		list = slices.DeleteFunc(list, func(e *entry) bool { return datatype.Overlap(e.reads, buf) })
		if len(got) != before-len(list) || slices.ContainsFunc(got, func(e *entry) bool { return !datatype.Overlap(e.reads, buf) }) {
			t.Fatalf("the tree gave %d buffers, and the list %d", len(got), before-len(list))
		}
		hits += len(got)
	}
	if hits < 1000 {
		t.Errorf("only %d buffers overlapped", hits)
	}
}
