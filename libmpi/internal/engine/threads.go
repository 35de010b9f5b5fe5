//go:build linux

package main

/*
#cgo LDFLAGS: -Wl,--wrap=pthread_create
#include <pthread.h>
#include <sys/prctl.h>

int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

// The runtime's first thread initialises it, and its second is the monitor.
enum { MONITOR = 2, MONITOR_SLACK_NS = 10000000 };

// The Go runtime starts its threads through here. A thread inherits its creator's name, and by
// that package program tells Go's from the program's. It also inherits the slack of its timers.
//
// The monitor takes a thread that has returned to C for one that is stuck in a system call, and
// responds by waking every 20 microseconds for a while. That would preempt a rank thousands of times a
// second, and take a twentieth of its time. With slack, it wakes as seldom as when it is idle.
__attribute__((visibility("hidden")))
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *arg)
{
	static _Atomic int started;
	static unsigned long usual_slack;
	const int number = ++started;
	const unsigned long slack = prctl(PR_GET_TIMERSLACK);
	if (number == 1)
		usual_slack = slack;

	char name[16];
	prctl(PR_GET_NAME, name);
	prctl(PR_SET_NAME, "shmrun-engine");
	prctl(PR_SET_TIMERSLACK, number == MONITOR ? (unsigned long)MONITOR_SLACK_NS : usual_slack);
	int result = __real_pthread_create(thread, attributes, run, arg);
	prctl(PR_SET_TIMERSLACK, slack);
	prctl(PR_SET_NAME, name);
	return result;
}
*/
import "C"
