package ring

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"testing"
	"time"

	"github.com/shmrun/shmrun/internal/base/host"
	"github.com/shmrun/shmrun/internal/base/overlay"
	"github.com/shmrun/shmrun/shm"
)

const (
	patience = 2 * time.Minute
	roleEnv  = "RING_TEST_ROLE"
)

// roles are the other sides of the tests that share memory. Each runs as a
// goroutine over the Go heap, where the race detector watches, and as a process.
var roles = map[string]func(ctx context.Context, mem []byte) error{
	"echo":   echo,
	"borrow": borrow,
}

func TestMain(m *testing.M) {
	role := roles[os.Getenv(roleEnv)]
	if role == nil {
		os.Exit(m.Run())
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	segment, err := shm.Attach(os.NewFile(3, "segment"))
	if err == nil {
		err = role(ctx, segment.Bytes())
	}
	if cancel(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// A stage is shared memory and a way to start others on it.
type stage struct {
	ctx   context.Context // ends when one of them fails or patience runs out
	mem   []byte
	start func(role string) (wait func())
}

// onBothStages runs test with goroutines and then with processes.
func onBothStages(t *testing.T, size int, test func(*testing.T, stage)) {
	run := func(t *testing.T, mem []byte, play func(context.Context, string) error) {
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		test(t, stage{ctx, mem, func(role string) func() {
			done := make(chan struct{})
			go func() {
				defer close(done)
				if err := play(ctx, role); err != nil {
					t.Errorf("%s: %v", role, err)
					cancel()
				}
			}()
			wait := func() { <-done }
			t.Cleanup(wait)
			return wait
		}})
	}
	t.Run("goroutines", func(t *testing.T) {
		mem := overlay.Make(size)
		run(t, mem, func(ctx context.Context, role string) error { return roles[role](ctx, mem) })
	})
	t.Run("processes", func(t *testing.T) {
		segment := must(shm.Create("test", size))
		t.Cleanup(func() { _ = segment.Close() })
		run(t, segment.Bytes(), func(ctx context.Context, role string) error {
			child := exec.CommandContext(ctx, os.Args[0])
			child.Env = append(os.Environ(), roleEnv+"="+role, "GORACE=atexit_sleep_ms=0")
			child.ExtraFiles, child.Stderr = []*os.File{segment.File()}, os.Stderr
			return child.Run()
		})
	})
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// pause lets the other side run, which may share this CPU.
func pause(ctx context.Context) error {
	runtime.Gosched()
	host.Yield()
	return ctx.Err()
}

// ringAt returns the ends of an empty ring whose positions start at pos.
func ringAt(mem []byte, pos uint64) (*Producer, *Consumer) {
	p, c := producerAt(mem, pos), consumerAt(mem, pos)
	p.control.released.Store(pos)
	return p, c
}

func producerAt(mem []byte, pos uint64) *Producer {
	p := must(NewProducer(mem))
	p.pos, p.released, p.suspect = pos, pos, pos
	return p
}

func consumerAt(mem []byte, pos uint64) *Consumer {
	c := must(NewConsumer(mem))
	c.pos, c.released = pos, pos
	return c
}

// forge returns the most misleading payload of n bytes for a record at pos:
// wherever a header could go, it holds the one that is due there after so many
// laps. The other bytes depend on the position.
func forge(pos uint64, n int, capacity, laps uint64) []byte {
	payload := make([]byte, n+headerBytes)
	for i := range payload {
		payload[i] = byte(pos/line) + byte(i)
	}
	for off := line - headerBytes; off < n; off += line {
		due := pos + headerBytes + uint64(off) + laps*capacity
		binary.NativeEndian.PutUint64(payload[off:], stamp(due)<<stampShift)
	}
	return payload[:n]
}

// guarded returns n bytes with a fence on each side, and a test of the fences.
func guarded(t *testing.T, n int) (mem []byte, checkFences func()) {
	fence := bytes.Repeat([]byte{0xa5}, 4*line)
	all := overlay.Make(n + 2*len(fence))
	copy(all, fence)
	copy(all[len(fence)+n:], fence)
	return all[len(fence):][:n], func() {
		t.Helper()
		if !bytes.HasPrefix(all, fence) || !bytes.HasSuffix(all, fence) {
			t.Fatal("memory outside the given bytes was written")
		}
	}
}
