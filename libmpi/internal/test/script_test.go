//go:build linux

package test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

const sanitize = "-fsanitize=address"

// The installed trees. The first was moved after it was installed, and the second has a front
// that was built with AddressSanitizer.
var plain, sanitized string

func TestMain(m *testing.M) {
	if err := installAndRun(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func installAndRun(m *testing.M) (err error) {
	dir, err := os.MkdirTemp("", "shmrun-libmpi")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	plain, sanitized = dir+"/moved", dir+"/sanitized"
	for _, args := range [][]string{
		{"make", "-C", "../../..", "install", "OUT=" + dir + "/out", "PREFIX=" + dir + "/installed", "CFLAGS=-O2 -g -Werror"},
		{"mv", dir + "/installed", plain},
		{"make", "-C", "../../..", "install", "OUT=" + dir + "/out", "PREFIX=" + sanitized, "CFLAGS=-O1 -g " + sanitize, "-W", "libmpi/front/front.h"},
		{"rm", "-r", dir + "/out"},
		{"go", "build", "-o", plain + "/bin/", "./testdata/peer"},
	} {
		if out, err := exec.Command(args[0], args[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("%v: %w\n%s", args, err, out)
		}
	}
	if m.Run() != 0 {
		return errors.New("some tests failed")
	}
	return nil
}

func TestScripts(t *testing.T) {
	// Make builds the library, so go test would reuse a result after its sources had changed,
	// unless a test has listed them.
	for _, dir := range []string{"libmpi", "cmd", "internal", "mpi", "coll", "pml", "request", "ring", "shm"} {
		if err := filepath.WalkDir("../../../"+dir, func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
			t.Fatal(err)
		}
	}
	runScripts(t, plain, "cc", "*")
}

func TestUnderAddressSanitizer(t *testing.T) {
	runScripts(t, sanitized, "cc "+sanitize, "rules", "errors", "signals", "files", "objects")
}

func runScripts(t *testing.T, prefix, compiler string, patterns ...string) {
	t.Parallel()
	sources, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	var files []string
	for _, pattern := range patterns {
		matches, _ := filepath.Glob("testdata/script/" + pattern + ".txtar")
		files = append(files, matches...)
	}
	testscript.Run(t, testscript.Params{
		Files:    files,
		Deadline: time.Now().Add(3 * time.Minute),
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", prefix+"/bin:"+env.Getenv("PATH"))
			env.Setenv("PREFIX", prefix)
			env.Setenv("SOURCES", sources)
			env.Setenv("PACKAGES", packages)
			env.Setenv("SHMRUN_CC", compiler)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "agree": agree},
	})
}

// exits CODE COMMAND... runs a command, which must exit with the code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if exit, ok := errors.AsType[*exec.ExitError](ts.Exec(args[1], args[2:]...)); ok {
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("%s: exit code %d, want %s", strings.Join(args[1:], " "), code, args[0])
	}
}
