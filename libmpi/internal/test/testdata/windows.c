/* One-sided communication, over each kind of memory that a window can have. */
#include "cases.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

enum { ROUNDS = 100, LENGTH = 3000 };

struct exposed {
    long counter, guarded, done;
    short narrow;
    long double wide;
    struct {
        short value;
        int index;
    } best;
    int row[ROUNDS], column[LENGTH][2];
};

#define AT(member) (MPI_Aint)(base + offsetof(struct exposed, member))

static int class_of(int code)
{
    int class;
    MPI_Error_class(code, &class);
    return class;
}

/* Every rank updates rank 0's memory, which starts at displacement base. */
static void contend(MPI_Win win, MPI_Aint base)
{
    static int ones[LENGTH];
    const long one = 1;
    const short narrow = 1;
    const long double wide = 0.5L;
    long old;
    MPI_Datatype column;
    MPI_Type_vector(LENGTH, 1, 2, MPI_INT, &column);
    MPI_Type_commit(&column);
    for (int i = 0; i < LENGTH; i++)
        ones[i] = 1;

    for (int i = 0; i < ROUNDS; i++) {
        struct {
            short value;
            int index;
        } mine = {(short)i, rank};
        MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, win);
        MPI_Fetch_and_op(&one, &old, MPI_LONG, 0, AT(counter), MPI_SUM, win);
        MPI_Accumulate(&narrow, 1, MPI_SHORT, 0, AT(narrow), 1, MPI_SHORT, MPI_SUM, win);
        MPI_Accumulate(&wide, 1, MPI_LONG_DOUBLE, 0, AT(wide), 1, MPI_LONG_DOUBLE, MPI_SUM, win);
        MPI_Accumulate(&mine, 1, MPI_SHORT_INT, 0, AT(best), 1, MPI_SHORT_INT, MPI_MAXLOC, win);
        if (i % 20 == 0)
            MPI_Accumulate(ones, LENGTH, MPI_INT, 0, AT(column[0][1]), 1, column, MPI_SUM, win);
        MPI_Accumulate(ones, ROUNDS, MPI_INT, 0, AT(row), ROUNDS, MPI_INT, MPI_SUM, win);
        MPI_Accumulate(ones, 1, MPI_INT, 0, AT(row), 1, MPI_INT, MPI_SUM, win);
        MPI_Win_unlock(0, win);

        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
        MPI_Get(&old, 1, MPI_LONG, 0, AT(guarded), 1, MPI_LONG, win);
        MPI_Win_flush(0, win);
        old++;
        MPI_Put(&old, 1, MPI_LONG, 0, AT(guarded), 1, MPI_LONG, win);
        MPI_Win_unlock(0, win);
    }
    MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, win);
    MPI_Accumulate(&one, 1, MPI_LONG, 0, AT(done), 1, MPI_LONG, MPI_SUM, win);
    MPI_Win_unlock(0, win);
    MPI_Type_free(&column);
}

/* Rank 0 contends too, and then makes no call until the others have finished. */
static void check_totals(MPI_Win *win, struct exposed *memory, MPI_Aint base)
{
    memset(memory, 0, sizeof *memory);
    MPI_Bcast(&base, 1, MPI_AINT, 0, WORLD);
    contend(*win, base);
    while (rank == 0 && __atomic_load_n(&memory->done, __ATOMIC_ACQUIRE) != size)
        continue;
    if (rank == 0) {
        const int total = ROUNDS * size;
        REQUIRE(memory->counter == total && memory->guarded == total && memory->narrow == total);
        REQUIRE(memory->wide == total * 0.5L && memory->best.value == ROUNDS - 1 && memory->best.index == 0);
        REQUIRE(memory->row[0] == 2 * total && memory->row[ROUNDS - 1] == total);
        for (int i = 0; i < LENGTH; i++)
            REQUIRE(memory->column[i][0] == 0 && memory->column[i][1] == total / 20);
    }
    MPI_Win_free(win);
}

static void totals(void)
{
    static struct exposed private[2];
    struct exposed *allocated;
    MPI_Aint address;
    MPI_Win win;

    MPI_Win_allocate(sizeof *allocated, 1, MPI_INFO_NULL, WORLD, &allocated, &win);
    check_totals(&win, allocated, 0);

    MPI_Win_allocate_shared(sizeof *allocated, 1, MPI_INFO_NULL, WORLD, &allocated, &win);
    check_totals(&win, allocated, 0);

    MPI_Win_create(&private[0], sizeof private[0], 1, MPI_INFO_NULL, WORLD, &win);
    check_totals(&win, &private[0], 0);

    MPI_Alloc_mem(sizeof *allocated, MPI_INFO_NULL, &allocated);
    for (int i = 0; i < 2; i++) {
        struct exposed *attached = i == 0 ? &private[1] : allocated;
        MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &win);
        MPI_Win_attach(win, attached, sizeof *attached);
        MPI_Get_address(attached, &address);
        check_totals(&win, attached, address);
    }
    MPI_Free_mem(allocated);
}

