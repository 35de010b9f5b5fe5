/* Sends and receives in every mode, and checks each match against MPI's rule. */
#include "random.h"

enum { MAX_MESSAGES = 24, TAGS = 3, UNUSED_TAG = TAGS };

/* From and to are world ranks. A message's key is its place in the step's list. */
struct message {
    int from, to, tag, n;
    bool taken;
};

/* The modes that do not need a posted receive come first. */
static const struct {
    int (*blocking)(const void *, int, MPI_Datatype, int, int, MPI_Comm);
    int (*request)(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);
    bool persistent;
} sends[] = {
    {.request = MPI_Isend},       {.request = MPI_Issend},     {.request = MPI_Ibsend},
    {.blocking = MPI_Bsend},      {NULL, MPI_Send_init, true}, {NULL, MPI_Ssend_init, true},
    {NULL, MPI_Bsend_init, true}, {.blocking = MPI_Send},      {.blocking = MPI_Ssend},
    {.blocking = MPI_Rsend},      {.request = MPI_Irsend},     {NULL, MPI_Rsend_init, true},
};
enum { EARLY_SENDS = 7 };

/* The modes that do not wait for the message come first. */
enum { IRECV, RECV_INIT, EARLY_RECEIVES, RECV = EARLY_RECEIVES, PROBE, IPROBE, MPROBE, IMPROBE, RECEIVES };

static MPI_Request send(const struct comm *c, const struct message *m, int key, bool posted)
{
    int mode = posted ? choose(&own, "late-send", LENGTH(sends)) : choose(&own, "early-send", EARLY_SENDS);
    struct buffer *b = fill(random_buffer(m->n, m->n), 0, m->n, key);
    MPI_Request request = MPI_REQUEST_NULL;
    if (sends[mode].blocking != NULL)
        sends[mode].blocking(DATA(b), index_in(&c->peers, m->to), m->tag, c->handle);
    else
        sends[mode].request(DATA(b), index_in(&c->peers, m->to), m->tag, c->handle, &request);
    if (draw(&own, 2))
        free_type(&b->shape.type);
    if (sends[mode].persistent)
        MPI_Start(&request);
    if (request != MPI_REQUEST_NULL && draw(&own, 8) == 0)
        MPI_Request_free(&request);
    return request;
}

static MPI_Request receive(MPI_Comm comm, struct buffer *b, int source, int tag, int mode, MPI_Status *status)
{
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Message claimed;
    int found = 0;
    switch (mode) {
    case IRECV:
        MPI_Irecv(DATA(b), source, tag, comm, &request);
        break;
    case RECV_INIT:
        MPI_Recv_init(DATA(b), source, tag, comm, &request);
        MPI_Startall(1, &request);
        break;
    case RECV:
        MPI_Recv(DATA(b), source, tag, comm, status);
        break;
    case MPROBE:
        MPI_Mprobe(source, tag, comm, &claimed, status);
        MPI_Mrecv(DATA(b), &claimed, MPI_STATUS_IGNORE);
        break;
    case IMPROBE:
        while (!found)
            MPI_Improbe(source, tag, comm, &found, &claimed, MPI_STATUS_IGNORE);
        MPI_Imrecv(DATA(b), &claimed, &request);
        break;
    default:
        if (mode == PROBE)
            MPI_Probe(source, tag, comm, status);
        while (mode != PROBE && !found)
            MPI_Iprobe(source, tag, comm, &found, status);
        MPI_Recv(DATA(b), status->MPI_SOURCE, status->MPI_TAG, comm, MPI_STATUS_IGNORE);
    }
    if (draw(&own, 2))
        free_type(&b->shape.type);
    return request;
}

/* Taken in the order of their calls, receives each get the first message left that suits them, from whichever sender
 * the status names. */
