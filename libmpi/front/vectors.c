/* ScaLAPACK makes, commits and frees a vector type for each message, and the same one many times
 * running. Those three calls into the engine would cost more than the message. So we hold on to a
 * vector of a basic type when the program frees it, and give it out again for the same arguments. */
#include "front.h"

#include <limits.h>
#include <pthread.h>

enum { KNOWN = 256, SPARES = 64, FIRST_HANDLE = INT_MIN | MPI_DATATYPE_NULL };

struct shape {
    int count, length, stride;
    MPI_Datatype old;
};

/* The vectors that are committed and have no name or attribute, among the types with the first handles. */
static struct vector {
    enum { UNKNOWN, IN_USE, SPARE } state;
    struct shape shape;
} known[KNOWN];
static MPI_Datatype spares[SPARES]; /* by a hash of their shapes */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct vector *find(MPI_Datatype handle)
{
    unsigned index = (unsigned)handle - (unsigned)FIRST_HANDLE;
    return index < KNOWN ? &known[index] : NULL;
}

static MPI_Datatype *spare_for(struct shape s)
{
    return &spares[(31U * (unsigned)s.count + 7U * (unsigned)s.length + (unsigned)s.stride) % SPARES];
}

/* The engine tells us of a vector as it commits it. An old type of zero takes that back. */
void shmrun_note_vector(MPI_Datatype handle, int count, int length, int stride, MPI_Datatype old)
{
    pthread_mutex_lock(&lock);
    if (find(handle) != NULL)
        *find(handle) = (struct vector){old != 0 ? IN_USE : UNKNOWN, {count, length, stride, old}};
    pthread_mutex_unlock(&lock);
}

bool shmrun_reuse_vector(MPI_Count count, MPI_Count length, MPI_Count stride, MPI_Datatype old, MPI_Datatype *made)
{
    pthread_mutex_lock(&lock);
    MPI_Datatype *spare = spare_for((struct shape){(int)count, (int)length, (int)stride, old});
    struct vector *v = find(*spare);
    bool found = made != NULL && v != NULL && v->state == SPARE && v->shape.count == count &&
                 v->shape.length == length && v->shape.stride == stride && v->shape.old == old;
    if (found)
        v->state = IN_USE, *made = *spare, *spare = 0;
    pthread_mutex_unlock(&lock);
    return found;
}

/* Keeps a vector that the program frees, and reports whether that is all there is to do. If it takes the
 * place of another, it leaves that one in *handle for the engine to free. */
bool shmrun_keep_vector(MPI_Datatype *handle)
{
    struct vector *v = handle != NULL ? find(*handle) : NULL;
    if (v == NULL)
        return false;
    pthread_mutex_lock(&lock);
    if (v->state == IN_USE) {
        MPI_Datatype *spare = spare_for(v->shape), displaced = *spare;
        v->state = SPARE, *spare = *handle;
        v = find(displaced);
        if (v == NULL || v->state != SPARE || displaced == *handle)
            v = NULL, displaced = MPI_DATATYPE_NULL;
        *handle = displaced;
    }
    if (v != NULL)
        v->state = UNKNOWN;
    pthread_mutex_unlock(&lock);
    return v == NULL;
}

/* Returns the size of a basic type or of a vector that we know, and otherwise 0. The program holds
 * the handle, so its entry cannot change. */
MPI_Count shmrun_known_size(MPI_Datatype handle)
{
    const struct vector *v = find(handle);
    if (v == NULL || v->state != IN_USE)
        return shmrun_basic_size(handle);
    return (MPI_Count)v->shape.count * v->shape.length * shmrun_basic_size(v->shape.old);
}

/* Returns what MPI_Pack_size gives, or 0 if the engine must answer. */
int shmrun_known_pack_size(MPI_Count count, MPI_Datatype handle, MPI_Comm comm)
{
    int size;
    if (count < 0 || __builtin_mul_overflow(count, shmrun_known_size(handle), &size))
        return 0;
    return shmrun_cached_comm(comm, &(int){0}, &(int){0}) ? size : 0;
}
