package store

import "fmt"

// A Kind says what a section holds. The numbers are part of the format. This
// package treats all kinds alike.
type Kind uint8

// The kinds of section.
const (
	Required     Kind = 1 // a value that a resumed job must match
	Raw          Kind = 2 // pointer-free memory, as it is
	Encoded      Kind = 3 // a value that went through a codec
	Message      Kind = 4 // a message in flight
	Communicator Kind = 5 // what identifies a communicator
	Selection    Kind = 6 // where the next section's elements lie in a distributed array
)

// A Scope says how a value is shared among the ranks. The numbers are part of the format.
type Scope uint8

// The scopes. Format 1 has only the first.
const (
	PerRank     Scope = 0
	Replicated  Scope = 1 // the same on every rank, and in rank 0's file alone
	Distributed Scope = 2 // a part of one array
	List        Scope = 3 // a part of one list, which is joined in the order of the ranks
)

func (s Scope) String() string {
	return [...]string{"per-rank value", "replicated value", "distributed array", "list"}[s]
}

// A Label describes a section. Its fields come back exactly as they were written.
type Label struct {
	Kind  Kind
	Scope Scope
	Name  string // any bytes, so it can hold a message's envelope; need not be unique
	Type  string // for people to read in errors
	Shape uint64 // for programs to compare
	Dtype string // the fields of a raw section's elements; empty in format 1
	Count uint64 // of a raw section's or a list's elements; zero in format 1
}

func (l Label) known() bool { return Required <= l.Kind && l.Kind <= Selection && l.Scope <= List }

func (l Label) check() error {
	switch {
	case !l.known():
		return fmt.Errorf("section %.64q has unknown kind %d or scope %d", l.Name, l.Kind, l.Scope)
	case len(l.Dtype) > MaxDtype:
		return fmt.Errorf("the fields of section %.64q take %d bytes to describe; the limit is %d", l.Name, len(l.Dtype), MaxDtype)
	case len(l.Name) > MaxName:
		return fmt.Errorf("section %.64q has a name of %d bytes; the limit is %d", l.Name, len(l.Name), MaxName)
	case len(l.Type) > MaxName:
		return fmt.Errorf("section %.64q has a type name of %d bytes; the limit is %d", l.Name, len(l.Type), MaxName)
	}
	return nil
}

// A Section is labelled bytes, to be written.
type Section struct {
	Label
	Data []byte
}

// An Entry is a section in a file, to be read with [Reader.Read].
type Entry struct {
	Label
	Size int64 // of the data; together, a file's entries never exceed the file

	off   int64
	piece int64  // how many bytes each checksum covers
	sums  string // the checksums, as the file has them
}

// pieces yields the start and the size of each piece of the data that has a checksum.
func (e Entry) pieces(yield func(start, size int64) bool) {
	for i := range int64(len(e.sums) / sumSize) {
		if start := i * e.piece; !yield(start, min(e.piece, e.Size-start)) {
			return
		}
	}
}

// checkSum checks the checksum of the piece at start.
func (e Entry) checkSum(start int64, sum uint32) error {
	if sum != le.Uint32([]byte(e.sums[start/e.piece*sumSize:][:sumSize])) {
		return damaged("wrong checksum for section %.64q", e.Name)
	}
	return nil
}
