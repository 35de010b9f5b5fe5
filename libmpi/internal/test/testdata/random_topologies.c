/* Makes grids and graphs, checks who the neighbours are, and runs a collective among them. */
#include "random.h"

static int link_key(const struct comm *c, int from, int which)
{
    return from == MPI_PROC_NULL ? -1 : c->members.ranks[from] + MAX_RANKS * which;
}

static MPI_Comm make_grid(const struct comm *c, struct links *out, struct links *in)
{
    int n = 1 + draw(&common, 3), dims[3] = {0}, periodic[3], keep[3], coords[3], rank, row_size = 1, row_rank = 0;
    for (int d = 0; d < n; d++)
        periodic[d] = draw(&common, 2), keep[d] = d == 0 || draw(&common, 2);
    MPI_Comm grid, row;
    MPI_Dims_create(c->members.n, n, dims);
    MPI_Cart_create(c->handle, n, dims, periodic, 0, &grid);
    MPI_Cart_coords(grid, c->rank, n, coords);
    MPI_Cart_rank(grid, coords, &rank);
    REQUIRE(rank == c->rank);
    for (int d = 0, stride = c->members.n; d < n; d++) {
        stride /= dims[d];
        int at = c->rank / stride % dims[d], got[2];
        REQUIRE(coords[d] == at);
        MPI_Cart_shift(grid, d, 1, &got[0], &got[1]);
        for (int upper = 0; upper < 2; upper++) {
            int there = at + 2 * upper - 1, wrapped = (there + dims[d]) % dims[d];
            int peer = there == wrapped || periodic[d] ? c->rank + (wrapped - at) * stride : MPI_PROC_NULL;
            REQUIRE(got[upper] == peer);
            out->keys[out->n++] = link_key(c, c->rank, 2 * d + upper);
            in->keys[in->n++] = link_key(c, peer, 2 * d + 1 - upper);
        }
        if (keep[d])
            row_size *= dims[d], row_rank = row_rank * dims[d] + at;
    }
    int size;
    MPI_Cart_sub(grid, keep, &row);
    MPI_Comm_size(row, &size);
    MPI_Comm_rank(row, &rank);
    REQUIRE(size == row_size && rank == row_rank);
    MPI_Comm_free(&row);
    return grid;
}

enum { GRID, GRAPH, ADJACENT, DISTRIBUTED, KINDS };

static bool has_edge(int kind, int from, int to) { return value(-2, kind == GRAPH ? from ^ to : from * 64 + to) % 2; }

/* Lists the ranks with an edge to one, or from it. */
static struct list neighbours(const struct comm *c, int kind, int rank, bool sources)
{
    struct list list = {0};
    for (int i = 0; i < c->members.n; i++) {
        int other = (i + rank) % c->members.n;
        if (sources ? has_edge(kind, other, rank) : has_edge(kind, rank, other))
            list.ranks[list.n++] = other;
    }
    return list;
}

static MPI_Comm make_graph(const struct comm *c, int kind, struct links *out, struct links *in)
{
    struct list want[2] = {neighbours(c, kind, c->rank, true), neighbours(c, kind, c->rank, false)}, got[2];
    MPI_Comm graph;
    if (kind == GRAPH) {
        int ends[MAX_RANKS], edges[MAX_RANKS * MAX_RANKS], n = 0;
        for (int rank = 0; rank < c->members.n; ends[rank++] = n) {
            struct list list = neighbours(c, kind, rank, false);
            for (int i = 0; i < list.n; i++)
                edges[n++] = list.ranks[i];
        }
        MPI_Graph_create(c->handle, c->members.n, ends, edges, 0, &graph);
        MPI_Graph_neighbors_count(graph, c->rank, &got[0].n);
        MPI_Graph_neighbors(graph, c->rank, got[0].n, got[0].ranks);
        got[1] = got[0];
    } else {
        /* In the distributed form, each rank declares the edges of the next. */
        int next = (c->rank + 1) % c->members.n, weighted;
        struct list theirs = neighbours(c, kind, next, false);
        if (kind == ADJACENT)
            MPI_Dist_graph_create_adjacent(c->handle, want[0].n, want[0].ranks, MPI_UNWEIGHTED, want[1].n,
                                           want[1].ranks, MPI_UNWEIGHTED, MPI_INFO_NULL, 0, &graph);
        else
            MPI_Dist_graph_create(c->handle, 1, &next, &theirs.n, theirs.ranks, MPI_UNWEIGHTED, MPI_INFO_NULL, 0,
                                  &graph);
        MPI_Dist_graph_neighbors_count(graph, &got[0].n, &got[1].n, &weighted);
        MPI_Dist_graph_neighbors(graph, got[0].n, got[0].ranks, MPI_UNWEIGHTED, got[1].n, got[1].ranks, MPI_UNWEIGHTED);
    }
    for (int side = 0; side < 2; side++) {
        REQUIRE(got[side].n == want[side].n);
        for (int i = 0; i < want[side].n; i++) {
            int at = index_in(&got[side], want[side].ranks[i]);
            REQUIRE(kind == DISTRIBUTED ? at != MPI_UNDEFINED : at == i);
        }
    }
    for (; in->n < got[0].n; in->n++)
        in->keys[in->n] = link_key(c, got[0].ranks[in->n], c->rank);
    for (; out->n < got[1].n; out->n++)
        out->keys[out->n] = link_key(c, c->rank, got[1].ranks[out->n]);
    return graph;
}

void topology_step(struct comm *c)
{
    struct links out = {0}, in = {0};
    int kind = choose(&common, "topology", KINDS);
    MPI_Comm comm = kind == GRID ? make_grid(c, &out, &in) : make_graph(c, kind, &out, &in);
    if (draw(&common, 3) == 0) {
        MPI_Comm original = comm;
        MPI_Comm_dup(original, &comm);
        MPI_Comm_free(&original);
    }
    neighbour_collective(comm, out, in);
    MPI_Comm_free(&comm);
}
