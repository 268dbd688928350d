/* Growable arrays in an arena. A zeroed vector is empty. Growth moves the items,
 * so a pointer into a vector, or the item being pushed, must not depend on a push
 * to it. The macros evaluate `vec` several times.
 *
 *     typedef VEC(Type *) Types;
 *     vec_push(arena, &types, type);
 */
#ifndef INLAY_VEC_H
#define INLAY_VEC_H
#include "compiler/support/arena.h"

#define VEC(Type) \
    struct { \
        Type *items; \
        uint32_t count, capacity; \
    }

/* Returns larger storage that holds the first `count` items, and updates `capacity`. */
void *vec_grow(Arena *arena, void *items, uint32_t count, uint32_t *capacity, size_t item_size);

#define vec_push(arena, vec, ...) \
    ((vec)->count >= (vec)->capacity \
         ? (void)((vec)->items = vec_grow(arena, (vec)->items, (vec)->count, &(vec)->capacity, \
                                          sizeof *(vec)->items)) \
         : (void)0, \
     (vec)->items[(vec)->count] = (__VA_ARGS__), (void)(vec)->count++)

#define vec_last(vec) ((vec)->items[(vec)->count - 1])
#define vec_pop(vec) ((vec)->items[--(vec)->count])

#endif
