/* Where the rules for C differ from those for Go. */
#include "cases.h"

#include <complex.h>
#include <pthread.h>

static void mismatch(void)
{
    int ints[2] = {1, 2};
    double one_double;
    if (rank == 0)
        MPI_Send(ints, 2, MPI_INT, 1, 0, WORLD);
    else
        MPI_Recv(&one_double, 1, MPI_DOUBLE, 0, 0, WORLD, MPI_STATUS_IGNORE);
}

/* Rank 1 goes straight to MPI_Finalize. */
static void finished_peer(void)
{
    if (rank == 1)
        return;
    int value, flag, index;
    MPI_Request requests[2];
    MPI_Status status;
    MPI_Irecv(&value, 1, MPI_INT, 1, 0, WORLD, &requests[0]);
    for (int i = 0; i < 100000; i++) {
        MPI_Iprobe(1, 0, WORLD, &flag, &status);
        REQUIRE(!flag);
    }
    MPI_Isend(NULL, 0, MPI_INT, MPI_PROC_NULL, 0, WORLD, &requests[1]);
    MPI_Waitany(2, requests, &index, &status);
    REQUIRE(index == 1);
    MPI_Cancel(&requests[0]);
    MPI_Wait(&requests[0], &status);
    MPI_Test_cancelled(&status, &flag);
    REQUIRE(flag);
}

static int cancelled(MPI_Request *request)
{
    int flag;
    MPI_Status status;
    MPI_Cancel(request);
    MPI_Wait(request, &status);
    MPI_Test_cancelled(&status, &flag);
    return flag;
}

/* Of three sends with one envelope, the first is received and the second is cancelled. */
static void cancel_send(void)
{
    static char sent[3][1 << 20], got[1 << 20], room[4 << 20];
    sent[2][0] = 3;
    MPI_Buffer_attach(room, sizeof room);
    for (int variant = 0; variant < 12; variant++) {
        int length = 8 << (variant % 3 * 8), peer = variant & 1 ? rank : 1 - rank, flag;
        MPI_Request requests[3];
        for (int i = 0; i < 3; i++)
            (variant < 6 ? MPI_Isend : MPI_Ibsend)(sent[i], length, MPI_CHAR, peer, 0, WORLD, &requests[i]);
        MPI_Recv(got, length, MPI_CHAR, peer, 0, WORLD, MPI_STATUS_IGNORE);
        MPI_Barrier(WORLD);
        REQUIRE(!cancelled(&requests[0]) && cancelled(&requests[1]));
        MPI_Barrier(WORLD);
        MPI_Recv(got, length, MPI_CHAR, peer, 0, WORLD, MPI_STATUS_IGNORE);
        REQUIRE(got[0] == 3);
        MPI_Wait(&requests[2], MPI_STATUS_IGNORE);
        MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &flag, MPI_STATUS_IGNORE);
        REQUIRE(!flag);
        MPI_Barrier(WORLD);
    }
}

enum { LENGTH = 100000 };
static _Thread_local int in_call;

static void add(void *in, void *inout, int *length, MPI_Datatype *datatype)
{
    REQUIRE(in_call && *length == LENGTH && *datatype == MPI_INT);
    for (int i = 0; i < *length; i++)
        ((int *)inout)[i] += ((int *)in)[i];
}

static void own_reduction(void)
{
    static int values[LENGTH];
    MPI_Op op;
    MPI_Request request;
    MPI_Op_create(add, 1, &op);
    values[LENGTH - 1] = 1;
    in_call = 1;
    MPI_Allreduce(MPI_IN_PLACE, values, LENGTH, MPI_INT, op, WORLD);
    MPI_Iallreduce(MPI_IN_PLACE, values, LENGTH, MPI_INT, op, WORLD, &request);
    in_call = 0;
    for (double began = MPI_Wtime(); MPI_Wtime() - began < 0.02 * rank;) {
        /* Compute, so that the others wake this rank's progress goroutine. */
    }
    in_call = 1;
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    REQUIRE(values[LENGTH - 1] == size * size);
    MPI_Op_free(&op);
}

