package doctest

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// A session is commands, each after a prompt, and their output.
type session string

// script returns a shell script whose output is the whole session. Each command
// sees the exit code of the one before.
func (s session) script() string {
	var script strings.Builder
	for line := range strings.Lines(string(s)) {
		if command, ok := strings.CutPrefix(line, "$ "); ok {
			quoted := strings.ReplaceAll(line, "'", `'\''`)
			fmt.Fprintf(&script, "code=$?; printf %%s '%s'; (exit $code)\n%s", quoted, command)
		}
	}
	return script.String() + "wait\n"
}

var (
	pid      = regexp.MustCompile(`\bpid \d+`)
	duration = regexp.MustCompile(`\b(\d+(\.\d+)?(h|m|s|ms|µs|ns))+\b`)
)

func steady(text string) string {
	return duration.ReplaceAllString(pid.ReplaceAllString(text, "pid N"), "TIME")
}

// shows reports whether the session stands for a transcript.
func (s session) shows(transcript string) bool {
	var pattern strings.Builder
	for line := range strings.Lines(steady(string(s))) {
		if strings.TrimSpace(line) == "..." {
			pattern.WriteString(`(.*\n)*`)
		} else {
			pattern.WriteString(regexp.QuoteMeta(line))
		}
	}
	return regexp.MustCompile("^" + pattern.String() + "$").MatchString(steady(transcript))
}

func TestSessionsAllowOnlyWhatVaries(t *testing.T) {
	const shown session = "$ run\nrank 0 (pid 7): 2s\n...\nsum 6\n"
	for transcript, want := range map[string]bool{
		"$ run\nrank 0 (pid 7): 2s\nsum 6\n":              true,
		"$ run\nrank 0 (pid 81): 1m2.5s\na\nb\nsum 6\n":   true,
		"$ run\nrank 1 (pid 7): 2s\nsum 6\n":              false,
		"$ run\nrank 0 (pid 7): 2s\nsum 61\n":             false,
		"$ run\nrank 0 (pid 7): 2s\nsum 6\nrank 0 died\n": false,
		"$ run\n": false,
	} {
		if got := shown.shows(transcript); got != want {
			t.Errorf("shows(%q) = %v, want %v", transcript, got, want)
		}
	}
}
