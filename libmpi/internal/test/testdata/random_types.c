/* Makes nested datatypes, and works out where their ints lie. */
#include "random.h"

#include <endian.h>

enum { CONTIGUOUS, VECTOR, HVECTOR, INDEXED, HINDEXED, BLOCK, HBLOCK, STRUCT, SUBARRAY, DARRAY, RESIZED, DUP, KINDS };

int offset_of(const struct shape *shape, int i) { return i / shape->n * shape->extent + shape->offsets[i % shape->n]; }

void free_type(MPI_Datatype *type)
{
    if (*type != MPI_INT && *type != MPI_DATATYPE_NULL)
        MPI_Type_free(type);
}

/* Adds a block of children to the model of t. */
static void place(struct shape *t, const struct shape *child, int at, int length)
{
    if (length == 0)
        return;
    int lb = at + child->lb, ub = lb + length * child->extent;
    if (t->n != 0) {
        ub = ub > t->lb + t->extent ? ub : t->lb + t->extent;
        lb = lb < t->lb ? lb : t->lb;
    }
    t->lb = lb, t->extent = ub - lb, t->marked |= child->marked;
    for (int i = 0; i < length * child->n; i++)
        t->offsets[t->n++] = at + offset_of(child, i);
}

static struct shape resize(struct shape t, int lb, int extent)
{
    MPI_Datatype old = t.type;
    MPI_Type_create_resized(old, (MPI_Aint)lb * INT, (MPI_Aint)extent * INT, &t.type);
    free_type(&old);
    t.lb = lb, t.extent = extent, t.marked = true;
    return t;
}

struct shape rebase(struct shape old, int extent)
{
    struct shape t = {.offsets = scratch(old.n, INT)};
    place(&t, &old, -old.lb, 1);
    MPI_Type_create_hindexed_block(1, 1, (MPI_Aint[]){(MPI_Aint)-old.lb * INT}, old.type, &t.type);
    free_type(&old.type);
    t = resize(t, 0, extent);
    MPI_Type_commit(&t.type);
    return t;
}

/* Makes one of the indexed kinds, of count blocks whose mean length is as given. */
static void list_blocks(stream *s, struct shape *t, int kind, const struct shape *child, int count, int length,
                        bool ascending)
{
    int *lengths = scratch(count, INT), *starts = scratch(count, INT), *order = draw_order(s, count);
    MPI_Aint *bytes = scratch(count, sizeof *bytes);
    for (int i = 0, moved = 0; i < count; i++) {
        lengths[i] = length + moved;
        moved = kind <= HINDEXED && i + 1 < count ? draw(s, length + 1) : 0;
        lengths[i] -= moved;
    }
    for (int i = 0, next = ascending ? 0 : -draw(s, 3); i < count; i++) {
        int block = ascending ? i : order[i];
        starts[block] = next + draw(s, 2);
        next = starts[block] + lengths[block];
    }
    for (int i = 0; i < count; i++) {
        bytes[i] = (MPI_Aint)starts[i] * child->extent * INT;
        place(t, child, starts[i] * child->extent, lengths[i]);
    }
    if (kind == INDEXED)
        MPI_Type_indexed(count, lengths, starts, child->type, &t->type);
    else if (kind == HINDEXED)
        MPI_Type_create_hindexed(count, lengths, bytes, child->type, &t->type);
    else if (kind == BLOCK)
        MPI_Type_create_indexed_block(count, length, starts, child->type, &t->type);
    else
        MPI_Type_create_hindexed_block(count, length, bytes, child->type, &t->type);
}

/* Makes rows by columns of a larger array: a corner of it, or every other row. */
static void cut_array(stream *s, struct shape *t, int kind, const struct shape *child, int rows, int columns)
{
    int top = draw(s, 2), left = kind == SUBARRAY ? draw(s, 2) : 0, row_step = kind == SUBARRAY ? 1 : 2;
    int height = kind == SUBARRAY ? rows + top : 2 * rows, width = columns + left;
    for (int row = 0; row < rows; row++)
        place(t, child, ((top + row * row_step) * width + left) * child->extent, columns);
    t->lb = 0, t->extent = height * width * child->extent;
    bool c_order = draw(s, 2);
    int order = c_order ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
#define PAIR(slow, fast) ((int[]){c_order ? (slow) : (fast), c_order ? (fast) : (slow)})
    if (kind == SUBARRAY)
        MPI_Type_create_subarray(2, PAIR(height, width), PAIR(rows, columns), PAIR(top, left), order, child->type,
                                 &t->type);
    else
        MPI_Type_create_darray(2, top, 2, PAIR(height, width), PAIR(MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_BLOCK),
                               PAIR(1, MPI_DISTRIBUTE_DFLT_DARG), PAIR(2, 1), order, child->type, &t->type);
}

