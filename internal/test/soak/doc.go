// Package soak is tests only: random programs checked against a model of MPI's
// rules, and a long run of those and of streams of checksummed messages.
//
// A program is plain data, and every value of it is a correct MPI program, so rapid
// can shrink one that fails. It never relies on buffering. Which sender a wildcard
// picks is up to the run; the model reads the sender from the status, and then
// predicts which message it must be.
//
// The quick set runs by default. For the long run, give a duration, or a number of
// checksummed messages:
//
//	make soak SOAK=20m
//	make soak SOAK=1e10
//
// Seeds are new each time. A failure prints the -rapid.seed flag or the
// SHMRUN_SOAK_SEED setting that repeats its programs, though not their timing.
package soak
