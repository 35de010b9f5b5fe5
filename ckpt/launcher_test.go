//go:build linux

package ckpt_test

import (
	"bytes"
	"cmp"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/shmrun/shmrun/ckpt/internal/relay"
)

var killSeed = flag.Uint64("kill-seed", 1, "seed for the random kills")

// A shell runs the real launcher, and testdata/relay, in a directory of its own.
type shell struct {
	*testing.T
	bin, dir string
}

// A command is a run of the launcher.
type command struct {
	shell
	*exec.Cmd
	log  string
	done chan struct{}
}

func (sh shell) start(line string) *command {
	sh.Helper()
	log, err := os.CreateTemp(sh.dir, "log")
	must(sh, err)
	ctx, cancel := context.WithTimeout(sh.Context(), patience)
	args := strings.Fields(strings.ReplaceAll(line, "relay", sh.bin+"/relay"))
	c := &command{sh, exec.CommandContext(ctx, sh.bin+"/shmrun", args...), log.Name(), make(chan struct{})}
	c.Dir, c.Stdout, c.Stderr = sh.dir, log, log
	c.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // in a terminal's foreground, INT would be a Ctrl-C
	must(sh, cmp.Or(c.Start(), log.Close()))
	go func() {
		_ = c.Wait() // ProcessState says how it ended
		cancel()
		close(c.done)
	}()
	sh.Cleanup(func() { <-c.done })
	return c
}

func (c *command) output() string {
	data, err := os.ReadFile(c.log)
	must(c.T, err)
	return string(data)
}

func (sh shell) eventually(what string, holds func() bool) {
	sh.Helper()
	for began := time.Now(); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Since(began) > patience {
			sh.Fatalf("still waiting for %s", what)
		}
	}
}

// started waits until three ranks have passed Restore, for the n-th time.
func (c *command) started(n int) *command {
	c.Helper()
	c.eventually("the ranks to start", func() bool { return strings.Count(c.output(), " is process ") >= 3*n })
	return c
}

func (c *command) signal(sig syscall.Signal) *command {
	c.Helper()
	must(c.T, c.Process.Signal(sig))
	return c
}

// exits waits for the launcher, and checks its code and what it printed.
func (c *command) exits(code int, patterns ...string) {
	c.Helper()
	<-c.done
	if got := c.ProcessState.ExitCode(); got != code {
		c.Fatalf("%v: exit code %d, want %d:\n%s", c.Args, got, code, c.output())
	}
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(c.output()) {
			c.Fatalf("%v: want %q in:\n%s", c.Args, pattern, c.output())
		}
	}
}

func (c *command) pid() string { return strconv.Itoa(c.Process.Pid) }

// ranks returns the launcher's children.
func (c *command) ranks() (ranks []*os.Process) {
	paths, err := filepath.Glob("/proc/[0-9]*")
	must(c.T, err)
	for _, path := range paths {
		if pid, _ := strconv.Atoi(filepath.Base(path)); statOf(pid)[1] == c.pid() {
			// Looking again, once we hold the process, rules out a reused number.
			if p, err := os.FindProcess(pid); err == nil && statOf(pid)[1] == c.pid() {
				ranks = append(ranks, p)
			}
		}
	}
	return ranks
}

// statOf returns a process's state and parent, which are empty once it has gone.
func statOf(pid int) (fields [2]string) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	copy(fields[:], strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])))
	return fields
}

// hold slows "relay -hold hold" until the result is called.
func (sh shell) hold() (release func()) {
	must(sh, os.WriteFile(sh.dir+"/hold", nil, 0o666))
	return func() { must(sh, os.Remove(sh.dir+"/hold")) }
}

func (sh shell) awaitCommit() {
	sh.eventually("a checkpoint", func() bool {
		manifests, err := filepath.Glob(sh.dir + "/saved/gen-*/manifest.shmrun")
		return err == nil && len(manifests) != 0
	})
}

func result(t *testing.T, steps int) string {
	return regexp.QuoteMeta("result " + unbroken(t, 3, relay.Job{Steps: steps, Large: 100 << 10}))
}

