/* Mistakes, and how they are reported. */
#include "cases.h"

#include <pthread.h>
#include <setjmp.h>
#include <sys/mman.h>
#include <unistd.h>

static int value;

static void classes(void)
{
    MPI_Comm freed, stale;
    MPI_Comm_dup(WORLD, &freed);
    stale = freed;
    MPI_Comm_free(&freed);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    REQUIRE(MPI_Send(&value, 1, MPI_INT, 0, 0, stale) == MPI_ERR_COMM);
    REQUIRE(MPI_Send(&value, 1, MPI_INT, 0, 0, MPI_INT) == MPI_ERR_COMM);
    REQUIRE(MPI_Send(&value, 1, WORLD, 0, 0, WORLD) == MPI_ERR_TYPE);
    REQUIRE(MPI_Send(&value, -1, MPI_INT, 0, 0, WORLD) == MPI_ERR_COUNT);
    REQUIRE(MPI_Send_c(&value, 1LL << 62, MPI_INT, 0, 0, WORLD) == MPI_ERR_COUNT);
    REQUIRE(MPI_Send(&value, 1, MPI_INT, size, 0, WORLD) == MPI_ERR_RANK);
    REQUIRE(MPI_Send(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD) == MPI_ERR_RANK);
    REQUIRE(MPI_Send(&value, 1, MPI_INT, 0, MPI_ANY_TAG, WORLD) == MPI_ERR_TAG);
    REQUIRE(MPI_Send(NULL, 1, MPI_INT, 0, 0, WORLD) == MPI_ERR_BUFFER);
    REQUIRE(MPI_Bcast(&value, 1, MPI_INT, -7, WORLD) == MPI_ERR_ROOT);
    REQUIRE(MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_FLOAT, MPI_BAND, WORLD) == MPI_ERR_OP);
    REQUIRE(MPI_Wait(&(MPI_Request){12345}, MPI_STATUS_IGNORE) == MPI_ERR_REQUEST);
    REQUIRE(MPI_Comm_rank(WORLD, NULL) == MPI_ERR_ARG);
    REQUIRE(MPI_Sendrecv("12345678", 8, MPI_CHAR, rank, 0, &value, 4, MPI_CHAR, rank, 0, WORLD, MPI_STATUS_IGNORE) ==
            MPI_ERR_TRUNCATE);

    char text[MPI_MAX_ERROR_STRING];
    REQUIRE(MPI_T_init_thread(MPI_THREAD_SINGLE, &value) == 0 && MPI_T_pvar_get_num(&value) == 0 && value == 0);
    REQUIRE(MPI_Open_port(MPI_INFO_NULL, text) == MPI_ERR_UNSUPPORTED_OPERATION);
    MPI_Error_string(MPI_ERR_UNSUPPORTED_OPERATION, text, &value);
    REQUIRE(strstr(text, "MPI_Open_port") != NULL);
}

static jmp_buf escape;

static void jump(MPI_Comm *comm, int *code, ...) { longjmp(escape, *comm == WORLD ? *code : -1); }

/* A handler may leave by longjmp, as C++'s leave by throwing. */
static void handler_jumps(void)
{
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(jump, &handler);
    MPI_Comm_set_errhandler(WORLD, handler);
    MPI_Errhandler_free(&handler);
    switch (setjmp(escape)) {
    case 0:
        MPI_Send(&value, 1, MPI_INT, -9, 0, WORLD);
        /* fall through */
    default:
        REQUIRE(0);
        break;
    case MPI_ERR_RANK:
        MPI_Barrier(WORLD);
    }
}

static void bad_rank(void)
{
    if (rank == 1)
        MPI_Send(&value, 1, MPI_INT, size, 0, WORLD);
    MPI_Barrier(WORLD);
}

static void unsupported(void) { MPI_Open_port(MPI_INFO_NULL, (char[MPI_MAX_PORT_NAME]){0}); }

/* Only the first page of the buffer can be read. */
static void bad_pointer(void)
{
    enum { BYTES = 4 << 20, PAGE = 64 << 10 };
    char *buffer = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (rank == 0) {
        mprotect(buffer + PAGE, BYTES - PAGE, PROT_NONE);
        MPI_Send(buffer, BYTES, MPI_BYTE, 1, 0, WORLD);
    } else {
        MPI_Recv(buffer, BYTES, MPI_BYTE, 0, 0, WORLD, MPI_STATUS_IGNORE);
    }
}