static void match(const struct comm *c, struct message *list, int count, int source, int tag, struct buffer *b,
                  const MPI_Status *status)
{
    REQUIRE(status->MPI_SOURCE == source || (source == MPI_ANY_SOURCE && status->MPI_SOURCE < c->peers.n));
    int key = 0, n;
    while (key < count &&
           (list[key].taken || list[key].to != world_rank || (tag != MPI_ANY_TAG && tag != list[key].tag) ||
            list[key].from != c->peers.ranks[status->MPI_SOURCE]))
        key++;
    MPI_Get_count(status, MPI_INT, &n);
    REQUIRE(key < count && status->MPI_TAG == list[key].tag && n == list[key].n);
    list[key].taken = true;
    expect(b, 0, n, key);
}

static void cancel_a_receive(MPI_Comm comm)
{
    MPI_Status status;
    MPI_Request request = receive(comm, random_buffer(6, 6), MPI_ANY_SOURCE, UNUSED_TAG, IRECV, &status);
    int cancelled;
    MPI_Cancel(&request);
    complete(1, &request, &status);
    MPI_Test_cancelled(&status, &cancelled);
    REQUIRE(cancelled);
}

/* Either all receives are posted before any send, or each rank starts its sends before its receives. */
void message_step(struct comm *c)
{
    struct message list[MAX_MESSAGES];
    int count = 1 + draw(&common, MAX_MESSAGES), longest = 0, room = 0, busy = 1 + draw(&common, MAX_RANKS);
    bool receives_first = draw(&common, 2), lower = c->members.ranks[0] <= c->peers.ranks[0];
    for (int i = 0; i < count; i++) {
        bool outwards = draw(&common, 2) == lower;
        const struct list *from = outwards ? &c->members : &c->peers, *to = outwards ? &c->peers : &c->members;
        list[i].from = from->ranks[draw(&common, busy) % from->n];
        list[i].to = to->ranks[draw(&common, busy) % to->n];
        list[i].tag = draw(&common, TAGS), list[i].n = draw_length(&common), list[i].taken = false;
        longest = list[i].to == world_rank && list[i].n > longest ? list[i].n : longest;
        room += list[i].n * INT + MPI_BSEND_OVERHEAD;
    }
    void *attached = scratch(room, 1);
    MPI_Buffer_attach(attached, room);

    MPI_Request requests[2 * MAX_MESSAGES], *sent = requests + count;
    MPI_Status statuses[2 * MAX_MESSAGES];
    for (int i = 0; i < count; i++) {
        requests[i] = sent[i] = MPI_REQUEST_NULL;
        if (!receives_first && list[i].from == world_rank)
            sent[i] = send(c, &list[i], i, false);
    }
    /* A rank divides its messages by sender or by tag, and uses one pattern for a whole class, or takes all alike.
     * So no wildcard can take a message that another receive needs. */
    enum { BY_SENDER, BY_TAG, ALIKE, DIVISIONS };
    int division = choose(&own, "wildcard", DIVISIONS), wild = draw(&own, 1 << MAX_RANKS);
    int *order = draw_order(&own, count), sources[MAX_MESSAGES], tags[MAX_MESSAGES];
    struct buffer *buffers[MAX_MESSAGES] = {0};
    for (int i = 0; i < count; i++) {
        const struct message *m = &list[order[i]];
        if (m->to != world_rank)
            continue;
        bool any_source = division == ALIKE || (division == BY_TAG && wild >> m->tag & 1);
        bool any_tag = division == ALIKE || (division == BY_SENDER && wild >> m->from & 1);
        sources[i] = any_source ? MPI_ANY_SOURCE : index_in(&c->peers, m->from);
        tags[i] = any_tag ? MPI_ANY_TAG : m->tag;
        buffers[i] = random_buffer(longest, longest);
        int mode = receives_first ? draw(&own, EARLY_RECEIVES) : choose(&own, "receive", RECEIVES);
        requests[i] = receive(c->handle, buffers[i], sources[i], tags[i], mode, &statuses[i]);
    }
    cancel_a_receive(c->handle);
    if (receives_first) {
        MPI_Barrier(c->handle);
        for (int i = 0; i < count; i++)
            if (list[i].from == world_rank)
                sent[i] = send(c, &list[i], i, true);
    }
    complete(2 * count, requests, statuses);
    for (int i = 0; i < count; i++)
        if (buffers[i] != NULL)
            match(c, list, count, sources[i], tags[i], buffers[i], &statuses[i]);
    MPI_Buffer_detach(&attached, &room);
    /* This ends the sends whose requests were freed, and keeps the next step's messages from our wildcards. */
    MPI_Barrier(c->handle);
}

