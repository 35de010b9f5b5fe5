package ring_test

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"

	"github.com/shmrun/shmrun/ring"
	"github.com/shmrun/shmrun/shm"
)

const (
	labelWord = iota
	labelEnd
)

// A ring between two processes. The program starts itself again as the
// producer, which inherits the segment as descriptor 3.
func Example() {
	segment, err := shm.Create("words", ring.Size(4096))
	check(err)
	consumer, err := ring.NewConsumer(segment.Bytes())
	check(err)

	child := exec.Command(os.Args[0])
	child.Env = append(os.Environ(), "WORDS_PRODUCER=1")
	child.ExtraFiles = []*os.File{segment.File()}
	check(child.Start())
	go func() { check(child.Wait()) }() // a ring cannot tell that its producer has died

	for {
		record, label, err := consumer.Peek()
		check(err)
		if record == nil {
			runtime.Gosched() // or sleep: see shm.Sleep
			continue
		}
		if label == labelEnd {
			break
		}
		fmt.Printf("%s\n", record)
		consumer.Release()
	}
	check(segment.Close())
	// Output:
	// from
	// another
	// process
}

func init() {
	if os.Getenv("WORDS_PRODUCER") == "" {
		return
	}
	segment, err := shm.Attach(os.NewFile(3, "words"))
	check(err)
	producer, err := ring.NewProducer(segment.Bytes())
	check(err)
	for _, word := range []string{"from", "another", "process"} {
		send(producer, labelWord, word)
	}
	send(producer, labelEnd, "")
	os.Exit(0)
}

func send(producer *ring.Producer, label uint8, text string) {
	record := producer.Reserve(len(text))
	for ; record == nil; record = producer.Reserve(len(text)) {
		check(producer.Err())
		runtime.Gosched()
	}
	copy(record, text)
	producer.Commit(label)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
