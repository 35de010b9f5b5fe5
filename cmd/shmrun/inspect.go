package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/shmrun/shmrun/internal/launcher"
	"github.com/shmrun/shmrun/internal/saved"
)

// An inspection is what the inspect command is asked for.
type inspection struct {
	dirs       []string
	name, file string // of a value to export
	from, rank int
}

func parseInspection(args []string) (i inspection, err error) {
	for len(args) != 0 && err == nil {
		switch flag := args[0]; {
		case isFlag("npy")(flag) && len(args) > 2:
			i.name, i.file, args = args[1], args[2], args[3:]
		case isFlag("ckpt-from")(flag) && len(args) > 1:
			i.from, err = count(1)(args[1])
			args = args[2:]
		case isFlag("rank")(flag) && len(args) > 1:
			i.rank, err = count(0)(args[1])
			args = args[2:]
		default:
			i.dirs, args = append(i.dirs, flag), args[1:]
		}
	}
	return i, err
}

func inspect(args []string) error {
	i, err := parseInspection(args)
	if err != nil {
		return launcher.Usagef("inspect: %w", err)
	}
	if len(i.dirs) != 1 || i.file == "" && (i.rank != 0 || i.name != "") {
		return launcher.Usagef("inspect wants one directory, but got %q; it also takes --ckpt-from N, and --npy NAME FILE with --rank R", args)
	}
	if i.file == "" && i.from == 0 {
		return saved.Inspect(os.Stdout, i.dirs[0])
	}
	c, err := saved.Load(i.dirs[0], uint64(i.from))
	if err != nil {
		return err
	}
	if i.file == "" {
		return errors.Join(c.List(os.Stdout), c.Close())
	}
	write, err := c.NPY(i.rank, i.name)
	if err == nil {
		err = replace(i.file, write)
	}
	return errors.Join(err, c.Close())
}

// replace writes a file, and leaves any regular file that has its name as it was unless that succeeds.
func replace(path string, write func(io.Writer) error) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() { // a link, or a device such as /dev/stdout
		f, err := os.Create(path)
		if err != nil {
			return err
		}
		return errors.Join(write(f), f.Close())
	}
	partial := filepath.Clean(path) + ".partial" + strconv.Itoa(os.Getpid())
	f, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if err = errors.Join(write(f), f.Close()); err == nil {
		err = os.Rename(partial, path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(partial))
	}
	return nil
}
