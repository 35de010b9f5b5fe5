package layers

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/shmrun/shmrun"

// rows is the module's packages from the top down, as in docs/architecture.md. An
// entry also stands for the packages under it.
var rows = [][]string{
	{"internal/test"},
	{"cmd"},
	{"bench", "examples"},
	{"ckpt", "launch", "mpitest", "libmpi"},
	{"internal/checkpoint"},
	{"mpi"},
	{"internal/core", "internal/launcher"},
	{"internal/saved"},
	{"internal/tools", "internal/store", "internal/sysmpi", "internal/fileio"},
	{"coll"},
	{"pml"},
	{"internal/call", "internal/job"},
	{"request"},
	{"ring"},
	{"shm"},
	{"internal/base"},
}

// publicOnly is the programs that show what any user could write.
var publicOnly = []string{"bench", "examples"}

// dependencies is every other module that a package may bring with it.
var dependencies = map[string][]string{
	"mpi":  {"github.com/edsrzf/mmap-go", "go.uber.org/atomic", "golang.org/x/sys"},
	"ring": {},
}

// A pkg is what go list says of a package.
type pkg struct {
	ImportPath string
	Imports    []string
	Deps       []string // direct or not
	Module     *struct{ Path string }
	CgoFiles   []string
}

// list returns the module's packages and all that they import, by import path.
func list(t *testing.T) map[string]pkg {
	cmd := exec.CommandContext(t.Context(), "go", "list", "-deps", "-json=ImportPath,Imports,Deps,Module,CgoFiles,Dir", module+"/...")
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=1"), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	all := map[string]pkg{}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p struct {
			pkg
			Dir string
		}
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		all[p.ImportPath] = p.pkg
		if _, ours := local(p.ImportPath); ours {
			_, _ = os.ReadDir(p.Dir) // so that go test does not reuse a result once the files have changed
		}
	}
	return all
}

// local returns a package's path within the module, if it is ours.
func local(path string) (string, bool) { return strings.CutPrefix(path, module+"/") }

func under(dirs []string, path string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return strings.HasPrefix(path+"/", module+"/"+dir+"/") })
}

func internal(path string) bool { return under([]string{"internal"}, path) }

// row returns a package's index in rows, or -1.
func row(path string) int {
	return slices.IndexFunc(rows, func(dirs []string) bool { return under(dirs, path) })
}

func TestImportsPointDown(t *testing.T) {
	for path, p := range list(t) {
		if _, ours := local(path); !ours {
			continue
		}
		if row(path) < 0 {
			t.Errorf("%s has no row", path)
		}
		for _, dep := range p.Deps {
			if row(dep) >= 0 && row(dep) < row(path) {
				t.Errorf("%s depends on %s, which is above it", path, dep)
			}
		}
	}
}

func TestProgramsUseOnlyThePublicAPI(t *testing.T) {
	for path, p := range list(t) {
		if i := slices.IndexFunc(p.Imports, internal); i >= 0 && under(publicOnly, path) {
			t.Errorf("%s imports %s", path, p.Imports[i])
		}
	}
}

func TestLibraryBringsFewModulesAndNoC(t *testing.T) {
	all := list(t)
	for name, want := range dependencies {
		p, found := all[module+"/"+name]
		if !found {
			t.Errorf("there is no package %s", name)
		}
		for _, dep := range append(p.Deps, p.ImportPath) {
			switch from := all[dep].Module; {
			case from == nil: // the standard library
			case from.Path != module && !slices.Contains(want, from.Path):
				t.Errorf("%s depends on %s, but may have only %v", name, dep, want)
			case len(all[dep].CgoFiles) != 0:
				t.Errorf("%s depends on %s, which uses cgo", name, dep)
			}
		}
	}
}
