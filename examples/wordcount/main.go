// Wordcount lists the commonest words in files and directory trees.
//
//	shmrun -n 8 go run ./examples/wordcount -top 10 README.md docs
//
// It is a task farm: rank 0 hands each file to whichever rank is free, so one
// large file holds up nobody else.
//
// A word is a run of letters and digits, with their accents, in lower case. Files
// are UTF-8, or UTF-16 with a byte-order mark. Any other file, and one that
// cannot be read, is named and left out: the rest are counted, and the exit
// code is 1. Inside a directory, symbolic links and special files are ignored.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/shmrun/shmrun/mpi"
)

func main() {
	top := flag.Uint("top", 20, "`number` of words to list, or 0 for all")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: wordcount [-top number] file-or-directory...")
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() == 0 {
		flag.Usage()
		os.Exit(2)
	}
	mpi.Main(func(world *mpi.Comm) error { return run(world, flag.Args(), *top, os.Stdout, os.Stderr) })
}

func run(c *mpi.Comm, paths []string, top uint, stdout, stderr io.Writer) error {
	if c.Rank() != manager {
		return work(c)
	}
	total, err := manage(c, paths)
	if err != nil {
		return err
	}
	if err := total.print(stdout, top); err != nil {
		return err
	}
	slices.Sort(total.Failures)
	for _, failure := range total.Failures {
		fmt.Fprintln(stderr, "wordcount:", failure)
	}
	if n := len(total.Failures); n > 0 {
		return fmt.Errorf("files left out of the count: %d", n)
	}
	return nil
}
