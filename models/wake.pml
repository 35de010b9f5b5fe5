/*
 * How a rank sleeps and is woken: internal/job/doorbell.go, as pml/arm.go and
 * pml/async.go use it. Run it with models/check.
 *
 * Two senders each commit a record to one rank. The rank's goroutine waits for some,
 * and may leave a request behind for its helper to complete. One sender may be
 * killed between claiming a wake-up and making it, and then the launcher fails
 * the job.
 *
 * The claim is that the goroutine always gets every record or learns of the
 * failure. No sleep has a timeout, so a lost wake-up is an invalid end state.
 *
 * A store waits in its thread's buffer, where only that thread sees it, and the
 * buffer drains in any order at any time. A store of sync/atomic is such a store
 * and then a fence. Each value of BROKEN takes one safeguard away.
 */

#ifndef BROKEN
#define BROKEN 0
#endif
#define NO_COMMIT_FENCE   (BROKEN == 1) /* Commit is only a release store */
#define NO_PRESENCE_FENCE (BROKEN == 2) /* so are Doze and Leave */
#define NO_FORCED_WAKE    (BROKEN == 3) /* Fail trusts that a claimed wake-up was made */

/* Threads. The senders are 0 and 1. */
#define MORTAL    0
#define GOROUTINE 2
#define HELPER    3
#define LAUNCHER  4
#define THREADS   5

/* Shared words. Words 0 and 1 are the headers in the senders' rings. */
#define PRESENCE 2
#define NUDGED   3
#define NEWS     4
#define WORDS    5

#define AWAKE  0
#define ASLEEP 1
#define AWAY   2

/* The machine. */

byte memory[WORDS];
byte buffered[THREADS * WORDS]; /* a value plus one, or 0 */
bool parked[WORDS];             /* a thread sleeps on the word */
bool killed;

#define slot(word) buffered[me * WORDS + word]
#define load(word) (slot(word) -> slot(word) - 1 : memory[word])
#define drained    (slot(0) + slot(1) + slot(PRESENCE) + slot(NUDGED) + slot(NEWS) == 0)
#define drain(word) d_step { slot(word) -> memory[word] = slot(word) - 1; slot(word) = 0 }

proctype buffer(byte me) {
end:	do
	:: drain(0)
	:: drain(1)
	:: drain(PRESENCE)
	:: drain(NUDGED)
	od
}

inline store(word, value, unfenced) {
	slot(word) = value + 1;
	unfenced || drained
}

inline swap(word, value) {
	d_step { drained -> old = memory[word]; memory[word] = value }
}

inline futexWait(word, seen) {
	if
	:: d_step { drained -> parked[word] = (memory[word] == seen) }; !parked[word]
	:: drained /* it may return for no reason */
	fi
}

inline futexWake(word) {
	if
	:: parked[word] = false
	:: me == MORTAL -> killed = true
	fi
}

/* The doorbell. */

inline WakeProgress() {
	swap(NUDGED, 1);
	if
	:: old == 0 -> futexWake(NUDGED)
	:: else
	fi
}

inline Ring() {
	if
	:: load(PRESENCE) != AWAKE ->
		swap(PRESENCE, AWAKE);
		if
		:: old == ASLEEP -> futexWake(PRESENCE)
		:: old == AWAY -> WakeProgress()
		:: else
		fi
	:: else
	fi;
	old = 0
}

inline Wake() {
	if
	:: load(PRESENCE) != AWAKE -> store(PRESENCE, AWAKE, false)
	:: else
	fi
}

/* The rank. Its lock guards the rest of these. */

bool locked;
byte got[2];
bool aborted;
bool polled;     /* the goroutine is the poller */
bool background; /* a request, for all the records, that nobody waits for */
bool busy;       /* the helper is in standIn */

#define received   (got[0] + got[1])
#define over       (received == 2 || aborted)
#define unattended (background && !polled)

inline lock()   { atomic { !locked -> locked = true } }
inline unlock() { atomic { drained -> locked = false; found = false; old = 0 } }

inline poll() {
	d_step { found = (load(NEWS) && !aborted); aborted = load(NEWS) };
	d_step { found = (found || load(0) != got[0]); got[0] = load(0) };
	d_step { found = (found || load(1) != got[1]); got[1] = load(1); background = (background && !over) }
}

/* Announce, then look: Doze or Leave, and then settle. */
inline announce(presence) {
	store(PRESENCE, presence, NO_PRESENCE_FENCE);
	found = (load(NEWS) && !aborted);
	found = (found || load(0) != got[0]);
	found = (found || load(1) != got[1])
}

/* Pool.Unlock, which calls Engine.rest. */
inline leave() {
	do
	:: unattended && !busy ->
		if
		:: poll() /* a small step, or none */
		:: announce(AWAY);
			if
			:: found -> WakeProgress()
			:: else
			fi;
			break
		fi
	:: else -> break
	od;
	unlock()
}

/* Pool.drive, until one more record has come. */
inline wait() {
	atomic { polled = true; before = received };
	do
	:: poll();
		if
		:: received > before || over -> break
		:: else
		fi;
		Wake();
		announce(ASLEEP);
		if
		:: found -> Wake()
		:: else -> unlock(); futexWait(PRESENCE, ASLEEP); Wake(); lock()
		fi
	od;
	atomic { polled = false; before = 0 }
}

proctype goroutine(byte me) {
	byte old, before;
	bool found;
	do
	:: lock();
		if
		:: over -> unlock(); break
		:: !over -> wait()
		:: !over -> background = true
		fi;
		leave();
		if
		:: background -> !background /* it blocks on the request's Done channel */
		:: skip
		fi
	od
}

proctype helper(byte me) {
	byte old;
	bool found;
	do
	:: if /* AwaitProgressWork */
		:: d_step { drained -> parked[NUDGED] = (memory[NUDGED] == 0) };
end:			!parked[NUDGED]
		:: drained
		fi;
		store(NUDGED, 0, false);
		lock(); /* standIn */
		busy = true;
		do
		:: polled -> break
		:: else ->
			poll();
			if
			:: !found && unattended -> announce(AWAY)
			:: else
			fi;
			if
			:: !found -> break
			:: else -> unlock(); lock()
			fi
		od;
		busy = false;
		leave()
	od
}

proctype sender(byte me) {
	byte old;
	store(me, 1, NO_COMMIT_FENCE);
	Ring()
}

/* Job.Fail. */
proctype launcher(byte me) {
	byte old;
end:	killed;
	swap(NEWS, 1);
	Ring();
	WakeProgress();
#if !NO_FORCED_WAKE
	futexWake(PRESENCE);
	futexWake(NUDGED)
#endif
}

init {
	atomic {
		run sender(0); run buffer(0);
		run sender(1); run buffer(1);
		run goroutine(GOROUTINE); run buffer(GOROUTINE);
		run helper(HELPER); run buffer(HELPER);
		run launcher(LAUNCHER)
	}
}
