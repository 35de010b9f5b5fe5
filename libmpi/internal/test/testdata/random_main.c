/* Draws numbers, takes the steps, and reports which choices were reached. */
#include "random.h"

stream common, own;
int step, world_rank;
static stream seed, step_seed;

/* A step that is listed again is taken more often. */
static const struct {
    void (*take)(struct comm *);
    char letter;
    bool on_intercomm;
} steps[] = {
    {communicator_step, 'c', true}, {communicator_step, 'c', true}, {group_step, 'g', true},
    {attribute_step, 'a', true},    {pack_step, 'k', true},         {message_step, 'm', true},
    {message_step, 'm', true},      {shift_step, 's', false},       {partitioned_step, 'p', false},
    {collective_step, 'x', true},   {collective_step, 'x', true},   {collective_step, 'x', true},
    {reduction_step, 'r', true},    {reduction_step, 'r', true},    {topology_step, 't', false},
    {topology_step, 't', false},    {window_step, 'w', false},      {file_step, 'f', false},
};

static struct choice {
    const char *what;
    int ways;
    uint64_t reached;
} choices[64];

void fail(int at_step, const char *file, int line, const char *what)
{
    (void)fprintf(stderr, "seed %llu, step %d, rank %d: %s:%d: %s is false\n", (unsigned long long)seed, at_step,
                  world_rank, file, line, what);
    _Exit(99);
}

static uint64_t mix(uint64_t x)
{
    for (int round = 0; round < 3; round++)
        x = (x ^ x >> 32) * 0x9e3779b97f4a7c15 + 1;
    return x;
}

int draw(stream *s, int n) { return (int)((mix(++*s) >> 32) % (unsigned)n); }

int value(int key, int position) { return (int)(mix(step_seed + ((uint64_t)key << 32) + (unsigned)position) >> 40); }

int choose(stream *s, const char *what, int ways)
{
    struct choice *c = choices;
    while (c->what != NULL && strcmp(c->what, what) != 0)
        c++;
    int way = draw(s, ways);
    *c = (struct choice){what, ways, c->reached | (uint64_t)1 << way};
    return way;
}

/* Most lengths are short, and some pass each of the protocols' thresholds. */
int draw_length(stream *s)
{
    static const int bounds[] = {2, 5, 13, 13, 13, 50, 50, 50, 50, 300, 300, 300, 300, 3000, 3000, 24000};
    return draw(s, bounds[draw(s, LENGTH(bounds))]);
}

int draw_divisor(stream *s, int n)
{
    int divisor = 1 + draw(s, n < 24 ? n + 1 : 24);
    while (n % divisor != 0)
        divisor--;
    return draw(s, 3) == 0 && n != 0 ? n / divisor : divisor;
}

int *draw_order(stream *s, int n)
{
    int *order = scratch(n, INT);
    stream shuffle = mix(++*s);
    for (int i = 0; i < n; i++) {
        int j = draw(&shuffle, i + 1);
        order[i] = order[j];
        order[j] = i;
    }
    return order;
}

int main(int argc, char **argv)
{
    REQUIRE(argc == 3 || argc == 4);
    seed = strtoull(argv[1], NULL, 10);
    long last = strtol(argv[2], NULL, 10);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    open_pool();
    for (step = 1; step <= last; step++) {
        step_seed = mix(mix(seed) + step);
        common = mix(step_seed);
        own = mix(common + world_rank);
        int kind = choose(&common, "step", LENGTH(steps));
        struct comm *c = draw_comm();
        if (argc == 4 && strchr(argv[3], steps[kind].letter) == NULL)
            continue;
        if (steps[kind].take == communicator_step || (c != NULL && (!c->inter || steps[kind].on_intercomm)))
            steps[kind].take(c);
        if (draw(&own, 4) == 0)
            complete_deferred();
    }
    close_pool();
    complete_deferred();
    MPI_Finalize();
    for (struct choice *c = choices; c->what != NULL; c++)
        printf("%s %d %llu\n", c->what, c->ways, (unsigned long long)c->reached);
    return 0;
}
