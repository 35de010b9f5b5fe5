# The C library. It is built into bin, lib, include and share under OUT, as it is installed.

OUT ?= .
CFLAGS ?= -O2 -g
# The frame pointer and the return address are what reports and debuggers go by.
FRONT_FLAGS := -std=c11 -D_GNU_SOURCE -Wall -Wextra -Wshadow -I$(OUT)/include -Ilibmpi -Ilibmpi/front
FRONT_SOURCES := $(wildcard libmpi/front/*.c)
FRONT = $(CC) $(FRONT_FLAGS) $(CFLAGS) -fPIC -fexceptions -fvisibility=hidden -fno-omit-frame-pointer -fno-optimize-sibling-calls \
	-shared -Wl,-soname,libmpi.so.12,-z,nodelete $(FRONT_SOURCES) $(OUT)/build/entries.c $(LDFLAGS) -ldl -pthread
TABLES := $(wildcard $(addprefix libmpi/internal/,table/*.* table/calls/* generate/*))
COPIES := include/shmrun_ckpt.h include/shmrun_ckpt.fh bin/mpicc bin/mpifort lib/pkgconfig/shmrun.pc share/shmrun/gdb.py share/shmrun/valgrind.supp
LINKS := bin/mpiexec bin/mpicxx bin/mpif77 bin/mpif90 lib/libmpi.so
LIBMPI := include/mpi.h lib/libmpi.so.12 lib/libmpich.so.12 lib/libshmrun-engine.so $(COPIES) $(LINKS)

.PHONY: libmpi $(OUT)/lib/libshmrun-engine.so install lint-c test-mpich test-packages

libmpi: $(addprefix $(OUT)/,$(LIBMPI))

$(OUT)/include/mpi.h $(OUT)/build/entries.c: $(TABLES)
	@mkdir -p $(@D)
	$(GO) run ./libmpi/internal/generate $(@F) >$@

$(OUT)/lib/libmpi.so.12: $(FRONT_SOURCES) libmpi/front/front.h libmpi/shmrun_ckpt.h $(OUT)/build/entries.c $(OUT)/include/mpi.h
	@mkdir -p $(@D)
	$(FRONT) -o $@

# Debian's programs ask for this name. Once it is loaded they find their symbols in the front.
$(OUT)/lib/libmpich.so.12: $(OUT)/lib/libmpi.so.12
	$(CC) -shared -Wl,-soname,$(@F),-rpath,'$$ORIGIN',--no-as-needed $< $(LDFLAGS) -o $@

# Preemption signals would interrupt the program's system calls, and valgrind can follow neither
# them nor Go's stacks unaided, nor read Go's debugging information.
$(OUT)/lib/libshmrun-engine.so:
	CGO_ENABLED=1 $(GO) build -buildmode=c-shared -tags valgrind -o $@ \
		-ldflags="-w -X runtime.godebugDefault=asyncpreemptoff=1 -extldflags \"'-Wl,--version-script=$(CURDIR)/libmpi/engine.map'\"" \
		./libmpi/internal/engine
	@rm -f $(OUT)/lib/libshmrun-engine.h

$(OUT)/include/shmrun_ckpt.h: libmpi/shmrun_ckpt.h
$(OUT)/include/shmrun_ckpt.fh: libmpi/shmrun_ckpt.fh
$(OUT)/bin/mpicc: libmpi/mpicc
$(OUT)/bin/mpifort: libmpi/mpifort
$(OUT)/lib/pkgconfig/shmrun.pc: libmpi/shmrun.pc
$(OUT)/share/shmrun/gdb.py: libmpi/gdb.py
$(OUT)/share/shmrun/valgrind.supp: libmpi/valgrind.supp
$(addprefix $(OUT)/,$(COPIES)):
	@mkdir -p $(@D)
	cp $< $@

$(OUT)/bin/mpiexec: TO = shmrun
$(OUT)/bin/mpicxx: TO = mpicc
$(OUT)/bin/mpif77 $(OUT)/bin/mpif90: TO = mpifort
$(OUT)/lib/libmpi.so: TO = libmpi.so.12
$(addprefix $(OUT)/,$(LINKS)):
	@mkdir -p $(@D)
	ln -sf $(TO) $@

PREFIX ?= /usr/local
install: libmpi
	CGO_ENABLED=0 $(GO) build -o $(OUT)/bin/ ./cmd/shmrun
	scripts/share $(OUT)/bin/shmrun "$(DESTDIR)$(PREFIX)/share"
	mkdir -p "$(DESTDIR)$(PREFIX)"
	tar -C $(OUT) -c bin/shmrun $(LIBMPI) | tar -C "$(DESTDIR)$(PREFIX)" -x --no-same-owner

# Only its format is checked in petsc.c, which needs PETSc's headers.
C_FILES := $(wildcard libmpi/*.h libmpi/front/*.[ch] libmpi/internal/test/testdata/*.[ch] bench/compare/peer/*.c examples/*/*.c)
C_SOURCES := $(filter-out %.h %/petsc.c,$(C_FILES))
lint-c: $(OUT)/include/mpi.h $(OUT)/build/entries.c
	$(CC) $(FRONT_FLAGS) -Werror -fsyntax-only $(C_SOURCES) $(OUT)/build/entries.c
	clang-format --dry-run -Werror $(C_FILES)
	clang-tidy --quiet $(C_SOURCES) -- $(FRONT_FLAGS)
	shellcheck .ci/run $(addprefix scripts/,abi api deb dist libmpi-arm64 packages share sysroot try-install) \
		libmpi/mpicc libmpi/mpifort libmpi/internal/suite/fetch
	flake8 --max-line-length 120 libmpi

# MPICH's own tests, from the directories in DIRS; see libmpi/internal/suite.
test-mpich: go libmpi
	$(GO) run ./libmpi/internal/suite $(SUITE_FLAGS) $(DIRS)

# PETSc, ScaLAPACK, FFTW, mpi4py and h5py as conda-forge builds them, beside their builds for Open MPI.
test-packages:
	packages=$$(scripts/packages) && SHMRUN_TEST_PACKAGES=$$packages $(GO) test -count 1 -run FromPackages ./libmpi/internal/test