static void aborts(void)
{
    printf("rank %d has got this far\n", rank);
    MPI_Barrier(WORLD);
    if (rank == 0) {
        printf("and a part of a line");
        MPI_Abort(WORLD, 42);
    }
    pause();
}

static void *receive(void *unused)
{
    MPI_Recv(&value, 1, MPI_INT, 1 - rank, 0, WORLD, MPI_STATUS_IGNORE);
    return unused;
}

static void deadlock(void) { receive(NULL); }

static void deadlock_in_worker(void)
{
    pthread_t worker;
    pthread_create(&worker, NULL, receive, NULL);
    pthread_join(worker, NULL);
}

/* The sleep is longer than a deadlock is given. */
static void *send_late(void *unused)
{
    sleep(6);
    MPI_Send(&value, 1, MPI_INT, 1 - rank, 0, WORLD);
    return unused;
}

static void late_worker(void)
{
    pthread_t worker;
    pthread_create(&worker, NULL, send_late, NULL);
    receive(NULL);
    pthread_join(worker, NULL);
}

static void leak(void)
{
    MPI_Request request;
    MPI_Irecv(&value, 1, MPI_INT, 0, 0, WORLD, &request);
}

/* The caller's next collective must not pair with the one that it was refused. */
static void refused_on_one(void)
{
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    if (rank == 0)
        REQUIRE(MPI_Allreduce(MPI_IN_PLACE, &value, -1, MPI_INT, MPI_SUM, WORLD) == MPI_ERR_COUNT);
    REQUIRE(MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, WORLD) != MPI_SUCCESS);
}

static void handler_outlives_comm(void)
{
    MPI_Comm dup;
    MPI_Request request;
    MPI_Comm_dup(WORLD, &dup);
    MPI_Comm_set_errhandler(dup, MPI_ERRORS_RETURN);
    MPI_Irecv(&value, 1, MPI_CHAR, rank, 0, dup, &request);
    MPI_Send("ab", 2, MPI_CHAR, rank, 0, dup);
    MPI_Comm_free(&dup);
    REQUIRE(MPI_Wait(&request, MPI_STATUS_IGNORE) == MPI_ERR_TRUNCATE);
}

/* Only MPI_IN_PLACE may make a collective's two buffers one. */
static void same_buffers(void)
{
    int all[2] = {0}, *own = &all[rank];
    const int ones[2] = {1, 1}, places[2] = {0, 1};
    MPI_Comm self = MPI_COMM_SELF;
    MPI_Request request;
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(self, MPI_ERRORS_RETURN);
    REQUIRE(MPI_Allreduce(all, all, 0, MPI_INT, MPI_SUM, WORLD) == MPI_SUCCESS);
    REQUIRE(MPI_Reduce(all, rank == 0 ? &value : all, 1, MPI_INT, MPI_SUM, 0, WORLD) == MPI_SUCCESS);
    REQUIRE(MPI_Alltoallv(all, ones, places, MPI_INT, all, ones, places + 1, MPI_INT, self) == MPI_SUCCESS);
    REQUIRE(MPI_Allreduce(all, all, 1, MPI_INT, MPI_SUM, WORLD) == MPI_ERR_BUFFER);
    REQUIRE(MPI_Iscan(all, all, 1, MPI_INT, MPI_SUM, WORLD, &request) == MPI_ERR_BUFFER);
    REQUIRE(MPI_Reduce_scatter(all, all, ones, MPI_INT, MPI_SUM, WORLD) == MPI_ERR_BUFFER);
    REQUIRE(MPI_Allgather(own, 1, MPI_INT, all, 1, MPI_INT, WORLD) == MPI_ERR_BUFFER);
    REQUIRE(MPI_Allgatherv(own, 1, MPI_INT, all, ones, places, MPI_INT, WORLD) == MPI_ERR_BUFFER);
    REQUIRE(MPI_Alltoall(all, 1, MPI_INT, all, 1, MPI_INT, WORLD) == MPI_ERR_BUFFER);
    REQUIRE(MPI_Alltoallv(all, ones, places, MPI_INT, all, ones, places, MPI_INT, WORLD) == MPI_ERR_BUFFER);
    REQUIRE(MPI_Reduce(all, all, 1, MPI_INT, MPI_SUM, 0, self) == MPI_ERR_BUFFER);
    REQUIRE(MPI_Gather(all, 1, MPI_INT, all, 1, MPI_INT, 0, self) == MPI_ERR_BUFFER);
    REQUIRE(MPI_Gatherv(all, 1, MPI_INT, all, ones, places, MPI_INT, 0, self) == MPI_ERR_BUFFER);
    REQUIRE(MPI_Scatter(all, 1, MPI_INT, all, 1, MPI_INT, 0, self) == MPI_ERR_BUFFER);
    REQUIRE(MPI_Scatterv(all, ones, places, MPI_INT, all, 1, MPI_INT, 0, self) == MPI_ERR_BUFFER);
    REQUIRE(MPI_Reduce_local(all, all, 1, MPI_INT, MPI_SUM) == MPI_ERR_BUFFER);
}

