package store_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/internal/store/storetest"
)

// This file builds files from docs/checkpoint-format.md alone.

func u16(n int) []byte    { return binary.LittleEndian.AppendUint16(nil, uint16(n)) }
func u32(n uint32) []byte { return binary.LittleEndian.AppendUint32(nil, n) }
func u64(n uint64) []byte { return binary.LittleEndian.AppendUint64(nil, n) }

func crc(parts ...[]byte) []byte {
	return u32(crc32.Checksum(slices.Concat(parts...), crc32.MakeTable(crc32.Castagnoli)))
}

func preamble(magic string, version uint32) []byte {
	return slices.Concat([]byte(magic), u32(version), crc([]byte(magic), u32(version)))
}

func identity(g store.Generation) []byte {
	return slices.Concat(u64(g.Run), u64(g.Number), u32(uint32(g.Ranks)))
}

// A format is a version.
type format uint32

const current format = 2

var formats = []format{1, current}

func (f format) entry(s store.Section, size uint64) []byte {
	start := slices.Concat([]byte{byte(s.Kind), byte(s.Scope)}, u16(len(s.Name)), u16(len(s.Type)), u64(s.Shape), u64(size))
	if f == 1 {
		return slices.Concat(start, crc(s.Data), []byte(s.Name+s.Type))
	}
	entry := slices.Concat(start, u32(uint32(len(s.Dtype))), u64(s.Count), []byte(s.Name+s.Type+s.Dtype))
	for piece := range slices.Chunk(s.Data, 1<<20) {
		entry = append(entry, crc(piece)...)
	}
	return entry
}

func (f format) parts(sections []store.Section) (data, index []byte) {
	for _, s := range sections {
		data = append(data, s.Data...)
		index = append(index, f.entry(s, uint64(len(s.Data)))...)
	}
	return data, index
}

var sample = store.Generation{Run: 0x0102030405060708, Number: 3, Ranks: ranks}

// rankFile builds rank 1's file of sample, with right checksums over any lie.
func (f format) rankFile(count uint32, dataSize, indexSize uint64, data, index []byte) []byte {
	fields := slices.Concat(identity(sample), u32(1), u32(count), u64(dataSize), u64(indexSize))
	return slices.Concat(preamble("SHMRUNRK", uint32(f)), fields, crc(fields), data, index, crc(fields, index))
}

func (f format) framed(count uint32, data, index []byte) []byte {
	return f.rankFile(count, uint64(len(data)), uint64(len(index)), data, index)
}

func (f format) file(sections []store.Section) []byte {
	data, index := f.parts(sections)
	return f.framed(uint32(len(sections)), data, index)
}

// large has a section with all that format 2 adds, and three checksums.
var large = append(state(3, 1), store.Section{
	Label: store.Label{Kind: store.Raw, Scope: store.List, Name: "list", Dtype: "'<u2'", Count: 1<<20 + 1},
	Data:  bytes.Repeat([]byte{1, 2}, 1<<20+1),
})

// inMemory returns a directory whose generation 3 has only the named file.
func inMemory(t testing.TB, name string, b []byte) store.Dir {
	mem := storetest.NewMem()
	d := at(t, "/", mem)
	check(t, mem.Mkdir(file(d, 3, "")))
	f, err := mem.OpenFile(file(d, 3, name), os.O_WRONLY|os.O_CREATE)
	check(t, err)
	_, err = f.Write(b)
	check(t, errors.Join(err, f.Close()))
	return d
}

// decode reads b as rank 1's file of sample both ways, which must agree.
func decode(t testing.TB, b []byte) ([]store.Section, error) {
	t.Helper()
	d := inMemory(t, "rank-1.shmrun", b)
	r, err := d.Open(sample, 1)
	if err == nil {
		err = errors.Join(r.Verify(), r.Close())
	}
	sections, loadErr := load(d, sample, 1)
	if (err == nil) != (loadErr == nil) || errors.Is(err, store.ErrDamaged) != errors.Is(loadErr, store.ErrDamaged) {
		t.Fatalf("verifying gave %v, but reading gave %v", err, loadErr)
	}
	return sections, err
}

