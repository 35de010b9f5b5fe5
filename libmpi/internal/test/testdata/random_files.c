/* Reads and writes a file through views. The C library's own calls make the file, and check it afterwards. */
#include "random.h"

enum { AT, AT_ALL, IAT, IAT_ALL, SPLIT_AT, OWN, ALL, IOWN, IALL, SPLIT, ORDERED, SPLIT_ORDERED, SHARED, ISHARED, WAYS };

/* Makes the call whose name has "read" or "write" between the two parts. */
#define IO(before, after, ...)                                                                                         \
    (writing ? MPI_File_##before##write##after(file, __VA_ARGS__) : MPI_File_##before##read##after(file, __VA_ARGS__))

static void transfer(MPI_File file, int way, bool writing, MPI_Offset at, struct buffer *b)
{
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Status status;
    if (way >= OWN && way < ORDERED)
        MPI_File_seek(file, at, MPI_SEEK_SET);
    // clang-format off
    switch (way) {
    case AT:       IO(, _at, at, DATA(b), &status); break;
    case AT_ALL:   IO(, _at_all, at, DATA(b), &status); break;
    case IAT:      IO(i, _at, at, DATA(b), &request); break;
    case IAT_ALL:  IO(i, _at_all, at, DATA(b), &request); break;
    case SPLIT_AT: IO(, _at_all_begin, at, DATA(b)); IO(, _at_all_end, b->at, &status); break;
    case OWN:      IO(, , DATA(b), &status); break;
    case ALL:      IO(, _all, DATA(b), &status); break;
    case IOWN:     IO(i, , DATA(b), &request); break;
    case IALL:     IO(i, _all, DATA(b), &request); break;
    case SPLIT:    IO(, _all_begin, DATA(b)); IO(, _all_end, b->at, &status); break;
    case ORDERED:  IO(, _ordered, DATA(b), &status); break;
    case SHARED:   IO(, _shared, DATA(b), &status); break;
    case ISHARED:  IO(i, _shared, DATA(b), &request); break;
    default:       IO(, _ordered_begin, DATA(b)); IO(, _ordered_end, b->at, &status);
    }
    // clang-format on
    free_some_types();
    complete(1, &request, &status);
    int n;
    MPI_Get_count(&status, MPI_INT, &n);
    REQUIRE(n == b->count * b->shape.n);
    if (way >= OWN && way < ORDERED) {
        MPI_Offset position;
        MPI_File_get_position(file, &position);
        REQUIRE(position == at + n);
    }
}

/* A view has up to TILES tiles. Each rank has its own part of a tile, unless they use the shared pointer. */
enum { TILES = 4, ROUNDS = 2 };

/* Makes one access on each rank, to the ints of the file from base on. */
static void access_file(const struct comm *c, MPI_File file, int *model, int base, int grain)
{
    int choice = choose(&common, "file", 2 * WAYS), way = choice / 2, size = c->members.n, next = 0;
    bool writing = choice % 2, shared = way >= ORDERED;
    struct shape views[MAX_RANKS] = {0};
    stream same = common;
    for (int rank = 0; rank < size; rank++) {
        common = shared ? same : common;
        views[rank] = rebase(draw_shape(&common, grain, true), 8 * grain * (shared ? 1 : size));
    }
    MPI_File_set_view(file, (MPI_Offset)(base + (shared ? 0 : 8 * grain * c->rank)) * INT, MPI_INT, views[c->rank].type,
                      "native", MPI_INFO_NULL);
    for (int rank = 0; rank < size; rank++)
        free_type(&views[rank].type);
    for (int rank = 0; rank < size; rank++) {
        int first = shared ? next : draw(&common, grain), n = draw(&common, (TILES - 1) * grain + 1);
        int key = draw(&common, 1 << 20), *part = model + base + (shared ? 0 : 8 * grain * rank);
        next += n;
        for (int i = 0; writing && i < n; i++)
            part[offset_of(&views[rank], first + i)] = value(key, i);
        if (rank == c->rank) {
            struct buffer *b = fill(random_buffer(n, n), 0, writing ? n : 0, key);
            for (int i = 0; i < n; i++)
                *wanted(b, i) = part[offset_of(&views[rank], first + i)];
            transfer(file, way, writing, first, b);
        }
        if (way >= SHARED)
            MPI_Barrier(c->handle);
    }
    if (shared) {
        MPI_Offset position;
        MPI_Barrier(c->handle);
        MPI_File_get_position_shared(file, &position);
        REQUIRE(position == next);
        MPI_Barrier(c->handle);
    }
}

void file_step(struct comm *c)
{
    int grain = 1 + draw_length(&common) / 8, area = TILES * 8 * grain * c->members.n;
    size_t n = (size_t)ROUNDS * area;
    int *model = scratch(ROUNDS * area, INT), *found = scratch(ROUNDS * area + 1, INT);
    for (int i = 0; i < ROUNDS * area; i++)
        model[i] = value(-1, i);
    char name[32];
    (void)snprintf(name, sizeof name, "random-%d-%d", step, c->members.ranks[0]);
    if (c->rank == 0) {
        FILE *plain = fopen(name, "w");
        REQUIRE(plain != NULL && fwrite(model, INT, n, plain) == n && fclose(plain) == 0);
    }
    MPI_Barrier(c->handle);

    MPI_Comm parent;
    MPI_File file;
    MPI_Comm_dup(c->handle, &parent);
    MPI_File_open(parent, name, MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_Comm_free(&parent);
    MPI_File_set_atomicity(file, draw(&common, 4) == 0);
    for (int round = 0; round < ROUNDS; round++)
        access_file(c, file, model, round * area, grain);
    MPI_File_close(&file);

    MPI_Barrier(c->handle);
    if (c->rank == 0) {
        FILE *plain = fopen(name, "r");
        REQUIRE(plain != NULL && fread(found, INT, n + 1, plain) == n && fclose(plain) == 0);
        REQUIRE(memcmp(found, model, n * INT) == 0);
        MPI_File_delete(name, MPI_INFO_NULL);
    }
}