/* The world's handler is still fatal. */
static void handler_of_request(void)
{
    MPI_Comm dup;
    MPI_Message message;
    MPI_Request buffered, partitioned;
    MPI_Comm_dup(WORLD, &dup);
    MPI_Comm_set_errhandler(dup, MPI_ERRORS_RETURN);
    MPI_Bsend_init(&value, 1, MPI_INT, rank, 0, dup, &buffered);
    REQUIRE(MPI_Startall(1, &buffered) == MPI_ERR_BUFFER);
    MPI_Psend_init(&value, 1, 1, MPI_INT, MPI_PROC_NULL, 0, dup, MPI_INFO_NULL, &partitioned);
    REQUIRE(MPI_Pready(0, partitioned) == MPI_ERR_REQUEST);
    MPI_Start(&partitioned);
    REQUIRE(MPI_Start(&partitioned) == MPI_ERR_REQUEST);
    REQUIRE(MPI_Parrived(partitioned, 0, &value) == MPI_ERR_REQUEST);
    REQUIRE(MPI_Pready(1, partitioned) == MPI_ERR_ARG);
    REQUIRE(MPI_Pready_list(2, (int[]){0, 0}, partitioned) == MPI_ERR_ARG);
    MPI_Wait(&partitioned, MPI_STATUS_IGNORE);
    MPI_Send(&value, 1, MPI_INT, rank, 0, dup);
    MPI_Mprobe(rank, 0, dup, &message, MPI_STATUS_IGNORE);
    REQUIRE(MPI_Mrecv(&value, -1, MPI_INT, &message, MPI_STATUS_IGNORE) == MPI_ERR_COUNT);
    REQUIRE(MPI_Mrecv(&value, 1, MPI_INT, &message, MPI_STATUS_IGNORE) == MPI_SUCCESS);
}

/* The receiver is in no call when its message arrives. */
static void bad_pointer_in_background(void)
{
    enum { BYTES = 4 << 20, PAGE = 64 << 10 };
    char *buffer = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    MPI_Request request;
    if (rank == 1) {
        mprotect(buffer + PAGE, BYTES - PAGE, PROT_NONE);
        MPI_Irecv(buffer, BYTES, MPI_BYTE, 0, 0, WORLD, &request);
        MPI_Send(NULL, 0, MPI_BYTE, 0, 0, WORLD);
        pause();
    }
    MPI_Recv(NULL, 0, MPI_BYTE, 1, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Send(buffer, BYTES, MPI_BYTE, 1, 0, WORLD);
}

static void no_finalize(void) { exit(0); }

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"classes", classes, NULL},
        {"same_buffers", same_buffers, NULL},
        {"handler_jumps", handler_jumps, NULL},
        {"bad_rank", bad_rank, NULL},
        {"unsupported", unsupported, NULL},
        {"bad_pointer", bad_pointer, NULL},
        {"aborts", aborts, NULL},
        {"deadlock", deadlock, NULL},
        {"deadlock_in_worker", deadlock_in_worker, NULL},
        {"late_worker", late_worker, NULL},
        {"refused_on_one", refused_on_one, NULL},
        {"handler_outlives_comm", handler_outlives_comm, NULL},
        {"handler_of_request", handler_of_request, NULL},
        {"bad_pointer_in_background", bad_pointer_in_background, NULL},
        {"leak", leak, NULL},
        {"no_finalize", no_finalize, NULL},
        {0},
    };
    return run_case(cases, argc, argv);
}
