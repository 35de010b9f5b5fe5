//go:build !linux && !unix && !windows

package store

import (
	"errors"
	"os"
)

// WebAssembly has no file locks, and package os passes no other flags to its host.
const (
	openNoFollow = 0
	openNoWait   = 0
	syncsDirs    = true
)

var errNoSuchOperation = errors.ErrUnsupported

func lockFile(*os.File) error   { return errNoSuchOperation }
func unlockFile(*os.File) error { return errNoSuchOperation }
