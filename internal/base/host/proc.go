package host

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
)

// A Stat is what /proc/PID/stat tells any user about a process.
type Stat struct {
	Name        string // the first 15 bytes of its command's name
	Parent      int    // zero if it has none in view
	HasTerminal bool
	Ended       bool // all its threads have exited
}

// StatOf reads the Stat of a process, named by its ID or as "self".
func StatOf(process string) (Stat, error) {
	file, err := os.Open("/proc/" + process + "/stat")
	if err != nil {
		return Stat{}, err
	}
	stat, err := ReadStat(file)
	return stat, errors.Join(err, file.Close())
}

// ReadStat reads an open /proc/PID/stat afresh. The file stands for one process
// even if the ID is used again, and reading it then fails with ESRCH.
func ReadStat(file io.ReaderAt) (Stat, error) {
	var buf [512]byte // enough for the fields that we use
	n, err := file.ReadAt(buf[:], 0)
	if n == 0 {
		return Stat{}, err
	}
	// The name is in parentheses, and may hold any character.
	_, rest, _ := bytes.Cut(buf[:n], []byte("("))
	end := bytes.LastIndexByte(rest, ')')
	fields := strings.Fields(string(rest[end+1:]))
	const state, parent, terminal, threads = 0, 1, 4, 17
	if end < 0 || len(fields) <= threads {
		return Stat{}, fmt.Errorf("%q is not the status of a process", buf[:n])
	}
	stat := Stat{Name: string(rest[:end]), HasTerminal: fields[terminal] != "0"}
	// The state is the first thread's, which others may outlive.
	stat.Ended = fields[state] == "X" || fields[state] == "Z" && (fields[threads] == "1" || fields[threads] == "0")
	stat.Parent, err = strconv.Atoi(fields[parent])
	return stat, err
}

// Descriptors returns what each open descriptor of a process refers to, as /proc
// shows it. The process is named as for StatOf.
func Descriptors(process string) (map[int]string, error) {
	dir := "/proc/" + process + "/fd/"
	entries, err := os.ReadDir(dir)
	targets := map[int]string{}
	for _, entry := range entries {
		fd, _ := strconv.Atoi(entry.Name())
		if target, err := os.Readlink(dir + entry.Name()); err == nil { // or else it has been closed
			targets[fd] = target
		}
	}
	return targets, err
}

// A FileID tells a file from every other on the machine.
type FileID struct{ Dev, Inode uint64 }

// MemfdPath returns the path that /proc shows for a memfd.
func MemfdPath(name string) string { return "/memfd:" + name + " (deleted)" }
