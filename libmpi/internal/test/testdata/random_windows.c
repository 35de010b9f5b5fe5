/* Accesses windows in each kind of epoch. Every rank keeps a model of every rank's memory. */
#include "random.h"

enum { CREATE, ALLOCATE, SHARED, DYNAMIC, FLAVOURS };
enum { FENCE, PSCW, LOCK_ALL, LOCK_SHARED, LOCK_EXCLUSIVE, EPOCHS };

/* A rank's memory is a counter and then some regions. In an epoch each region has one kind of access. */
enum { REGIONS = 3 };

struct window {
    const struct comm *comm;
    MPI_Win handle;
    int *memory, *models[MAX_RANKS], longest, span, unit;
    MPI_Aint bases[MAX_RANKS];
};

static MPI_Aint displacement(const struct window *w, int target, int at)
{
    return w->bases[target] + (MPI_Aint)at * (INT / w->unit);
}

/* Every rank draws the access and applies it to the model, and its origins make it. All ranks are origins of a get
 * and of a sum, and one of any other. */
static void access_region(struct window *w, int target, int region, bool passive)
{
    enum { GET, SUM, PUT, REPLACE, GET_SUM, FETCH_AND_OP, COMPARE_AND_SWAP, KINDS };
    int kind = choose(&common, "access", KINDS), size = w->comm->members.n, only = draw(&common, size);
    int n = kind >= FETCH_AND_OP ? 1 : 1 + draw(&common, w->longest), first = 1 + region * 8 * w->longest;
    struct shape shape = draw_shape(&common, draw_divisor(&common, n), false);
    bool single = kind >= FETCH_AND_OP, miss = draw(&common, 2);
    int *model = w->models[target] + first - shape.lb, count = n / shape.n;
    MPI_Aint at = displacement(w, target, first - shape.lb + (single ? shape.offsets[0] : 0));
    if (shape.lb > 0 && !single) {
        /* A displacement may not be negative. */
        shape = rebase(shape, shape.extent);
        model = w->models[target] + first, at = displacement(w, target, first);
    }
    for (int origin = 0; origin < size; origin++) {
        if (kind > SUM && origin != only)
            continue;
        int key = draw(&common, 1 << 20), *compared = scratch(1, INT);
        *compared = model[shape.offsets[0]] + miss;
        if (origin == w->comm->rank) {
            struct buffer *in = single ? plain_buffer(1) : random_buffer(n, n);
            struct buffer *out = fill(single ? plain_buffer(1) : random_buffer(n, n), 0, n, key);
            for (int i = 0; (kind == GET || kind >= GET_SUM) && i < n; i++)
                *wanted(in, i) = model[offset_of(&shape, i)];
            MPI_Request request = MPI_REQUEST_NULL;
            bool with_request = passive && draw(&own, 2);
#define ACCESS(name, request_name, ...)                                                                                \
    (with_request ? MPI_##request_name(__VA_ARGS__, w->handle, &request) : MPI_##name(__VA_ARGS__, w->handle))
            if (kind == GET)
                ACCESS(Get, Rget, DATA(in), target, at, count, shape.type);
            else if (kind == PUT)
                ACCESS(Put, Rput, DATA(out), target, at, count, shape.type);
            else if (kind == SUM || kind == REPLACE)
                ACCESS(Accumulate, Raccumulate, DATA(out), target, at, count, shape.type,
                       kind == SUM ? MPI_SUM : MPI_REPLACE);
            else if (kind == GET_SUM)
                ACCESS(Get_accumulate, Rget_accumulate, DATA(out), DATA(in), target, at, count, shape.type, MPI_SUM);
            else if (kind == FETCH_AND_OP)
                MPI_Fetch_and_op(out->at, in->at, MPI_INT, target, at, MPI_SUM, w->handle);
            else
                MPI_Compare_and_swap(out->at, compared, in->at, MPI_INT, target, at, w->handle);
            free_some_types();
            complete(1, &request, NULL);
        }
        bool adds = kind == SUM || kind == GET_SUM || kind == FETCH_AND_OP;
        for (int i = 0; kind != GET && !(kind == COMPARE_AND_SWAP && miss) && i < n; i++)
            model[offset_of(&shape, i)] = value(key, i) + (adds ? model[offset_of(&shape, i)] : 0);
    }
    free_type(&shape.type);
}

/* All ranks add one to a target's counter. Under an exclusive lock that needs no atomic operation. */
static void count_up(struct window *w, int target, int epoch)
{
    static const int one = 1;
    int *count = scratch(1, INT);
    MPI_Aint at = displacement(w, target, 0);
    if (epoch == LOCK_EXCLUSIVE) {
        MPI_Get(count, 1, MPI_INT, target, at, 1, MPI_INT, w->handle);
        (draw(&own, 2) ? MPI_Win_flush : MPI_Win_flush_local)(target, w->handle);
        ++*count;
        MPI_Put(count, 1, MPI_INT, target, at, 1, MPI_INT, w->handle);
    } else {
        MPI_Fetch_and_op(&one, count, MPI_INT, target, at, MPI_SUM, w->handle);
    }
    w->models[target][0] += w->comm->members.n;
}

static void run_epoch(struct window *w)
{
    int epoch = choose(&common, "epoch", EPOCHS);
    MPI_Group all = group_of(&w->comm->members);
    if (epoch == FENCE) {
        MPI_Win_fence(MPI_MODE_NOPRECEDE, w->handle);
    } else if (epoch == PSCW) {
        MPI_Win_post(all, 0, w->handle);
        MPI_Win_start(all, 0, w->handle);
    } else if (epoch == LOCK_ALL) {
        MPI_Win_lock_all(0, w->handle);
    }
    MPI_Group_free(&all);
    for (int target = 0; target < w->comm->members.n; target++) {
        if (epoch >= LOCK_SHARED)
            MPI_Win_lock(epoch == LOCK_SHARED ? MPI_LOCK_SHARED : MPI_LOCK_EXCLUSIVE, target, 0, w->handle);
        count_up(w, target, epoch);
        for (int region = 0; region < REGIONS; region++)
            if (draw(&common, 2))
                access_region(w, target, region, epoch >= LOCK_ALL);
        if (epoch >= LOCK_SHARED)
            MPI_Win_unlock(target, w->handle);
    }
    if (epoch == FENCE) {
        MPI_Win_fence(MPI_MODE_NOSUCCEED, w->handle);
    } else if (epoch == PSCW) {
        MPI_Win_complete(w->handle);
        if (draw(&own, 2))
            MPI_Win_wait(w->handle);
        else
            for (int done = 0; !done;)
                MPI_Win_test(w->handle, &done);
    } else if (epoch == LOCK_ALL) {
        (draw(&own, 2) ? MPI_Win_flush_all : MPI_Win_flush_local_all)(w->handle);
        MPI_Win_unlock_all(w->handle);
    }
    /* The end of an active epoch is enough for the target. */
    if (epoch >= LOCK_ALL)
        MPI_Barrier(w->comm->handle);
}

/* Checks this rank's memory, and then lets the next epoch begin. */
static void check_memory(const struct window *w)
{
    MPI_Win_lock_all(MPI_MODE_NOCHECK, w->handle);
    MPI_Win_sync(w->handle);
    REQUIRE(memcmp(w->memory, w->models[w->comm->rank], w->span * sizeof(int)) == 0);
    MPI_Win_unlock_all(w->handle);
    MPI_Barrier(w->comm->handle);
}

void window_step(struct comm *c)
{
    int flavour = choose(&common, "window", FLAVOURS);
    struct window w = {.comm = c, .longest = 1 + draw_length(&common) / 4};
    w.span = 1 + REGIONS * 8 * w.longest;
    w.unit = flavour == DYNAMIC || draw(&common, 2) ? 1 : INT;
    MPI_Aint bytes = (MPI_Aint)w.span * INT;
    struct buffer *backing = plain_buffer(w.span);
    w.memory = backing->at;
    MPI_Comm parent;
    MPI_Comm_dup(c->handle, &parent);
    if (flavour == CREATE) {
        MPI_Win_create(w.memory, bytes, w.unit, MPI_INFO_NULL, parent, &w.handle);
    } else if (flavour == DYNAMIC) {
        MPI_Aint base;
        MPI_Win_create_dynamic(MPI_INFO_NULL, parent, &w.handle);
        MPI_Win_attach(w.handle, w.memory, bytes);
        MPI_Get_address(w.memory, &base);
        MPI_Allgather(&base, 1, MPI_AINT, w.bases, 1, MPI_AINT, parent);
    } else {
        (flavour == SHARED ? MPI_Win_allocate_shared : MPI_Win_allocate)(bytes, w.unit, MPI_INFO_NULL, parent,
                                                                         &w.memory, &w.handle);
    }
    MPI_Comm_free(&parent);
    for (int rank = 0; rank < c->members.n; rank++) {
        w.models[rank] = scratch(w.span, INT);
        for (int i = 0; i < w.span; i++)
            w.models[rank][i] = value(-1 - rank, i);
    }
    memcpy(w.memory, w.models[c->rank], bytes);
    check_memory(&w);
    for (int epochs = 1 + draw(&common, 3); epochs > 0; epochs--) {
        run_epoch(&w);
        check_memory(&w);
    }
    if (flavour == SHARED) {
        int other = draw(&own, c->members.n), unit, *theirs;
        MPI_Aint size;
        MPI_Win_shared_query(w.handle, other, &size, &unit, &theirs);
        REQUIRE(size == bytes && unit == w.unit && memcmp(theirs, w.models[other], bytes) == 0);
    } else if (flavour == DYNAMIC) {
        MPI_Win_detach(w.handle, w.memory);
    }
    if (w.memory == backing->at)
        memcpy(wanted(backing, 0), w.models[c->rank], bytes);
    MPI_Win_free(&w.handle);
}
