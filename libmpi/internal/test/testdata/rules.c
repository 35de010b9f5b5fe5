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
        {"freed_op", freed_op, NULL},
        {"busy_bridge", busy_bridge, NULL},
        {"with_go", with_go, NULL},
        {0},
    };
    return run_case(cases, argc, argv);
}
