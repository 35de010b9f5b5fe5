package main

import (
	"context"
	"embed"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
)

//go:embed peer/*.c
var sources embed.FS

// An arena is everything that has been built and found to work.
type arena struct {
	ours      contestant
	peers     []contestant
	libraries []string
	floor     command
	cpus      int
	log       io.Writer
}

// prepare builds the C programs in dir, and tries each contestant once.
func prepare(ctx context.Context, c config, dir string, cpus int, log io.Writer) (*arena, error) {
	if cpus < 2 {
		return nil, fmt.Errorf("the comparison needs 2 CPUs, and has %d", cpus)
	}
	bin, err := filepath.Abs(c.bin)
	if err != nil {
		return nil, err
	}
	a := &arena{cpus: cpus, log: log, ours: contestant{
		name:     "shmrun",
		launcher: command{argv: []string{filepath.Join(bin, "shmrun")}},
		program:  []string{filepath.Join(bin, "shmbench"), "cells"},
	}}
	for _, path := range []string{a.ours.launcher.argv[0], a.ours.program[0]} {
		if _, err := exec.LookPath(path); err != nil {
			return nil, fmt.Errorf("there is no program %s; run make, or give --bin", path)
		}
	}
	if err := os.CopyFS(dir, sources); err != nil {
		return nil, err
	}
	for i, t := range c.toolchains {
		if err := a.enter(ctx, t, dir, fmt.Sprint("yardstick", i)); err != nil {
			return nil, err
		}
	}
	floor, err := compile(ctx, c.toolchains[0].mpicc, dir, "floor.c", "floor")
	a.floor = command{argv: []string{floor}}
	return a, err
}

// enter builds the benchmark with one library, and adds its variants to the peers.
func (a *arena) enter(ctx context.Context, t toolchain, dir, name string) error {
	for _, tool := range []string{t.mpicc, t.mpirun} {
		if _, err := exec.LookPath(tool); err != nil {
			return fmt.Errorf("there is no program %s; install Open MPI or MPICH, or give --mpi", tool)
		}
	}
	program, err := compile(ctx, t.mpicc, dir, "yardstick.c", name)
	if err != nil {
		return err
	}
	// A launcher that has no --version is an unknown one, which is allowed.
	version, _ := command{argv: []string{t.mpirun, "--version"}}.output(ctx)
	lib := identify(t.mpirun, version)
	a.libraries = append(a.libraries, lib.name)
	for i, variant := range lib.variants {
		variant.program = []string{program}
		switch _, err := variant.measure(ctx, 2, []cell{{"barrier", 0}}); {
		case err == nil:
			a.peers = append(a.peers, variant)
		case i == 0 || ctx.Err() != nil:
			return err
		default:
			fmt.Fprintf(a.log, "compare: leaving out %q, which does not run here: %v\n", variant.name, err)
		}
	}
	return nil
}

func compile(ctx context.Context, compiler, dir, source, name string) (program string, err error) {
	program = filepath.Join(dir, name)
	_, err = command{argv: []string{compiler, "-O2", filepath.Join(dir, "peer", source), "-o", program}}.output(ctx)
	return program, err
}
