// Package mpitest runs a test's body on several ranks, from plain "go test".
//
//	func TestSum(t *testing.T) {
//		mpitest.Run(t, 4, func(t testing.TB, world *mpi.Comm) {
//			sum := []int{world.Rank()}
//			if err := mpi.Allreduce(world, sum, sum, mpi.Sum); err != nil {
//				t.Fatal(err)
//			}
//			if sum[0] != 6 {
//				t.Errorf("the sum is %d, want 6", sum[0])
//			}
//		})
//	}
//
// Ranks are goroutines, which start at once and which the race detector can see,
// unless the [Processes] option makes them processes.
//
// # Process ranks
//
// Each process is the test binary, running the one test again from its start
// until it reaches the same call of [Run]. It needs no TestMain and no shmrun,
// but it does need Linux; on other systems the test is skipped.
// It follows that:
//
//   - Whatever the test does before that call, every rank does too. Subtests'
//     names, and the order of a test's calls of Run, must not vary.
//   - In a rank's process, earlier calls of Run return without doing anything,
//     and nothing after its own call is reached.
//   - If body logs or fails through the test's t rather than its own, that is reported
//     when body returns.
//   - Variables are not shared. Results come back as files in [SharedDir].
//   - A job that ends early is killed, so its cleanups may not run. Temporary
//     directories are removed all the same.
//   - What the ranks execute does not count towards coverage.
package mpitest
