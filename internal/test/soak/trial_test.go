package soak

import (
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/shmrun/shmrun/mpi"
)

// A trial is a step in which the members of a communicator use one family of calls.
type trial struct {
	comm, way, length int
	seed              uint64
}

// A trier is one member in a trial. All members draw the same numbers, so each can work out
// what the others do.
type trier struct {
	*rand.Rand
	c          *mpi.Comm
	rank, size int
	length     int
	salt       uint64
	way        int // its number within the family
}

// A way is one use of a family of calls, and has a number within the family.
type way struct {
	family string
	number int
	try    func(*trier) error
}

func (w way) String() string { return fmt.Sprint(w.family, " way ", w.number) }

func family(name string, n int, try func(*trier) error) (all []way) {
	for number := range n {
		all = append(all, way{name, number, try})
	}
	return all
}

var ways = slices.Concat(
	family("intercommunicator", 6, (*trier).intercomm),
	family("neighbours", 16, (*trier).neighbours),
	family("halo", 2, (*trier).halo),
	family("parcels", 2, (*trier).parcels),
	family("values", 2, (*trier).values),
	family("persistent", 1, (*trier).persistent),
	family("views", 2, (*trier).views),
	family("file", 2, (*trier).file),
	family("share", 1, (*trier).share),
	family("window", 4, (*trier).window),
)

// errNotTried says that the setup does not allow a trial, which all members find alike.
var errNotTried = errors.New("not tried")

func (x trial) take(p *runner) error {
	c, w := p.comm(x.comm).Comm, ways[x.way]
	if c == nil {
		return nil
	}
	t := &trier{Rand: rand.New(rand.NewPCG(x.seed, p.serial)), c: c, rank: c.Rank(), size: c.Size(), length: x.length / 8}
	t.salt, t.way = t.Uint64(), w.number
	err := errors.Join(w.try(t), t.identity())
	if errors.Is(err, errNotTried) {
		return nil
	} else if err != nil {
		return fmt.Errorf("%v: %w", w, err)
	}
	p.reached[w.String()]++
	return nil
}

// data returns the n numbers that a key stands for in this trial.
func (t *trier) data(n int, key ...int) []int {
	seed := t.salt
	for _, k := range key {
		seed = seed*1021 + uint64(k)
	}
	source, numbers := rand.NewPCG(seed, 0), make([]int, n)
	for i := range numbers {
		numbers[i] = int(source.Uint64() >> 40)
	}
	return numbers
}

// joined returns the blocks that f gives for 0 to n-1, one after another.
func joined(n int, f func(int) []int) (all []int) {
	for i := range n {
		all = append(all, f(i)...)
	}
	return all
}

func same[T comparable](what string, got, want []T) error {
	if slices.Equal(got, want) {
		return nil
	}
	i := 0
	for i < min(len(got), len(want)) && got[i] == want[i] {
		i++
	}
	return fmt.Errorf("%s: from element %d on, got %v of %d elements, want %v of %d",
		what, i, got[i:min(i+4, len(got))], len(got), want[i:min(i+4, len(want))], len(want))
}

// either makes the blocking call in a family's even ways, and the nonblocking one in the odd.
func (t *trier) either(blocking func() error, nonblocking func() mpi.Request) error {
	if t.way%2 == 0 {
		return blocking()
	}
	return mpi.WaitAll(nonblocking())
}

func (t *trier) identity() error {
	name, logged := t.c.String(), t.c.LogValue().Group()
	if t.c.App() != 0 || t.c.RemoteSize() != 0 || !strings.Contains(name, fmt.Sprintf("rank %d of %d", t.rank, t.size)) ||
		!slices.ContainsFunc(logged, slog.Int("rank", t.rank).Equal) {
		return fmt.Errorf("%s logs as %v, is in program %d and has %d remote ranks", name, logged, t.c.App(), t.c.RemoteSize())
	}
	return nil
}