static void counts(void)
{
    int ints[4] = {0}, count;
    MPI_Datatype two;
    MPI_Status status;
    MPI_Type_contiguous(2, MPI_INT, &two);
    MPI_Type_commit(&two);
    MPI_Sendrecv((int[]){1, 2, 3}, 3, MPI_INT, rank, 0, ints, 2, two, rank, 0, WORLD, &status);
    MPI_Get_count(&status, MPI_BYTE, &count);
    REQUIRE(count == 3 * sizeof(int));
    MPI_Get_count(&status, two, &count);
    REQUIRE(count == MPI_UNDEFINED);
    MPI_Get_elements(&status, two, &count);
    REQUIRE(count == 3 && ints[2] == 3 && ints[3] == 0);
    MPI_Type_free(&two);
}

/* The types that only the front can combine, and a buffer that is not aligned. */
static void wide_numbers(void)
{
    long double sum = 0.5L + rank;
    long double complex product = 2 * I;
    struct {
        long double value;
        int index;
    } most = {rank % 2, rank};
    char unaligned[1 + sizeof(double)];
    double one = 1;
    memcpy(unaligned + 1, &one, sizeof one);
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_LONG_DOUBLE, MPI_SUM, WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &product, 1, MPI_C_LONG_DOUBLE_COMPLEX, MPI_PROD, WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &most, 1, MPI_LONG_DOUBLE_INT, MPI_MAXLOC, WORLD);
    MPI_Allreduce(MPI_IN_PLACE, unaligned + 1, 1, MPI_DOUBLE, MPI_SUM, WORLD);
    memcpy(&one, unaligned + 1, sizeof one);
    REQUIRE(size == 4 && sum == 8 && product == 16 && most.value == 1 && most.index == 1 && one == 4);

    const char letters[2] = {1, (char)200}; /* whether char is signed depends on the machine */
    char letter = letters[rank % 2];
    MPI_Allreduce(MPI_IN_PLACE, &letter, 1, MPI_CHAR, MPI_MAX, WORLD);
    REQUIRE(letter == letters[letters[1] > letters[0]]);
}

/* What the program keeps in the padding of a pair is its own. */
static void pair_padding(void)
{
    struct {
        double value;
        int index, other;
    } in[2] = {{rank, rank, 1}, {-rank, rank, 1}}, out[2] = {{0, 0, 7}, {0, 0, 7}};
    for (int count = 1; count <= 2; count++)
        MPI_Scan(in, out, count, MPI_DOUBLE_INT, MPI_MAXLOC, WORLD);
    REQUIRE(out[0].index == rank && out[1].index == 0 && out[0].other == 7 && out[1].other == 7);
}

static void add_ends(void *in, void *inout, int *length, MPI_Datatype *datatype)
{
    MPI_Aint lb, extent;
    MPI_Type_get_extent(*datatype, &lb, &extent);
    REQUIRE(*length == 1 && extent == LENGTH * sizeof(int));
    ((int *)inout)[0] += ((int *)in)[0];
    ((int *)inout)[LENGTH - 1] += ((int *)in)[LENGTH - 1];
}

/* An operation still gets its datatype after the program has freed that. */
static void freed_type(void)
{
    static int values[LENGTH];
    values[0] = 1;
    values[LENGTH - 1] = 2;
    MPI_Datatype ends, other;
    MPI_Op op;
    MPI_Request request;
    MPI_Type_vector(2, 1, LENGTH - 1, MPI_INT, &ends);
    MPI_Type_commit(&ends);
    MPI_Op_create(add_ends, 1, &op);
    MPI_Allreduce_init(MPI_IN_PLACE, values, 1, ends, op, WORLD, MPI_INFO_NULL, &request);
    MPI_Type_free(&ends);
    MPI_Type_contiguous(3, MPI_CHAR, &other);
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    REQUIRE(values[0] == size && values[LENGTH - 1] == 2 * size);
}