func TestLauncher(t *testing.T) {
	bin := t.TempDir()
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", bin, "../cmd/shmrun", "../examples/heat", "../examples/particles", "../examples/train", "./testdata/relay", "./testdata/diverge").CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
	for name, test := range map[string]func(shell){
		"triggers": triggers, "refusals": refusals, "grace": grace, "restarts": restarts, "heat": heat, "kills": kills,
		"everyone": termToEveryone, "wrappers": signalsToWrappers, "passed on": termPassedOn, "nan": nan, "unused": unused, "takeover": takeover,
		"killed heat": killedHeat, "killed particles": killedParticles, "train": train, "older": older, "export": export,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(shell{t, bin, t.TempDir()})
		})
	}
}

const endless = "relay -steps 1000000000 -hold hold"

func triggers(sh shell) {
	const flags = "-n 3 --ckpt-dir saved --ckpt-keep 3 --grace 1h --max-restarts 1 "
	release, began := sh.hold(), time.Now()
	job := sh.start(flags + endless).started(1).signal(syscall.SIGUSR1)
	sh.awaitCommit()
	sh.start("checkpoint "+job.pid()).exits(0, "has saved checkpoint 2")
	job.signal(syscall.SIGTERM)
	_ = job.Process.Signal(syscall.SIGTERM) // which changes nothing, and may be too late
	job.exits(75, "run the same command")

	job = sh.start(flags + endless).started(1)
	sh.start("checkpoint --stop "+job.pid()).exits(0, "has saved checkpoint 4")
	job.exits(75, "resuming from checkpoint 3 ")
	sh.start("inspect saved").exits(0, `(?s)\n4 .*whole\n3 .*whole\n2 .*whole\nThe next run resumes from generation 4`)

	release()
	steps := 1 + int(time.Since(began)/(20*time.Millisecond)) // more than it can have taken
	finite := fmt.Sprint(flags, "relay -steps ", steps)
	// A code that comes after mpi.Main has returned is no success.
	sh.start(strings.Replace(finite, "restarts 1", "restarts 0", 1) + " -exit 3").exits(3)
	sh.start(finite).exits(0, "resuming from checkpoint 4 ", result(sh.T, steps))
	sh.start(flags+"relay -steps 5").exits(0, "finished; starting afresh", "at step 0")
}

func refusals(sh shell) {
	sh.hold()
	job := sh.start("-n 3 " + endless).started(1).signal(syscall.SIGUSR1)
	sh.start("checkpoint "+job.pid()).exits(1, "no checkpoint directory")
	job.signal(syscall.SIGTERM).exits(143)

	job = sh.start("-n 3 --grace 1h --ckpt-dir saved " + endless).started(1)
	sh.start("-n 3 --ckpt-dir saved relay").exits(1, "in use by another job")
	sh.start("checkpoint " + job.pid()).exits(0)
	for _, name := range []string{"gen-00000002", "gen-00000003"} {
		must(sh, os.WriteFile(sh.dir+"/saved/"+name, nil, 0o666)) // in the way
	}
	sh.start("checkpoint --stop "+job.pid()).exits(1, "the checkpoint failed")
	job.signal(syscall.SIGTERM).exits(143, "checkpoint 2 failed", "checkpoint 3 failed", "passing on SIGTERM")

	sh.start("-n 2 --ckpt-dir saved relay").exits(1, "taken by 3 ranks, but this job has 2")
	must(sh, damages["flipped"](sh.dir+"/saved/gen-00000001/rank-1.shmrun"))
	sh.start("inspect saved").exits(1, "damaged", "will be refused")
	sh.start("-n 3 --ckpt-dir saved relay").exits(1, "is whole")
	sh.start("inspect .").exits(1, "not a checkpoint directory")
	sh.start("inspect").exits(2, "one directory")
	sh.start("checkpoint --halt").exits(2, "not a PID")
}

