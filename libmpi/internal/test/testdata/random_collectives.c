/* The collectives that move data, among all ranks or among neighbours. */
#include "random.h"

/* Blocks have one length, or lengths of their own as in a v form, or datatypes too as in a w form. */
enum { EVEN, V, W };

/* A side is what a rank sends, or receives, in the terms of every form. */
struct side {
    int *at, count, *counts, *displs, *bytes;
    MPI_Aint *wide_bytes;
    MPI_Datatype type, *types;
};

#define EVEN_SIDE(s) (s).at, (s).count, (s).type
#define V_SIDE(s) (s).at, (s).counts, (s).displs, (s).type

/* A persistent call first runs on other data, to show that each start reads the buffers afresh. */
void launch(int form, MPI_Request request)
{
    free_some_types();
    if (form == PERSISTENT) {
        scramble_buffers(false);
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        scramble_buffers(true);
        MPI_Start(&request);
    }
    defer(request);
}

int draw_root(const struct comm *c, int *root_in_world)
{
    bool ours = draw(&common, 2) == (c->members.ranks[0] <= c->peers.ranks[0]);
    const struct list *group = ours ? &c->members : &c->peers;
    int root = draw(&common, group->n);
    *root_in_world = group->ranks[root];
    return !c->inter || !ours ? root : root == c->rank ? MPI_ROOT : MPI_PROC_NULL;
}

/* The two directions between a pair of ranks have one length, as a call in place needs. */
static int length_of(int key, int layout, int grain)
{
    int from = key % MAX_RANKS, other = key / MAX_RANKS;
    return layout == EVEN ? grain : key < 0 ? 0 : grain * (value(-1, from ^ other) % 3);
}

/* Lays out blocks. Each starts with the data of its key in "holds", and must end with that of its key in "gets". */
static struct side lay_out(const struct links *holds, const struct links *gets, int layout, int grain)
{
    int n = gets->n, *order = draw_order(&own, n), total = 0;
    struct side s = {.counts = scratch(n, INT), .displs = scratch(n, INT), .bytes = scratch(n, INT)};
    s.wide_bytes = scratch(n, sizeof *s.wide_bytes), s.types = scratch(n, sizeof *s.types);
    for (int i = 0; i < n; i++) {
        int block = layout == EVEN ? i : order[i];
        s.displs[block] = total + (layout == V ? grain * draw(&own, 2) : 0);
        total = s.displs[block] + length_of(gets->keys[block], layout, grain);
    }
    struct buffer *whole = random_buffer(layout == W ? 0 : total, grain);
    s.at = whole->at, s.type = whole->shape.type;
    s.count = (n == 1 ? total : grain) / whole->shape.n;
    for (int i = 0; i < n; i++) {
        int length = length_of(gets->keys[i], layout, grain), first = layout == W ? 0 : s.displs[i];
        struct buffer *b = layout == W ? random_buffer(length, length) : whole;
        if (holds != NULL && holds->keys[i] >= 0)
            fill(b, first, length, holds->keys[i]);
        if (gets->keys[i] >= 0)
            expect(b, first, length, gets->keys[i]);
        s.counts[i] = length / b->shape.n, s.displs[i] /= b->shape.n;
        if (layout == W) {
            /* The block may be too far away for an int, so its datatype covers most of the distance. */
            s.wide_bytes[i] = s.bytes[i] = INT * draw(&own, 9);
            MPI_Aint rest = (MPI_Aint)b->at - (MPI_Aint)s.at - s.bytes[i];
            MPI_Type_create_hindexed_block(1, s.counts[i], &rest, b->shape.type, &s.types[i]);
            MPI_Type_commit(&s.types[i]);
            free_type(&b->shape.type);
            b->shape.type = s.types[i], s.counts[i] = 1;
        }
    }
    return s;
}

static struct side lay_out_one(int key, bool sending, int layout, int grain)
{
    struct links link = {1, {key}};
    int n = length_of(key, layout, grain);
    return lay_out(sending ? &link : NULL, &link, EVEN, n);
}

