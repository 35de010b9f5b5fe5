/* The front is the C half of the library: the functions that a program calls. It loads the
 * engine when a call first needs it, so a process that never calls MPI has no Go runtime. */
#ifndef SHMRUN_FRONT_H
#define SHMRUN_FRONT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

#pragma GCC visibility push(default)
#include <mpi.h>
#include <shmrun_ckpt.h>
#pragma GCC visibility pop

#define SHMRUN_EXPORT __attribute__((visibility("default")))

/* A call in progress. Package face declares its first fields again, and gdb.py reads the last. */
struct shmrun_frame {
    intptr_t number; /* the call's index in the table */
    const intptr_t *args;
    void *caller;    /* the address that the call returns to; see shmrun_find_fortran_caller */
    intptr_t result; /* what it returns */

    /* The engine leaves an error handler for us to call, since that may throw or longjmp. */
    void (*handler)(void *object, int *code, ...);
    intptr_t object, code;

    void *pc, *sp, *fp; /* of the entry point, for a debugger to resume its unwinding from */
};

/* What the engine asks of the front. Package face declares it again. */
struct shmrun_services {
    const struct shmrun_frame *(*current)(void);
    void (*joined)(void);
    void (*initialized)(void);
    void (*cache_comm)(MPI_Comm, int rank, int size);
    void (*finalized)(void);
    void (*flush)(bool all);
    bool (*combine)(MPI_Datatype, MPI_Op, char *result, const char *left, const char *right, size_t bytes);
    void (*note_vector)(MPI_Datatype, int count, int length, int stride, MPI_Datatype old);
    void (*stop)(void *, int *code, ...); /* a handler, which exits with the code */
};

/* cross.c */
int shmrun_cross(int number, const intptr_t *args, void *caller);

/* fortran.c */
void shmrun_find_fortran_bindings(void);
void shmrun_find_fortran_caller(struct shmrun_frame *);

/* signals.c */
void shmrun_move_handlers_off_stack(void);
void shmrun_give_thread_a_signal_stack(void);

/* local.c */
void shmrun_note_initialized(void);
void shmrun_note_finalized(void);
bool shmrun_initialized(void);
bool shmrun_finalized(void);
bool shmrun_is_main_thread(void);
void shmrun_cache_comm(MPI_Comm, int rank, int size);
bool shmrun_cached_comm(MPI_Comm, int *rank, int *size);
int shmrun_basic_count(const MPI_Status *, MPI_Datatype);
int shmrun_basic_size(MPI_Datatype);
double shmrun_seconds(int (*read)(clockid_t, struct timespec *));

/* Stores the size of a basic datatype in an int or an MPI_Count, and reports whether it has. */
#define SHMRUN_BASIC_SIZE(datatype, size) ((size) != NULL && (*(size) = shmrun_basic_size(datatype)) != 0)

/* tools.c */
int shmrun_tools_start(int required, int *provided);
int shmrun_tools_end(void);
int shmrun_tools_answer(int code);
int shmrun_tools_count(int *count);
int shmrun_tools_set_session(MPI_T_pvar_session *, bool open);
int shmrun_tools_use(MPI_T_pvar_session, MPI_T_pvar_handle);

/* vectors.c */
void shmrun_note_vector(MPI_Datatype, int count, int length, int stride, MPI_Datatype old);
bool shmrun_reuse_vector(MPI_Count count, MPI_Count length, MPI_Count stride, MPI_Datatype old, MPI_Datatype *made);
bool shmrun_keep_vector(MPI_Datatype *);
MPI_Count shmrun_known_size(MPI_Datatype);
int shmrun_known_pack_size(MPI_Count count, MPI_Datatype, MPI_Comm);

/* wide.c */
bool shmrun_combine(MPI_Datatype, MPI_Op, char *result, const char *left, const char *right, size_t bytes);

#endif
