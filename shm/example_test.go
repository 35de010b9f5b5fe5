//go:build linux

package shm_test

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/shmrun/shmrun/shm"
)

// A mailbox holds no pointers, since each process maps it at its own address.
type mailbox struct {
	length atomic.Uint32 // stored last; zero until then
	text   [60]byte
}

func mailboxIn(segment *shm.Segment) *mailbox {
	return (*mailbox)(unsafe.Pointer(&segment.Bytes()[0]))
}

// A parent sleeps until its child has filled a mailbox. The program starts
// itself again as the child, which inherits the segment as descriptor 3.
func Example() {
	segment, err := shm.Create("mailbox", int(unsafe.Sizeof(mailbox{})))
	check(err)
	child := exec.Command(os.Args[0])
	child.Env = append(os.Environ(), "MAILBOX_CHILD=1")
	child.ExtraFiles = []*os.File{segment.File()}
	check(child.Start())
	go func() { check(child.Wait()) }() // a child that dies wakes nobody

	box := mailboxIn(segment)
	for box.length.Load() == 0 {
		shm.Sleep(&box.length, 0, time.Second)
	}
	fmt.Printf("%s\n", box.text[:box.length.Load()])
	check(segment.Close())
	// Output: hello from the child
}

func init() {
	if os.Getenv("MAILBOX_CHILD") == "" {
		return
	}
	segment, err := shm.Attach(os.NewFile(3, "mailbox"))
	check(err)
	box := mailboxIn(segment)
	box.length.Store(uint32(copy(box.text[:], "hello from the child")))
	shm.Wake(&box.length)
	os.Exit(0)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
