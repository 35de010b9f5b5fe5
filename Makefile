GO ?= go
LINT_VERSION := v2.15.0
LINT := bin/golangci-lint-$(LINT_VERSION)

.PHONY: all demo test test-long test-mpi test-arm64 soak models lint bench compare clean

all:
	CGO_ENABLED=0 $(GO) build -o bin/ ./cmd/... ./examples/...

demo: all
	bin/shmrun -n 8 bin/heat
	bin/shmrun -n 8 bin/nas ep

# The race detector cannot see mapped memory or assembly, and changes what allocates,
# so the suite runs both with it and without.
test:
	$(GO) test -timeout 15m ./...
	$(GO) test -timeout 15m -race ./...

# Adds multi-gigabyte messages, floods and hundreds of kills. It needs about 16 GiB.
test-long:
	SHMRUN_TEST_LONG=1 $(GO) test -timeout 60m -p 1 ./...

# The conformance suite over the MPI on PATH, or over MPI=openmpi or MPI=mpich.
test-mpi:
	internal/sysmpi/test $(MPI)

SOAK ?= 20m
soak:
	SHMRUN_SOAK=$(SOAK) $(GO) test -timeout 0 -v -run Soak ./internal/soak

models:
	models/check

lint: $(LINT)
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	$(GO) vet ./...
	GOARCH=arm64 $(GO) vet ./...
	$(LINT) run ./...

$(LINT):
	GOBIN=$(CURDIR)/bin $(GO) install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
	mv bin/golangci-lint $@

bench: all
	bin/shmrun -n 2 bin/shmbench latency
	bin/shmrun -n 2 bin/shmbench bandwidth
	bin/shmrun -n 2 bin/shmbench rate

compare: all
	$(GO) run ./bench/compare

clean:
	rm -rf bin dist heat.png