// intercomm joins the first ranks to the rest, and runs a rooted collective and a reduction between them.
func (t *trier) intercomm() error {
	if t.size == 1 {
		return errNotTried
	}
	cut, root, n := 1+t.IntN(t.size-1), t.IntN(t.size), t.length
	side, first, remotes := 0, cut, t.size-cut // of the other group
	if t.rank >= cut {
		side, first, remotes = 1, 0, cut
	}
	half, err := t.c.Split(side, 0)
	if err != nil {
		return err
	}
	inter, err := half.Intercomm(0, t.c, first, 1)
	if err != nil {
		return err
	}
	named, served := root-first, root >= first && root < first+remotes
	if root == t.rank {
		named = mpi.Root
	} else if !served {
		named = mpi.ProcNull
	}
	theirs := joined(remotes, func(i int) []int { return t.data(n, first+i) })
	var send, got, want []int
	switch t.way / 2 {
	case 0:
		if got, want = t.data(n, t.rank), t.data(n, t.rank); served {
			want = t.data(n, root)
		}
		err = t.either(func() error { return mpi.Bcast(inter, got, named) }, func() mpi.Request { return mpi.Ibcast(inter, got, named) })
	case 1:
		if served {
			send = t.data(n, t.rank)
		} else if named == mpi.Root {
			got, want = make([]int, len(theirs)), theirs
		}
		err = t.either(func() error { return mpi.Gather(inter, send, got, named) }, func() mpi.Request { return mpi.Igather(inter, send, got, named) })
	default:
		if served {
			got, want = make([]int, n), t.data(n, t.rank)
		} else if named == mpi.Root {
			send = theirs
		}
		err = t.either(func() error { return mpi.Scatter(inter, send, got, named) }, func() mpi.Request { return mpi.Iscatter(inter, send, got, named) })
	}
	var highest int
	err = errors.Join(err, mpi.WaitAll(mpi.IallreduceOne(inter, t.rank, &highest, mpi.Max)))
	return errors.Join(err, same("the rooted collective", got, want),
		same("the other group's size and last rank", []int{inter.RemoteSize(), highest}, []int{remotes, first + remotes - 1}),
		inter.Free(), half.Free())
}

// values sends each rank its block of a list.
func (t *trier) values() error {
	var send, got [][]int
	for rank := range t.size {
		start, count := mpi.Block(t.length, t.size, rank)
		send = append(send, t.data(t.length, t.rank)[start:][:count])
	}
	err := t.either(func() (err error) {
		got, err = mpi.AlltoallValue(t.c, send)
		return err
	}, func() mpi.Request { return mpi.IalltoallValue(t.c, send, &got) })
	before := func(rank int) int { return rank*(t.length/t.size) + min(rank, t.length%t.size) }
	want := joined(t.size, func(from int) []int { return t.data(t.length, from)[before(t.rank):before(t.rank+1)] })
	return errors.Join(err, same("the values", slices.Concat(got...), want))
}

// persistent starts four collectives together, with new data each time.
// They last as long as their communicator, so they get one of their own.
func (t *trier) persistent() error {
	c, err := t.c.Dup()
	if err != nil {
		return err
	}
	n, root := t.length, t.IntN(t.size)
	cast, sum, send, recv := make([]int, n), make([]int, n), make([]int, n*t.size), make([]int, n*t.size)
	calls := []*mpi.Persistent{
		mpi.BcastInit(c, cast, root), mpi.BarrierInit(c), mpi.AlltoallInit(c, send, recv), mpi.AllreduceInit(c, sum, sum, mpi.Sum),
	}
	for round := range 2 + t.IntN(2) {
		t.Shuffle(len(calls), func(i, j int) { calls[i], calls[j] = calls[j], calls[i] })
		copy(cast, t.data(n, round, t.rank))
		copy(sum, cast)
		copy(send, joined(t.size, func(to int) []int { return t.data(n, round, t.rank, to) }))
		total := make([]int, n)
		for rank := range t.size {
			for i, x := range t.data(n, round, rank) {
				total[i] += x
			}
		}
		err = errors.Join(err, mpi.WaitAll(mpi.StartAll(calls...)...), same("Bcast", cast, t.data(n, round, root)), same("Allreduce", sum, total),
			same("Alltoall", recv, joined(t.size, func(from int) []int { return t.data(n, round, from, t.rank) })))
	}
	return errors.Join(err, c.Free())
}

