package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

func TestLearns(t *testing.T) {
	for _, ranks := range []int{1, 3, 8} {
		t.Run(fmt.Sprint("goroutines/", ranks), func(t *testing.T) { mpitest.Run(t, ranks, learn) })
		t.Run(fmt.Sprint("processes/", ranks), func(t *testing.T) { mpitest.Run(t, ranks, learn, mpitest.Processes()) })
	}
}

func learn(t testing.TB, c *mpi.Comm) {
	const samples = 5003
	weights, losses, err := train(c, samples, 100)
	if err != nil {
		t.Fatal(err)
	}

	// From zero weights the loss is the labels' mean square, unless the shards
	// miss or repeat a sample.
	data := make([]sample, samples)
	if err := generate(data); err != nil {
		t.Fatal(err)
	}
	var first float32
	for _, s := range data {
		first += s.y * s.y / samples
	}
	if ratio := losses[0] / first; !(0.99999 < ratio && ratio < 1.00001) {
		t.Errorf("the first loss is %g, want %g", losses[0], first)
	}
	for step := 1; step < 50; step++ { // after that, rounding shows
		if !(losses[step] < losses[step-1]) {
			t.Fatalf("at step %d the loss went from %g to %g", step, losses[step-1], losses[step])
		}
	}
	if last := losses[len(losses)-1]; !(last < 1.1*noise*noise) {
		t.Errorf("the last loss is %g, want the noise's %g", last, noise*noise)
	}
	if d := distance(weights, truth()); !(d < 0.01) {
		t.Errorf("a weight is %g from the true one", d)
	}

	rootWeights := weights
	if err := mpi.Bcast(c, rootWeights[:], 0); err != nil {
		t.Fatal(err)
	}
	if weights != rootWeights {
		t.Errorf("weights %v differ from rank 0's %v", weights, rootWeights)
	}
}

func TestBadOptions(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, c *mpi.Comm) {
		if _, _, err := train(c, 5, 1); err == nil || !strings.Contains(err.Error(), "-samples 5") {
			t.Errorf("5 samples: got %v", err)
		}
		if _, _, err := train(c, minSamples, 0); err == nil || !strings.Contains(err.Error(), "-steps 0") {
			t.Errorf("0 steps: got %v", err)
		}
	})
}
