package launcher

import (
	"os"

	"golang.org/x/sys/unix"
)

// isTerminal reports whether a file is a terminal.
func isTerminal(file *os.File) bool {
	return onDescriptor(file, func(fd int) error {
		_, err := unix.IoctlGetTermios(fd, unix.TCGETS)
		return err
	})
}

// isOurTerminal reports whether a file is this process's controlling terminal.
func isOurTerminal(file *os.File) bool {
	return onDescriptor(file, func(fd int) error {
		_, err := unix.IoctlGetUint32(fd, unix.TIOCGPGRP)
		return err
	})
}

// interactive reports whether someone may be reading out as it is written: on a
// terminal, or through a pipe while typing at one.
func interactive(in, out *os.File) bool {
	info, err := out.Stat()
	return isTerminal(out) || isTerminal(in) && err == nil && !info.Mode().IsRegular()
}
