package soak

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

// programTimeout is how long a program may take, on a machine that may be loaded.
const programTimeout = 2 * time.Minute

func check(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

func onGoroutines(t rapid.TB, s setup, prog program, reached coverage) {
	ctx, cancel := context.WithTimeout(context.Background(), programTimeout)
	defer cancel()
	byRank := make([]coverage, s.ranks)
	err := mpi.RunContext(ctx, s.ranks, func(world *mpi.Comm) error {
		byRank[world.Rank()] = coverage{}
		return prog.play(world, byRank[world.Rank()])
	}, mpi.Tune(s.setting), mpi.OnStuck(programTimeout/6, func(report string) {
		fmt.Fprint(os.Stderr, report)
		cancel()
	}))
	if err != nil {
		t.Fatalf("%v: %v", s, err)
	}
	for _, c := range byRank {
		reached.add(c)
	}
}

func TestRandomProgramsOnGoroutines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { onGoroutines(t, setups.Draw(t, "setup"), programs.Draw(t, "program"), coverage{}) })
}

var fixedPrograms = 200

// The seeds are fixed, so that luck does not decide whether a rare step is reached.
func TestProgramsReachEverything(t *testing.T) {
	if fixedPrograms == 0 {
		t.Skip("takes too long under the race detector")
	}
	reached := coverage{}
	for seed := range fixedPrograms {
		onGoroutines(t, setups.Example(seed), programs.Example(seed), reached)
	}
	want := []string{"truncated", "passed an earlier message"}
	for _, w := range ways {
		want = append(want, w.String())
	}
	for name, modes := range map[string]int{"send": int(sendModes), "receive": int(recvModes), "shift": int(shiftModes), "derive": int(deriveModes)} {
		for mode := range modes {
			want = append(want, fmt.Sprint(name, " mode ", mode))
		}
	}
	for _, b := range []bool{false, true} {
		want = append(want, fmt.Sprint("a receive outran its cancellation: ", b))
		for kind := range call.Kinds {
			want = append(want, fmt.Sprint(kind, " nonblocking: ", b))
		}
	}
	for _, what := range want {
		if reached[what] == 0 {
			t.Errorf("no program reached %q", what)
		}
	}
}

// baseSeed returns the number that seeded jobs derive from. Process ranks
// inherit it.
func baseSeed(t *testing.T) int {
	const env = "SHMRUN_SOAK_SEED"
	if os.Getenv(env) == "" {
		t.Setenv(env, strconv.Itoa(rand.IntN(1<<30)))
	}
	seed, err := strconv.Atoi(os.Getenv(env))
	check(t, err)
	t.Logf("%s=%d", env, seed)
	return seed
}

// programsPerJob spreads the cost of starting processes.
const programsPerJob = 8

// seededJob runs the setup and the programs that a seed stands for.
func seededJob(t *testing.T, seed int, kind mpitest.Option) {
	s := setups.Example(seed)
	mpitest.Run(t, s.ranks, func(t testing.TB, world *mpi.Comm) {
		for i := range programsPerJob {
			if err := programs.Example(seed*programsPerJob+i).play(world, coverage{}); err != nil {
				t.Fatalf("program %d of seed %d on %v: %v", i, seed, s, err)
			}
		}
	}, kind, mpitest.Tune(s.setting), mpitest.Timeout(programTimeout))
}

var processJobs = 10

func TestRandomProgramsOnProcesses(t *testing.T) {
	seed := baseSeed(t)
	for job := range processJobs {
		t.Run(strconv.Itoa(job), func(t *testing.T) { seededJob(t, seed+job, mpitest.Processes()) })
	}
}
