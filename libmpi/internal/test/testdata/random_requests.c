/* Completes requests with each call of the Wait and Test families. */
#include "random.h"

enum { WAIT, TEST, GET_STATUS, WAITALL, TESTALL, WAITANY, TESTANY, WAITSOME, TESTSOME, WAYS };

static MPI_Request deferred[64];
static int deferred_count;

/* Makes one call, and returns how many requests it completed. Next is one that is still active. */
static int attempt(int n, MPI_Request *requests, int next, int *indices, MPI_Status *statuses)
{
    int way = choose(&own, "wait", WAYS), done = 1;
    indices[0] = next;
    switch (way) {
    case GET_STATUS:
        MPI_Request_get_status(requests[next], &done, statuses);
        if (done)
            MPI_Wait(&requests[next], MPI_STATUS_IGNORE);
        return done;
    case WAIT:
        MPI_Wait(&requests[next], statuses);
        return 1;
    case TEST:
        MPI_Test(&requests[next], &done, statuses);
        return done;
    case WAITANY:
        MPI_Waitany(n, requests, indices, statuses);
        return 1;
    case TESTANY:
        MPI_Testany(n, requests, indices, &done, statuses);
        return done;
    case WAITSOME:
    case TESTSOME:
        (way == WAITSOME ? MPI_Waitsome : MPI_Testsome)(n, requests, &done, indices, statuses);
        return done;
    default:
        break;
    }
    int active = 0;
    for (int i = 0; i < n; i++)
        if (requests[i] != MPI_REQUEST_NULL)
            indices[active++] = i;
    if (way == WAITALL)
        MPI_Waitall(n, requests, statuses);
    else
        MPI_Testall(n, requests, &done, statuses);
    for (int i = 0; i < active; i++)
        statuses[i] = statuses[indices[i]];
    return done ? active : 0;
}

void complete(int n, MPI_Request *requests, MPI_Status *statuses)
{
    int *indices = scratch(n, INT), *order = draw_order(&own, n);
    bool *active = scratch(n, sizeof *active);
    MPI_Status *got = scratch(n, sizeof *got);
    for (int i = 0; i < n; i++)
        active[i] = requests[i] != MPI_REQUEST_NULL;
    /* How long this takes must not change what is drawn afterwards. */
    stream before = own;
    for (int i = 0; i < n; i++) {
        while (active[order[i]]) {
            for (int done = attempt(n, requests, order[i], indices, got); done-- > 0;) {
                int at = indices[done];
                REQUIRE(at >= 0 && at < n && active[at]);
                active[at] = false;
                if (statuses != NULL)
                    statuses[at] = got[done];
                if (requests[at] != MPI_REQUEST_NULL)
                    MPI_Request_free(&requests[at]);
            }
        }
    }
    own = before + 1;
}

void defer(MPI_Request request)
{
    deferred[deferred_count++] = request;
    if (deferred_count == LENGTH(deferred)) {
        complete(deferred_count, deferred, NULL);
        deferred_count = 0;
    }
}

void complete_deferred(void)
{
    complete(deferred_count, deferred, NULL);
    deferred_count = 0;
    check_buffers();
}
