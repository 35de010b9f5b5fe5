// Train fits a linear model by data-parallel gradient descent.
//
//	shmrun -n 8 go run ./examples/train
//
// The data set is in memory once, however many ranks read it. At each step
// every rank computes the gradient over its shard, and one Allreduce adds them
// up. All ranks get the same bits from it, so their weights never drift apart.
//
// With shmrun's --ckpt-dir, a job that was stopped goes on with any number of ranks.
package main

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/mpi"
)

const (
	features     = 32
	noise        = 0.1 // the standard deviation of the labels' error
	learningRate = 0.1
	minSamples   = 10 * features // with far fewer, the weights are not determined
)

type vector [features]float32

// A sample holds no pointers, so it can live in shared memory.
type sample struct {
	x vector
	y float32
}

func main() {
	samples := flag.Int("samples", 200_000, "`number` of samples in the data set")
	steps := flag.Int("steps", 100, "`number` of gradient steps")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	mpi.Main(func(world *mpi.Comm) error {
		weights, losses, err := train(world, *samples, *steps)
		if err != nil || world.Rank() != 0 {
			return err
		}
		for step, loss := range losses {
			if step%10 == 0 || step == len(losses)-1 {
				fmt.Printf("step %3d  loss %.6f\n", step, loss)
			}
		}
		fmt.Printf("every weight is within %.5f of the true one\n", distance(weights, truth()))
		return nil
	})
}

// train returns the fitted weights, and the mean squared error before each step.
func train(c *mpi.Comm, samples, steps int) (weights vector, losses []float32, err error) {
	if samples < minSamples {
		return weights, nil, fmt.Errorf("-samples %d: want at least %d", samples, minSamples)
	}
	if steps < 1 {
		return weights, nil, fmt.Errorf("-steps %d: want at least 1", steps)
	}
	data, err := mpi.Share(c, samples, 0, generate) // only rank 0 calls generate
	if err != nil {
		return weights, nil, err
	}
	shard := data[samples*c.Rank()/c.Size() : samples*(c.Rank()+1)/c.Size()]

	cp, err := ckpt.Open(c)
	if err != nil {
		return weights, nil, err
	}
	cp.Require("samples", samples)
	cp.RegisterReplicated("weights", &weights)
	cp.RegisterReplicated("losses", &losses)
	if _, err := cp.Restore(); err != nil {
		return weights, nil, err
	}

	sums := make([]float32, features+1) // the gradient and the loss travel together
	gradient, loss := sums[:features], &sums[features]
	for len(losses) < steps {
		if err := cp.Point(); err != nil {
			return weights, nil, err
		}
		clear(sums)
		for i := range shard {
			s := &shard[i]
			residual := dot(&weights, &s.x) - s.y
			for j := range gradient {
				gradient[j] += residual * s.x[j]
			}
			*loss += residual * residual
		}
		if err := mpi.Allreduce(c, sums, sums, mpi.Sum); err != nil {
			return weights, nil, err
		}
		for j, g := range gradient {
			weights[j] -= learningRate * g / float32(samples)
		}
		losses = append(losses, *loss/float32(samples))
	}
	return weights, losses, nil
}

// generate stands where a real program would read its data set from a file.
func generate(data []sample) error {
	random := rand.New(rand.NewPCG(1, 2))
	weights := truth()
	for i := range data {
		s := &data[i]
		for j := range s.x {
			s.x[j] = float32(random.NormFloat64())
		}
		s.y = dot(&weights, &s.x) + noise*float32(random.NormFloat64())
	}
	return nil
}

// truth returns the weights that made the labels.
func truth() (weights vector) {
	for j := range weights {
		weights[j] = float32(math.Cos(float64(j)))
	}
	return weights
}

func dot(a, b *vector) (sum float32) {
	for j := range a {
		sum += a[j] * b[j]
	}
	return sum
}

// distance returns the largest difference between two vectors' elements.
func distance(a, b vector) (d float32) {
	for j := range a {
		d = max(d, a[j]-b[j], b[j]-a[j])
	}
	return d
}
