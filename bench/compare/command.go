package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

const (
	commandTimeout = 2 * time.Minute
	grace          = 5 * time.Second // for a launcher to end its ranks
)

// A command is a program with its arguments, and what it adds to the environment.
type command struct{ argv, env []string }

func (c command) with(args ...string) command { return command{slices.Concat(c.argv, args), c.env} }

func (c command) String() string { return strings.Join(c.argv, " ") }

// output runs c. An error holds what it wrote to standard error.
func (c command) output(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, c.argv[0], c.argv[1:]...)
	cmd.Env, cmd.Stderr = append(os.Environ(), c.env...), &stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = grace
	out, err := cmd.Output()
	if err == nil {
		return string(out), nil
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return "", fmt.Errorf("%v: %w%s", c, err, strings.TrimRight("\n"+stderr.String(), "\n"))
}
