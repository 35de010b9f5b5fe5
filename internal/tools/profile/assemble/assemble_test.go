package assemble

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"

	pprof "github.com/google/pprof/profile"

	"github.com/shmrun/shmrun/internal/tools/profile"
)

const module = "github.com/shmrun/shmrun/"

// stack returns the frames of functions, innermost first. A slash stands for our module.
func stack(functions string) (frames []profile.Frame) {
	for name := range strings.FieldsSeq(strings.ReplaceAll(functions, "/", module)) {
		frames = append(frames, profile.Frame{Function: name})
	}
	return frames
}

func TestWaitingIsUnderTheCallAndACutJournalServes(t *testing.T) {
	nanoseconds := &pprof.ValueType{Type: "cpu", Unit: "nanoseconds"}
	recorded := &pprof.Profile{SampleType: []*pprof.ValueType{{Type: "samples", Unit: "count"}, nanoseconds}, PeriodType: nanoseconds}
	for _, functions := range []string{"/pml.(*idler).spin /pml.(*Engine).Idle /mpi.Recv main.f /mpi.Main", "/pml.copy /mpi.Recv main.f /mpi.Main"} {
		recorded.Sample = append(recorded.Sample, &pprof.Sample{Location: locate(recorded, stack(functions)), Value: []int64{1, 10}})
	}
	var encoded, journal bytes.Buffer
	if err := recorded.Write(&encoded); err != nil {
		t.Fatal(err)
	}
	sleeps := []profile.Sleep{{Stack: stack("/request.(*Pool).await /mpi.Recv main.f /mpi.Main"), Time: 500}}
	for encoder, i := json.NewEncoder(&journal), 0; i < 3; i++ {
		if err := encoder.Encode(profile.Period{CPU: encoded.Bytes(), Heap: encoded.Bytes(), Sleeps: sleeps}); err != nil {
			t.Fatal(err)
		}
	}
	journal.Truncate(journal.Len() - 5)

	cpu, _, err := Profiles(&journal)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, sample := range cpu.Sample {
		frames := stackOf(sample)
		got[strings.ReplaceAll(frames[0].Function+" in "+frames[1].Function, module, "")] = fmt.Sprint(sample.Value)
	}
	want := map[string]string{"waiting: polling in mpi.Recv": "[2 20 20]", "waiting: asleep in mpi.Recv": "[0 0 1000]", "pml.copy in mpi.Recv": "[2 20 20]"}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
