/* Makes and frees groups and communicators, whose model is a list of world ranks. */
#include "random.h"

/* The world stays first. */
static struct comm pool[5];

int index_in(const struct list *list, int rank)
{
    for (int i = 0; i < list->n; i++)
        if (list->ranks[i] == rank)
            return i;
    return MPI_UNDEFINED;
}

MPI_Group group_of(const struct list *list)
{
    MPI_Group world, group;
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_incl(world, list->n, list->ranks, &group);
    MPI_Group_free(&world);
    return group;
}

/* Checks a group's members, and frees it. */
static void check_group(MPI_Group group, const struct list *want)
{
    int size, rank, ranks[MAX_RANKS], comparison;
    MPI_Group world = group_of(&pool[0].members), same = group_of(want);
    MPI_Group_size(group, &size);
    MPI_Group_rank(group, &rank);
    MPI_Group_compare(group, same, &comparison);
    REQUIRE(size == want->n && rank == index_in(want, world_rank) && comparison == MPI_IDENT);
    MPI_Group_translate_ranks(group, size, pool[0].members.ranks, world, ranks);
    REQUIRE(memcmp(ranks, want->ranks, size * sizeof(int)) == 0);
    MPI_Group_free(&world);
    MPI_Group_free(&same);
    MPI_Group_free(&group);
}

/* Appends to a list those ranks of another that are in a third, or those that are not. */
static struct list append(struct list to, const struct list *from, const struct list *filter, bool inside)
{
    for (int i = 0; i < from->n; i++)
        if ((index_in(filter, from->ranks[i]) != MPI_UNDEFINED) == inside)
            to.ranks[to.n++] = from->ranks[i];
    return to;
}

/* A rank's colour is 0, 1 or undefined, and its key is from 0 to 2. */
static int color_of(int rank) { return (int[]){0, 0, 0, 0, 1, 1, 1, MPI_UNDEFINED}[value(0, rank) % 8]; }
static int key_of(int rank) { return value(1, rank) % 3; }

static struct list split(const struct list *list, int color)
{
    struct list part = {0};
    for (int key = 0; key < 3 && color != MPI_UNDEFINED; key++)
        for (int i = 0; i < list->n; i++)
            if (color_of(list->ranks[i]) == color && key_of(list->ranks[i]) == key)
                part.ranks[part.n++] = list->ranks[i];
    return part;
}

void group_step(struct comm *c)
{
    enum { UNION, INTERSECTION, DIFFERENCE, INCL, EXCL, RANGE_INCL, RANGE_EXCL, WAYS };
    const struct list none = {0}, *a = &c->members;
    struct list b = split(&pool[0].members, draw(&own, 2)), chosen = none, want;
    int way = choose(&own, "group", WAYS), *indices = draw_order(&own, a->n), n = draw(&own, a->n + 1);
    int range[1][3] = {{draw(&own, a->n), draw(&own, a->n), 1 + draw(&own, 2)}}, *r = range[0];
    if (way >= RANGE_INCL) {
        r[2] *= r[1] < r[0] ? -1 : 1;
        n = (r[1] - r[0]) / r[2] + 1;
    }
    for (; chosen.n < n; chosen.n++)
        chosen.ranks[chosen.n] = a->ranks[way >= RANGE_INCL ? r[0] + chosen.n * r[2] : indices[chosen.n]];
    MPI_Group first, second = group_of(&b), result;
    MPI_Comm_group(c->handle, &first);
    if (way == UNION) {
        MPI_Group_union(first, second, &result);
        want = append(*a, &b, a, false);
    } else if (way <= DIFFERENCE) {
        (way == INTERSECTION ? MPI_Group_intersection : MPI_Group_difference)(first, second, &result);
        want = append(none, a, &b, way == INTERSECTION);
    } else {
        if (way <= EXCL)
            (way == INCL ? MPI_Group_incl : MPI_Group_excl)(first, n, indices, &result);
        else
            (way == RANGE_INCL ? MPI_Group_range_incl : MPI_Group_range_excl)(first, 1, range, &result);
        want = way == INCL || way == RANGE_INCL ? chosen : append(none, a, &chosen, false);
    }
    check_group(first, a);
    check_group(second, &b);
    check_group(result, &want);
}

/* Each of these makes a child, which starts as a copy of the parent. It gets no peers if this rank is left out. */

static void by_dup(const struct comm *parent, struct comm *child) { MPI_Comm_dup(parent->handle, &child->handle); }

static void by_idup(const struct comm *parent, struct comm *child)
{
    MPI_Request request;
    MPI_Comm_idup(parent->handle, &child->handle, &request);
    complete(1, &request, NULL);
}

static void by_host(const struct comm *parent, struct comm *child)
{
    MPI_Comm_split_type(parent->handle, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &child->handle);
}

