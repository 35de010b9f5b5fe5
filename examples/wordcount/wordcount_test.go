package main

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// write makes a file under dir, and returns its path.
func write(t testing.TB, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, []byte(text), 0o666))
	return path
}

// serial counts the UTF-8 files under dir, sharing no code with the program.
func serial(t testing.TB, dir string) (words map[string]int, files, others int) {
	words = make(map[string]int)
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(path)
		must(t, err)
		if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
			others++
			return nil
		}
		files++
		separates := func(r rune) bool { return !unicode.In(r, unicode.L, unicode.Nd, unicode.M) }
		for word := range strings.FieldsFuncSeq(norm.NFC.String(string(data)), separates) {
			if word = strings.TrimLeftFunc(word, unicode.IsMark); word != "" {
				words[strings.Clone(strings.ToLower(word))]++
			}
		}
		return nil
	}))
	return words, files, others
}

// agree runs the farm over rank 0's dir and compares it with the serial count.
func agree(t testing.TB, c *mpi.Comm, dir string) {
	if c.Rank() != manager {
		must(t, work(c))
		return
	}
	got, err := manage(c, []string{dir})
	must(t, err)
	words, files, others := serial(t, dir)
	if files == 0 || got.Files != files || len(got.Failures) != others {
		t.Errorf("counted %d files and left out %d, want %d and %d", got.Files, len(got.Failures), files, others)
	}
	if !maps.Equal(got.Words, words) {
		t.Errorf("the counts of %d words differ from the serial counts of %d", len(got.Words), len(words))
	}
	t.Logf("%d files, %d left out, %d distinct words", files, others, len(words))
}

func TestAgreesWithSerialCount(t *testing.T) {
	body := func(t testing.TB, c *mpi.Comm) {
		dir := t.TempDir()
		if c.Rank() == manager {
			random := rand.New(rand.NewPCG(1, 2))
			alphabet := []rune("abcABé\u0301Жж語𐐀7_-'   \t\r\n")
			for i := range 40 {
				text := make([]rune, i*i*10)
				for j := range text {
					text[j] = alphabet[random.IntN(len(alphabet))]
				}
				write(t, dir, fmt.Sprintf("%d/%d/%d.txt", i%3, i%2, i), string(text))
			}
			write(t, dir, "binary", "\x7fELF\x00")
		}
		agree(t, c, dir)
	}
	for _, ranks := range []int{1, 2, 8} {
		t.Run(fmt.Sprint("goroutines/", ranks), func(t *testing.T) { mpitest.Run(t, ranks, body) })
		t.Run(fmt.Sprint("processes/", ranks), func(t *testing.T) { mpitest.Run(t, ranks, body, mpitest.Processes()) })
	}
}

func TestGoSourceTree(t *testing.T) {
	if os.Getenv("SHMRUN_TEST_LONG") != "1" {
		t.Skip("set SHMRUN_TEST_LONG=1 to run")
	}
	root, err := exec.Command("go", "env", "GOROOT").Output()
	must(t, err)
	dir := strings.TrimSpace(string(root)) + "/src/"
	mpitest.Run(t, 4, func(t testing.TB, c *mpi.Comm) { agree(t, c, dir) }, mpitest.Processes(), mpitest.Timeout(10*time.Minute))
}

// wordcount runs the program on goroutine ranks.
func wordcount(t *testing.T, ranks int, top uint, paths ...string) (stdout, stderr string, err error) {
	var out, errs strings.Builder
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	err = mpi.RunContext(ctx, ranks, func(c *mpi.Comm) error { return run(c, paths, top, &out, &errs) })
	return out.String(), errs.String(), err
}

func TestFilesAsUsersSaveThem(t *testing.T) {
	const clean = "Café au lait,\nthe café's best\nthe end\n"
	const want = "        2 café\n        2 the\n        1 au\nwords: 9, distinct: 7, files: 1\n"
	utf16 := func(order utf.Endianness) string {
		text, err := utf.UTF16(order, utf.UseBOM).NewEncoder().String(clean)
		must(t, err)
		return text
	}
	for name, text := range map[string]string{
		"clean":            clean,
		"byte-order mark":  "\ufeff" + clean,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"no final newline": strings.TrimSpace(clean),
		"curly apostrophe": strings.ReplaceAll(clean, "'", "’"),
		"emoji":            clean + "\u2764\ufe0f",
		"decomposed":       norm.NFD.String(clean),
		"UTF-16LE":         utf16(utf.LittleEndian),
		"UTF-16BE":         utf16(utf.BigEndian),
	} {
		if got, _, err := wordcount(t, 2, 3, write(t, t.TempDir(), name, text)); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestBadFilesLoseNothingElse(t *testing.T) {
	dir := t.TempDir()
	const invalid, nul = "invalid UTF-8", "NUL byte"
	pipe := filepath.Join(dir, "pipe")
	must(t, exec.CommandContext(t.Context(), "mkfifo", pipe).Run())
	causes := map[string]string{
		filepath.Join(dir, "missing"): "no such file",
		pipe:                          "not a regular file",
		write(t, dir, "latin-1", strings.Repeat("word ", 5000)+"caf\xe9 noir"): invalid,
		write(t, dir, "cut short", "caf\xc3"):                                  invalid,
		write(t, dir, "marked but latin-1", "\ufeffcaf\xe9 noir"):              invalid,
		write(t, dir, "unmarked UTF-16", "h\x00i\x00"):                         nul,
		write(t, dir, "UTF-32", "\xff\xfe\x00\x00h\x00\x00\x00"):               nul,
	}
	if os.Getuid() != 0 { // root reads anything
		for _, path := range []string{write(t, dir, "secret", "word"), t.TempDir()} {
			must(t, os.Chmod(path, 0))
			causes[path] = "permission denied"
		}
	}
	good := write(t, dir, "good", "word")
	for path, cause := range causes {
		for _, ranks := range []int{1, 3} {
			stdout, stderr, err := wordcount(t, ranks, 0, good, path, good)
			if want := "        2 word\nwords: 2, distinct: 1, files: 2\n"; stdout != want {
				t.Errorf("%s: printed %q, want %q", path, stdout, want)
			}
			if err == nil || !strings.Contains(stderr, path) || !strings.Contains(stderr, cause) {
				t.Errorf("%s: got %q, %v; want a failure that says %q", path, stderr, err, cause)
			}
		}
	}
}

func TestVeryLongLine(t *testing.T) {
	long := strings.Repeat("x", 1<<20)
	got, _, err := wordcount(t, 2, 0, write(t, t.TempDir(), "line", strings.Repeat("ab ", 500_000)+long))
	must(t, err)
	if got != "   500000 ab\n        1 "+long+"\nwords: 500001, distinct: 2, files: 1\n" {
		t.Errorf("printed %.60q...", got)
	}
}

func TestOnlyNamedLinksAreFollowed(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "file", "word")
	link := filepath.Join(dir, "loop")
	must(t, os.Symlink(dir, link))
	got, _, err := wordcount(t, 8, 0, link) // most workers get no file
	if want := "        1 word\nwords: 1, distinct: 1, files: 1\n"; got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