/* Makes a structure of two shapes. MPIs differ on its bounds if only one of those has explicit ones. */
static void join(stream *s, struct shape *t, struct shape a, struct shape b, bool ascending)
{
    int gap = draw(s, 3), at_b = ascending || draw(s, 2) ? a.lb + a.extent + gap - b.lb : a.lb - gap - b.extent - b.lb;
    place(t, &a, 0, 1);
    place(t, &b, at_b, 1);
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, (MPI_Aint)at_b * INT}, (MPI_Datatype[]){a.type, b.type},
                           &t->type);
    free_type(&a.type);
    free_type(&b.type);
    if (a.marked != b.marked)
        *t = resize(*t, t->lb, t->extent);
}

static struct shape nest(stream *s, int n, int depth, bool ascending) // NOLINT(misc-no-recursion)
{
    static int zero;
    if (depth <= 0 && n == 1)
        return (struct shape){MPI_INT, 1, &zero, 0, 1, false};
    struct shape t = {.offsets = scratch(n, INT)};
    int kind = depth <= 0 ? CONTIGUOUS : choose(s, "datatype", KINDS);
    if (kind == STRUCT && n > 1) {
        struct shape first = nest(s, 1 + draw(s, n - 1), depth - 1, ascending);
        join(s, &t, first, nest(s, n - first.n, depth - 1, ascending), ascending);
        return t;
    }
    int count = kind >= RESIZED ? 1 : depth <= 0 ? n : draw_divisor(s, n);
    int length = kind >= RESIZED ? 1 : draw_divisor(s, n / count);
    struct shape child = nest(s, n / count / length, depth - 1, ascending);
    if (kind == RESIZED) {
        int below = ascending ? 0 : draw(s, 3);
        return resize(child, child.lb - below, child.extent + below + draw(s, 3));
    }
    if (kind == VECTOR || kind == HVECTOR) {
        int stride = length * child.extent + draw(s, 3) * (kind == VECTOR ? child.extent : 1);
        stride *= ascending || draw(s, 4) != 0 ? 1 : -1;
        for (int i = 0; i < count; i++)
            place(&t, &child, i * stride, length);
        if (kind == VECTOR)
            MPI_Type_vector(count, length, stride / child.extent, child.type, &t.type);
        else
            MPI_Type_create_hvector(count, length, (MPI_Aint)stride * INT, child.type, &t.type);
    } else if (kind >= INDEXED && kind <= HBLOCK) {
        list_blocks(s, &t, kind, &child, count, length, ascending);
    } else if (kind == SUBARRAY || kind == DARRAY) {
        child = rebase(child, child.extent);
        cut_array(s, &t, kind, &child, count, length);
    } else {
        place(&t, &child, 0, count * length);
        if (kind == DUP)
            MPI_Type_dup(child.type, &t.type);
        else
            MPI_Type_contiguous(count * length, child.type, &t.type);
    }
    free_type(&child.type);
    return t;
}

struct shape draw_shape(stream *s, int n, bool ascending)
{
    struct shape t = nest(s, n, draw(s, 5), ascending);
    while (t.extent > 8 * n) {
        free_type(&t.type);
        t = nest(s, n, draw(s, 4), ascending);
    }
    int size;
    MPI_Aint lb, extent;
    MPI_Type_size(t.type, &size);
    MPI_Type_get_extent(t.type, &lb, &extent);
    REQUIRE(size == n * INT && lb == (MPI_Aint)t.lb * INT && extent == (MPI_Aint)t.extent * INT);
    MPI_Type_commit(&t.type);
    return t;
}

/* Packs from one shape and unpacks into another. */
void pack_step(struct comm *c)
{
    int n = draw_length(&own), end = 0, position = 0;
    struct buffer *from = fill(random_buffer(n, n), 0, n, 0), *to = expect(random_buffer(n, n), 0, n, 0);
    if (choose(&own, "pack", 2) == 0) {
        int room;
        MPI_Pack_size(from->count, from->shape.type, c->handle, &room);
        void *packed = scratch(room, 1);
        MPI_Pack(DATA(from), packed, room, &end, c->handle);
        MPI_Unpack(packed, end, &position, DATA(to), c->handle);
        REQUIRE(position == end);
        return;
    }
    MPI_Aint bytes = (MPI_Aint)n * INT, written = 0, read = 0;
    uint32_t *packed = scratch(n, INT);
    MPI_Pack_external("external32", DATA(from), packed, bytes, &written);
    for (int i = 0; i < n; i++)
        REQUIRE(be32toh(packed[i]) == (uint32_t)value(0, i));
    MPI_Unpack_external("external32", packed, bytes, &read, DATA(to));
    REQUIRE(written == bytes && read == bytes);
}
