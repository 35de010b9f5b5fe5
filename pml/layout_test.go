package pml

import (
	"reflect"
	"slices"
	"testing"

	"github.com/shmrun/shmrun/internal/base/overlay"
	"github.com/shmrun/shmrun/request"
)

// A rank with a thousand receives posted runs at the speed of its cache. The allocator
// starts records of these sizes on a line, and an odd number of lines uses every set.
func TestRecordsFillWholeCacheLines(t *testing.T) {
	first, _ := reflect.TypeFor[op]().FieldByName("Name")
	after, _ := reflect.TypeFor[op]().FieldByName("err")
	got := []uintptr{reflect.TypeFor[op]().Field(1).Offset + first.Offset, (after.Offset + overlay.Line - 1) &^ (overlay.Line - 1), reflect.TypeFor[op]().Size(), reflect.TypeFor[request.Slot]().Size()}
	if want := []uintptr{overlay.Line, 4 * overlay.Line, 7 * overlay.Line, 3 * overlay.Line}; !slices.Equal(got, want) {
		t.Errorf("what a plain receive touches starts and ends at, and an op and a slot have, %v bytes, want %v", got, want)
	}
}
