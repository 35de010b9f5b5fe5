package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyAChartIsReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	for text, allowed := range map[string]bool{"": true, chart(nil): true, "package main\n": false, "<svg></svg>": false} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := parse([]string{"--svg", path}); (err == nil) != allowed {
			t.Errorf("over %q: got %v", text, err)
		}
	}
}

func TestAFlagIsNoValue(t *testing.T) {
	for _, name := range []string{"--svg", "--bin", "--mpi", "--rounds"} {
		if c, err := parse([]string{name, "--quick"}); err == nil {
			t.Errorf("%s --quick gave %+v", name, c)
		}
	}
}
