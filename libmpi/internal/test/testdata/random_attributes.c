/* Sets, copies and deletes attributes. In MPICH's ABI every handle is an int, so one table serves each kind. */
#include "random.h"

enum { KEYS = 3, OBJECTS = 3 };

static const struct kind {
    int (*create_key)(MPI_Comm_copy_attr_function *, MPI_Comm_delete_attr_function *, int *, void *);
    int (*free_key)(int *), (*set)(int, int, void *), (*get)(int, int, void *, int *), (*delete)(int, int);
    int (*dup)(int, int *), (*free)(int *);
} kinds[] = {
    {MPI_Comm_create_keyval, MPI_Comm_free_keyval, MPI_Comm_set_attr, MPI_Comm_get_attr, MPI_Comm_delete_attr,
     MPI_Comm_dup, MPI_Comm_free},
    {MPI_Type_create_keyval, MPI_Type_free_keyval, MPI_Type_set_attr, MPI_Type_get_attr, MPI_Type_delete_attr,
     MPI_Type_dup, MPI_Type_free},
};

/* An attribute points to the count of the objects that have it. A key with extra state is copied. */
static int on_copy(int object, int key, void *extra, void *attribute, void *copy, int *copied)
{
    (void)object, (void)key;
    *copied = extra != NULL;
    *(int *)attribute += *copied;
    *(void **)copy = attribute;
    return MPI_SUCCESS;
}

static int on_delete(int object, int key, void *attribute, void *extra)
{
    (void)object, (void)key, (void)extra;
    --*(int *)attribute;
    return MPI_SUCCESS;
}

void attribute_step(struct comm *c)
{
    enum { SET, SET_AGAIN, DELETE, DUP, WAYS, ROUNDS = 8 };
    const struct kind *kind = &kinds[choose(&common, "attribute-holder", LENGTH(kinds))];
    int keys[KEYS], objects[OBJECTS], holders[ROUNDS] = {0}, *model[OBJECTS][KEYS] = {{0}};
    for (int k = 0; k < KEYS; k++)
        kind->create_key(on_copy, on_delete, &keys[k], k == 0 ? NULL : keys);
    for (int o = 0; o < OBJECTS; o++)
        kind->dup(kind == kinds ? c->handle : MPI_INT, &objects[o]);
    for (int round = 0; round < ROUNDS; round++) {
        int way = choose(&common, "attribute", WAYS), o = draw(&common, OBJECTS), k = draw(&own, KEYS);
        if (way == DUP) {
            int next = (o + 1) % OBJECTS;
            kind->free(&objects[next]);
            kind->dup(objects[o], &objects[next]);
            for (k = 0; k < KEYS; k++)
                model[next][k] = k == 0 ? NULL : model[o][k];
        } else if (way == DELETE && model[o][k] != NULL) {
            kind->delete (objects[o], keys[k]);
            model[o][k] = NULL;
        } else {
            holders[round] = 1;
            kind->set(objects[o], keys[k], model[o][k] = &holders[round]);
        }
    }
    for (int k = 0; k < KEYS; k++) {
        for (int o = 0; o < OBJECTS; o++) {
            int found, *got = NULL;
            kind->get(objects[o], keys[k], &got, &found);
            REQUIRE((found ? got : NULL) == model[o][k]);
        }
        kind->free_key(&keys[k]);
    }
    for (int o = 0; o < OBJECTS; o++)
        kind->free(&objects[o]);
    for (int round = 0; round < ROUNDS; round++)
        REQUIRE(holders[round] == 0);
}
