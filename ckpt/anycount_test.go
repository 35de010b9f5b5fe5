//go:build linux

package ckpt_test

import (
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"

	"github.com/shmrun/shmrun/internal/test/killtest"
)

func killedHeat(sh shell) {
	killtest.Run(sh.T, sh.bin+"/shmrun", sh.bin+"/heat", "-size", "96", "-output", os.DevNull)
}

func killedParticles(sh shell) {
	killtest.Run(sh.T, sh.bin+"/shmrun", sh.bin+"/particles", "-particles", "5000")
}

func train(sh shell) {
	line := " --ckpt-dir saved --grace 1h " + sh.bin + "/train -samples 2000 -steps "
	job := sh.start("-n 3 --ckpt-every 20ms" + line + "1000000000")
	sh.awaitCommit()
	job.signal(syscall.SIGTERM).exits(75)
	sh.start("-n 5"+line+"100").exits(0, "resuming", `every weight is within 0\.00`)
}

// older resumes from a checkpoint that is not the newest, and from a finished job's.
func older(sh shell) {
	const flags = "-n 3 --ckpt-dir saved --ckpt-keep 3 --grace 1h "
	sh.hold()
	job := sh.start(flags + endless).started(1)
	for range 2 {
		sh.start("checkpoint " + job.pid()).exits(0)
	}
	job.signal(syscall.SIGTERM).exits(75)
	sh.start(flags+"--ckpt-from 9 relay").exits(1, `there is no checkpoint 9 in .*, which has \[3 2 1\]`)
	sh.start("--ckpt-from 1 relay").exits(2, "need --ckpt-dir")

	// A restart goes back to the chosen checkpoint until the job has one of its own.
	job = sh.start(flags + "--ckpt-from 2 --max-restarts 2 " + endless).started(1)
	must(sh, job.ranks()[0].Kill())
	sh.start("checkpoint "+job.started(2).pid()).exits(0, "checkpoint 4")
	sh.eventually("the checkpoint that was passed over to go", func() bool {
		_, err := os.Stat(sh.dir + "/saved/gen-00000003")
		return os.IsNotExist(err)
	})
	must(sh, job.ranks()[0].Kill())
	job.started(3).signal(syscall.SIGTERM).exits(75, `(?s)from checkpoint 2 .*from checkpoint 2 .*from checkpoint 4 .*without --ckpt-from`)

	must(sh, damages["flipped"](sh.dir+"/saved/gen-00000005/rank-1.shmrun"))
	sh.start(flags+"--ckpt-from 5 relay").exits(1, "checkpoint 5 in .* is not whole")

	heat := " --ckpt-dir heat " + sh.bin + "/heat -size 32 -steps "
	job = sh.start("-n 2 --ckpt-every 5ms" + heat + "1000000000")
	sh.eventually("a checkpoint", func() bool { _, err := os.Stat(sh.dir + "/heat/gen-00000002"); return err == nil })
	job.signal(syscall.SIGKILL).exits(-1)
	job = sh.start("-n 3" + heat + "0")
	job.exits(0, "resuming")
	sh.start("-n 4 --ckpt-continue"+heat+"0").exits(0, "resuming", regexp.MustCompile(`after .*`).FindString(job.output()))
}

func export(sh shell) {
	must(sh, os.CopyFS(sh.dir+"/saved", os.DirFS("testdata/v2-shared")))
	must(sh, os.CopyFS(sh.dir+"/old", os.DirFS("testdata/v1")))
	sh.start("inspect saved").exits(0, `\ngrid +distributed array +\[\]ckpt_test.fixtureCell +4x7 +3 +448\n`, `\nwords +list +\[\]string +5 +3 `,
		`\nweights +replicated value +\[\]float32 +2 +1 +8\n`, `\nown +per-rank value +int `, `\nsize +required value +int `)
	sh.start("inspect old --ckpt-from 1").exits(0, "^Generation 1 has 27 messages in flight")

	const cell = `[('ID','<i2'),('','|V6'),('Mass','<f8')]`
	for args, want := range map[string][3]string{
		"saved --npy grid out.npy":        {cell, "4,7,", "(27, 42.0)"},
		"--npy cells out.npy saved":       {cell, "5,", "(42, 4.0)"},
		"saved --npy weights out.npy":     {"'<f4'", "2,", "42.0"},
		"old --rank 2 --npy Grid out.npy": {"'<f8'", "3,", "inf"},
	} {
		sh.start("inspect " + args).exits(0)
		file, err := os.ReadFile(sh.dir + "/out.npy")
		must(sh, err)
		end := 12 + binary.LittleEndian.Uint32(file[8:])
		header := fmt.Sprintf("{'descr': %s, 'fortran_order': False, 'shape': (%s)}", want[0], want[1])
		if string(file[:8]) != "\x93NUMPY\x03\x00" || end%64 != 0 || strings.TrimSpace(string(file[12:end])) != header {
			sh.Errorf("%s: the file starts with %q", args, file[:end])
		}
		if exec.Command("/usr/bin/python3", "-c", "import numpy").Run() == nil {
			out, err := exec.Command("/usr/bin/python3", "-c", "import numpy, sys; print(numpy.load(sys.argv[1]).flat[-1].item())", sh.dir+"/out.npy").CombinedOutput()
			if got := strings.TrimSpace(string(out)); err != nil || got != want[2] {
				sh.Errorf("%s: NumPy finds %s at the end, want %s: %v", args, got, want[2], err)
			}
		}
	}

	before, err := os.ReadFile(sh.dir + "/out.npy")
	must(sh, err)
	sh.start("inspect saved --npy words out.npy").exits(1, "only a slice or an array of elements without pointers")
	sh.start("inspect saved --npy nothing out.npy").exits(1, `no value "nothing"`)
	must(sh, os.Symlink("out.npy", sh.dir+"/link.npy"))
	sh.start("inspect saved --npy nothing link.npy").exits(1, `no value "nothing"`)
	sh.start("inspect old --npy Cells out.npy").exits(1, "is in format 1")
	sh.start("inspect saved --npy grid").exits(2, "--npy NAME FILE")
	if after, _ := os.ReadFile(sh.dir + "/out.npy"); string(after) != string(before) {
		sh.Error("a refusal has changed the file")
	}
}