/* Makes the kernel's copies between processes fail, as a container's profile may. */
static void deny_kernel_copy(void)
{
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_process_vm_readv, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_process_vm_writev, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
    };
    struct sock_fprog program = {sizeof filter / sizeof *filter, filter};
    REQUIRE(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0);
}

/* An access with any byte outside the window is refused whole. */
static void out_of_range(void)
{
    int memory[6] = {0}, ones[4] = {1, 1, 1, 1};
    MPI_Aint address;
    MPI_Datatype ends;
    MPI_Win win;
    MPI_Type_vector(2, 2, 4, MPI_INT, &ends);
    MPI_Type_commit(&ends);

    MPI_Win_create(memory, 5 * sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &win);
    MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
    MPI_Win_fence(0, win);
    REQUIRE(class_of(MPI_Put(ones, 4, MPI_INT, 1 - rank, 0, 1, ends, win)) == MPI_ERR_RMA_RANGE);
    REQUIRE(class_of(MPI_Accumulate(ones, 2, MPI_INT, 1 - rank, 4, 2, MPI_INT, MPI_SUM, win)) == MPI_ERR_RMA_RANGE);
    REQUIRE(class_of(MPI_Put(ones, 2, MPI_INT, 1 - rank, 0, 1, MPI_INT, win)) == MPI_ERR_TRUNCATE);
    REQUIRE(class_of(MPI_Win_attach(win, ones, sizeof ones)) == MPI_ERR_RMA_FLAVOR);
    MPI_Win_free(&win);

    MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &win);
    MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
    MPI_Win_attach(win, memory, 2 * sizeof(int));
    REQUIRE(class_of(MPI_Win_attach(win, memory + 1, 2 * sizeof(int))) == MPI_ERR_RMA_ATTACH);
    MPI_Get_address(memory, &address);
    MPI_Sendrecv_replace(&address, 1, MPI_AINT, 1 - rank, 0, 1 - rank, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Win_fence(0, win);
    REQUIRE(class_of(MPI_Put(ones, 4, MPI_INT, 1 - rank, address, 1, ends, win)) == MPI_ERR_RMA_RANGE);
    MPI_Win_fence(0, win);
    REQUIRE(memory[0] == 0 && memory[1] == 0 && memory[4] == 0);

    /* A datatype may span several regions, and what lies between them. */
    MPI_Win_attach(win, memory + 4, 2 * sizeof(int));
    MPI_Win_fence(0, win);
    REQUIRE(MPI_Put(ones, 4, MPI_INT, 1 - rank, address, 1, ends, win) == MPI_SUCCESS);
    MPI_Win_fence(0, win);
    REQUIRE(memory[1] == 1 && memory[2] == 0 && memory[3] == 0 && memory[4] == 1);
    MPI_Win_detach(win, memory);
    MPI_Win_fence(0, win);
    REQUIRE(class_of(MPI_Get(ones, 1, MPI_INT, 1 - rank, address, 1, MPI_INT, win)) == MPI_ERR_RMA_RANGE);
    MPI_Win_free(&win);
    MPI_Type_free(&ends);
}

/* A datatype may reach back from its displacement, but not to before the window. */
static void before_start(void)
{
    int memory[4] = {0}, sent[2] = {1, 2};
    MPI_Datatype backward;
    MPI_Win win;
    MPI_Type_vector(2, 1, -2, MPI_INT, &backward);
    MPI_Type_commit(&backward);
    MPI_Win_create(memory + 1, 3 * sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &win);
    MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
    MPI_Win_fence(0, win);
    REQUIRE(class_of(MPI_Put(sent, 2, MPI_INT, 1 - rank, 1, 1, backward, win)) == MPI_ERR_RMA_RANGE);
    REQUIRE(MPI_Put(sent, 2, MPI_INT, 1 - rank, 2, 1, backward, win) == MPI_SUCCESS);
    MPI_Win_fence(0, win);
    REQUIRE(memory[0] == 0 && memory[1] == 2 && memory[2] == 0 && memory[3] == 1);
    MPI_Win_free(&win);
    MPI_Type_free(&backward);
}

