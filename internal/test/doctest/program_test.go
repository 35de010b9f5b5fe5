package doctest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	// Only other processes use these, but a change to them must void a cached pass.
	_ "github.com/shmrun/shmrun/internal/launcher"
	_ "github.com/shmrun/shmrun/mpitest"
)

// patience is for any one build or session.
const patience = 5 * time.Minute

// A program is a whole file that a page shows.
type program struct {
	place   string // page and line
	source  string
	session session
	name    string // of the file, without .go
}

func TestProgramsRunAsShown(t *testing.T) {
	var programs []*program
	for _, p := range readPages(t) {
		programs = append(programs, p.programs()...)
	}
	if len(programs) == 0 {
		t.Fatal("the docs show no program")
	}
	w := newWorkspace(t)
	for _, p := range programs {
		w.add(t, p)
	}
	w.run(t, ".", "go build -o bin/ ./... github.com/shmrun/shmrun/cmd/shmrun")
	for _, p := range programs {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			if got := w.run(t, p.name, p.session.script()); !p.session.shows(got) {
				t.Errorf("%s shows\n%s\nbut the session is\n%s", p.place, p.session, got)
			}
		})
	}
}

var fileName = regexp.MustCompile(`(?m)^\$ .*?(?: \./(\w+)| (\w+)\.go)\b`)

func (p page) programs() (all []*program) {
	var last *program
	for _, part := range p.parts {
		switch _, heading := part.heading(); {
		case heading:
			last = nil
		case part.language == "go" && strings.HasPrefix(part.text, "package "):
			last = &program{place: fmt.Sprintf("%s:%d", p.name, part.line), source: part.text}
			all = append(all, last)
		case part.language == "console" && last != nil:
			last.session += session(part.text)
			if match := fileName.FindStringSubmatch(string(last.session)); match != nil {
				last.name = match[1] + match[2]
			}
		}
	}
	return all
}

// A workspace is a user's module, with a directory for each program.
type workspace struct{ dir string }

func newWorkspace(t *testing.T) workspace {
	w := workspace{t.TempDir()}
	module, err := filepath.Abs(root)
	check(t, err)
	w.run(t, ".", `go mod init docs && go work init . "$1"`, module)
	return w
}

func (w workspace) add(t *testing.T, p *program) {
	if p.name == "" {
		t.Fatalf("%s: no console block follows that runs the program as ./NAME or NAME.go", p.place)
	}
	dir := filepath.Join(w.dir, p.name)
	if err := os.Mkdir(dir, 0o777); err != nil {
		t.Fatalf("%s: each program needs a name of its own: %v", p.place, err)
	}
	check(t, os.WriteFile(filepath.Join(dir, p.name+".go"), []byte(p.source), 0o666))
	check(t, os.Symlink("../bin/"+p.name, filepath.Join(dir, p.name)))
}

// run returns the output of a shell script that must succeed.
func (w workspace) run(t *testing.T, dir, script string, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, "sh", append([]string{"-c", script, "sh"}, args...)...)
	cmd.Dir, cmd.WaitDelay = filepath.Join(w.dir, dir), time.Second
	cmd.Env = append(cmd.Environ(), "PATH="+filepath.Join(w.dir, "bin")+":"+os.Getenv("PATH"), "GOWORK=", "SHMRUN_TUNE=")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}
