//go:build !linux

package checkpoint

import "github.com/shmrun/shmrun/internal/job"

// deferTerm leaves SIGTERM alone. Only Linux has a launcher to report it to.
func deferTerm(*job.Checkpoints, *job.CheckpointStatus) {}
