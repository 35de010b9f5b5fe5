// Relay runs package relay as a job, for the tests that need the real launcher.
// Rank 0 prints its result, and each rank says when it has started.
package main

import (
	"flag"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/ckpt/internal/relay"
	"github.com/shmrun/shmrun/mpi"
)

func main() {
	steps := flag.Int("steps", 100, "number of steps")
	hold := flag.String("hold", "", "crawl while this `file` exists")
	stall := flag.Bool("stall", false, "never reach a Point")
	slowSave := flag.Duration("slow-save", 0, "time that the first checkpoint takes")
	exit := flag.Int("exit", 0, "code to exit with after the job")
	catch := flag.Bool("catch", false, "report each SIGTERM, and go on")
	late := flag.Bool("late", false, "have rank 2 never reach Open")
	flag.Parse()

	if *catch {
		terms := make(chan os.Signal, 2)
		signal.Notify(terms, syscall.SIGTERM)
		go func() {
			for range terms {
				fmt.Println("caught SIGTERM")
			}
		}()
	}

	var first sync.Once
	job := relay.Job{Steps: *steps, Large: 100 << 10, AtStep: func(cp *ckpt.Checkpointer, rank, step int) error {
		first.Do(func() {
			cp.BeforeSave(func() error {
				if *slowSave > 0 {
					fmt.Println("saving")
					time.Sleep(*slowSave)
					*slowSave = 0
				}
				return nil
			})
			fmt.Printf("rank %d is process %d at step %d\n", rank, os.Getpid(), step)
		})
		if *stall {
			time.Sleep(time.Hour)
		}
		if _, err := os.Stat(*hold); err == nil {
			time.Sleep(20 * time.Millisecond)
		}
		return nil
	}}
	mpi.Main(func(world *mpi.Comm) error {
		if *late && world.Rank() == 2 {
			fmt.Println("late")
			time.Sleep(time.Hour)
		}
		result, err := job.Run(world)
		if err == nil && world.Rank() == 0 {
			fmt.Println("result", result)
		}
		return err
	})
	os.Exit(*exit)
}
