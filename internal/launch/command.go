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

	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/join"
)

// A command is a Program that has been found.
type command struct {
	path      string
	args, env []string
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
