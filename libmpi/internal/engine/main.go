//go:build linux

// The engine is the Go half of the C library, built with -buildmode=c-shared. This package is
// all of its cgo: one way in from C, one way back out, and the care of Go's threads.
package main

/*
#include <stdint.h>

typedef uintptr_t word;
struct arguments { word at[8]; };

// Every function that Go calls takes at most eight integers or pointers. One that takes fewer
// ignores the rest.
static word invoke(word f, struct arguments a)
{
	return ((word (*)(word, word, word, word, word, word, word, word))f)(a.at[0], a.at[1], a.at[2], a.at[3], a.at[4], a.at[5], a.at[6], a.at[7]);
}
*/
import "C"

import (
	"runtime"
	"sync"

	"github.com/shmrun/shmrun/libmpi/internal/face"
)

//export shmrun_start
func shmrun_start(services uintptr) {
	face.Start(services, func(f uintptr, words face.Words) uintptr {
		var a C.struct_arguments
		for i, word := range words {
			a.at[i] = C.word(word)
		}
		return uintptr(C.invoke(C.word(f), a))
	})
}

//export shmrun_serve
func shmrun_serve(frame uintptr) { face.Serve(frame) }

//export shmrun_exit
func shmrun_exit() { face.Exit() }

var admitting sync.Mutex

// shmrun_admit is told how many of the program's threads now call MPI. Each keeps a P when it
// returns to C, until the monitor takes that back. So there must be one for each, one for the
// progress goroutine, and one for any other goroutine or the next thread to arrive on.
//
//export shmrun_admit
func shmrun_admit(threads int) {
	admitting.Lock()
	defer admitting.Unlock()
	if need := threads + 2; runtime.GOMAXPROCS(0) < need {
		runtime.GOMAXPROCS(need)
	}
}

func main() {}
