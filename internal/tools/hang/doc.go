// Package hang notices that a job is stuck and says who waits for whom.
//
// It only observes. [Watch] reads two words of each rank a few times a second, and
// [Describe] asks each rank's progress goroutine for a job.Report, so a call that does
// not block pays nothing for either. Both work from a launcher, from another process
// that has mapped the segment, and beside goroutine ranks.
//
// A rank counts as blocked when any of its goroutines is, so a stuck job may yet
// move. Before a checked job is ended for it, [WatchDeadlock] also has each rank
// look at its other goroutines, and at the deadlines of its blocked calls.
//
// What a rank says is untrusted: no answer is awaited for long, every rank
// number is checked, and text is stripped of control characters.
package hang
