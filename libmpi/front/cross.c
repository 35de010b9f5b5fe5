/* Loading the engine, and crossing into it. */
#include "front.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define THREAD_LOCAL static _Thread_local __attribute__((tls_model("initial-exec")))

THREAD_LOCAL struct shmrun_frame *shmrun_current;  /* gdb.py reads it */
THREAD_LOCAL void (*serve)(struct shmrun_frame *); /* null until the thread is ready for Go */

static void *engine;
static pthread_key_t caller_key;
static _Atomic intptr_t callers; /* the live threads that have called the engine */
static bool stopped;             /* by a checkpoint */
static bool forked;              /* this process is a copy of one that had loaded the engine */

static _Noreturn void refuse(const char *why, const char *detail)
{
    (void)fflush(stdout);
    (void)fprintf(stderr, "shmrun: %s%s\n", why, detail);
    _exit(1);
}

static const struct shmrun_frame *current(void)
{
    if (shmrun_current != NULL)
        shmrun_find_fortran_caller(shmrun_current);
    return shmrun_current;
}

static void flush(bool all) { (void)fflush(all ? NULL : stdout); }

static void leave(int status, void *unused)
{
    (void)unused;
    if ((status == 0 || stopped) && !forked)
        ((void (*)(void))dlsym(engine, "shmrun_exit"))();
}

/* A rank's output goes to a pipe, and the rank is killed if another fails. With stdio's usual
 * buffering its last lines would be lost. */
static void joined(void)
{
    if (getenv("SHMRUN_JOB") != NULL && __fbufsize(stdout) != 1) {
        flush(false);
        (void)setvbuf(stdout, NULL, _IOLBF, 0);
    }
    on_exit(leave, NULL);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it has an error handler's type */
static void stop(void *unused, int *code, ...)
{
    (void)unused;
    stopped = true;
    exit(*code);
}

static const struct shmrun_services services = {
    current,
    joined,
    shmrun_note_initialized,
    shmrun_cache_comm,
    shmrun_note_finalized,
    flush,
    shmrun_combine,
    shmrun_note_vector,
    stop,
};

static void note_fork(void)
{
    forked = true;
    serve = NULL;
}

/* Opens the engine, which lies beside this library. Go's threads take their signal mask from the
 * thread that starts the runtime, so with every signal blocked they take none of the program's. */
static void open_engine(void)
{
    Dl_info self;
    char path[PATH_MAX];
    dladdr(&services, &self);
    const char *slash = strrchr(self.dli_fname, '/');
    (void)snprintf(path, sizeof path, "%.*slibshmrun-engine.so", slash ? (int)(slash + 1 - self.dli_fname) : 0,
                   self.dli_fname);

    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    engine = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (engine == NULL)
        refuse("cannot load the engine: ", dlerror());
}

static void note_thread_end(void *unused)
{
    (void)unused;
    callers--;
}

static void load(void)
{
    if (dlopen("libmpi.so.40", RTLD_LAZY | RTLD_NOLOAD) != NULL || dlsym(RTLD_DEFAULT, "ompi_mpi_comm_world") != NULL)
        refuse("this program was built for Open MPI, whose ABI is not MPICH's; ",
               "rebuild it with shmrun's mpicc, or use its MPICH build");

    shmrun_find_fortran_bindings();

    /* Go installs handlers for these two as well as for faults, and needs neither here. */
    struct sigaction pipe, urgent;
    sigaction(SIGPIPE, NULL, &pipe);
    sigaction(SIGURG, NULL, &urgent);
    shmrun_move_handlers_off_stack();
    open_engine();
    shmrun_give_thread_a_signal_stack();
    ((void (*)(const struct shmrun_services *))dlsym(engine, "shmrun_start"))(&services);
    sigaction(SIGPIPE, &pipe, NULL);
    sigaction(SIGURG, &urgent, NULL);
    pthread_key_create(&caller_key, note_thread_end);
    pthread_atfork(NULL, NULL, note_fork);
}

static void prepare_thread(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (forked)
        refuse("a process that was forked after its parent had called MPI cannot call MPI; ",
               "fork before the first call, or exec");
    pthread_once(&once, load);
    shmrun_give_thread_a_signal_stack();
    pthread_setspecific(caller_key, engine);
    ((void (*)(intptr_t))dlsym(engine, "shmrun_admit"))(++callers);
    serve = (void (*)(struct shmrun_frame *))dlsym(engine, "shmrun_serve");
}

int shmrun_cross(int number, const intptr_t *args, void *caller)
{
    if (__builtin_expect(serve == NULL, false))
        prepare_thread();

    struct shmrun_frame frame = {
        .number = number,
        .args = args,
        .caller = caller,
        .pc = __builtin_return_address(0),
        .sp = __builtin_dwarf_cfa(),
        .fp = *(void **)__builtin_frame_address(0),
    };
    struct shmrun_frame *outer = shmrun_current;
    shmrun_current = &frame;
    serve(&frame);
    shmrun_current = outer;

    if (frame.handler != NULL) {
        int code = (int)frame.code;
        frame.handler(&frame.object, &code); /* on a little-endian machine it is an int handle too */
        if (frame.result != MPI_SUCCESS)
            return code; /* as in MPICH, the handler may change what the call returns */
    }
    return (int)frame.result;
}
