// Package doctest keeps README.md and docs/ true: its tests run the programs that
// they show, and follow their links.
//
// A go block that starts with a package clause is a whole file. The console
// blocks after it, up to the next such file or heading, are its session:
//
//	$ shmrun -n 2 ./hello
//	hello from rank 0
//
// The session's first mention of ./NAME or NAME.go names the file. It runs in one
// shell, in a directory outside the module that has the file and, for a program,
// its binary. Its output, standard error included, must be what the page shows,
// except that process IDs and durations may differ and that a line of three dots
// stands for any lines.
package doctest