/* An update with gaps in its target fetches each element's own old value. */
static void fetch_with_gaps(void)
{
    int own[5], *memory = own;
    MPI_Datatype alternate;
    MPI_Win win;
    MPI_Type_vector(3, 1, 2, MPI_INT, &alternate);
    MPI_Type_commit(&alternate);
    for (int allocated = 0; allocated < 2; allocated++) {
        int old[3] = {0};
        if (allocated)
            MPI_Win_allocate(sizeof own, 1, MPI_INFO_NULL, WORLD, &memory, &win);
        else
            MPI_Win_create(own, sizeof own, 1, MPI_INFO_NULL, WORLD, &win);
        memcpy(memory, (int[]){1, 2, 3, 4, 5}, sizeof own);
        MPI_Win_fence(0, win);
        MPI_Get_accumulate((int[]){10, 20, 30}, 3, MPI_INT, old, 3, MPI_INT, 1 - rank, 0, 1, alternate, MPI_SUM, win);
        MPI_Win_fence(0, win);
        REQUIRE(old[0] == 1 && old[1] == 3 && old[2] == 5);
        REQUIRE(memcmp(memory, (int[]){11, 2, 23, 4, 35}, sizeof own) == 0);
        MPI_Win_free(&win);
    }
    MPI_Type_free(&alternate);
}

/* The groups of a post and a start name processes, whose ranks in this window are not those in the world. */
static void post_and_start(void)
{
    const int next = (rank + 1) % size, previous = (rank + size - 1) % size;
    int got = -1;
    MPI_Comm reversed;
    MPI_Group world, origins, targets;
    MPI_Win win;
    MPI_Comm_split(WORLD, 0, -rank, &reversed);
    MPI_Comm_group(WORLD, &world);
    MPI_Group_incl(world, 1, &previous, &origins);
    MPI_Group_incl(world, 1, &next, &targets);
    MPI_Win_create(&got, sizeof got, 1, MPI_INFO_NULL, reversed, &win);
    for (int round = 0; round < 3; round++) {
        const int sent = round * size + rank;
        MPI_Win_post(origins, 0, win);
        MPI_Win_start(targets, 0, win);
        MPI_Put(&sent, 1, MPI_INT, size - 1 - next, 0, 1, MPI_INT, win);
        MPI_Win_complete(win);
        MPI_Win_wait(win);
        REQUIRE(got == round * size + previous);
    }
    MPI_Win_free(&win);
}

static MPI_Win small_window(void)
{
    int *memory;
    MPI_Win win;
    MPI_Win_allocate(sizeof *memory, 1, MPI_INFO_NULL, WORLD, &memory, &win);
    return win;
}

static void never_freed(void) { small_window(); }

static void no_epoch(void)
{
    MPI_Win win = small_window();
    MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
    if (rank == 1)
        MPI_Put(&rank, 1, MPI_INT, 0, 0, 1, MPI_INT, win);
    MPI_Win_free(&win);
}

/* An unlock ends the epoch to its own rank, and leaves that to another open. */
static void two_locks(void)
{
    int got;
    MPI_Win win = small_window();
    MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
    for (int target = 0; target < 2; target++)
        REQUIRE(MPI_Win_lock(MPI_LOCK_SHARED, target, 0, win) == MPI_SUCCESS);
    for (int target = 0; target < 2; target++) {
        REQUIRE(MPI_Get(&got, 1, MPI_INT, target, 0, 1, MPI_INT, win) == MPI_SUCCESS);
        REQUIRE(MPI_Win_flush(target, win) == MPI_SUCCESS && MPI_Win_unlock(target, win) == MPI_SUCCESS);
        REQUIRE(class_of(MPI_Get(&got, 1, MPI_INT, target, 0, 1, MPI_INT, win)) == MPI_ERR_RMA_SYNC);
    }
    REQUIRE(MPI_Win_free(&win) == MPI_SUCCESS);
}

/* Rank 1 holds a lock that rank 0 then wants. */
static void hold_lock(void)
{
    MPI_Win win = small_window();
    if (rank == 1)
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
    MPI_Barrier(WORLD);
    if (rank == 0)
        MPI_Win_lock_all(0, win);
}

static void holder_dies(void)
{
    hold_lock();
    _Exit(7);
}

static void holder_hangs(void)
{
    hold_lock();
    MPI_Barrier(WORLD);
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"totals", totals, NULL},
        {"denied", totals, deny_kernel_copy},
        {"out_of_range", out_of_range, NULL},
        {"never_freed", never_freed, NULL},
        {"no_epoch", no_epoch, NULL},
        {"holder_finishes", hold_lock, NULL},
        {"holder_dies", holder_dies, NULL},
        {"holder_hangs", holder_hangs, NULL},
        {"before_start", before_start, NULL},
        {"fetch_with_gaps", fetch_with_gaps, NULL},
        {"post_and_start", post_and_start, NULL},
        {"two_locks", two_locks, NULL},
        {0},
    };
    return run_case(cases, argc, argv);
}
