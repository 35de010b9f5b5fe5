//go:build mpi

package sysmpi_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/shmrun/shmrun/internal/sysmpi/mpirun"
)

func TestExamplesGiveTheRightAnswersOnTwoHosts(t *testing.T) {
	c := newCluster(t)
	const ranksPerHost, float = 2, 8

	t.Run("CG", func(t *testing.T) {
		// Each of at least 15×25 products needs the other host's half of 1,400 elements.
		out := c.run(t, ranksPerHost, 15*25*700*float, build(t, "examples/nas"), "cg")
		if want := "CG.S verified: zeta 8.597177507865 (ranks: 4"; !strings.Contains(out, want) {
			t.Errorf("the output lacks %q:\n%s", want, out)
		}
	})
	t.Run("heat", func(t *testing.T) {
		const size, steps = 256, 500
		heat := []string{build(t, "examples/heat"), "-size", strconv.Itoa(size), "-steps", strconv.Itoa(steps), "-output", filepath.Join(t.TempDir(), "heat.png")}
		want := output(t, exec.CommandContext(deadline(t), heat[0], heat[1:]...))
		// One row crosses each way at every step.
		if out := c.run(t, ranksPerHost, steps*size*float, heat...); !strings.Contains(want, "checksum") || !strings.Contains(out, want) {
			t.Errorf("two hosts give\n%s\nbut one rank gives\n%s", out, want)
		}
	})
}

// A cluster is two network namespaces, whose only link to anything is a veth pair
// between them.
type cluster struct {
	namespaces  [2]string
	agent       string // stands in for ssh
	interrupted context.Context
}

// The hosts' names are their addresses, so that nothing needs resolving.
var addresses = [2]string{"192.0.2.1", "192.0.2.2"}

const device = "eth0"

func newCluster(t *testing.T) *cluster {
	c := &cluster{agent: filepath.Join(t.TempDir(), "agent")}
	// An interrupt fails the test, rather than ending the process before the cleanups.
	var stop func()
	c.interrupted, stop = signal.NotifyContext(t.Context(), os.Interrupt, syscall.SIGTERM)
	t.Cleanup(stop)

	id := rand.Text()[:12]
	for i := range c.namespaces {
		name := fmt.Sprintf("shmrun-%s-%d", id, i)
		skipUnless(t, "make a network namespace", "ip", "netns", "add", name)
		t.Cleanup(func() { removeNamespace(t, name) })
		c.namespaces[i] = name
	}
	skipUnless(t, "make a veth pair", "ip", "-n", c.namespaces[0], "link", "add", device, "type", "veth", "peer", "name", device, "netns", c.namespaces[1])
	for i, name := range c.namespaces {
		ip(t, "-n", name, "address", "add", addresses[i]+"/24", "dev", device)
		ip(t, "-n", name, "link", "set", device, "up")
		ip(t, "-n", name, "link", "set", "lo", "up")
	}
	// The kernel takes up to a second to call a link running, and until then UCX ignores it.
	ctx := deadline(t)
	for _, name := range c.namespaces {
		for !strings.Contains(ip(t, "-n", name, "link", "show", device), "state UP") {
			select {
			case <-ctx.Done():
				t.Fatalf("the link never came up in %s", name)
			case <-time.After(20 * time.Millisecond):
			}
		}
	}

	script := fmt.Sprintf(`#!/bin/sh
while [ "${1#-}" != "$1" ]; do shift; done
case $1 in
%s) namespace=%s ;;
%s) namespace=%s ;;
*) echo "no such host: $1" >&2; exit 1 ;;
esac
host=$1
shift
exec ip netns exec $namespace unshare --uts sh -c "hostname $host && { $*; }"
`, addresses[0], c.namespaces[0], addresses[1], c.namespaces[1])
	if err := os.WriteFile(c.agent, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	skipUnless(t, "give a namespace a host name", c.agent, addresses[0], "true")
	return c
}

func skipUnless(t *testing.T, what string, argv ...string) {
	t.Helper()
	if out, err := exec.Command(argv[0], argv[1:]...).CombinedOutput(); err != nil {
		t.Skipf("cannot %s here: %v: %s", what, err, out)
	}
}

func ip(t *testing.T, args ...string) string {
	t.Helper()
	return output(t, exec.Command("ip", args...))
}

// removeNamespace also ends whatever a failed job has left running in it.
func removeNamespace(t *testing.T, name string) {
	defer ip(t, "netns", "delete", name)
	for field := range strings.FieldsSeq(ip(t, "netns", "pids", name)) {
		if pid, err := strconv.Atoi(field); err == nil {
			_ = syscall.Kill(pid, syscall.SIGKILL) // it may have gone by itself
		}
	}
}

// run starts a program on both hosts, from the first, and returns its output. At
// least the given number of bytes must cross the link each way.
func (c *cluster) run(t *testing.T, ranksPerHost int, crossing uint64, argv ...string) string {
	t.Helper()
	launcher, err := mpirun.Find()
	if err != nil {
		t.Fatal(err)
	}
	hosts := fmt.Sprintf("%s:%d,%s:%[2]d", addresses[0], ranksPerHost, addresses[1])
	flags := []string{"-launcher", "rsh", "-launcher-exec", c.agent, "-iface", device, "-hosts", hosts}
	if launcher.OpenMPI {
		flags = []string{
			"--mca", "plm_rsh_agent", c.agent, "--host", hosts, "--bind-to", "none",
			"--mca", "pml", "ob1", "--mca", "btl", "self,vader,tcp", "--mca", "osc", "sm",
			"--mca", "btl_tcp_if_include", device, "--mca", "oob_tcp_if_include", device,
		}
	}
	enter := []string{"netns", "exec", c.namespaces[0], "unshare", "--uts", "sh", "-c", `hostname "$0" && exec "$@"`, addresses[0], launcher.Path}
	ctx, cancel := context.WithTimeout(c.interrupted, patience)
	defer cancel()
	launcher.Path = "ip"
	cmd := launcher.Command(ctx, slices.Concat(enter, flags, []string{"-n", strconv.Itoa(2 * ranksPerHost)}, argv)...)
	cmd.Env = append(cmd.Env, "UCX_TLS=self,tcp", "UCX_NET_DEVICES="+device)

	sentBefore, receivedBefore := c.traffic(t)
	out := output(t, cmd)
	sent, received := c.traffic(t)
	sent, received = sent-sentBefore, received-receivedBefore
	if t.Logf("the link carried %d bytes out and %d back", sent, received); min(sent, received) < crossing {
		t.Errorf("want at least %d each way", crossing)
	}
	return out
}

// traffic returns the counters of the first host's end of the link.
func (c *cluster) traffic(t *testing.T) (sent, received uint64) {
	t.Helper()
	var links [1]struct {
		Stats64 struct{ Tx, Rx struct{ Bytes uint64 } }
	}
	if err := json.Unmarshal([]byte(ip(t, "-n", c.namespaces[0], "-json", "-statistics", "link", "show", device)), &links); err != nil {
		t.Fatal(err)
	}
	return links[0].Stats64.Tx.Bytes, links[0].Stats64.Rx.Bytes
}
