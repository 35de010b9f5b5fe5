package saved

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/internal/store/storetest"
)

const ranks = 3

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A writer is a job that keeps one checkpoint, in which every rank has one section.
type writer struct {
	*testing.T
	disk    *storetest.Mem
	dir     store.Dir
	owner   *store.Owner
	next    store.Generation
	section store.Section
}

func newWriter(t *testing.T) *writer {
	w := &writer{T: t, disk: storetest.NewMem()}
	label, err := LabelOf("a", reflect.TypeFor[[]byte]())
	must(t, err)
	label.Count = 1
	w.section = store.Section{Label: label, Data: []byte{42}}
	w.dir, err = store.At("/saved", w.disk)
	must(t, err)
	w.owner, err = w.dir.Lock()
	must(t, err)
	w.next = w.owner.First(ranks)
	return w
}

func (w *writer) save() {
	for rank := range ranks {
		must(w.T, w.dir.Write(w.next, rank, []store.Section{w.section}))
	}
	must(w.T, cmp.Or(w.owner.Commit(w.next), w.owner.Prune(1)))
	w.next = w.next.Next()
}

// loadBeside loads a checkpoint, while the job takes another before each file operation that due picks.
func (w *writer) loadBeside(due func(storetest.Op) bool) *Checkpoint {
	w.Helper()
	w.save()
	dir, err := store.At("/saved", storetest.Hook(w.disk, func(op storetest.Op) error {
		if w.next.Number > 100 {
			w.Fatal("the job has outrun the reader")
		}
		if due(op) {
			w.save()
		}
		return nil
	}))
	must(w.T, err)
	c, err := load(dir, 0)
	must(w.T, err)
	return c
}

func wantEveryRank(t *testing.T, c *Checkpoint) {
	t.Helper()
	for rank := range ranks {
		var got []byte
		if err := c.ReadInto(rank, "a", reflect.ValueOf(&got).Elem()); err != nil || !bytes.Equal(got, []byte{42}) {
			t.Errorf("rank %d has %v and %v", rank, got, err)
		}
	}
}

func TestLoadOutlastsAPruningAtAnyMoment(t *testing.T) {
	for k, ops := 1, 1; ops >= k-1; k++ {
		ops = 0
		wantEveryRank(t, newWriter(t).loadBeside(func(storetest.Op) bool {
			ops++
			return ops == k
		}))
	}
}

func TestLoadKeepsUpWithAJobThatSavesFasterThanItVerifies(t *testing.T) {
	read := map[string]bool{} // a file's first read is of its header
	wantEveryRank(t, newWriter(t).loadBeside(func(op storetest.Op) bool {
		if op.Name != "read" || !strings.Contains(op.Path, "rank-") {
			return false
		}
		again := read[op.Path]
		read[op.Path] = true
		return again
	}))
}

func TestAskingForARankThatIsNotThereClosesNoFile(t *testing.T) {
	w := newWriter(t)
	c := w.loadBeside(func(storetest.Op) bool { return false })
	w.save()
	if _, err := c.Sections(ranks); err == nil {
		t.Error("there is one rank too many")
	}
	wantEveryRank(t, c)
}

func TestAListWithNoDtypeIsNotExported(t *testing.T) {
	w := newWriter(t)
	w.section.Scope, w.section.Dtype = store.List, ""
	write, err := w.loadBeside(func(storetest.Op) bool { return false }).NPY(0, "a")
	if err == nil {
		err = write(io.Discard)
	}
	if !errors.Is(err, store.ErrDamaged) {
		t.Errorf("got %v, want damage", err)
	}
}

func TestAListLargerThanASlabIsExportedWhole(t *testing.T) {
	w := newWriter(t)
	data := bytes.Repeat([]byte("1234567"), slabSize/ranks/7+1)
	w.section.Scope, w.section.Data, w.section.Count = store.List, data, uint64(len(data))
	write, err := w.loadBeside(func(storetest.Op) bool { return false }).NPY(0, "a")
	must(t, err)
	var file bytes.Buffer
	must(t, write(&file))
	if _, got, _ := bytes.Cut(file.Bytes(), []byte("\n")); !bytes.Equal(got, bytes.Repeat(data, ranks)) {
		t.Errorf("the %d bytes after the header are not the list", len(got))
	}
}
