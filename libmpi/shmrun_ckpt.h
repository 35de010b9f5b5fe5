/* Checkpoints for C and C++, under shmrun's --ckpt flags. docs/checkpoints.md has the rules.
 *
 * Register the state after MPI_Init, call shmrun_ckpt_restore once, and then call shmrun_ckpt_point at
 * the top of each iteration. The calls are for one thread at a time. They return MPI's error codes,
 * through the handler of MPI_COMM_SELF or else of MPI_COMM_WORLD.
 *
 * A buffer must last until MPI_Finalize, or until its name is registered again. A program does that,
 * with the same call and element type, when it swaps two buffers, grows one or moves its decomposition.
 * A datatype may be freed at once. */
#ifndef SHMRUN_CKPT_H
#define SHMRUN_CKPT_H

#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Refuses a checkpoint that was taken with other data under this name. The data is copied now. */
int shmrun_ckpt_require(const char *name, const void *buf, int count, MPI_Datatype datatype);

/* This rank's own data. It is restored only on the same number of ranks. */
int shmrun_ckpt_register(const char *name, void *buf, int count, MPI_Datatype datatype);

/* Data that is the same on every rank. It is saved once. */
int shmrun_ckpt_register_replicated(const char *name, void *buf, int count, MPI_Datatype datatype);

/* This rank's part of a list: the first *count elements of buf, which has room for capacity. Restoring sets
 * *count. On another number of ranks, the parts are joined in the order of the ranks and split evenly. */
int shmrun_ckpt_register_list(const char *name, void *buf, int capacity, int *count, MPI_Datatype datatype);

/* This rank's part of an array of one predefined type, whose shape is dims in MPI_ORDER_C or
 * MPI_ORDER_FORTRAN. As in a write to a file, count and datatype select the elements of buf, and part
 * says where they lie in the whole. A rank that has none gives a count of zero, and any type but the
 * null one as part, or else two empty datatypes. */
int shmrun_ckpt_register_distributed(const char *name, void *buf, int count, MPI_Datatype datatype, int ndims,
                                     const int dims[], int order, MPI_Datatype part);

/* Puts back the newest whole checkpoint, and sets *restored to whether there was one. It is collective. */
int shmrun_ckpt_restore(int *restored);

/* Marks a place from which the program can resume. If a checkpoint is taken there that stops the job,
 * the call does not return: the rank calls exit(75). */
int shmrun_ckpt_point(void);

/* Takes a checkpoint now. It is collective, and may stop the job as shmrun_ckpt_point does. */
int shmrun_ckpt_save(void);

/* Sets *flag to whether a checkpoint is due, for a leader that tells the others when to save. */
int shmrun_ckpt_requested(int *flag);

#ifdef __cplusplus
}
#endif

#endif
