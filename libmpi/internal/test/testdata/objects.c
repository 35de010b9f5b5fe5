/* What the program's handles stand for, and how long they last. */
#include "cases.h"

static MPI_Aint extent_of(MPI_Datatype datatype)
{
    MPI_Aint lb, extent;
    MPI_Type_get_extent(datatype, &lb, &extent);
    return extent;
}

/* A displacement counts extents of the old type, gaps included, unless it is in bytes. */
static void displacements(void)
{
    enum { KINDS = 6, INTS = 12 };
    const int lengths[2] = {1, 1}, starts[2] = {0, 3}, sent[INTS] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    const MPI_Aint bytes[2] = {0, 9 * sizeof(int)};
    MPI_Datatype ends, kinds[KINDS];
    MPI_Type_vector(2, 1, 2, MPI_INT, &ends);
    MPI_Type_vector(2, 1, starts[1], ends, &kinds[0]);
    MPI_Type_create_hvector(2, 1, bytes[1], ends, &kinds[1]);
    MPI_Type_indexed(2, lengths, starts, ends, &kinds[2]);
    MPI_Type_create_hindexed(2, lengths, bytes, ends, &kinds[3]);
    MPI_Type_create_indexed_block(2, 1, starts, ends, &kinds[4]);
    MPI_Type_create_hindexed_block(2, 1, bytes, ends, &kinds[5]);
    for (int i = 0; i < KINDS; i++) {
        int packed[4], position = 0;
        MPI_Type_commit(&kinds[i]);
        MPI_Pack(sent, 1, kinds[i], packed, sizeof packed, &position, WORLD);
        REQUIRE(position == sizeof packed && extent_of(kinds[i]) == sizeof sent);
        REQUIRE(packed[0] == 0 && packed[1] == 2 && packed[2] == 9 && packed[3] == 11);
    }
}

/* MPI_Type_get_contents gives a new handle for a derived part, even after the program has freed its own. */
static void contents(void)
{
    int integers[3];
    MPI_Aint addresses[2];
    MPI_Datatype three, whole, parts[2];
    MPI_Type_contiguous(3, MPI_INT, &three);
    MPI_Type_create_struct(2, (int[]){1, 2}, (MPI_Aint[]){0, 16}, (MPI_Datatype[]){three, MPI_DOUBLE}, &whole);
    for (int i = 0; i < 2; i++) {
        MPI_Type_get_contents(whole, 3, 2, 2, integers, addresses, parts);
        REQUIRE(integers[0] == 2 && integers[1] == 1 && integers[2] == 2 && addresses[0] == 0 && addresses[1] == 16);
        REQUIRE(extent_of(parts[0]) == 3 * sizeof(int) && parts[1] == MPI_DOUBLE);
        MPI_Type_free(&parts[0]);
        if (i == 0) {
            REQUIRE(extent_of(three) == 3 * sizeof(int));
            MPI_Type_free(&three);
        }
    }
}

/* Each side of an intercommunicator lists some of its own ranks, in a new order. World rank 0 is left out. */
static void create_across(void)
{
    const int side = rank % 2, kept[2][2] = {{4, 2}, {3, 1}};
    int remote[2], own;
    MPI_Comm half, inter, made;
    MPI_Group world, group;
    MPI_Comm_split(WORLD, side, 0, &half);
    MPI_Intercomm_create(half, 0, WORLD, 1 - side, 0, &inter);
    MPI_Comm_group(WORLD, &world);
    MPI_Group_incl(world, 2, kept[side], &group);
    MPI_Comm_create(inter, group, &made);
    REQUIRE(size == 5 && (made == MPI_COMM_NULL) == (rank == 0));
    if (rank == 0)
        return;
    MPI_Comm_rank(made, &own);
    MPI_Allgather(&rank, 1, MPI_INT, remote, 1, MPI_INT, made);
    REQUIRE(kept[side][own] == rank && remote[0] == kept[1 - side][0] && remote[1] == kept[1 - side][1]);
}

/* Every handle keeps its object while the table grows, and while freed handles are given out again. */
static void many_handles(void)
{
    enum { COUNT = 300 };
    MPI_Datatype made[COUNT];
    for (int i = 0; i < COUNT; i++)
        MPI_Type_contiguous(i, MPI_CHAR, &made[i]);
    for (int i = 0; i < COUNT; i += 3)
        MPI_Type_free(&made[i]);
    for (int i = 0; i < COUNT; i += 3)
        MPI_Type_contiguous(i, MPI_CHAR, &made[i]);
    for (int i = 0; i < COUNT; i++)
        REQUIRE(extent_of(made[i]) == i);
}