#ifdef SHMRUN /* Debian's MPICH, which builds this file too, has no MPIX_Op_create_x. */
static void add_while_alive(void *in, void *inout, MPI_Count length, MPI_Datatype datatype, void *destroyed)
{
    REQUIRE(length == 1 && datatype == MPI_INT && *(int *)destroyed == 0);
    *(int *)inout += *(int *)in;
}

static void destroy(void *destroyed) { ++*(int *)destroyed; }

/* An operation's state lasts until the last request that uses it is gone. */
static void freed_op(void)
{
    int destroyed = 0, sums[2] = {1, 1};
    MPI_Op op;
    MPI_Request once, persistent;
    MPIX_Op_create_x(add_while_alive, destroy, 1, &destroyed, &op);
    MPI_Allreduce_init(MPI_IN_PLACE, &sums[0], 1, MPI_INT, op, WORLD, MPI_INFO_NULL, &persistent);
    MPI_Iallreduce(MPI_IN_PLACE, &sums[1], 1, MPI_INT, op, WORLD, &once);
    MPI_Op_free(&op);
    MPI_Start(&persistent);
    MPI_Wait(&persistent, MPI_STATUS_IGNORE);
    MPI_Request_free(&persistent);
    REQUIRE(destroyed == 0);
    MPI_Wait(&once, MPI_STATUS_IGNORE);
    REQUIRE(destroyed == 1 && sums[0] == size && sums[1] == size);
}
#endif

/* A wildcard receive on the bridge does not take the leaders' messages. */
static void busy_bridge(void)
{
    int value;
    MPI_Comm inter;
    MPI_Request request;
    MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &request);
    MPI_Intercomm_create(MPI_COMM_SELF, 0, WORLD, 1 - rank, 0, &inter);
    MPI_Send(&rank, 1, MPI_INT, 1 - rank, 0, WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    REQUIRE(value == 1 - rank);
}

/* After MPI_Comm_disconnect, the buffer of a send whose request was freed is the program's again. */
static void disconnect(void)
{
    static int values[LENGTH];
    MPI_Comm dup;
    MPI_Request request;
    MPI_Comm_dup(WORLD, &dup);
    if (rank == 0) {
        values[LENGTH - 1] = 7;
        MPI_Isend(values, LENGTH, MPI_INT, 1, 0, dup, &request);
        MPI_Request_free(&request);
    } else {
        MPI_Probe(0, 0, dup, MPI_STATUS_IGNORE);
        MPI_Recv(values, LENGTH, MPI_INT, 0, 0, dup, MPI_STATUS_IGNORE);
        REQUIRE(values[LENGTH - 1] == 7);
    }
    MPI_Comm_disconnect(&dup);
    values[LENGTH - 1] = 0;
    REQUIRE(dup == MPI_COMM_NULL);
}

/* Rank 1 is not its group's leader, so it need not know the other group. */
static void leader_knows_remote(void)
{
    int other;
    MPI_Group world, first, rest;
    MPI_Comm inter;
    MPI_Comm_group(WORLD, &world);
    MPI_Group_incl(world, 1, (int[]){0}, &first);
    MPI_Group_difference(world, first, &rest);
    const MPI_Group remote[] = {rest, MPI_GROUP_NULL, first};
    MPI_Intercomm_create_from_groups(rank == 0 ? first : rest, rank != 0, remote[rank], rank == 0, "tag", MPI_INFO_NULL,
                                     MPI_ERRORS_ARE_FATAL, &inter);
    MPI_Allreduce(&rank, &other, 1, MPI_INT, MPI_SUM, inter);
    REQUIRE(other == (rank == 0 ? 3 : 0));
}