static void by_split(const struct comm *parent, struct comm *child)
{
    child->members = split(&parent->members, color_of(world_rank));
    child->peers = split(&parent->peers, color_of(world_rank));
    MPI_Comm_split(parent->handle, color_of(world_rank), key_of(world_rank), &child->handle);
}

static void by_group(const struct comm *parent, struct comm *child)
{
    child->members = split(&parent->members, 0);
    child->peers = split(&parent->peers, 0);
    MPI_Group group = group_of(&child->members);
    int way = parent->inter ? 0 : choose(&common, "create", 2);
    if (way == 0)
        MPI_Comm_create(parent->handle, group, &child->handle);
    else if (color_of(world_rank) == 0)
        MPI_Comm_create_group(parent->handle, group, 7, &child->handle);
    MPI_Group_free(&group);
    child->peers.n *= color_of(world_rank) == 0;
}

static void by_intercomm(const struct comm *parent, struct comm *child)
{
    by_split(parent, child);
    if (child->handle == MPI_COMM_NULL)
        return;
    MPI_Comm half = child->handle;
    child->handle = MPI_COMM_NULL;
    child->peers = split(&parent->members, 1 - color_of(world_rank));
    child->inter = true;
    int leader = draw(&common, 840);
    if (child->peers.n != 0)
        MPI_Intercomm_create(half, leader % child->members.n, parent->handle,
                             index_in(&parent->members, child->peers.ranks[leader % child->peers.n]), 7,
                             &child->handle);
    MPI_Comm_free(&half);
}

static void by_merge(const struct comm *parent, struct comm *child)
{
    const struct list *ours = &parent->members, *theirs = &parent->peers;
    bool high = (ours->ranks[0] < theirs->ranks[0]) == draw(&common, 2);
    child->members = child->peers = high ? append(*theirs, ours, theirs, false) : append(*ours, theirs, ours, false);
    child->inter = false;
    MPI_Intercomm_merge(parent->handle, high, &child->handle);
}

static struct comm derive(const struct comm *parent)
{
    static void (*const intra[])(const struct comm *, struct comm *) = {
        by_dup, by_idup, by_host, by_split, by_group, by_intercomm, by_intercomm, by_intercomm};
    static void (*const inter[])(const struct comm *, struct comm *) = {by_dup, by_idup, by_split, by_group, by_merge};
    struct comm child = *parent;
    child.handle = MPI_COMM_NULL;
    if (parent->inter)
        inter[choose(&common, "from-intercommunicator", LENGTH(inter))](parent, &child);
    else
        intra[choose(&common, "communicator", LENGTH(intra))](parent, &child);
    REQUIRE((child.handle == MPI_COMM_NULL) == (child.peers.n == 0));
    if (child.handle == MPI_COMM_NULL)
        return child;
    int is_inter;
    MPI_Group group;
    MPI_Comm_test_inter(child.handle, &is_inter);
    MPI_Comm_rank(child.handle, &child.rank);
    REQUIRE(is_inter == child.inter && child.rank == index_in(&child.members, world_rank));
    MPI_Comm_group(child.handle, &group);
    check_group(group, &child.members);
    (child.inter ? MPI_Comm_remote_group : MPI_Comm_group)(child.handle, &group);
    check_group(group, &child.peers);
    return child;
}

/* Puts a child of c in the place of one of the pool's communicators, which may be c. */
void communicator_step(struct comm *c)
{
    struct comm *old = &pool[1 + draw(&common, LENGTH(pool) - 1)], child = {.handle = MPI_COMM_NULL};
    if (draw(&common, 2))
        c = pool;
    if (c != NULL)
        child = derive(c);
    if (old->handle != MPI_COMM_NULL)
        MPI_Comm_free(&old->handle);
    *old = child;
}

struct comm *draw_comm(void)
{
    struct comm *c = &pool[draw(&common, LENGTH(pool))];
    return c->handle == MPI_COMM_NULL ? NULL : c;
}

void open_pool(void)
{
    struct list all = {0};
    MPI_Comm_size(MPI_COMM_WORLD, &all.n);
    REQUIRE(all.n <= MAX_RANKS);
    for (int i = 0; i < all.n; i++)
        all.ranks[i] = i;
    pool[0] = (struct comm){MPI_COMM_WORLD, all, all, world_rank, false};
    for (int i = 1; i < LENGTH(pool); i++) {
        pool[i] = pool[0];
        by_dup(pool, &pool[i]);
    }
}

void close_pool(void)
{
    for (int i = 1; i < LENGTH(pool); i++)
        if (pool[i].handle != MPI_COMM_NULL)
            MPI_Comm_free(&pool[i].handle);
}