func grace(sh shell) {
	job := sh.start("-n 3 --ckpt-dir saved --grace 100ms relay -stall").started(1)
	job.signal(syscall.SIGTERM).exits(143, "did not reach a checkpoint")

	job = sh.start("-n 3 --ckpt-dir saved relay -stall").started(1)
	asker := sh.start("checkpoint " + job.pid())
	sh.eventually("the segment to be attached", func() bool {
		maps, _ := os.ReadFile("/proc/" + asker.pid() + "/maps")
		return bytes.Contains(maps, []byte("memfd:shmrun"))
	})
	job.signal(syscall.SIGKILL)
	asker.exits(1, "ended or restarted")

	// TERM finds a checkpoint under way, which outlasts the grace.
	sh.hold()
	job = sh.start("-n 3 --ckpt-dir other --grace 3s " + endless + " -slow-save 4s").started(1).signal(syscall.SIGUSR1)
	sh.eventually("a checkpoint", func() bool { return strings.Contains(job.output(), "saving") })
	job.signal(syscall.SIGTERM).exits(75)
}

func restarts(sh shell) {
	sh.hold()
	job := sh.start("-n 3 --ckpt-dir saved --max-restarts 1 " + endless).started(1)
	sh.start("checkpoint " + job.pid()).exits(0)
	must(sh, job.ranks()[1].Kill())
	must(sh, job.started(2).ranks()[2].Kill())
	job.exits(137, `(?s)restarting \(1 of 1\).*resuming from checkpoint 1 `)
}

func heat(sh shell) {
	line := "-n 3 --ckpt-dir saved --ckpt-every 20ms --grace 1h " + sh.bin + "/heat -size 64 -steps "
	job := sh.start(line + "1000000000")
	sh.awaitCommit()
	job.signal(syscall.SIGTERM).exits(75)
	sh.start(line+"0 -size 65").exits(1, `requires "size" to be 64`)

	job = sh.start(line + "0") // so that it shows what it has restored
	const pattern = `after (\d+) steps: checksum \w+`
	job.exits(0, "resuming", pattern)
	shown := regexp.MustCompile(pattern).FindStringSubmatch(job.output())
	sh.start(line+shown[1]).exits(0, "afresh", shown[0])
}

// kills runs jobs to their end through random kills of ranks and of the launcher.
func kills(sh shell) {
	const steps = 100
	goal := 12
	if long() {
		goal = 200
	}
	want, random := regexp.MustCompile(result(sh.T, steps)), rand.New(rand.NewPCG(*killSeed, 0))
	var ofRanks, ofLaunchers, resumed, jobs int
	for window := 100 * time.Millisecond; ofRanks+ofLaunchers < goal || resumed == 0; jobs++ {
		line := fmt.Sprintf("-n 3 --ckpt-dir saved%d --ckpt-every 2ms --max-restarts %d relay -steps %d", jobs, jobs%2, steps)
		for kills := 0; ; kills++ {
			job, began := sh.start(line), time.Now()
			var ranks []*os.Process
			select {
			case <-job.done:
			case <-time.After(time.Duration(random.Int64N(int64(window)))):
				if ranks = job.ranks(); kills < 6 {
					victims := slices.Concat([]*os.Process{job.Process, job.Process}, ranks)
					_ = victims[random.IntN(len(victims))].Kill() // it may have just ended
				}
			}
			<-job.done
			for _, rank := range ranks {
				sh.eventually("a rank to die", func() bool { state := statOf(rank.Pid)[0]; return state == "" || state == "Z" })
			}

			out, code := job.output(), job.ProcessState.ExitCode()
			ofRanks += strings.Count(out, "was killed by SIGKILL")
			resumed += strings.Count(out, "resuming from")
			if code == -1 {
				ofLaunchers++
			}
			right := len(want.FindAllString(out, -1))
			if !slices.Contains([]int{0, -1, 137}, code) || right != strings.Count(out, "result ") || code == 0 && right == 0 ||
				strings.Count(out, "ckpt: ") != strings.Count(out, "ckpt: resuming")+strings.Count(out, "ckpt: the last job") {
				sh.Fatalf("with seed %d, want %s, but %v ended with code %d:\n%s", *killSeed, want, job.Args, code, out)
			}
			if code == 0 {
				window = (window + time.Since(began)) / 2 // so that kills fall all over a run, on any machine
				break
			}
		}
	}
	sh.Logf("%d jobs came through %d kills of ranks and %d of launchers, and resumed %d times", jobs, ofRanks, ofLaunchers, resumed)
}
