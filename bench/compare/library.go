package main

import (
	"path/filepath"
	"regexp"
	"strconv"
)

// A library is an MPI implementation, with the ways to run it that are worth
// timing. The first must work; the rest are dropped if this build lacks them.
type library struct {
	name     string
	variants []candidate
}

var (
	openMPIVersion = regexp.MustCompile(`\((?:Open MPI|OpenRTE)\) ((\d+)\.\S+)`)
	mpichVersion   = regexp.MustCompile(`HYDRA build details:\s+Version:\s+(\S+)`)
)

// identify tells a library by what its launcher prints for --version.
func identify(mpirun, version string) library {
	if m := openMPIVersion.FindStringSubmatch(version); m != nil {
		major, _ := strconv.Atoi(m[2]) // digits
		return openMPI(mpirun, "Open MPI "+m[1], major)
	}
	if m := mpichVersion.FindStringSubmatch(version); m != nil {
		return mpich(mpirun, "MPICH "+m[1])
	}
	name := filepath.Base(mpirun)
	return library{name, []candidate{{name: name, launcher: command{argv: []string{mpirun}}}}}
}

// ucxOnOneHost keeps UCX from probing network devices.
const ucxOnOneHost = "UCX_TLS=self,sm"

func openMPI(mpirun, name string, major int) library {
	sharedMemory, noKernelCopy := "self,sm", []string{"--mca", "smsc", "^cma"}
	if major < 5 {
		sharedMemory, noKernelCopy = "self,vader", []string{"--mca", "btl_vader_single_copy_mechanism", "none"}
	}
	base := command{
		argv: []string{mpirun, "--oversubscribe", "--mca", "btl", sharedMemory},
		env:  []string{"OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1", ucxOnOneHost},
	}
	ob1 := base.with("--mca", "pml", "ob1")
	ucx := base.with("--mca", "pml", "ucx", "--mca", "pml_ucx_tls", "any", "--mca", "pml_ucx_devices", "any")
	return library{name, []candidate{
		{name: name, launcher: ob1},
		{name: name + ", no kernel copy", launcher: ob1.with(noKernelCopy...)},
		{name: name + ", UCX", launcher: ucx},
	}}
}

func mpich(mpirun, name string) library {
	launcher := command{
		argv: []string{mpirun, "-launcher", "fork", "-hosts", "127.0.0.1", "-bind-to", "core"},
		env:  []string{ucxOnOneHost},
	}
	return library{name, []candidate{{name: name, launcher: launcher, spins: true}}}
}
