package ring

import (
	"bytes"
	"encoding/binary"
	"testing"

	"github.com/shmrun/shmrun/internal/base/overlay"
)

// inside reports whether part, as far as it can be extended, lies in mem.
func inside(part, mem []byte) bool {
	off := overlay.Address(part) - overlay.Address(mem)
	return cap(part) == 0 || off < uint64(len(mem)) && uint64(cap(part)) <= uint64(len(mem))-off
}

// FuzzConsumer reads a ring whose producer wrote anything. Each pair of bytes is
// a length under the stamp that is due, which chance would not find.
func FuzzConsumer(f *testing.F) {
	f.Add(uint64(0), []byte{0, 0, 120, 0, 0, 0, 121, 0}, []byte{})
	f.Add(uint64(1<<64-line), []byte{120, 0, 255, 255}, bytes.Repeat([]byte{1, 0, 0, 0}, 160))
	f.Fuzz(func(t *testing.T, start uint64, lengths, garbage []byte) {
		mem, checkFences := guarded(t, Size(minCapacity))
		copy(mem, garbage)
		c := consumerAt(mem, start&^(line-1))
		for i := 0; i+2 <= len(lengths) && i < 2*minCapacity/line; i += 2 {
			pos := c.pos + uint64(i/2*line)
			c.header(pos).Store(stamp(pos)<<stampShift | uint64(binary.LittleEndian.Uint16(lengths[i:]))<<lengthShift)
		}
		// Each line can pass for a header on one lap only.
		for range minCapacity/line + 1 {
			record, _, err := c.Peek()
			if record == nil {
				if c.Ready() != (err != nil) {
					t.Fatalf("no record, Ready %v, error %v", c.Ready(), err)
				}
				checkFences()
				return
			}
			if err != nil || len(record) > c.maxPayload || !inside(record, c.records) {
				t.Fatalf("a record of %d bytes at %#x, error %v", len(record), overlay.Address(record), err)
			}
			c.Release()
		}
		t.Fatal("the records never end")
	})
}

// FuzzProducer writes to a ring whose consumer returns any credit. Each pair of
// bytes is a length, and how far the credit lies from the producer's position.
func FuzzProducer(f *testing.F) {
	f.Add(uint64(0), bytes.Repeat([]byte{120, 0}, 9))
	f.Add(uint64(1<<64-line), bytes.Repeat([]byte{120, 1, 0, 0x80, 57, 0xff}, 9))
	f.Fuzz(func(t *testing.T, start uint64, steps []byte) {
		mem, checkFences := guarded(t, Size(minCapacity))
		p, _ := ringAt(mem, start&^(line-1))
		for ; len(steps) >= 2; steps = steps[2:] {
			lag := -int64(int8(steps[1])) * 8
			p.control.released.Store(p.pos - uint64(lag))
			record := p.Reserve(int(steps[0]) % (p.MaxPayload() + 1))
			switch {
			case record == nil && lag < 0 && p.Err() == nil:
				t.Fatalf("credit %d bytes ahead of the records passes for a full ring", -lag)
			case record == nil:
			case !inside(record, p.records) || p.pos-p.released > minCapacity:
				t.Fatalf("lent %d bytes at %#x, at position %d with credit to %d", len(record), overlay.Address(record), p.pos, p.released)
			default:
				copy(record, bytes.Repeat([]byte{0xff}, len(record)))
				p.Commit(0)
			}
		}
		checkFences()
	})
}

// FuzzFreeList uses a list whose links a borrower overwrites. Each pair of bytes
// is an action and its operand.
func FuzzFreeList(f *testing.F) {
	const count, take, give = 4, 0, 1
	f.Add([]byte{take, 0, take, 0, give, 0, give, 0, take, 0, take, 0, take, 0})
	f.Add([]byte{take, 0, 2, 1, 3, 0xff, take, 0, take, 0, give, 0x80})
	f.Fuzz(func(t *testing.T, steps []byte) {
		mem, checkFences := guarded(t, FreeListSize(count, line))
		list, links := must(NewFreeList(mem, count, line)), overlay.Slice[link](mem, count+1)
		for ; len(steps) >= 2; steps = steps[2:] {
			var fragment []byte
			var err error
			switch action, operand := steps[0]%(count+3), int(int8(steps[1])); action {
			case take:
				fragment, _, err = list.Take()
			case give:
				if fragment, err = list.Fragment(operand); err == nil {
					list.Return(operand)
				}
			default:
				links[action-2].next.Store(uint32(operand))
			}
			if fragment != nil && (err != nil || len(fragment) != line || !inside(fragment, mem[(count+1)*line:])) {
				t.Fatalf("a fragment of %d bytes at %#x, error %v", len(fragment), overlay.Address(fragment), err)
			}
		}
		checkFences()
	})
}
