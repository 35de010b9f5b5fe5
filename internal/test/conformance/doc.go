// Package conformance is the one suite of tests that every transport must pass.
// It has no code but its tests, whose ranks communicate only through the public API.
//
// Each test runs once per transport, as a subtest named for it. Those that need
// gigabytes or many seconds run only when SHMRUN_TEST_LONG=1.
package conformance
