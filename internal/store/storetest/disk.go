//go:build !wasm

package storetest

import "github.com/shmrun/shmrun/internal/store"

// Disk is the real file system, with locks that work at least within this process.
type Disk = store.OS
