package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
)

// A tally is the outcome of counting some files. Its fields are exported so
// that SendValue can carry them.
type tally struct {
	Files    int
	Words    map[string]int
	Failures []string // why each of the other files was left out
}

func newTally() *tally { return &tally{Words: make(map[string]int)} }

// count adds all of a file's words or, if it fails, none.
func (t *tally) count(file string) {
	words, err := readWords(file)
	if err != nil {
		t.fail(err)
		return
	}
	t.add(&tally{Files: 1, Words: words})
}

func (t *tally) fail(err error) { t.Failures = append(t.Failures, err.Error()) }

func (t *tally) add(other *tally) {
	t.Files += other.Files
	for word, n := range other.Words {
		t.Words[word] += n
	}
	t.Failures = append(t.Failures, other.Failures...)
}

// print lists the top words, or all if top is 0, and then the totals.
func (t *tally) print(w io.Writer, top uint) error {
	words := slices.SortedFunc(maps.Keys(t.Words), func(a, b string) int {
		return cmp.Or(cmp.Compare(t.Words[b], t.Words[a]), cmp.Compare(a, b))
	})
	out := bufio.NewWriter(w)
	total := 0
	for i, word := range words {
		total += t.Words[word]
		if top == 0 || uint(i) < top {
			fmt.Fprintf(out, "%9d %s\n", t.Words[word], word)
		}
	}
	fmt.Fprintf(out, "words: %d, distinct: %d, files: %d\n", total, len(words), t.Files)
	return out.Flush()
}
