/* Keeps the memory that operations borrow, and compares it with the model. */
#include "random.h"

/* A buffer has a margin of holes at each end. */
enum { HOLE = -1, MARGIN = 4 };

static struct buffer *buffers; /* The newest is first. */

static struct block {
    struct block *next;
    int64_t data[];
} * blocks;

void *scratch(int n, size_t size)
{
    struct block *b = calloc(1, sizeof *b + n * size);
    REQUIRE(b != NULL);
    b->next = blocks;
    blocks = b;
    return b->data;
}

struct buffer *buffer_of(struct shape shape, int n)
{
    struct buffer *b = scratch(1, sizeof *b);
    *b = (struct buffer){.shape = shape, .count = n / shape.n, .step = step, .next = buffers};
    b->span = b->count * shape.extent + 2 * MARGIN;
    b->from_mpi = draw(&own, 16) == 0;
    if (b->from_mpi)
        MPI_Alloc_mem((MPI_Aint)b->span * INT, MPI_INFO_NULL, &b->memory);
    else
        b->memory = scratch(b->span, INT);
    b->want = scratch(b->span, INT);
    b->at = b->memory + MARGIN - shape.lb;
    for (int i = 0; i < b->span; i++)
        b->memory[i] = b->want[i] = HOLE;
    return buffers = b;
}

struct buffer *plain_buffer(int n) { return buffer_of((struct shape){MPI_INT, 1, scratch(1, INT), 0, 1, false}, n); }

struct buffer *random_buffer(int n, int grain)
{
    return draw(&own, 4) == 0 ? plain_buffer(n) : buffer_of(draw_shape(&own, draw_divisor(&own, grain), false), n);
}

int *wanted(struct buffer *b, int i) { return b->want + (b->at - b->memory) + offset_of(&b->shape, i); }

struct buffer *expect(struct buffer *b, int first, int n, int key)
{
    for (int i = 0; i < n; i++)
        *wanted(b, first + i) = value(key, i);
    return b;
}

struct buffer *fill(struct buffer *b, int first, int n, int key)
{
    for (int i = 0; i < n; i++)
        b->at[offset_of(&b->shape, first + i)] = *wanted(b, first + i) = value(key, i);
    return b;
}

void scramble_buffers(bool restore)
{
    static int *saved[4 * MAX_RANKS];
    int **copy = saved;
    for (struct buffer *b = buffers; b != NULL && b->step == step; b = b->next, copy++) {
        if (!restore)
            *copy = memcpy(scratch(b->span, INT), b->memory, b->span * sizeof(int));
        for (int i = 0; i < b->span; i++)
            b->memory[i] = (*copy)[i] ^ !restore;
    }
}

void free_some_types(void)
{
    for (struct buffer *b = buffers; b != NULL && b->step == step; b = b->next)
        if (draw(&own, 2))
            free_type(&b->shape.type);
}

void check_buffers(void)
{
    for (; buffers != NULL; buffers = buffers->next) {
        struct buffer *b = buffers;
        for (int i = 0; i < b->span; i++) {
            if (b->memory[i] != b->want[i] && b->want[i] != UNSPECIFIED) {
                (void)fprintf(stderr, "int %d of %d is %d, want %d\n", i, b->span, b->memory[i], b->want[i]);
                fail(b->step, __FILE__, __LINE__, "memory == model");
            }
        }
        free_type(&b->shape.type);
        if (b->from_mpi)
            MPI_Free_mem(b->memory);
    }
    while (blocks != NULL) {
        struct block *next = blocks->next;
        free(blocks);
        blocks = next;
    }
}