/* The ends of a chain have MPI_PROC_NULL for a neighbour. */
static void null_neighbors(void)
{
    const int sides[2] = {rank == 0 ? MPI_PROC_NULL : rank - 1, rank == size - 1 ? MPI_PROC_NULL : rank + 1};
    int got[2] = {MPI_PROC_NULL, MPI_PROC_NULL}, sources[2], destinations[2], weights[2] = {1, 1};
    MPI_Comm chain;
    MPI_Dist_graph_create_adjacent(WORLD, 2, sides, weights, 2, sides, weights, MPI_INFO_NULL, 0, &chain);
    MPI_Neighbor_allgather(&rank, 1, MPI_INT, got, 1, MPI_INT, chain);
    MPI_Dist_graph_neighbors(chain, 2, sources, weights, 2, destinations, weights);
    for (int i = 0; i < 2; i++)
        REQUIRE(got[i] == sides[i] && sources[i] == sides[i] && destinations[i] == sides[i]);
}

/* A communicator reports only the hints that are in effect. */
static void bad_hints(void)
{
    static const char *const hints[][3] = {{"mpi_memory_alloc_kinds", "cuda", "mpi,system"},
                                           {"mpi_assert_no_any_tag", "perhaps", "false"},
                                           {"mpi_assert_no_any_source", "true", "true"}};
    for (int i = 0; i < 3; i++) {
        char value[MPI_MAX_INFO_VAL + 1];
        int found;
        MPI_Info given, used;
        MPI_Info_create(&given);
        MPI_Info_set(given, hints[i][0], hints[i][1]);
        MPI_Comm_set_info(WORLD, given);
        MPI_Comm_get_info(WORLD, &used);
        MPI_Info_get(used, hints[i][0], MPI_MAX_INFO_VAL, value, &found);
        REQUIRE(found && strcmp(value, hints[i][2]) == 0);
    }
}

/* A struct's empty blocks do not make it a mixture of types. */
static void empty_blocks(void)
{
    int sum = 0, one = 1;
    MPI_Datatype only_int;
    MPI_Win win;
    MPI_Type_create_struct(3, (int[]){0, 1, 0}, (MPI_Aint[]){8, 0, 8}, (MPI_Datatype[]){MPI_DOUBLE, MPI_INT, MPI_CHAR},
                           &only_int);
    MPI_Type_commit(&only_int);
    MPI_Win_create(&sum, sizeof sum, 1, MPI_INFO_NULL, WORLD, &win);
    MPI_Win_fence(0, win);
    MPI_Accumulate(&one, 1, MPI_INT, 0, 0, 1, only_int, MPI_SUM, win);
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
    REQUIRE(sum == (rank == 0 ? size : 0));
}

/* The other rank is testdata/peer. */
static void with_go(void)
{
    double values[2] = {1.5, 2.5};
    int app, flag, *appnum;
    MPI_Comm dup;
    MPI_Comm_get_attr(WORLD, MPI_APPNUM, &appnum, &flag);
    app = *appnum;
    MPI_Comm_dup(WORLD, &dup);
    MPI_Sendrecv_replace(values, 2, MPI_DOUBLE, 0, 7, 0, 7, dup, MPI_STATUS_IGNORE);
    MPI_Allreduce(MPI_IN_PLACE, values, 2, MPI_DOUBLE, MPI_SUM, WORLD);
    MPI_Bcast(values, 1, MPI_DOUBLE, 0, WORLD);
    REQUIRE(app == 1 && values[0] == -1 && values[1] == 22.5);
    MPI_Comm_free(&dup);
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"mismatch", mismatch, NULL},
        {"finished_peer", finished_peer, NULL},
        {"cancel_send", cancel_send, NULL},
        {"own_reduction", own_reduction, NULL},
        {"counts", counts, NULL},
        {"wide_numbers", wide_numbers, NULL},
        {"pair_padding", pair_padding, NULL},
        {"freed_type", freed_type, NULL},
#ifdef SHMRUN
        {"freed_op", freed_op, NULL},
#endif
        {"busy_bridge", busy_bridge, NULL},
        {"disconnect", disconnect, NULL},
        {"leader_knows_remote", leader_knows_remote, NULL},
        {"null_neighbors", null_neighbors, NULL},
        {"bad_hints", bad_hints, NULL},
        {"empty_blocks", empty_blocks, NULL},
        {"with_go", with_go, NULL},
        {0},
    };
    return run_case(cases, argc, argv);
}
