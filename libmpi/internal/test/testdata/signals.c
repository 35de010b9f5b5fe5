/* What a Go runtime in the process could disturb. */
#include "cases.h"

#include <glob.h>
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t handled;
static _Thread_local int is_main;

static void use_much_stack(int number)
{
    volatile char large[1 << 20];
    for (size_t at = 0; at < sizeof large; at += 1024)
        large[at] = (char)number;
    if (!is_main)
        abort();
    handled++;
}

static void handle_by_sigaction(void) { sigaction(SIGALRM, &(struct sigaction){.sa_handler = use_much_stack}, NULL); }

static void handle_by_signal(void) { (void)signal(SIGALRM, use_much_stack); }

/* Most of the signals find the thread in the engine. */
static void take_alarms(void)
{
    is_main = 1;
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 2000}, {0, 2000}}, NULL);
    for (int least = 0; least < 50;)
        MPI_Allreduce(&(int){handled}, &least, 1, MPI_INT, MPI_MIN, WORLD);
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
}

static void late_sigaction(void)
{
    handle_by_sigaction();
    take_alarms();
}

static void late_signal(void)
{
    handle_by_signal();
    take_alarms();
}

static void wait_for_signal(void)
{
    sigset_t set;
    int number;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &set, NULL);
    for (int i = 0; i < 100; i++) {
        MPI_Barrier(WORLD);
        kill(getpid(), SIGUSR1);
        REQUIRE(sigwait(&set, &number) == 0 && number == SIGUSR1);
    }
}

static void dispositions(void)
{
    for (int number = 1; number < SIGRTMIN - 2; number++) {
        struct sigaction action;
        sigaction(number, NULL, &action);
        REQUIRE(action.sa_handler == SIG_DFL || number == SIGSEGV || number == SIGBUS || number == SIGFPE);
    }
}

static int exit_code(pid_t child)
{
    int status;
    REQUIRE(waitpid(child, &status, 0) == child && WIFEXITED(status));
    return WEXITSTATUS(status);
}

/* The child goes on as the rank. */
static void fork_first(void)
{
    pid_t child = fork();
    if (child != 0)
        _exit(exit_code(child));
}

static void barrier(void) { MPI_Barrier(WORLD); }

static void fork_later(void)
{
    pid_t child = fork();
    if (child == 0)
        exit(0);
    REQUIRE(exit_code(child) == 0);
    if ((child = fork()) == 0)
        exit(MPI_Barrier(WORLD));
    REQUIRE(exit_code(child) == 1);
}

static void *call_once(void *unused)
{
    MPI_Iprobe(0, 0, WORLD, &(int){0}, MPI_STATUS_IGNORE);
    return unused;
}

/* A thread that kept its signal stack would use up the process's mappings. */
static void many_threads(void)
{
    for (int i = 0; i < 2000; i++) {
        pthread_t thread;
        REQUIRE(pthread_create(&thread, NULL, call_once, NULL) == 0);
        pthread_join(thread, NULL);
    }
    FILE *maps = fopen("/proc/self/maps", "r");
    int lines = 0;
    for (int c; (c = getc(maps)) != EOF;)
        lines += c == '\n';
    REQUIRE(fclose(maps) == 0 && lines < 1000);
}

/* Only the runtime's monitor has slack in its timers. Without privilege, other threads' cannot be read. */
static void timer_slack(void)
{
    glob_t threads;
    int unread = 0, slack = 0;
    REQUIRE(glob("/proc/self/task/*", 0, NULL, &threads) == 0 && prctl(PR_GET_TIMERSLACK) < 1000000);
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        char path[64], text[32];
        (void)snprintf(path, sizeof path, "/proc%s/timerslack_ns", strrchr(threads.gl_pathv[i], '/'));
        FILE *file = fopen(path, "r");
        if (file == NULL || fgets(text, sizeof text, file) == NULL)
            unread++;
        else
            slack += strtol(text, NULL, 10) >= 1000000;
        REQUIRE(file == NULL || fclose(file) == 0);
    }
    globfree(&threads);
    REQUIRE(slack == 1 || unread != 0);
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"early_handler", take_alarms, handle_by_sigaction},
        {"late_sigaction", late_sigaction, NULL},
        {"late_signal", late_signal, NULL},
        {"sigwait", wait_for_signal, NULL},
        {"dispositions", dispositions, NULL},
        {"fork_first", barrier, fork_first},
        {"fork_later", fork_later, NULL},
        {"many_threads", many_threads, NULL},
        {"timer_slack", timer_slack, NULL},
        {0},
    };
    return run_case(cases, argc, argv);
}