func TestBytesAreAsDocumented(t *testing.T) {
	d := tempDir(t)
	check(t, d.Write(sample, 1, large))
	if !bytes.Equal(read(t, file(d, 3, "rank-1.shmrun")), current.file(large)) {
		t.Error("the rank file is not as documented")
	}

	g := run(t, d, 1)
	s, err := d.Survey(store.Choice{})
	check(t, err)
	when := s.Committed[0].Time
	if time.Since(when).Abs() > time.Hour {
		t.Errorf("committed at %v", when)
	}
	fields := slices.Concat(identity(g), u64(uint64(when.UnixNano())))
	want := slices.Concat(preamble("SHMRUNMF", 2), fields, crc(fields))
	if got := read(t, file(d, g.Number, "manifest.shmrun")); !bytes.Equal(got, want) {
		t.Errorf("the manifest is\n%x, want\n%x", got, want)
	}

	kinds := []store.Kind{store.Required, store.Raw, store.Encoded, store.Message, store.Communicator, store.Selection}
	scopes := []store.Scope{store.PerRank, store.Replicated, store.Distributed, store.List}
	if !slices.Equal(kinds, []store.Kind{1, 2, 3, 4, 5, 6}) || !slices.Equal(scopes, []store.Scope{0, 1, 2, 3}) {
		t.Errorf("the kinds are numbered %v, and the scopes %d", kinds, scopes)
	}
}

func TestNamesAreAsDocumented(t *testing.T) {
	d := tempDir(t)
	check(t, d.Write(run(t, d, 1).Next(), 1, nil))
	check(t, d.Finish(store.Lineage{}))
	for path, want := range map[string][]string{
		d.Path():       {"finished-00000002.shmrun", "gen-00000001", "gen-00000002", "lock.shmrun"},
		file(d, 1, ""): {"manifest.shmrun", "rank-0.shmrun", "rank-1.shmrun"},
		file(d, 2, ""): {"pending.shmrun", "rank-1.shmrun"},
	} {
		if got := names(t, store.OS{}, path); !slices.Equal(got, want) {
			t.Errorf("%s holds %v, want %v", path, got, want)
		}
	}
}

// mutations returns b cut at every length, with each bit flipped, and made longer.
func mutations(b []byte) [][]byte {
	all := [][]byte{append(slices.Clone(b), 0)}
	for i := range b {
		all = append(all, b[:i])
		for bit := range 8 {
			m := slices.Clone(b)
			m[i] ^= 1 << bit
			all = append(all, m)
		}
	}
	return all
}

func TestEveryCutAndFlipIsDamage(t *testing.T) {
	for _, f := range formats {
		_, err := decode(t, f.file(state(3, 1)))
		check(t, err)
		for _, b := range mutations(f.file(state(3, 1))) {
			_, err := decode(t, b)
			wantErr(t, err, store.ErrDamaged)
		}
	}

	fields := slices.Concat(identity(sample), u64(0))
	manifest := slices.Concat(preamble("SHMRUNMF", 1), fields, crc(fields))
	_, err := inMemory(t, "manifest.shmrun", manifest).Survey(store.Choice{})
	check(t, err)
	for _, b := range mutations(manifest) {
		_, err := inMemory(t, "manifest.shmrun", b).Survey(store.Choice{})
		wantErr(t, err, store.ErrDamaged)
	}
}

func TestFalseLengthsUnderRightChecksums(t *testing.T) {
	s := store.Section{Label: store.Label{Kind: store.Raw, Name: "x"}, Data: []byte("data")}
	for _, f := range formats {
		good := f.entry(s, 4)
		for name, b := range map[string][]byte{
			"huge count":         f.framed(1<<32-1, s.Data, good),
			"count beyond index": f.framed(store.MaxSections, s.Data, good),
			"low count":          f.framed(0, s.Data, good),
			"huge section":       f.framed(1, s.Data, f.entry(s, 1<<50)),
			"negative section":   f.framed(1, s.Data, f.entry(s, 1<<63)),
			"spare data":         f.framed(1, []byte("data."), good),
			"name beyond index":  f.framed(1, s.Data, slices.Concat(good[:2], u16(1<<16-1), good[4:])),
			"unknown kind":       f.framed(1, s.Data, slices.Concat(u16(7), good[2:])),
			"unknown scope":      f.framed(1, s.Data, slices.Concat([]byte{2, 4}, good[2:])),
			"huge dtype":         f.framed(1, s.Data, slices.Concat(good[:22], u32(1<<31), good[26:])),
			"sizes that wrap":    f.rankFile(1, 1<<63+4, 1<<63+uint64(len(good)), s.Data, good),
			"version 0":          slices.Concat(preamble("SHMRUNRK", 0), f.file(nil)[16:]),
		} {
			if _, err := decode(t, b); !errors.Is(err, store.ErrDamaged) {
				t.Errorf("format %d, %s: got %v, want damage", f, name, err)
			}
		}
	}
}

