package launch

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/shmrun/shmrun/coll"
	"github.com/shmrun/shmrun/internal/host"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/join"
	"github.com/shmrun/shmrun/internal/tuning"
)

// A plan is a Spec that has been checked and worked out.
type plan struct {
	Spec
	config   job.Config
	commands []*command // by rank
	cpus     []int      // to bind to, or nil
}

// A command is a Program that has been found.
type command struct {
	path      string
	args, env []string
}

func usagef(format string, args ...any) *Error {
	return errorf(ExitUsage, job.Outside, format, args...)
}

func newPlan(spec Spec) (p *plan, err error) {
	if spec.Env == nil {
		spec.Env = os.Environ()
	}
	p = &plan{Spec: spec}
	if err := p.configure(); err != nil {
		return nil, err
	}
	for _, program := range spec.Programs {
		c, err := p.resolve(program)
		if err != nil {
			return nil, err
		}
		p.commands = append(p.commands, slices.Repeat([]*command{c}, program.Ranks)...)
	}
	if spec.Bind {
		if p.cpus, err = usableCPUs(); err != nil {
			return nil, err
		}
	}
	if spec.CheckpointDir != "" {
		if p.config.CheckpointDir, err = writableDir(spec.CheckpointDir); err != nil {
			return nil, usagef("cannot keep checkpoints: %w", err)
		}
	}
	return p, reserveDescriptors(p.config.Ranks)
}

// configure settles what all the ranks must agree on.
func (p *plan) configure() error {
	if len(p.Programs) == 0 {
		return usagef("no program to run")
	}
	p.config = job.Config{
		CPUs: host.CPUs(), Check: p.Check,
		Tuning:          getenv(slices.Concat(p.Env, p.Programs[0].Env), tuning.Env),
		CheckpointEvery: p.CheckpointEvery, CheckpointKeep: p.CheckpointKeep,
	}
	for _, program := range p.Programs {
		if len(program.Args) == 0 {
			return usagef("no program to run")
		}
		if program.Ranks < 1 || program.Ranks > job.MaxRanks {
			return usagef("%d ranks of %s, but a job has 1 to %d", program.Ranks, program.Args[0], job.MaxRanks)
		}
		p.config.Ranks += program.Ranks
	}
	if p.config.Ranks > job.MaxRanks {
		return usagef("%d ranks in all, but a job has 1 to %d", p.config.Ranks, job.MaxRanks)
	}
	t, err := tuning.Parse(p.config.Tuning, p.config.Ranks)
	if err == nil {
		err = coll.CheckTuning(t)
	}
	if err != nil {
		return usagef("%s: %w", tuning.Env, err)
	}
	return nil
}

func (p *plan) resolve(program Program) (*command, error) {
	name := program.Args[0]
	if p.Dir != "" && strings.Contains(name, "/") && !filepath.IsAbs(name) {
		name = p.Dir + "/" + name
	}
	path, err := exec.LookPath(name)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return nil, cannotRun(program.Args[0], err)
	}
	env := slices.Concat(p.Env, program.Env)
	if getenv(env, "GOMAXPROCS") == "" {
		// Two at least, so that a rank's helper can run while it computes.
		env = append(env, "GOMAXPROCS="+strconv.Itoa(max(2, p.config.CPUs/p.config.Ranks)))
	}
	env = append(env, join.EnvSize+"="+strconv.Itoa(p.config.Ranks))
	return &command{path, program.Args, settle(env, join.EnvRank, join.EnvTicket)}, nil
}

// cannotRun gives a failure to find or execute a program the code that a shell would.
func cannotRun(name string, err error) *Error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err) // the wrappers only repeat the name
	}
	code, hint := ExitCannotRun, ""
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		code = ExitNotFound
	}
	if info, statErr := os.Stat(name); errors.Is(err, exec.ErrNotFound) && statErr == nil && !info.IsDir() {
		hint = "; did you mean ./" + name + "?"
	}
	return errorf(code, job.Outside, "cannot run %s: %w%s", name, err, hint)
}

// getenv returns a variable's last value.
func getenv(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// settle keeps each variable's last value, and leaves out the named ones.
func settle(env []string, omit ...string) (settled []string) {
	seen := map[string]bool{}
	for _, entry := range slices.Backward(env) {
		if name, _, _ := strings.Cut(entry, "="); !seen[name] && !slices.Contains(omit, name) {
			seen[name], settled = true, append(settled, entry)
		}
	}
	slices.Reverse(settled)
	return settled
}

// writableDir makes a directory if need be, and returns its absolute path.
func writableDir(dir string) (string, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	if err := unix.Access(dir, unix.W_OK|unix.X_OK); err != nil {
		return "", &fs.PathError{Op: "write to", Path: dir, Err: err}
	}
	return filepath.Abs(dir)
}
