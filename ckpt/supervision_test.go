//go:build linux

package ckpt_test

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
)

// These are more cases for TestLauncher.

// joined returns the processes that have joined the job, inside any wrappers.
func (c *command) joined() (ranks []*os.Process) {
	for _, match := range regexp.MustCompile(`is process (\d+)`).FindAllStringSubmatch(c.output(), -1) {
		pid, _ := strconv.Atoi(match[1])
		p, err := os.FindProcess(pid)
		must(c.T, err)
		ranks = append(ranks, p)
	}
	return ranks
}

// send ignores processes that have ended, as the job may stop at any of its signals.
func send(sig syscall.Signal, processes ...*os.Process) {
	for _, p := range processes {
		_ = p.Signal(sig)
	}
}

func (c *command) wantCount(text string, want int) {
	c.Helper()
	if got := strings.Count(c.output(), text); got != want {
		c.Errorf("got %q %d times, want %d:\n%s", text, got, want, c.output())
	}
}

const stoppable = "-n 3 --ckpt-dir saved --grace 1h --max-restarts 1 "

func termToEveryone(sh shell) {
	sh.hold()
	for i, order := range []func(launcher *os.Process, ranks []*os.Process) []*os.Process{
		func(l *os.Process, ranks []*os.Process) []*os.Process { return append(ranks, l) },
		func(l *os.Process, ranks []*os.Process) []*os.Process { return append([]*os.Process{l}, ranks...) },
		func(_ *os.Process, ranks []*os.Process) []*os.Process { return ranks[:1] },
	} {
		for j, flags := range []string{"", " -catch"} {
			job := sh.start(stoppable + endless + flags).started(1)
			send(syscall.SIGTERM, order(job.Process, job.joined())...)
			job.exits(75)
			job.wantCount("restarting", 0)
			sh.start("inspect saved").exits(0, "resumes from generation "+strconv.Itoa(2*i+j+1))
		}
	}

	// Until every rank has restored, there is nothing new to save.
	job := sh.start(stoppable + endless + " -late")
	sh.eventually("the late rank", func() bool { return strings.Contains(job.output(), "late") })
	send(syscall.SIGTERM, append([]*os.Process{job.Process}, job.ranks()...)...)
	job.exits(143)
	sh.start("inspect saved").exits(0, "resumes from generation 6")

	job = sh.start(stoppable + endless).started(1)
	send(syscall.SIGUSR1, append(job.joined(), job.Process)...)
	sh.eventually("a checkpoint", func() bool { _, err := os.Stat(sh.dir + "/saved/gen-00000007/manifest.shmrun"); return err == nil })
	send(syscall.SIGINT, append([]*os.Process{job.Process}, job.joined()...)...)
	job.exits(130)
}

// The wrappers have died before any other process gets the signal.
func signalsToWrappers(sh shell) {
	sh.hold()
	must(sh, os.WriteFile(sh.dir+"/wrapper", []byte(`"$@"; true`), 0o666))
	for _, sig := range []syscall.Signal{syscall.SIGTERM, syscall.SIGUSR1} {
		must(sh, os.RemoveAll(sh.dir+"/saved"))
		job := sh.start(stoppable + "sh wrapper " + endless).started(1)
		wrappers, ranks := job.ranks(), job.joined()
		send(sig, wrappers...)
		for _, p := range wrappers {
			sh.eventually("a wrapper to die", func() bool { state := statOf(p.Pid)[0]; return state == "" || state == "Z" })
		}
		send(sig, append(ranks, job.Process)...)
		job.exits(75)
		sh.start("inspect saved").exits(0, "resumes from generation")
	}
}

// Ranks that miss the checkpoint get the launcher's TERM, as if they had never deferred it.
func termPassedOn(sh shell) {
	job := sh.start("-n 3 --ckpt-dir saved --grace 1s relay -stall").started(1)
	send(syscall.SIGTERM, append(job.joined(), job.Process)...)
	job.exits(143, "did not reach a checkpoint")

	job = sh.start("-n 3 --ckpt-dir saved --grace 1s relay -stall -catch").started(1)
	job.signal(syscall.SIGTERM).exits(137)
	job.wantCount("caught SIGTERM", 3)
}

func nan(sh shell) {
	line := "-n 2 --ckpt-dir saved --ckpt-keep 3 --max-restarts 3 " + sh.bin + "/diverge"
	sh.start(line).exits(1, `restarting \(3 of 3\)`)
	sh.start("inspect saved").exits(0, `\n8 .*whole\n4 .*whole\n3 .*whole\nThe`)
	must(sh, os.RemoveAll(sh.dir+"/saved/gen-00000008"))
	sh.start(line+" -show").exits(0, "value 4")
}

func unused(sh shell) {
	const flags, warning = "-n 2 --ckpt-dir saved --ckpt-every 100ms ", "has saved no checkpoint"
	for program, want := range map[string]string{"true": "has not called ckpt.Open", sh.bin + "/diverge -show": "neither Point nor Save"} {
		job := sh.start(flags + program)
		job.exits(0, want)
		job.wantCount(warning, 1)
	}
	for program, code := range map[string]int{"relay -steps 1": 0, "false": 1} {
		job := sh.start(flags + program)
		job.exits(code)
		job.wantCount(warning, 0)
	}
	job := sh.start(flags + "sleep 1000")
	sh.eventually("a warning while the job runs", func() bool { return strings.Contains(job.output(), warning) })
	job.signal(syscall.SIGTERM).exits(143)
	job.wantCount(warning, 1)
}

// A job whose directory another has taken neither saves there nor resumes from it.
func takeover(sh shell) {
	sh.hold()
	first := sh.start(stoppable + endless).started(1)
	sh.start("checkpoint " + first.pid()).exits(0)
	must(sh, os.Remove(sh.dir+"/saved/lock.shmrun"))
	sh.start(stoppable + endless).started(1).signal(syscall.SIGTERM).exits(75)
	(&site{TB: sh.T, dir: sh.dir + "/saved"}).unchanged(func() {
		sh.start("checkpoint "+first.pid()).exits(1, "the checkpoint failed")
		must(sh, first.joined()[0].Kill())
		first.exits(1, "(?s)restarting.*another job, which saved checkpoint 2")
	})
}