/* Each member sends to the one a distance ahead, if there is one. */
void shift_step(struct comm *c)
{
    enum { SENDRECV, REPLACE, ISENDRECV, IREPLACE, RESTART, WAYS };
    int size = c->members.n, distance = draw(&common, size), n = draw_length(&common);
    int to = (c->rank + distance) % size, from = (c->rank + size - distance) % size;
    int way = choose(&own, "shift", WAYS), rounds = 1 + draw(&common, 3);
    if (draw(&common, 4) == 0 && way != ISENDRECV && way != IREPLACE && to == c->rank)
        to = from = MPI_PROC_NULL;
    struct buffer *out = random_buffer(n, n), *in = way == REPLACE || way == IREPLACE ? out : random_buffer(n, n);
    MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    if (way == RESTART) {
        MPI_Send_init(DATA(out), to, 0, c->handle, &requests[0]);
        MPI_Recv_init(DATA(in), from, 0, c->handle, &requests[1]);
        free_some_types();
    }
    for (int round = 0; round < rounds; round++) {
        MPI_Status statuses[2];
        MPI_Waitall(2, requests, statuses);
        fill(out, 0, n, round * size + c->rank);
        if (way == SENDRECV)
            MPI_Sendrecv(DATA(out), to, 0, DATA(in), from, MPI_ANY_TAG, c->handle, statuses);
        else if (way == REPLACE)
            MPI_Sendrecv_replace(DATA(out), to, 0, from, 0, c->handle, statuses);
        else if (way == ISENDRECV)
            MPI_Isendrecv(DATA(out), to, 0, DATA(in), from, 0, c->handle, requests);
        else if (way == IREPLACE)
            MPI_Isendrecv_replace(DATA(out), to, 0, from, 0, c->handle, requests);
        else
            MPI_Startall(2, requests);
        expect(in, 0, from == MPI_PROC_NULL ? 0 : n, round * size + from);
    }
    free_some_types();
    complete(2, requests, NULL);
}

/* Each member sends partitions to the next, which divides them differently. */
void partitioned_step(struct comm *c)
{
    int size = c->members.n, from = (c->rank + size - 1) % size, sent = 1 + draw(&common, 4);
    int received = 1 + draw(&common, 4), grain = 1 + draw_length(&common) / 8, n = sent * received * grain;
    struct buffer *out = random_buffer(n, n / sent), *in = random_buffer(n, n / received);
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Psend_init(out->at, sent, out->count / sent, out->shape.type, (c->rank + 1) % size, 0, c->handle, MPI_INFO_NULL,
                   &requests[0]);
    MPI_Precv_init(in->at, received, in->count / received, in->shape.type, from, 0, c->handle, MPI_INFO_NULL,
                   &requests[1]);
    free_some_types();
    for (int round = draw(&common, 3); round >= 0; round--) {
        MPI_Startall(2, requests);
        fill(out, 0, n, round * size + c->rank);
        expect(in, 0, n, round * size + from);
        int way = choose(&own, "ready", 3), *order = draw_order(&own, sent), part = draw(&own, received);
        for (int i = 0; way == 0 && i < sent; i++)
            MPI_Pready(order[i], requests[0]);
        if (way == 1)
            MPI_Pready_range(0, sent - 1, requests[0]);
        else if (way == 2)
            MPI_Pready_list(sent, order, requests[0]);
        for (int arrived = 0; !arrived;)
            MPI_Parrived(requests[1], part, &arrived);
        int last = (part + 1) * (n / received) - 1;
        REQUIRE(in->at[offset_of(&in->shape, last)] == *wanted(in, last));
        if (round != 0)
            MPI_Waitall(2, requests, statuses);
    }
    complete(2, requests, NULL);
}
