//go:build linux

package job

import (
	"fmt"
	"strings"
	"testing"
)

func checkpointsOf(t *testing.T, ranks int) *Checkpoints {
	t.Helper()
	j, err := Local(Config{Ranks: ranks})
	if err != nil {
		t.Fatal(err)
	}
	return j.Checkpoints()
}

func TestCheckpointLayoutIsPinned(t *testing.T) {
	for _, c := range [][2]string{
		{offsets[checkpointHeader](), "plan:0 asked:8 served:16 succeeded:128 saved:136 generation:144 dirLen:152 lineage:160 " +
			"Opened:184 TermSeen:188 TermIsFatal:192 dir:256 size:4352"},
		{offsets[CheckpointStatus](), "Points:0 Parked:8 Saves:16 Left:24 DefersTerm:28 size:128"},
	} {
		if c[0] != c[1] {
			t.Errorf("the layout has changed, and so must layoutVersion:\n got %s\nwant %s", c[0], c[1])
		}
	}
}

func TestAStopBelongsToItsRequest(t *testing.T) {
	c := checkpointsOf(t, 1)
	first, second := c.Ask(true), c.Ask(false)
	taken, stop := c.Take()
	third := c.Ask(false)
	c.Serve(taken, 7)
	if later, again := c.Take(); taken != second || !stop || later != third || again || !c.Wanted() {
		t.Errorf("took %d with stop %v, then %d with stop %v", taken, stop, later, again)
	}
	answers := func() (all string) {
		for _, seq := range []uint64{first, second, third} {
			all += fmt.Sprintln(c.Answer(seq))
		}
		return all
	}
	if got := answers(); got != "7 true\n7 true\n0 false\n" {
		t.Errorf("the answers are %q", got)
	}
	if c.Serve(third, 0); answers() != "7 true\n7 true\n0 true\n" || c.Wanted() {
		t.Errorf("after a failure the answers are %q", answers())
	}
}

func TestChooseArmsTheFirstPointThatNoRankCanMiss(t *testing.T) {
	for chooser, want := range map[int]uint64{Outside: 6, 0: 6, 1: 5} {
		c := checkpointsOf(t, 2)
		c.Ranks[0].Points.Store(3)
		c.Ranks[1].Points.Store(5)
		if c.Choose(chooser); c.Plan().Phase() != Idle {
			t.Fatal("armed with no request")
		}
		c.Ask(false)
		if c.Choose(chooser); c.Plan() != Armed.At(want) {
			t.Errorf("chooser %d: the plan is %#x, want Point %d", chooser, c.Plan(), want)
		}
	}
}

func TestCheckpointDirIsBounded(t *testing.T) {
	c := checkpointsOf(t, 1)
	if err := c.SetDir(strings.Repeat("x", len(c.dir)+1)); err == nil || c.Dir() != "" {
		t.Errorf("a long path gave %v, and left %d bytes", err, len(c.Dir()))
	}
	if c.dirLen.Store(1 << 40); c.Dir() != "" {
		t.Error("an impossible length gave a path")
	}
}
