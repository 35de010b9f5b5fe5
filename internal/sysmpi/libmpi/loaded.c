//go:build mpi

// What the shim must know of the library as a shared object.

#define _GNU_SOURCE
#include "shim.h"

#include <dlfcn.h>
#include <link.h>
#include <stddef.h>

int shim_built_for(void) {
#if defined(MPI_ABI_VERSION)
	return SHIM_STANDARD_ABI;
#elif defined(OPEN_MPI)
	return SHIM_OPEN_MPI_ABI;
#else
	return SHIM_MPICH_ABI;
#endif
}

// These tell the libraries apart. They have names of their own here, because only
// some headers declare them.
extern char open_mpi_world __asm__("ompi_mpi_comm_world") __attribute__((weak));
extern int get_abi_version(int *major, int *minor) __asm__("MPI_Abi_get_version") __attribute__((weak));

int shim_linked_with(void) {
	int major = -1, minor;
	if (get_abi_version) {
		get_abi_version(&major, &minor);
	}
	return major > 0 ? SHIM_STANDARD_ABI : &open_mpi_world ? SHIM_OPEN_MPI_ABI : SHIM_MPICH_ABI;
}

// library returns the shared object that defines MPI, or NULL if it was linked
// statically.
static struct link_map *library(void) {
	Dl_info found;
	struct link_map *object;
	void *finalize = dlsym(RTLD_NEXT, "PMPI_Finalize");
	void *handle = finalize && dladdr(finalize, &found) ? dlopen(found.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
	return handle && dlinfo(handle, RTLD_DI_LINKMAP, &object) == 0 ? object : NULL;
}

// Recent MPICH leaves its last message to the launcher to an atexit handler, and Go
// exits without running those. The launcher would then take the first rank to exit
// for a crash, and kill the rest. An object's termination functions run its own
// handlers, so this leaves any other C library of the program's usable.
void shim_run_exit_handlers(void) {
	const struct link_map *object = library();
	if (!object) {
		return;
	}
	void (**functions)(void) = NULL;
	size_t count = 0;
	for (const ElfW(Dyn) *entry = object->l_ld; entry->d_tag != DT_NULL; entry++) {
		if (entry->d_tag == DT_FINI_ARRAY) {
			functions = (void (**)(void))(object->l_addr + entry->d_un.d_ptr);
		} else if (entry->d_tag == DT_FINI_ARRAYSZ) {
			count = entry->d_un.d_val / sizeof *functions;
		}
	}
	while (count > 0) {
		functions[--count]();
	}
}
