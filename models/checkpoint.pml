/*
 * How ranks agree on the Point at which to take a checkpoint: steps 1 to 4 of
 * the protocol in internal/checkpoint/doc.go, as point.go and park.go there and
 * internal/job/checkpoint.go carry it out.
 *
 * Every rank calls Point ROUNDS times, then finishes. Two requests come at any
 * time: one from outside, which only posts the request, and one from a goroutine of
 * a rank, which also chooses. It must hold that
 *
 *   - no rank passes the armed Point without parking there,
 *   - a cut finds every rank parked at the same Point, and
 *   - every rank finishes.
 *
 * The first matters because only a timeout would clear up after a miss. Here a
 * parked rank may give up at any moment, which covers a rank that is stuck, slow
 * or in Save.
 *
 * BROKEN 1: Point loads the plan before it stores its count.
 * BROKEN 2: Point does not wait for a chooser.
 */

#ifndef BROKEN
#define BROKEN 0
#endif
#ifndef RANKS
#define RANKS 3
#endif
#define ROUNDS (5 - RANKS)
#define OUTSIDE RANKS

mtype = { idle, choosing, armed, cutting }

mtype phase = idle;	/* phase and K are one word: the plan */
byte K;
byte asked, served;
byte points[RANKS], parked[RANKS];

byte passed[RANKS];	/* not in the code: the last Point that the rank has left */
byte arrived;		/* at the cut's barrier */

inline choose(inPoint) {
	if
	:: atomic { asked != served && phase == idle -> phase = choosing }
		do
		:: i < RANKS -> atomic {
			next = points[i] + (i == inPoint -> 0 : 1);
			k = (next > k -> next : k);
			next = 0;
			i++
		}
		:: else -> break
		od;
		atomic { phase = armed; K = k; k = 0; i = 0 }
	:: else
	fi
}

/* Whether the plan is armed for this rank's Point, once nobody is choosing. */
inline look() {
#if BROKEN == 2
	due = (phase == armed && K == count)
#else
	atomic { phase != choosing -> due = (phase == armed && K == count) }
#endif
}

#define ours(p) (phase == p && K == count)

inline park() {
	parked[me] = count;
	do
	:: !ours(armed) -> break
	:: i < RANKS && parked[i] == count -> i++
	:: i == RANKS ->
		atomic { if :: ours(armed) -> phase = cutting :: else fi }
		break
	:: true ->	/* give up */
		atomic { if :: ours(armed) -> served = asked; phase = idle; K = 0 :: else fi }
		break
	od;
	i = 0;
	if
	:: ours(cutting) -> atomic {
		for (i : 0 .. RANKS - 1) { assert(parked[i] == count && passed[i] < count) }
		i = 0;
		arrived++;
		if
		:: arrived == RANKS -> arrived = 0; served = asked; phase = idle; K = 0
		:: else
		fi
	}
		!ours(cutting)
	:: else
	fi
}

active [RANKS] proctype rank() {
	byte me = _pid, count, i, k, next;
	bool due;
	do
	:: count < ROUNDS ->
		count++;
#if BROKEN == 1
		look();
		points[me] = count;
#else
		points[me] = count;
		choose(me);
		look();
#endif
		if
		:: due -> due = false; park()
		:: else
		fi;
		passed[me] = count
	:: else -> break
	od
}

active proctype outsider() { asked++ }

active proctype requester() {
	byte i, k, next;
	asked++;
	choose(OUTSIDE)
}

active proctype monitor() {
	byte i;
end:	atomic {
		phase == armed ->
		for (i : 0 .. RANKS - 1) { assert(passed[i] < K) }
	}
}
