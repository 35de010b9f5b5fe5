// Package assemble makes a rank's journal into the profiles that go tool pprof reads.
package assemble

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	pprof "github.com/google/pprof/profile"

	"github.com/shmrun/shmrun/internal/base/site"
	"github.com/shmrun/shmrun/internal/tools/profile"
)

// The frames that stand for all that the library does while it waits.
const (
	polling  = "waiting: polling"
	sleeping = "waiting: asleep"
)

// idler begins the names of the functions in which a rank spins and yields.
const idler = "github.com/shmrun/shmrun/pml.(*idler)."

// Profiles returns a rank's CPU and heap profiles, or nil if its journal has no whole
// period. The first has one more sample type than Go's, "time", which is the default:
// CPU time, plus the time for which the rank slept in a call.
func Profiles(journal io.Reader) (cpu, heap *pprof.Profile, err error) {
	var periods []*pprof.Profile
	var lastHeap []byte
	for decoder := json.NewDecoder(journal); ; {
		var period profile.Period
		if err := decoder.Decode(&period); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			break // the rank may have been killed as it wrote
		} else if err != nil {
			return nil, nil, err
		}
		p, err := pprof.ParseData(period.CPU)
		if err != nil {
			return nil, nil, err
		}
		if len(p.SampleType) != 2 {
			return nil, nil, errors.New("the journal holds something other than a CPU profile")
		}
		showWaiting(p, period.Sleeps)
		periods, lastHeap = append(periods, p), period.Heap
	}
	if periods == nil {
		return nil, nil, nil
	}
	if cpu, err = pprof.Merge(periods); err != nil {
		return nil, nil, err
	}
	heap, err = pprof.ParseData(lastHeap)
	return cpu, heap, err
}

// showWaiting adds the sleeps to a CPU profile, and puts all waiting directly under the
// call that the program made.
func showWaiting(p *pprof.Profile, sleeps []profile.Sleep) {
	p.SampleType, p.DefaultSampleType = append(p.SampleType, &pprof.ValueType{Type: "time", Unit: "nanoseconds"}), "time"
	for _, sample := range p.Sample {
		sample.Value = append(sample.Value, sample.Value[1])
		stack := stackOf(sample)
		if slices.ContainsFunc(stack, func(f profile.Frame) bool { return strings.HasPrefix(f.Function, idler) }) {
			sample.Location = locate(p, waitingIn(stack, polling))
		}
	}
	for _, sleep := range sleeps {
		p.Sample = append(p.Sample, &pprof.Sample{Location: locate(p, waitingIn(sleep.Stack, sleeping)), Value: []int64{0, 0, int64(sleep.Time)}})
	}
}

func stackOf(sample *pprof.Sample) (stack []profile.Frame) {
	for _, location := range sample.Location {
		for _, line := range location.Line {
			stack = append(stack, profile.Frame{Function: line.Function.Name, File: line.Function.Filename, Line: int(line.Line)})
		}
	}
	return stack
}

// waitingIn replaces the frames inside the program's innermost call of the library by one.
func waitingIn(stack []profile.Frame, how string) []profile.Frame {
	inLibrary := func(f profile.Frame) bool { return site.InLibrary(f.Function) }
	call := max(slices.IndexFunc(stack, inLibrary), 0)
	for call+1 < len(stack) && inLibrary(stack[call+1]) {
		call++
	}
	return append([]profile.Frame{{Function: how}}, stack[call:]...)
}

// locate adds a stack's frames to a profile. Merging removes the repeats.
func locate(p *pprof.Profile, stack []profile.Frame) (locations []*pprof.Location) {
	for _, frame := range stack {
		function := &pprof.Function{ID: uint64(len(p.Function) + 1), Name: frame.Function, SystemName: frame.Function, Filename: frame.File}
		location := &pprof.Location{ID: uint64(len(p.Location) + 1), Line: []pprof.Line{{Function: function, Line: int64(frame.Line)}}}
		p.Function, p.Location, locations = append(p.Function, function), append(p.Location, location), append(locations, location)
	}
	return locations
}
