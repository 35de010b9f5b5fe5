/* Counts the primes below a million. It is plain MPI, and knows nothing of shmrun:
 *
 *     bin/mpicc examples/primes/primes.c -o primes
 *     bin/shmrun -n 4 ./primes
 *
 * A binary from MPICH's mpicc runs in the same way. */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>

enum { LIMIT = 1000000, BLOCK = 1000 };

static bool is_prime(int number)
{
    for (int divisor = 2; divisor * divisor <= number; divisor++)
        if (number % divisor == 0)
            return false;
    return number > 1;
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    /* Larger numbers take longer, so the ranks take blocks in turn. */
    int mine = 0, all = 0;
    for (int first = rank * BLOCK; first < LIMIT; first += size * BLOCK)
        for (int number = first; number < first + BLOCK; number++)
            mine += is_prime(number);

    MPI_Reduce(&mine, &all, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%d ranks found %d primes below %d\n", size, all, LIMIT);
    MPI_Finalize();
    return 0;
}
