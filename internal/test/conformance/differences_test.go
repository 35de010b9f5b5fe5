package conformance

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const differences = "../../../docs/clusters.md"

// listedAsSkipped returns the names in the last column of the table of the ways in
// which the system's MPI differs.
func listedAsSkipped(t *testing.T) (names []string) {
	page, err := os.ReadFile(differences)
	check(t, err)
	_, table, _ := strings.Cut(string(page), "| Tests skipped |\n")
	table, _, _ = strings.Cut(table, "\n\n")
	for row := range strings.Lines(table) {
		cells := strings.Split(row, "|")
		for _, name := range regexp.MustCompile("`(.+?)`").FindAllStringSubmatch(cells[len(cells)-2], -1) {
			names = append(names, name[1])
		}
	}
	return names
}

func TestTheTableOfDifferencesNamesOnlyTestsThatExist(t *testing.T) {
	files, err := filepath.Glob("*_test.go")
	check(t, err)
	var source strings.Builder
	for _, file := range files {
		text, err := os.ReadFile(file)
		check(t, err)
		source.Write(text)
	}
	names := listedAsSkipped(t)
	if len(names) == 0 {
		t.Fatalf("%s has no table of skipped tests", differences)
	}
	for _, name := range names {
		if !strings.Contains(source.String(), "func "+name+"(") {
			t.Errorf("%s names %s, which is no test", differences, name)
		}
	}
}