func TestExactlyOneShareHasEachPiece(t *testing.T) {
	for _, f := range formats {
		sections := slices.Clone(large)
		sections[3].Scope = store.PerRank
		whole := f.file(sections)
		for _, at := range []int{64, 100, 1<<20 + 100, 2<<20 + 70} {
			b := slices.Clone(whole)
			b[at]++
			r, err := inMemory(t, "rank-1.shmrun", b).Open(sample, 1)
			check(t, err)
			for shares := 1; shares < 8; shares++ {
				found := 0
				for share := range shares {
					if err := r.VerifyShare(share, shares); err != nil {
						wantErr(t, err, store.ErrDamaged)
						found++
					}
				}
				if found != 1 {
					t.Errorf("in format %d, %d of %d shares found the damage at byte %d", f, found, shares, at)
				}
			}
		}
	}
}

func TestFilesCannotBeMixed(t *testing.T) {
	other := tempDir(t)
	run(t, other, 2)
	d := tempDir(t)
	g := run(t, d, 2)
	path := file(d, 2, "rank-1.shmrun")
	mine, foreign := read(t, path), read(t, file(other, 2, "rank-1.shmrun"))
	for name, b := range map[string][]byte{
		"another rank":       read(t, file(d, 2, "rank-0.shmrun")),
		"another generation": read(t, file(d, 1, "rank-1.shmrun")),
		"another job":        foreign,
		"another job's body": slices.Concat(mine[:64], foreign[64:]),
	} {
		write(t, path, b)
		if err := d.Verify(g); !errors.Is(err, store.ErrDamaged) {
			t.Errorf("%s: got %v, want damage", name, err)
		}
	}
	write(t, path, mine)
	wantResume(t, d, 2)
	write(t, file(d, 2, "manifest.shmrun"), read(t, file(d, 1, "manifest.shmrun")))
	s, err := d.Survey(store.Choice{})
	check(t, err)
	wantErr(t, s.Committed[0].Err, store.ErrDamaged)
}

func TestNewerVersionIsRefusedAsSuch(t *testing.T) {
	_, err := decode(t, preamble("SHMRUNRK", 3))
	wantErr(t, err, store.ErrVersion)

	d := tempDir(t)
	run(t, d, 2)
	write(t, file(d, 2, "manifest.shmrun"), preamble("SHMRUNMF", 3))
	wantRefusal(t, d, store.ErrVersion)
}

// FuzzReader feeds the reader raw bytes, and also the same bytes as an index
// under right checksums, which random changes would never get past.
func FuzzReader(f *testing.F) {
	for _, format := range formats {
		data, index := format.parts(state(3, 1))
		f.Add(format.file(state(3, 1)), []byte{}, uint32(0))
		f.Add(index, data, uint32(3))
	}
	f.Add(preamble("SHMRUNMF", 1), []byte{}, uint32(0))
	f.Fuzz(func(t *testing.T, b, data []byte, count uint32) {
		for _, b := range [][]byte{b, format(1).framed(count, data, b), current.framed(count, data, b)} {
			sections, err := decode(t, b)
			if err != nil {
				if !errors.Is(err, store.ErrDamaged) && !errors.Is(err, store.ErrVersion) {
					t.Fatalf("unclassified error: %v", err)
				}
				continue
			}
			if again := format(b[8]).file(sections); !bytes.Equal(again, b) {
				t.Fatalf("accepted %x, which encodes as %x", b, again)
			}
		}
		if s, err := inMemory(t, "manifest.shmrun", b).Survey(store.Choice{}); err == nil && len(s.Committed) != 1 {
			t.Fatalf("manifest %x looks like a fresh start", b)
		}
	})
}
