/* A random MPI program that checks its results against a plain model: "random SEED STEPS [LETTERS]".
 * To narrow down a failure, give the letters of the only kinds of step to take, from the table in random_main.c.
 *
 * Every rank takes the same steps, each on a communicator from a pool. What ranks must agree on is drawn from the
 * stream "common", which starts afresh at each step. The rest, such as datatypes and ways to wait, comes from "own".
 * All data is ints, and a function of a key and a position, so a rank knows what it should get without asking.
 * Nonblocking collectives stay in flight during later steps, which may free their communicators.
 *
 * The program needs MPI 4.0, and MPICH's ABI for its attributes. It never relies on buffering. */
#ifndef RANDOM_H
#define RANDOM_H

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))
#define REQUIRE(condition) ((condition) ? (void)0 : fail(step, __FILE__, __LINE__, #condition))

enum { MAX_RANKS = 8, INT = sizeof(int) };

/* random_main.c */

typedef uint64_t stream;
extern stream common, own;
extern int step, world_rank;

_Noreturn void fail(int at_step, const char *file, int line, const char *what);

/* Returns a number from 0 to n - 1. */
int draw(stream *s, int n);
/* Draws one of at most 64 ways to do something, and records it for the report of what was reached. */
int choose(stream *s, const char *what, int ways);
/* Returns a number of 24 bits that every rank agrees on during this step. */
int value(int key, int position);
int draw_length(stream *s);
int draw_divisor(stream *s, int n);
/* Returns the numbers from 0 to n - 1 in some order, in scratch memory. */
int *draw_order(stream *s, int n);

/* random_types.c */

/* A shape is a datatype and its model, which counts in ints. No two of its ints overlap, and all lie in its extent. */
struct shape {
    MPI_Datatype type;
    int n, *offsets, lb, extent;
    bool marked; /* It has explicit bounds. */
};

/* Returns a committed shape of n ints, whose extent is at most 8n. */
struct shape draw_shape(stream *s, int n, bool ascending);
/* Replaces a shape with one whose lower bound is 0, and whose extent is as given. */
struct shape rebase(struct shape old, int extent);
/* Returns where int number i of an array of the shape lies. */
int offset_of(const struct shape *shape, int i);
void free_type(MPI_Datatype *type);

/* random_buffers.c */

/* A buffer is an array of a shape, with a copy of what its memory must hold in the end, holes included. */
struct buffer {
    struct shape shape;
    int *at, count; /* These and shape.type are what MPI is given. */
    int *memory, *want, span, step;
    bool from_mpi;
    struct buffer *next;
};

#define DATA(buffer) (buffer)->at, (buffer)->count, (buffer)->shape.type

/* Buffers and scratch memory, which is zeroed, last until check_buffers. */
void *scratch(int n, size_t size);
struct buffer *buffer_of(struct shape shape, int n);
struct buffer *plain_buffer(int n);
/* Returns room for n ints, in a random shape whose size divides grain. */
struct buffer *random_buffer(int n, int grain);
/* Returns the model of int number i, which may be set to UNSPECIFIED. */
enum { UNSPECIFIED = -2 };
int *wanted(struct buffer *b, int i);
/* These two set n ints from first on to a key's values: in the model, or in memory too. */
struct buffer *expect(struct buffer *b, int first, int n, int key);
struct buffer *fill(struct buffer *b, int first, int n, int key);
/* Flips a bit of every int in this step's buffers, or restores what they held before that. */
void scramble_buffers(bool restore);
/* Frees some of the datatypes of this step's buffers, whose operations have all begun. */
void free_some_types(void);
void check_buffers(void);

/* random_requests.c */

/* Completes and frees requests, some of which may be null. */
void complete(int n, MPI_Request *requests, MPI_Status *statuses);
/* Leaves a request for complete_deferred, which also calls check_buffers. */
void defer(MPI_Request request);
void complete_deferred(void);

/* random_comms.c */

/* A list is of world ranks. */
struct list {
    int n, ranks[MAX_RANKS];
};

/* The peers of an intracommunicator are its own members. */
struct comm {
    MPI_Comm handle;
    struct list members, peers;
    int rank;
    bool inter;
};

int index_in(const struct list *list, int rank);
MPI_Group group_of(const struct list *list);
/* Returns one of the pool's communicators, or NULL if this rank is in none there. */
struct comm *draw_comm(void);
void open_pool(void);
void close_pool(void);

/* random_collectives.c */

enum { BLOCKING, NONBLOCKING, PERSISTENT, FORMS };

/* Makes a collective call in the form that the variable "form" names. */
#define COLLECTIVE(name, nonblocking_name, ...)                                                                        \
    do {                                                                                                               \
        MPI_Request request = MPI_REQUEST_NULL;                                                                        \
        if (form == BLOCKING)                                                                                          \
            MPI_##name(__VA_ARGS__);                                                                                   \
        else if (form == NONBLOCKING)                                                                                  \
            MPI_##nonblocking_name(__VA_ARGS__, &request);                                                             \
        else                                                                                                           \
            MPI_##name##_init(__VA_ARGS__, MPI_INFO_NULL, &request);                                                   \
        launch(form, request);                                                                                         \
    } while (0)

void launch(int form, MPI_Request request);

/* Links are the blocks that a rank sends, or receives. Both ends of one give it the same key, which is its sender's
 * world rank plus a multiple of MAX_RANKS. A link to nobody has a negative key. */
struct links {
    int n, keys[2 * MAX_RANKS];
};

void neighbour_collective(MPI_Comm comm, struct links out, struct links in);
/* Returns the root argument for a random root, and gives that rank's place in the world. */
int draw_root(const struct comm *c, int *root_in_world);

/* The steps. All ranks take a communicator_step, and only the members of c any other. */

void communicator_step(struct comm *c);
void group_step(struct comm *c);
void attribute_step(struct comm *c);
void pack_step(struct comm *c);
void message_step(struct comm *c);
void shift_step(struct comm *c);
void partitioned_step(struct comm *c);
void collective_step(struct comm *c);
void reduction_step(struct comm *c);
void topology_step(struct comm *c);
void window_step(struct comm *c);
void file_step(struct comm *c);

#endif
