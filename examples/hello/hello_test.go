package main

import (
	"os/exec"
	"regexp"
	"testing"
)

func TestDocumentedCommand(t *testing.T) {
	out, err := exec.Command("go", "run", "../../cmd/shmrun", "--timeout", "2m", "-n", "2", "go", "run", ".").CombinedOutput()
	want := regexp.MustCompile(`(?m)^hello from rank 0 of 2, process ([1-9]\d*)\nhello from rank 1 of 2, process ([1-9]\d*)$`)
	if pids := want.FindStringSubmatch(string(out)); err != nil || pids == nil || pids[1] == pids[2] {
		t.Errorf("got %v and output:\n%s", err, out)
	}
}
