package host

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestReadStat(t *testing.T) {
	line := func(name, state string, terminal, threads int) string {
		return fmt.Sprintf("9 (%s) %s 7 9 9 %d -1 0 0 0 0 0 0 0 0 0 20 0 %d 0 48 0\n", name, state, terminal, threads)
	}
	for text, want := range map[string]Stat{
		line("a) Z 1 (b", "S", 34816, 1): {Name: "a) Z 1 (b", Parent: 7, HasTerminal: true},
		line("app", "Z", 0, 3):           {Name: "app", Parent: 7},
		line("app", "Z", 0, 1):           {Name: "app", Parent: 7, Ended: true},
		line("app", "X", 0, 0):           {Name: "app", Parent: 7, Ended: true},
	} {
		if got, err := ReadStat(strings.NewReader(text)); got != want || err != nil {
			t.Errorf("%q gives %+v, %v; want %+v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "9 (app) S 7", "9 app"} {
		if _, err := ReadStat(strings.NewReader(text)); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
	if own, err := StatOf("self"); own.Parent != os.Getppid() || own.Ended || err != nil {
		t.Errorf("this process is %+v, %v", own, err)
	}
}

func TestMoveToAllocatesNothing(t *testing.T) {
	cpus := Allowed()
	if n := testing.AllocsPerRun(10, func() { MoveTo(cpus[0]); MoveTo(cpus[len(cpus)-1]) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
