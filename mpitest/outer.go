package mpitest

import (
	"reflect"
	"testing"
)

// A rank's process exits in the middle of its test, so package testing never gets
// to report what the body did to the test's own t, or to that of an enclosing test.
// It has no way to ask for either a log or a parent, so we read its fields.

// A testState is what a test and those that enclose it have been told so far.
type testState struct {
	failed bool
	logs   []string // innermost first
}

func stateOfOuter(t testing.TB) testState {
	state := testState{failed: t.Failed()}
	for test := commonOf(t); test.IsValid(); test = test.FieldByName("parent").Elem() {
		state.failed = state.failed || test.FieldByName("failed").Bool()
		state.logs = append(state.logs, string(test.FieldByName("output").Bytes()))
	}
	return state
}

// commonOf returns the fields of a *testing.T, which t is or embeds, or the zero Value.
func commonOf(t testing.TB) reflect.Value {
	v := reflect.ValueOf(t)
	for v.IsValid() && v.Type() != reflect.TypeFor[testing.T]() {
		switch {
		case v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface:
			v = v.Elem()
		case v.Kind() == reflect.Struct && v.NumField() > 0:
			v = v.Field(0)
		default:
			return reflect.Value{}
		}
	}
	return v
}

// relayOuter returns the function that reports, as the rank's own, whatever the
// outer tests are told between the two calls.
func relayOuter(t testing.TB, report func(o outcome, log string)) func() {
	before := stateOfOuter(t)
	return func() {
		var o outcome
		after, log := stateOfOuter(t), ""
		for i := range after.logs {
			log += after.logs[i][len(before.logs[i]):]
		}
		if after.failed && !before.failed {
			o = failed
		}
		if t.Skipped() {
			o |= skipped | ended
		}
		report(o, log)
	}
}
