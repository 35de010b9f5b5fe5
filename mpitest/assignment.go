package mpitest

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/shmrun/shmrun/internal/launcher"
	"github.com/shmrun/shmrun/mpi"
)

// envAssignment names the variable that holds an assignment, as JSON.
const envAssignment = "SHMRUN_MPITEST"

// An assignment tells a copy of the test binary which trial it is a rank of,
// whatever launches it.
type assignment struct {
	Test       string
	Ordinal    int
	SharedDirs map[string]string
	// OutcomeDir gets a file for each rank that arrives. Its bytes, taken
	// together, are the rank's outcome.
	OutcomeDir string
}

var (
	assigned    = readAssignment() // nil unless this process is a rank
	startDir, _ = os.Getwd()       // before any test changes it; if unknown, the present one will do
)

func readAssignment() (a *assignment) {
	text, ok := os.LookupEnv(envAssignment)
	if !ok {
		return nil
	}
	// Our own children are not ranks.
	if err := errors.Join(json.Unmarshal([]byte(text), &a), os.Unsetenv(envAssignment)); err != nil {
		panic(fmt.Sprintf("mpitest: %s: %v", envAssignment, err))
	}
	return a
}

// assign returns the program whose processes will be the trial's ranks.
func assign(tr *trial) (*assignment, launcher.Program, error) {
	switch tr.t.(type) {
	case *testing.B, *testing.F:
		return nil, launcher.Program{}, fmt.Errorf("process ranks are for a *testing.T, not a %T", tr.t)
	}
	a := &assignment{Test: tr.t.Name(), Ordinal: tr.ordinal, SharedDirs: sharedDirs(tr.t), OutcomeDir: tr.t.TempDir()}
	text, jsonErr := json.Marshal(a)
	self, err := executable()
	temp := tr.t.TempDir() // a rank exits without removing its temporary files
	return a, launcher.Program{
		Ranks: tr.ranks,
		Args:  append([]string{self}, rerunArgs(a.Test)...),
		Env: []string{
			envAssignment + "=" + string(text), "TMPDIR=" + temp, "GOTMPDIR=" + temp,
			"GORACE=atexit_sleep_ms=0 " + os.Getenv("GORACE"),
		},
	}, errors.Join(jsonErr, err)
}

// executable returns what starts the test binary again. That is its own name if
// the name is a path, so that a wrapper for "go test -exec" can put itself there.
func executable() (string, error) {
	if filepath.IsAbs(os.Args[0]) {
		return os.Args[0], nil
	}
	return os.Executable()
}

// rerunArgs returns the arguments that run one test, once. The user's own flags
// and -short stay, and the rest of package testing's go back to their defaults.
func rerunArgs(test string) []string {
	flags := slices.Clone(os.Args[1 : len(os.Args)-flag.NArg()])
	if last := len(flags) - 1; last >= 0 && flags[last] == "--" {
		flags = flags[:last]
	}
	flag.Visit(func(f *flag.Flag) {
		if strings.HasPrefix(f.Name, "test.") && f.Name != "test.short" {
			flags = append(flags, "-"+f.Name+"="+f.DefValue)
		}
	})
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(test), "/", "$/^") + "$"
	return slices.Concat(flags, []string{"-test.run=" + pattern, "--"}, flag.Args())
}

// serve returns at once unless the trial is the assigned one. If it is, serve
// runs this process's rank and exits.
func (a *assignment) serve(tr *trial) {
	if tr.t.Name() != a.Test || tr.ordinal != a.Ordinal {
		return
	}
	mpi.Main(func(world *mpi.Comm) error {
		file, err := os.Create(a.outcomePath(world.Rank())) // open until we exit
		if err != nil {
			return err
		}
		record := func(o outcome) {
			if _, err := file.Write([]byte{byte(o)}); err != nil {
				panic(fmt.Sprintf("mpitest: %v", err))
			}
		}
		defer relayOuter(tr.t, func(o outcome, log string) {
			for line := range strings.Lines(log) {
				fmt.Printf("rank %d, to the outer test: %s", world.Rank(), strings.TrimPrefix(line, "    "))
			}
			record(o)
		})()
		tr.play(world, os.Stdout, record)
		return nil
	}, tr.options...)
	os.Exit(0)
}

func (a *assignment) outcomePath(rank int) string {
	return filepath.Join(a.OutcomeDir, strconv.Itoa(rank))
}

// collect reads the ranks' outcomes after a job that ended with jobErr, and returns
// a starter's results.
func (a *assignment) collect(ranks int, jobErr error) (result outcome, _ error) {
	for rank := range ranks {
		recorded, err := os.ReadFile(a.outcomePath(rank))
		if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("rank %d never reached this call of Run; a test must take the same path in every process", rank)
		}
		jobErr = cmp.Or(jobErr, err)
		for _, o := range recorded {
			result |= outcome(o)
		}
	}
	return result, jobErr
}
