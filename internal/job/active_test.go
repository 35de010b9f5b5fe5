package job

import "testing"

func TestActiveCountsRanksThatWantACPU(t *testing.T) {
	j, err := Local(Config{Ranks: 3, CPUs: 1})
	if err != nil {
		t.Fatal(err)
	}
	a, b := j.Member(0), j.Member(1)
	for i, step := range []struct {
		do   func()
		want int
	}{
		{a.Doze, 2}, {a.Doze, 2}, {b.Doze, 1}, {a.Ring, 2}, {a.Wake, 2}, {b.Leave, 3}, {b.Ring, 3},
		{func() { a.Advance(Finishing) }, 3}, {func() { a.Advance(Finished) }, 2},
	} {
		if step.do(); j.Active() != step.want {
			t.Fatalf("after step %d, %d ranks are active, want %d", i, j.Active(), step.want)
		}
	}
}
