package conformance

import (
	"io/fs"
	"os"
	"syscall"
	"testing"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

func TestFileIsCreatedWithAModeThatForbidsItsUse(t *testing.T) {
	needs(t, ownProcess)
	run(t, 3, func(t testing.TB, world *mpi.Comm) {
		dir := mpitest.SharedDir(t)
		check(t, os.Chmod(dir, 0o777))
		check(t, os.Chdir(dir)) //nolint:usetesting // the process is the rank's own
		check(t, mpi.Barrier(world))
		if os.Geteuid() == 0 {
			check(t, syscall.Seteuid(65534))
		}
		for _, mode := range []fs.FileMode{0o444, 0o200, 0} {
			f, err := mpi.OpenFile(world, mode.String(), os.O_RDWR|os.O_CREATE, mode)
			check(t, err)
			check(t, errorOf(mpi.WriteOrdered(f, []byte{1}, 0)))
			check(t, f.Close())
			info, err := os.Stat(mode.String())
			if check(t, err); info.Mode() != mode || info.Size() != 3 {
				t.Errorf("the file has mode %v and %d bytes, want %v and 3", info.Mode(), info.Size(), mode)
			}
			_, err = mpi.OpenFile(world, mode.String(), os.O_RDWR|os.O_CREATE, mode)
			wantError(t, err, fs.ErrPermission)
		}
	})
}