static int count_deletion(MPI_Comm comm, int key, void *deletions, void *state)
{
    REQUIRE(comm != MPI_COMM_NULL && key != MPI_KEYVAL_INVALID && state == NULL);
    ++*(int *)deletions;
    return MPI_SUCCESS;
}

/* A key lasts until the program has freed it and its last attribute is gone. */
static void key_lifetime(void)
{
    int key, found, deletions = 0;
    void *value;
    MPI_Comm first, second;
    MPI_Comm_create_keyval(MPI_COMM_DUP_FN, count_deletion, &key, NULL);
    MPI_Comm_dup(WORLD, &first);
    MPI_Comm_set_attr(first, key, &deletions);
    MPI_Comm_delete_attr(first, key);
    MPI_Comm_set_attr(first, key, &deletions);
    MPI_Comm_set_attr(first, key, &deletions);
    REQUIRE(deletions == 2);

    const int freed = key;
    MPI_Comm_dup(first, &second);
    MPI_Comm_free_keyval(&key);
    MPI_Comm_free(&first);
    MPI_Comm_get_attr(second, freed, &value, &found);
    REQUIRE(key == MPI_KEYVAL_INVALID && deletions == 3 && found && value == &deletions);
    MPI_Comm_free(&second);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    REQUIRE(deletions == 4 && MPI_Comm_get_attr(WORLD, freed, &value, &found) == MPI_ERR_KEYVAL);
}

/* A request takes nothing over from those that were freed before it. */
static void fresh_requests(void)
{
    for (int i = 0; i < 20; i++) {
        int got = -1, cancelled;
        MPI_Request request;
        MPI_Status status;
        MPI_Send_init(&i, 1, MPI_INT, rank, 0, WORLD, &request);
        MPI_Request_free(&request);
        MPI_Isend(&i, 1, MPI_INT, rank, 0, WORLD, &request);
        MPI_Recv(&got, 1, MPI_INT, rank, 0, WORLD, MPI_STATUS_IGNORE);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        REQUIRE(got == i && request == MPI_REQUEST_NULL);
        MPI_Irecv(&got, 1, MPI_INT, rank, 0, WORLD, &request);
        MPI_Cancel(&request);
        MPI_Wait(&request, &status);
        MPI_Test_cancelled(&status, &cancelled);
        REQUIRE(cancelled && request == MPI_REQUEST_NULL);
    }
}

/* A new vector has nothing of an earlier one's, and is not disturbed by the freeing of others. */
static void fresh_vectors(void)
{
    enum { HELD = 300, ROUNDS = 20000 };
    static MPI_Datatype held[HELD];
    static int extents[HELD], sizes[HELD];
    int key, deleted = 0, attributes = 0;
    MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, count_deletion, &key, NULL);
    for (unsigned round = 0, random = 1; round < ROUNDS; round++) {
        random = random * 1664525 + 1013904223;
        int i = (int)(random >> 8) % (round < ROUNDS / 2 ? 5 : HELD), packed, found, length;
        if (held[i] != 0) {
            MPI_Pack_size(3, held[i], WORLD, &packed);
            REQUIRE(extent_of(held[i]) == extents[i] && packed == 3 * sizes[i]);
            MPI_Type_free(&held[i]);
            REQUIRE(held[i] == MPI_DATATYPE_NULL);
        }
        int count = 1 + (int)(random >> 29), stride = 2 + 64 * (int)(random >> 28 & 1), wide = (int)(random >> 27 & 1);
        char name[MPI_MAX_OBJECT_NAME];
        void *value;
        MPI_Type_vector(count, 2, stride, wide ? MPI_DOUBLE : MPI_FLOAT, &held[i]);
        extents[i] = ((count - 1) * stride + 2) * (4 << wide), sizes[i] = count * 2 * (4 << wide);
        MPI_Type_get_name(held[i], name, &length);
        MPI_Type_get_attr(held[i], key, &value, &found);
        REQUIRE(length == 0 && !found);
        if (round % 7 == 0)
            MPI_Type_set_name(held[i], "named");
        MPI_Type_commit(&held[i]);
        if (round % 11 == 0)
            MPI_Type_set_attr(held[i], key, &deleted), attributes++;
    }
    for (int i = 0; i < HELD; i++)
        MPI_Type_free(&held[i]);
    REQUIRE(deleted == attributes);
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"displacements", displacements, NULL}, {"contents", contents, NULL},
        {"create_across", create_across, NULL}, {"many_handles", many_handles, NULL},
        {"key_lifetime", key_lifetime, NULL},   {"fresh_requests", fresh_requests, NULL},
        {"fresh_vectors", fresh_vectors, NULL}, {0},
    };
    return run_case(cases, argc, argv);
}
