/* The collectives that combine data, with built-in operations and with one that does not commute. */
#include "random.h"

enum { SUM, MAX, BXOR, COMPOSE, OPS };

/* COMPOSE takes the halves of 24 bits as the factor and the addend of a linear function. */
static int combine(int op, int a, int b)
{
    const int half = 0xfff, factor_a = (a >> 12 & half) | 1, factor_b = (b >> 12 & half) | 1;
    if (op == COMPOSE)
        return (factor_a * factor_b & half) << 12 | ((factor_b * (a & half) + (b & half)) & half);
    return op == SUM ? a + b : op == BXOR ? a ^ b : a > b ? a : b;
}

static struct shape composed;

static void compose(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < *count * composed.n; i++) {
        int at = offset_of(&composed, i), *a = in, *b = inout;
        b[at] = combine(COMPOSE, a[at], b[at]);
    }
}

void reduction_step(struct comm *c)
{
    enum { REDUCE, ALLREDUCE, SCATTER_BLOCK, SCATTER, SCAN, EXSCAN, KINDS };
    int way = c->inter ? choose(&common, "intercommunicator-reduction", SCAN * FORMS)
                       : choose(&common, "reduction", KINDS * FORMS);
    int kind = way / FORMS, form = way % FORMS, op = choose(&common, "operation", OPS);
    int grain = draw_length(&common), root_in_world, root = draw_root(c, &root_in_world);
    bool gets = kind == REDUCE ? root_in_world == world_rank : kind != EXSCAN || c->rank != 0;
    bool in_place = draw(&common, 3) == 0 && !c->inter && (gets || kind == EXSCAN);

    /* The result is ints first to first + n - 1 of the total, over the first "operands" peers. */
    int operands = kind == SCAN ? c->rank + 1 : kind == EXSCAN ? c->rank : c->peers.n;
    int unit = op == COMPOSE ? draw_divisor(&common, grain) : 1, total = grain, first = 0, n = grain;
    int *counts = scratch(c->members.n, INT);
    if (kind == SCATTER_BLOCK || kind == SCATTER) {
        total = 0;
        for (int i = 0; i < c->members.n; i++) {
            int length = grain * (c->inter ? c->peers.n : kind == SCATTER ? value(-1, i) % 3 : 1);
            if (i == c->rank)
                first = total, n = length;
            counts[i] = length / unit, total += length;
        }
    }
    struct buffer *s = op == COMPOSE ? buffer_of(draw_shape(&common, unit, false), total) : plain_buffer(total);
    struct shape layout = s->shape;
    layout.type = MPI_DATATYPE_NULL;
    struct buffer *r = in_place ? s : buffer_of(layout, n);
    fill(s, 0, total, world_rank);
    /* MPI leaves open the rest of a buffer that is scattered in place, and the first rank's exclusive scan. */
    for (int i = 0; in_place != (kind == EXSCAN) && i < r->count * unit; i++)
        *wanted(r, i) = UNSPECIFIED;
    for (int i = 0; gets && i < n; i++) {
        int result = value(c->peers.ranks[0], first + i);
        for (int peer = 1; peer < operands; peer++)
            result = combine(op, result, value(c->peers.ranks[peer], first + i));
        *wanted(r, i) = result;
    }

    MPI_Op handle = (MPI_Op[]){MPI_SUM, MPI_MAX, MPI_BXOR, MPI_OP_NULL}[op];
    if (op == COMPOSE) {
        composed = layout;
        MPI_Op_create(compose, 0, &handle);
    }
    const void *from = in_place ? MPI_IN_PLACE : s->at;
    MPI_Datatype type = s->shape.type;
    if (kind == REDUCE)
        COLLECTIVE(Reduce, Ireduce, from, r->at, s->count, type, handle, root, c->handle);
    else if (kind == ALLREDUCE)
        COLLECTIVE(Allreduce, Iallreduce, from, r->at, s->count, type, handle, c->handle);
    else if (kind == SCATTER_BLOCK)
        COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, from, r->at, n / unit, type, handle, c->handle);
    else if (kind == SCATTER)
        COLLECTIVE(Reduce_scatter, Ireduce_scatter, from, r->at, counts, type, handle, c->handle);
    else if (kind == SCAN)
        COLLECTIVE(Scan, Iscan, from, r->at, s->count, type, handle, c->handle);
    else
        COLLECTIVE(Exscan, Iexscan, from, r->at, s->count, type, handle, c->handle);
    if (op == COMPOSE) {
        MPI_Op_free(&handle);
        complete_deferred(); /* The next reduction may change "composed". */
    }
}
