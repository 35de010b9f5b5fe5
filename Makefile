GO ?= go
LINT_VERSION := v2.12.2
LINT ?= bin/golangci-lint-$(LINT_VERSION)
APIDIFF_VERSION := v0.0.0-20261211212107-2c960c75c82f
APIDIFF := bin/apidiff-$(APIDIFF_VERSION)

.PHONY: all go demo test test-race test-long test-mpi test-arm64 test-wasm soak models lint api dist bench compare clean

.DELETE_ON_ERROR:

# The C library needs Linux and a C compiler. Nothing else does.
HAS_C := $(and $(filter Linux,$(shell uname)),$(shell command -v $(CC)))
all: go $(if $(HAS_C),libmpi)

go:
	CGO_ENABLED=0 $(GO) build -o bin/ ./cmd/... ./examples/...

include libmpi/rules.mk

demo: all
	bin/shmrun -n 8 bin/heat
	bin/shmrun -n 8 bin/nas ep
ifneq ($(HAS_C),)
	SHMRUN_CC="$(CC)" bin/mpicc -O2 examples/primes/primes.c -o bin/primes
	bin/shmrun -n 8 bin/primes
endif

test:
	$(GO) test -timeout 15m ./...

# The race detector cannot see mapped memory or assembly, and changes what allocates, so this
# is no substitute for test. It leaves out the tests that only run programs built without it.
test-race:
	$(GO) test -timeout 15m -race -skip '^TestLauncher$$' $$($(GO) list ./... | grep -v -e /doctest -e /libmpi/internal/test)

# Adds multi-gigabyte messages, floods and hundreds of kills. It needs about 16 GiB.
test-long:
	SHMRUN_TEST_LONG=1 $(GO) test -timeout 60m -p 1 ./...

# The conformance suite over the MPI on PATH, or over MPI=openmpi or MPI=mpich.
test-mpi:
	internal/sysmpi/test $(MPI)

# The runtime's tests on an emulated arm64. That checks assembly, layouts and system
# calls, but not weak memory ordering. Emulation is slow, above all to start a
# process, so it runs the packages that touch the machine, then the conformance
# suite on goroutine ranks less its longest test, then a sample on process ranks.
ARM64_TEST = CGO_ENABLED=0 GOARCH=arm64 $(GO) test -timeout 10m -exec $(CURDIR)/scripts/qemu-arm64
# QEMU ignores limits on memory, so the test that sets them is left out.
test-arm64:
	$(ARM64_TEST) -skip DefaultHeapFitsTheLimits ./shm ./ring ./request ./pml ./mpi \
		$(addprefix ./internal/,$(addprefix base/,datatype host kernel overlay view) job/... launcher tools/hang)
	$(ARM64_TEST) ./internal/test/conformance -skip 'DisagreementNeverHangs|/processes|//processes|///processes'
	$(ARM64_TEST) ./internal/test/conformance -run 'RandomTraffic|AdvanceDuring|IsAway|FinishedPeer|ShareGives'
	scripts/libmpi-arm64

# Goroutine ranks and a world of one under Node, which stands for the systems other
# than Linux. It also shows that nothing depends on preemption or on a second thread.
test-wasm:
	GOOS=js GOARCH=wasm $(GO) test -exec $(CURDIR)/scripts/node-wasm \
		./internal/test/conformance ./internal/test/portable ./mpi ./mpitest ./ckpt

# SOAK is a time, or a number of messages such as 1e10.
SOAK ?= 20m
SOAK_C ?= 5m
soak:
	SHMRUN_SOAK=$(SOAK) $(GO) test -timeout 0 -v -run Soak ./internal/test/soak
	SHMRUN_SOAK=$(SOAK_C) $(GO) test -timeout 0 -v -run Soak ./libmpi/internal/test

models:
	models/check

lint: $(LINT) $(APIDIFF) $(if $(HAS_C),lint-c)
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	$(GO) vet ./...
	GOARCH=arm64 $(GO) vet ./...
	GOOS=darwin GOARCH=arm64 $(GO) vet ./...
	GOOS=windows GOARCH=amd64 $(GO) vet ./...
	GOOS=js GOARCH=wasm $(GO) vet ./...
	$(LINT) run ./...
ifneq ($(shell command -v mpicc),)
	CC=mpicc $(GO) vet -tags mpi ./...
	CC=mpicc $(LINT) run --build-tags mpi ./...
endif
	scripts/api check $(APIDIFF)
	$(if $(HAS_C),scripts/abi check)

# Records the public API, and the C library's files and symbols, in api/next, which lint
# then holds the code to. It never changes a release's folder.
api: $(APIDIFF)
	scripts/api record $(APIDIFF)
	$(if $(HAS_C),scripts/abi record)

dist:
	GO=$(GO) CC="$(CC)" scripts/dist

bin/golangci-lint-$(LINT_VERSION):
	GOBIN=$(CURDIR)/bin $(GO) install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
	mv bin/golangci-lint $@

$(APIDIFF):
	GOBIN=$(CURDIR)/bin $(GO) install golang.org/x/exp/cmd/apidiff@$(APIDIFF_VERSION)
	mv bin/apidiff $@

bench: all
	bin/shmrun -n 2 bin/shmbench latency
	bin/shmrun -n 2 bin/shmbench bandwidth
	bin/shmrun -n 2 bin/shmbench rate

# PETSc and ScaLAPACK are left out unless micromamba can install them.
compare: all
	$(GO) run ./bench/compare $(if $(shell command -v micromamba),--packages "$$(scripts/packages)")

clean:
	rm -rf bin build dist include lib share heat.png
