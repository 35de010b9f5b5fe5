//go:build linux

package launcher

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// A setup is a transaction over the changes on disk that prepare for a job. A job that
// is refused must leave every file as it was, and the refusal may come as late as exec,
// or from the ranks. So each change is recorded with its undo, and a change that cannot
// be undone is put off until the commit.
type setup struct {
	undo    []func() error
	pending []func() (remark string)
}

// commit makes the changes final, and returns any remarks for the user.
func (s *setup) commit() (remarks string) {
	for _, change := range s.pending {
		remarks += change()
	}
	*s = setup{}
	return remarks
}

// rollBack undoes the changes, unless they are final.
func (s *setup) rollBack() {
	for _, undo := range slices.Backward(s.undo) {
		_ = undo() // a failure loses no data, and the refusal is the error to report
	}
	*s = setup{}
}

// makeDir makes a directory and its parents, if need be, and checks that files
// can be made in it.
func (s *setup) makeDir(dir string) error {
	var missing []string
	for path := dir; ; path = parent(path) {
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) || path == parent(path) {
			break
		}
		missing = append(missing, path)
	}
	for _, path := range slices.Backward(missing) {
		s.undo = append(s.undo, func() error { return unix.Rmdir(path) })
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return access(dir, unix.W_OK|unix.X_OK)
}

// parent is filepath.Dir without the cleaning, which takes "link/.." for ".".
func parent(path string) string {
	if dir, _ := filepath.Split(strings.TrimRight(path, "/")); dir != "" {
		return dir
	}
	return "."
}
