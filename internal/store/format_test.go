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

func entry(s store.Section, size uint64) []byte {
	return slices.Concat(u16(int(s.Kind)), u16(len(s.Name)), u16(len(s.Type)),
		u64(s.Shape), u64(size), crc(s.Data), []byte(s.Name), []byte(s.Type))
}

func parts(sections []store.Section) (data, index []byte) {
	for _, s := range sections {
		data = append(data, s.Data...)
		index = append(index, entry(s, uint64(len(s.Data)))...)
	}
	return data, index
}

var sample = store.Generation{Run: 0x0102030405060708, Number: 3, Ranks: ranks}

// rankFile builds rank 1's file of sample, with right checksums over any lie.
func rankFile(count uint32, dataSize, indexSize uint64, data, index []byte) []byte {
	fields := slices.Concat(identity(sample), u32(1), u32(count), u64(dataSize), u64(indexSize))
	return slices.Concat(preamble("SHMRUNRK", 1), fields, crc(fields), data, index, crc(fields, index))
}

func framed(count uint32, data, index []byte) []byte {
	return rankFile(count, uint64(len(data)), uint64(len(index)), data, index)
}

func sampleFile() []byte {
	data, index := parts(state(3, 1))
	return framed(3, data, index)
}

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
	check(t, d.Write(sample, 1, state(3, 1)))
	if got := read(t, file(d, 3, "rank-1.shmrun")); !bytes.Equal(got, sampleFile()) {
		t.Errorf("the rank file is\n%x, want\n%x", got, sampleFile())
	}

	g := run(t, d, 1)
	s, err := d.Survey()
	check(t, err)
	when := s.Committed[0].Time
	if time.Since(when).Abs() > time.Hour {
		t.Errorf("committed at %v", when)
	}
	fields := slices.Concat(identity(g), u64(uint64(when.UnixNano())))
	want := slices.Concat(preamble("SHMRUNMF", 1), fields, crc(fields))
	if got := read(t, file(d, g.Number, "manifest.shmrun")); !bytes.Equal(got, want) {
		t.Errorf("the manifest is\n%x, want\n%x", got, want)
	}

	kinds := []store.Kind{store.Required, store.Raw, store.Encoded, store.Message, store.Communicator}
	if !slices.Equal(kinds, []store.Kind{1, 2, 3, 4, 5}) {
		t.Errorf("the kinds are numbered %v", kinds)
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
	_, err := decode(t, sampleFile())
	check(t, err)
	for _, b := range mutations(sampleFile()) {
		_, err := decode(t, b)
		wantErr(t, err, store.ErrDamaged)
	}

	fields := slices.Concat(identity(sample), u64(0))
	manifest := slices.Concat(preamble("SHMRUNMF", 1), fields, crc(fields))
	_, err = inMemory(t, "manifest.shmrun", manifest).Survey()
	check(t, err)
	for _, b := range mutations(manifest) {
		_, err := inMemory(t, "manifest.shmrun", b).Survey()
		wantErr(t, err, store.ErrDamaged)
	}
}

func TestFalseLengthsUnderRightChecksums(t *testing.T) {
	s := store.Section{Label: store.Label{Kind: store.Raw, Name: "x"}, Data: []byte("data")}
	good := entry(s, 4)
	for name, b := range map[string][]byte{
		"huge count":         framed(1<<32-1, s.Data, good),
		"count beyond index": framed(store.MaxSections, s.Data, good),
		"low count":          framed(0, s.Data, good),
		"huge section":       framed(1, s.Data, entry(s, 1<<50)),
		"negative section":   framed(1, s.Data, entry(s, 1<<63)),
		"spare data":         framed(1, []byte("data."), good),
		"name beyond index":  framed(1, s.Data, slices.Concat(good[:2], u16(1<<16-1), good[4:])),
		"unknown kind":       framed(1, s.Data, slices.Concat(u16(6), good[2:])),
		"sizes that wrap":    rankFile(1, 1<<63+4, 1<<63+uint64(len(good)), s.Data, good),
		"version 0":          slices.Concat(preamble("SHMRUNRK", 0), sampleFile()[16:]),
	} {
		if _, err := decode(t, b); !errors.Is(err, store.ErrDamaged) {
			t.Errorf("%s: got %v, want damage", name, err)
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
	s, err := d.Survey()
	check(t, err)
	wantErr(t, s.Committed[0].Err, store.ErrDamaged)
}

func TestNewerVersionIsRefusedAsSuch(t *testing.T) {
	_, err := decode(t, preamble("SHMRUNRK", 2))
	wantErr(t, err, store.ErrVersion)

	d := tempDir(t)
	run(t, d, 2)
	write(t, file(d, 2, "manifest.shmrun"), preamble("SHMRUNMF", 2))
	wantRefusal(t, d, store.ErrVersion)
}

// FuzzReader feeds the reader raw bytes, and also the same bytes as an index
// under right checksums, which random changes would never get past.
func FuzzReader(f *testing.F) {
	data, index := parts(state(3, 1))
	f.Add(sampleFile(), []byte{}, uint32(0))
	f.Add(index, data, uint32(3))
	f.Add(preamble("SHMRUNMF", 1), []byte{}, uint32(0))
	f.Fuzz(func(t *testing.T, b, data []byte, count uint32) {
		for _, b := range [][]byte{b, framed(count, data, b)} {
			sections, err := decode(t, b)
			if err != nil {
				if !errors.Is(err, store.ErrDamaged) && !errors.Is(err, store.ErrVersion) {
					t.Fatalf("unclassified error: %v", err)
				}
				continue
			}
			data, index := parts(sections)
			if again := framed(uint32(len(sections)), data, index); !bytes.Equal(again, b) {
				t.Fatalf("accepted %x, which encodes as %x", b, again)
			}
		}
		if s, err := inMemory(t, "manifest.shmrun", b).Survey(); err == nil && len(s.Committed) != 1 {
			t.Fatalf("manifest %x looks like a fresh start", b)
		}
	})
}
