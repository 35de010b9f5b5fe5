package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// TestCommand covers what needs real processes. Package bench tests the rest.
func TestCommand(t *testing.T) {
	bin := t.TempDir()
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", bin, ".", "../shmrun").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	t.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))

	const (
		number   = `\d+\.\d+`
		positive = `(0\.0?[1-9]|[1-9]\d*\.)\d*`
		launcher = `(shmrun: .*\n)?`
	)
	for _, test := range []struct {
		line           string
		code           int
		stdout, stderr string
	}{
		{"shmrun -n 2 shmbench cells pingpong:8 allreduce:65536", 0, `pingpong 2 8 ` + number + `\nallreduce 2 65536 ` + number + `\n`, ``},
		{"shmrun -n 2 shmbench cells --shared echo:1048576", 0, `echo 2 1048576 ` + number + `\n`, ``},
		{"shmrun -n 2 shmbench socket --csv --max 1", 0, `bytes,mpi_us,socket_us,ratio\n1(,` + number + `){3}\n`, ``},
		{"shmrun -n 2 shmbench overlap --csv --rounds 1", 0, `call,.*\n(I\w+(,` + number + `){4}\n){3}`, ``},
		{"shmrun -n 4 shmbench scale ring --csv --rounds 8", 0, `ranks,.*,segment_MiB\n4,1024(,` + positive + `){3}\n`, ``},
		{"shmrun -n 4 shmbench scale alltoall --csv --rounds 8", 0, `ranks,.*,segment_MiB\n4,1024(,` + positive + `){3}\n`, ``},
		{"shmrun -n 4 shmbench scale latency --csv", 0, `ranks,bytes,us\n4,8,` + number + `\n`, ``},
		{"shmbench channels --csv", 0, `bytes,.*\n8(,` + number + `){4}\n`, ``},
		{"shmbench --help", 0, `shmrun -n 2 shmbench latency (.*\n)+`, ``},
		{"shmbench", 2, ``, `shmbench: no benchmark to run.*\n`},
		{"shmbench latency", 2, ``, `shmbench: latency needs 2 ranks, not 1.*\n`},
		{"shmrun -n 3 shmbench latency", 2, ``, `shmbench: latency needs 2 ranks, not 3.*\n` + launcher},
	} {
		t.Run(test.line, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
			defer cancel()
			argv := strings.Fields(test.line)
			cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
			var stdout, stderr strings.Builder
			cmd.Stdout, cmd.Stderr = &stdout, &stderr
			if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
				t.Fatal(err)
			}
			if code := cmd.ProcessState.ExitCode(); code != test.code {
				t.Errorf("exit code %d, want %d", code, test.code)
			}
			match(t, "stdout", stdout.String(), test.stdout)
			match(t, "stderr", stderr.String(), test.stderr)
		})
	}
}

func match(t *testing.T, stream, got, want string) {
	t.Helper()
	if !regexp.MustCompile(`^` + want + `$`).MatchString(got) {
		t.Errorf("%s does not match %s:\n%s", stream, want, got)
	}
}