// drawView returns a view of rows times columns elements, and the indices that it selects.
func (t *trier) drawView(rows, columns int) (mpi.View, []int) {
	top, left := t.IntN(2), t.IntN(2)
	width := columns + left + t.IntN(2)
	var indices []int
	for i := range rows * columns {
		indices = append(indices, (top+i/columns)*width+left+i%columns)
	}
	switch t.IntN(3) {
	case 0:
		return mpi.Strided(top*width+left, rows, columns, width), indices
	case 1:
		return mpi.Subarray([]int{top + rows, width}, []int{top, left}, []int{rows, columns}), indices
	}
	t.Shuffle(len(indices), func(i, j int) { indices[i], indices[j] = indices[j], indices[i] })
	return mpi.Indexed(indices), indices
}

// drawViews returns a view for each rank, of one length and all within the span.
func (t *trier) drawViews(rows int) (views []mpi.View, indices [][]int, span int) {
	columns := 1 + t.length/rows
	views, indices = make([]mpi.View, t.size), make([][]int, t.size)
	for rank := range views {
		views[rank], indices[rank] = t.drawView(rows, columns)
	}
	return views, indices, (rows + 1) * (columns + 2)
}

func move(dst, to, src, from []int) []int {
	for i := range to {
		dst[to[i]] = src[from[i]]
	}
	return dst
}

func (t *trier) views() error {
	views, indices, span := t.drawViews(1 + t.IntN(9))
	root, got := t.IntN(t.size), t.data(span, t.rank)
	err := t.either(func() error { return mpi.BcastView(t.c, got, views[t.rank], root) },
		func() mpi.Request { return mpi.IbcastView(t.c, got, views[t.rank], root) })
	return errors.Join(err, same("the buffer", got, move(t.data(span, t.rank), indices[t.rank], t.data(span, root), indices[root])))
}

// file has each rank write through views, and then read the whole file and a part of it. The
// ranks' elements lie apart in the first way, and in turns in the second.
func (t *trier) file() (err error) {
	rows, header := 1+t.IntN(9), t.IntN(3)
	memory, inMemory, span := t.drawViews(rows)
	file, inFile, _ := t.drawViews(rows)
	model, offsets := t.data(header+t.size*span, -1), make([]int64, t.size)
	var name string
	if t.rank == 0 {
		plain, err := os.CreateTemp("", "shmrun-soak")
		if err != nil {
			return err
		}
		name = plain.Name()
		defer os.Remove(name) //nolint:errcheck // the file is only scratch
		if err := plain.Close(); err != nil {
			return err
		}
	}
	if err := mpi.BcastValue(t.c, &name, 0); err != nil {
		return err
	}
	f, err := mpi.OpenFile(t.c, name, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	if t.rank == 0 {
		err = mpi.WriteAt(f, model, 0)
	}
	for rank := range t.size {
		first := header + rank*span
		if t.way == 1 {
			for i, at := range inFile[rank] {
				inFile[rank][i] = at*t.size + rank
			}
			first, file[rank] = header, mpi.Indexed(inFile[rank])
		}
		offsets[rank] = int64(first) * strconv.IntSize / 8
		move(model[first:], inFile[rank], t.data(span, rank), inMemory[rank])
	}
	whole, part, next := make([]int, len(model)), make([]int, span), (t.rank+1)%t.size
	err = errors.Join(err, mpi.Barrier(t.c), mpi.WriteView(f, t.data(span, t.rank), memory[t.rank], file[t.rank], offsets[t.rank]),
		mpi.ReadView(f, part, memory[t.rank], file[next], offsets[next]))
	_, readErr := mpi.ReadAt(f, whole, 0)
	return errors.Join(err, readErr, f.Close(), same("the file", whole, model),
		same("what was read", part, move(make([]int, span), inMemory[t.rank], t.data(span, next), inMemory[next])))
}

// share has one rank free the memory before the others read it.
func (t *trier) share() error {
	root, early, want := t.IntN(t.size), t.IntN(t.size), t.data(1+t.length)
	got, err := mpi.Share(t.c, len(want), root, func(buf []int) error {
		zeroed := same("new memory", buf, make([]int, len(want)))
		copy(buf, want)
		return zeroed
	})
	if errors.Is(err, mpi.ErrNoMemory) {
		return errNotTried
	} else if err != nil {
		return err
	}
	if t.rank == early {
		return errors.Join(same("the memory", got, want), mpi.Free(t.c, got), mpi.Barrier(t.c))
	}
	return errors.Join(mpi.Barrier(t.c), same("the memory", got, want), mpi.Free(t.c, got))
}