void collective_step(struct comm *c)
{
    enum { BARRIER, BCAST, GATHER, GATHERV, SCATTER, SCATTERV, ALLGATHER, ALLGATHERV, ALLTOALL, ALLTOALLV, ALLTOALLW };
    int way = choose(&common, c->inter ? "intercommunicator-collective" : "collective", (ALLTOALLW + 1) * FORMS);
    int kind = way / FORMS, form = way % FORMS, layout = kind == ALLTOALLW ? W : kind > BCAST && kind % 2 ? V : EVEN;
    int grain = draw_length(&common), root_in_world, root = draw_root(c, &root_in_world);
    bool is_root = root_in_world == world_rank, gathers = kind != SCATTER && kind != SCATTERV;
    bool in_place = draw(&common, 3) == 0 && !c->inter && (is_root || kind >= ALLGATHER);

    /* A block that only one rank gets, or sends, is known by the other end. */
    struct links out = {.n = c->peers.n}, in = out, mine = out;
    for (int i = 0; i < c->peers.n; i++) {
        int peer = c->peers.ranks[i];
        out.keys[i] = world_rank + MAX_RANKS * peer;
        in.keys[i] = kind >= ALLTOALL ? peer + MAX_RANKS * world_rank : peer;
        mine.keys[i] = in_place && peer == world_rank ? peer : -1;
    }
    struct side s = {.type = MPI_INT}, r = s;
    if (kind == BCAST) {
        s = lay_out_one(root == MPI_PROC_NULL ? -1 : 0, is_root, EVEN, grain);
    } else if (kind >= ALLTOALL) {
        s = lay_out(&out, &out, layout, grain);
        r = lay_out(in_place ? &out : NULL, &in, layout, grain);
    } else if (kind != BARRIER) {
        struct side *one = gathers ? &s : &r, *many = gathers ? &r : &s;
        if (!in_place && (root >= 0 || kind >= ALLGATHER))
            *one = lay_out_one(world_rank, gathers, layout, grain);
        if (is_root || kind >= ALLGATHER)
            *many = lay_out(gathers ? &mine : &in, &in, layout, grain);
    }
    if (in_place && kind != BCAST)
        (gathers ? &s : &r)->at = MPI_IN_PLACE;

    MPI_Comm comm = c->handle;
    if (kind == BARRIER)
        COLLECTIVE(Barrier, Ibarrier, comm);
    else if (kind == BCAST)
        COLLECTIVE(Bcast, Ibcast, EVEN_SIDE(s), root, comm);
    else if (kind == GATHER)
        COLLECTIVE(Gather, Igather, EVEN_SIDE(s), EVEN_SIDE(r), root, comm);
    else if (kind == GATHERV)
        COLLECTIVE(Gatherv, Igatherv, EVEN_SIDE(s), V_SIDE(r), root, comm);
    else if (kind == SCATTER)
        COLLECTIVE(Scatter, Iscatter, EVEN_SIDE(s), EVEN_SIDE(r), root, comm);
    else if (kind == SCATTERV)
        COLLECTIVE(Scatterv, Iscatterv, V_SIDE(s), EVEN_SIDE(r), root, comm);
    else if (kind == ALLGATHER)
        COLLECTIVE(Allgather, Iallgather, EVEN_SIDE(s), EVEN_SIDE(r), comm);
    else if (kind == ALLGATHERV)
        COLLECTIVE(Allgatherv, Iallgatherv, EVEN_SIDE(s), V_SIDE(r), comm);
    else if (kind == ALLTOALL)
        COLLECTIVE(Alltoall, Ialltoall, EVEN_SIDE(s), EVEN_SIDE(r), comm);
    else if (kind == ALLTOALLV)
        COLLECTIVE(Alltoallv, Ialltoallv, V_SIDE(s), V_SIDE(r), comm);
    else
        COLLECTIVE(Alltoallw, Ialltoallw, s.at, s.counts, s.bytes, s.types, r.at, r.counts, r.bytes, r.types, comm);
}

void neighbour_collective(MPI_Comm comm, struct links out, struct links in)
{
    enum { ALLGATHER, ALLGATHERV, ALLTOALL, ALLTOALLV, ALLTOALLW, KINDS };
    int way = choose(&common, "neighbour-collective", KINDS * FORMS), kind = way / FORMS, form = way % FORMS;
    int layout = kind == ALLTOALLW ? W : kind % 2 ? V : EVEN, grain = draw_length(&common);
    for (int i = 0; kind < ALLTOALL && i < in.n; i++)
        in.keys[i] %= MAX_RANKS;
    struct side s = kind < ALLTOALL ? lay_out_one(world_rank, true, layout, grain) : lay_out(&out, &out, layout, grain);
    struct side r = lay_out(NULL, &in, layout, grain);
    if (kind == ALLGATHER)
        COLLECTIVE(Neighbor_allgather, Ineighbor_allgather, EVEN_SIDE(s), EVEN_SIDE(r), comm);
    else if (kind == ALLGATHERV)
        COLLECTIVE(Neighbor_allgatherv, Ineighbor_allgatherv, EVEN_SIDE(s), V_SIDE(r), comm);
    else if (kind == ALLTOALL)
        COLLECTIVE(Neighbor_alltoall, Ineighbor_alltoall, EVEN_SIDE(s), EVEN_SIDE(r), comm);
    else if (kind == ALLTOALLV)
        COLLECTIVE(Neighbor_alltoallv, Ineighbor_alltoallv, V_SIDE(s), V_SIDE(r), comm);
    else
        COLLECTIVE(Neighbor_alltoallw, Ineighbor_alltoallw, s.at, s.counts, s.wide_bytes, s.types, r.at, r.counts,
                   r.wide_bytes, r.types, comm);
}
