package site_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/shmrun/shmrun/internal/base/progress"
	"github.com/shmrun/shmrun/internal/base/site"
	"github.com/shmrun/shmrun/request"
)

// nextLine returns the place of the line after its call.
func nextLine() string {
	_, file, line, _ := runtime.Caller(1)
	return fmt.Sprintf("%s:%d", file, line+1)
}

// viaLibrary has package request call f, and returns the line that asked it to.
func viaLibrary(f func()) string {
	pool := request.NewPool(progress.Owner{})
	hook := func(status request.Status, err error) (request.Status, error) { f(); return status, err }
	place := nextLine()
	pool.Then(pool.Completed(request.Status{}, nil), hook)
	return place
}

func TestSiteIsTheCallIntoTheLibrary(t *testing.T) {
	var stack site.Stack
	if want := viaLibrary(stack.Capture); stack.String() != want {
		t.Errorf("got %q, want %q", stack.String(), want)
	}
}

func TestWrapperInBetweenIsPassedOver(t *testing.T) {
	var stack site.Stack
	pool := request.NewPool(progress.Owner{})
	wrapper := func(status request.Status, err error) (request.Status, error) {
		viaLibrary(stack.Capture)
		return status, err
	}
	want := nextLine()
	pool.Then(pool.Completed(request.Status{}, nil), wrapper)
	if stack.String() != want {
		t.Errorf("got %q, want %q", stack.String(), want)
	}
}

func TestZeroStackIsNoPlace(t *testing.T) {
	if got := new(site.Stack).String(); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestCaptureAllocatesNothing(t *testing.T) {
	if allocs := testing.AllocsPerRun(10, new(site.Stack).Capture); allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func TestAnyDepthOfWrappersIsPassedOver(t *testing.T) {
	var stack site.Stack
	var descend func(depth int)
	descend = func(depth int) {
		if depth == 0 {
			viaLibrary(stack.Capture)
		} else {
			descend(depth - 1)
		}
	}
	for depth := range 200 {
		want := site.Call{Name: "Then", Line: viaLibrary(func() { descend(depth * 7 % 200) })}
		if got := stack.Call(); got != want {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	}
}

func TestADeferredCallKnowsOfThePanic(t *testing.T) {
	var stack site.Stack
	func() {
		defer func() { _ = recover() }()
		defer viaLibrary(stack.Capture)
		panic("ouch")
	}()
	if !stack.Call().Unwinding {
		t.Errorf("got %+v", stack.Call())
	}
}
