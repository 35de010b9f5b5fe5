//go:build linux

package launcher

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/shmrun/shmrun/internal/store"
)

// logs is the output directory, which one job has at a time. A job that resumes
// from a checkpoint appends to the files there, and any other replaces them.
type logs struct {
	*plan
	held  []*os.File // the locked directory, and pipes whose readers must not see an end yet
	noted bool       // the ranks' checkpoint directory is in the note
}

var logSuffixes = [2]string{"out", "err"}

// noteName is a symbolic link to the checkpoint directory of a program that
// chooses its own. Without it, the next launcher could not tell that it resumes.
const noteName = ".shmrun-ckpt-dir"

func (l *logs) path(rank, stream int) string {
	return fmt.Sprintf("%s/%d.%s", l.OutputDir, rank, logSuffixes[stream])
}

func (l *logs) notePath() string { return l.OutputDir + "/" + noteName }

// prepare locks the directory, and readies every rank's files.
func (l *logs) prepare() error {
	if err := l.setup.makeDir(l.OutputDir); err != nil {
		return err
	}
	if err := l.lock(); err != nil {
		return err
	}
	l.resuming = l.hasCheckpoint(cmp.Or(l.config.CheckpointDir, l.notedDir())) // our lock keeps the answer true
	inputs := l.inputs()
	for rank := range l.config.Ranks {
		_, outErr := os.Lstat(l.path(rank, 0))
		_, errErr := os.Lstat(l.path(rank, 1))
		for stream := range logSuffixes {
			path := l.path(rank, stream)
			old, err := l.examine(path, inputs)
			if err == nil && old != nil && !l.resuming {
				err = l.replace(path, old, outErr == nil && errErr == nil)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *logs) lock() error {
	dir, err := os.Open(l.OutputDir)
	if err == nil {
		l.held = append(l.held, dir)
		err = lock(dir)
	}
	if errors.Is(err, store.ErrLocked) {
		return err
	}
	if err != nil {
		l.setup.pending = append(l.setup.pending, func() string {
			return remarkf("cannot lock %s, so nothing keeps another job's output out of it: %v\n", l.OutputDir, err)
		})
	}
	return nil
}

// notedDir returns the directory that an earlier job noted, if any.
func (l *logs) notedDir() string {
	dir, _ := os.Readlink(l.notePath())
	return dir
}

// note records the directory in which the ranks keep checkpoints, once they have one.
func (l *logs) note(dir string) (remark string) {
	if l.OutputDir == "" || l.noted || dir == "" || l.CheckpointDir != "" {
		return ""
	}
	if l.noted = true; l.notedDir() != "" {
		_ = os.Remove(l.notePath()) // if this fails, so does the next step
	}
	if err := os.Symlink(dir, l.notePath()); err != nil {
		return remarkf("resuming will replace the output in %s, unless you give --ckpt-dir: %v\n", l.OutputDir, err)
	}
	return ""
}

// inputs returns the files that the job is known to read or run.
func (l *logs) inputs() (files []fs.FileInfo) {
	add := func(info fs.FileInfo, err error) {
		if err == nil {
			files = append(files, info)
		}
	}
	add(l.Stdin.Stat())
	for _, c := range slices.Compact(slices.Clone(l.commands)) {
		for _, path := range append([]string{c.path}, c.args[1:]...) {
			add(os.Stat(within(c.dir, path)))
		}
	}
	return files
}

// examine checks that a rank can write to path, and creates it if need be. It
// returns the file that is there, if that looks like an earlier job's output.
func (l *logs) examine(path string, inputs []fs.FileInfo) (old fs.FileInfo, err error) {
	link, err := os.Lstat(path)
	if err != nil {
		return nil, l.create(path)
	}
	info, err := os.Stat(path)
	switch {
	case err == nil && (isStream(info) || l.ownOutput(info) != nil):
		file, err := openAppending(path)
		l.held = append(l.held, file)
		return nil, err
	case link.Mode().Type() == fs.ModeSymlink:
		return nil, fmt.Errorf("%s is a symbolic link; remove it, or choose another directory", path)
	case !link.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case slices.ContainsFunc(inputs, func(input fs.FileInfo) bool { return os.SameFile(input, link) }):
		return nil, fmt.Errorf("%s is the job's own program or input; choose another directory", path)
	}
	return link, access(path, unix.W_OK)
}

func (l *logs) create(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	l.setup.undo = append(l.setup.undo, func() error {
		if info, err := os.Lstat(path); err != nil || info.Size() > 0 { // a rank may have written why it refused
			return err
		}
		return os.Remove(path)
	})
	return file.Close()
}

// replace renames an old file aside, and creates an empty one in its place. The commit
// removes the old file. But we always create RANK.out and RANK.err together, so one
// without the other may be the user's own, and unless it is empty it is kept.
func (l *logs) replace(path string, old fs.FileInfo, paired bool) error {
	aside := path + ".old-" + rand.Text()[:8]
	if err := os.Rename(path, aside); err != nil {
		return err
	}
	l.setup.undo = append(l.setup.undo, func() error { return os.Rename(aside, path) })
	l.setup.pending = append(l.setup.pending, func() string {
		if old.Size() > 0 && !paired || os.Remove(aside) != nil {
			return remarkf("the file that was %s is now %s\n", path, aside)
		}
		return ""
	})
	if err := l.create(path); err != nil {
		return err
	}
	_ = os.Chmod(path, old.Mode()) // some file systems have no modes
	return nil
}

// open returns a rank's file, for the rank to inherit.
func (l *logs) open(rank, stream int) (*os.File, error) {
	file, err := openAppending(l.path(rank, stream))
	if errors.Is(err, fs.ErrNotExist) { // someone has removed it since the last attempt
		return os.OpenFile(l.path(rank, stream), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	}
	if err != nil {
		return nil, err
	}
	return file, unix.SetNonblock(int(file.Fd()), false)
}
