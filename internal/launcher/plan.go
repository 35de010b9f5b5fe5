//go:build linux

package launcher

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/shmrun/shmrun/coll"
	"github.com/shmrun/shmrun/internal/base/host"
	"github.com/shmrun/shmrun/internal/base/tuning"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/job/join"
	"github.com/shmrun/shmrun/internal/tools/trace"
)

// A plan is a Spec that has been checked and worked out. Making one changes no file.
type plan struct {
	Spec
	config   job.Config
	commands []*command // by rank
	cpus     []int      // to bind to, or nil
	setup    setup
	console  *console // nil unless we have a terminal to lend; openStreams sets it
	resuming bool     // the ranks will find a checkpoint

	library string // the directory of the C library that the ranks preload, or ""
}

func newPlan(spec Spec) (p *plan, err error) {
	if spec.Env == nil {
		spec.Env = os.Environ()
	}
	spec.Env = join.WithoutForeign(spec.Env)
	if spec.Debug != nil {
		spec.Timeout, spec.MaxRestarts = 0, 0
	}
	p = &plan{Spec: spec}
	if err := p.configure(); err != nil {
		return nil, err
	}
	if err := p.openLibrary(); err != nil {
		return nil, err
	}
	for _, program := range spec.Programs {
		c, err := p.resolve(program)
		if err != nil {
			return nil, err
		}
		p.commands = append(p.commands, slices.Repeat([]*command{c}, program.Ranks)...)
	}
	if spec.Debug != nil {
		if p.commands[spec.Debug.Rank], err = p.underDebugger(p.commands[spec.Debug.Rank]); err != nil {
			return nil, err
		}
	}
	if spec.Bind {
		if p.cpus, err = usableCPUs(); err != nil {
			return nil, err
		}
	}
	if spec.CheckpointDir != "" {
		if p.config.CheckpointDir, err = filepath.Abs(spec.CheckpointDir); err != nil {
			return nil, Usagef("cannot keep checkpoints: %w", err)
		}
	}
	return p, reserveDescriptors(p.config.Ranks, p.Reader == EveryRank)
}

// configure decides what all the ranks must agree on.
func (p *plan) configure() error {
	p.config = job.Config{
		CPUs: host.CPUs(), Check: p.Check,
		Tuning:          getenv(slices.Concat(p.Env, p.Programs[0].Env), tuning.Env),
		CheckpointEvery: p.CheckpointEvery, CheckpointKeep: p.CheckpointKeep,
		CheckpointContinue: p.CheckpointContinue, CheckpointFrom: uint64(p.CheckpointFrom),
	}
	for _, program := range p.Programs {
		if getenv(slices.Concat(p.Env, program.Env), tuning.Env) != p.config.Tuning {
			return Usagef("%s is the same for the whole job; set it before the first program", tuning.Env)
		}
		if program.Ranks < 1 || program.Ranks > job.MaxRanks {
			return Usagef("%d ranks of %s, but a job has 1 to %d", program.Ranks, program.Args[0], job.MaxRanks)
		}
		if p.config.Ranks != 0 {
			p.config.Starts = append(p.config.Starts, p.config.Ranks)
		}
		p.config.Ranks += program.Ranks
	}
	if p.config.Ranks > job.MaxRanks {
		return Usagef("%d ranks in all, but a job has 1 to %d", p.config.Ranks, job.MaxRanks)
	}
	if p.Reader >= p.config.Ranks {
		return Usagef("there is no rank %d to read the input, since the job has %d", p.Reader, p.config.Ranks)
	}
	if p.Debug != nil && p.Debug.Rank >= p.config.Ranks {
		return Usagef("there is no rank %d to debug, since the job has %d", p.Debug.Rank, p.config.Ranks)
	}
	if p.Trace != "" {
		p.config.TraceBytes = trace.PartSize(p.config.Ranks)
	}
	isValgrind := func(arg string) bool { return filepath.Base(arg) == "valgrind" }
	if slices.ContainsFunc(p.Programs, func(program Program) bool { return slices.ContainsFunc(program.Args, isValgrind) }) {
		p.config.Tuning = tuning.ForValgrind + p.config.Tuning
	}
	t, err := tuning.Parse(p.config.Tuning, p.config.Ranks, p.config.CPUs)
	if err == nil {
		err = coll.CheckTuning(t)
	}
	if err != nil {
		return Usagef("%s: %w", tuning.Env, err)
	}
	return nil
}
