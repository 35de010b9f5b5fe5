/* A program that takes checkpoints through shmrun_ckpt.h. It diffuses integers over a grid
 * that is split in both dimensions, and counts in a list of structs. */
#include <mpi.h>
#include <shmrun_ckpt.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 29, COLUMNS = 37, MARKS = 100 };

struct mark {
    char kind;
    long count;
};

static MPI_Comm grid;
static int starts[2], sizes[2], padded[2];

static MPI_Datatype block(const int whole[2], const int from[2], const int size[2])
{
    MPI_Datatype type;
    MPI_Type_create_subarray(2, whole, size, from, MPI_ORDER_C, MPI_UNSIGNED, &type);
    MPI_Type_commit(&type);
    return type;
}

static void decompose(void)
{
    const int whole[2] = {ROWS, COLUMNS}, periodic[2] = {1, 1};
    int ranks, rank, parts[2] = {0, 0}, at[2];
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Dims_create(ranks, 2, parts);
    MPI_Cart_create(MPI_COMM_WORLD, 2, parts, periodic, 0, &grid);
    MPI_Comm_rank(grid, &rank);
    MPI_Cart_coords(grid, rank, 2, at);
    for (int d = 0; d < 2; d++) {
        starts[d] = whole[d] * at[d] / parts[d];
        sizes[d] = whole[d] * (at[d] + 1) / parts[d] - starts[d];
        padded[d] = sizes[d] + 2;
    }
}

static void register_cells(unsigned *cells)
{
    const int whole[2] = {ROWS, COLUMNS}, inside[2] = {1, 1};
    MPI_Datatype own = block(padded, inside, sizes), part = block(whole, starts, sizes);
    shmrun_ckpt_register_distributed("cells", cells, 1, own, 2, whole, MPI_ORDER_C, part);
    MPI_Type_free(&own);
    MPI_Type_free(&part);
}

static void register_marks(struct mark *marks, int *count)
{
    const int lengths[2] = {1, 1};
    const MPI_Aint offsets[2] = {offsetof(struct mark, kind), offsetof(struct mark, count)};
    const MPI_Datatype members[2] = {MPI_CHAR, MPI_LONG};
    MPI_Datatype type;
    MPI_Type_create_struct(2, lengths, offsets, members, &type);
    MPI_Type_commit(&type);
    shmrun_ckpt_register_list("marks", marks, MARKS, count, type);
    MPI_Type_free(&type);
}

/* Fills the ghost cells above and to the left. */
static void exchange(unsigned *cells)
{
    for (int d = 0; d < 2; d++) {
        int before, after, last[2] = {1, 1}, ghost[2] = {1, 1}, edge[2] = {sizes[0], sizes[1]};
        last[d] = sizes[d], ghost[d] = 0, edge[d] = 1;
        MPI_Datatype out = block(padded, last, edge), in = block(padded, ghost, edge);
        MPI_Cart_shift(grid, d, 1, &before, &after);
        MPI_Sendrecv(cells, 1, out, after, 0, cells, 1, in, before, 0, grid, MPI_STATUS_IGNORE);
        MPI_Type_free(&out);
        MPI_Type_free(&in);
    }
}

/* Returns the index of a cell in the whole grid. */
static unsigned index_of(int y, int x) { return (unsigned)((starts[0] + y - 1) * COLUMNS + starts[1] + x - 1); }

int main(int argc, char **argv)
{
    static unsigned first[(ROWS + 2) * (COLUMNS + 2)], second[(ROWS + 2) * (COLUMNS + 2)];
    unsigned *cells = first, *next = second;
    struct mark marks[MARKS];
    int rank, restored, step = 0, marked = 0;
    const long steps = strtol(argv[argc - 1], NULL, 10);

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    decompose();
    shmrun_ckpt_require("shape", (int[]){ROWS, COLUMNS}, 2, MPI_INT);
    shmrun_ckpt_register_replicated("step", &step, 1, MPI_INT);
    register_cells(cells);
    register_marks(marks, &marked);
    shmrun_ckpt_restore(&restored);
    for (; !restored && rank == 0 && marked < MARKS; marked++)
        marks[marked] = (struct mark){(char)marked, marked};

    for (; step < steps; step++) {
        shmrun_ckpt_point();
        exchange(cells);
        for (int y = 1; y <= sizes[0]; y++) {
            for (int x = 1, i = y * padded[1] + 1; x <= sizes[1]; x++, i++)
                next[i] = 3 * cells[i] + 5 * cells[i - 1] + 7 * cells[i - padded[1]] + index_of(y, x);
        }
        for (int i = 0; i < marked; i++)
            marks[i].count += marks[i].kind;
        unsigned *old = cells;
        cells = next, next = old;
        register_cells(cells);
    }

    unsigned long sum = 0;
    for (int y = 1; y <= sizes[0]; y++) {
        for (int x = 1; x <= sizes[1]; x++)
            sum += (unsigned long)cells[y * padded[1] + x] * (index_of(y, x) + 1);
    }
    for (int i = 0; i < marked; i++)
        sum += (unsigned long)(marks[i].count * (marks[i].kind + 1));
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_UNSIGNED_LONG, MPI_SUM, grid);
    if (rank == 0)
        printf("after %d steps: checksum %lx\n", step, sum);
    MPI_Finalize();
}
