//go:build unix

package store_test

import (
	"os"
	"syscall"
	"testing"
)

func TestFIFOIsRefusedAtOnce(t *testing.T) {
	d := tempDir(t)
	run(t, d, 2)
	check(t, os.Remove(file(d, 2, "manifest.shmrun")))
	check(t, syscall.Mkfifo(file(d, 2, "manifest.shmrun"), 0o666))
	wantResume(t, d, 1)
}
