package store

import "fmt"

// A Kind says what a section holds. The numbers are part of the format. This
// package treats all kinds alike.
type Kind uint16

// The kinds of section.
const (
	Required     Kind = 1 // a value that a resumed job must match
	Raw          Kind = 2 // pointer-free memory, as it is
	Encoded      Kind = 3 // a value that went through a codec
	Message      Kind = 4 // a message in flight
	Communicator Kind = 5 // what identifies a communicator
)

func (k Kind) valid() bool { return Required <= k && k <= Communicator }

// A Label describes a section. Its fields come back exactly as they were written.
type Label struct {
	Kind  Kind
	Name  string // any bytes, so it can hold a message's envelope; need not be unique
	Type  string // for people to read in errors
	Shape uint64 // for programs to compare
}

func (l Label) check() error {
	switch {
	case !l.Kind.valid():
		return fmt.Errorf("section %.64q has unknown kind %d", l.Name, l.Kind)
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

	off int64
	sum uint32
}
