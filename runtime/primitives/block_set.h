/* Numbers blocks in the order in which a walk meets them. It goes by address, so nothing may be
 * allocated in the heap while a set is in use. All zeros is an empty set. */
#ifndef INLAY_PRIMITIVES_BLOCK_SET_H
#define INLAY_PRIMITIVES_BLOCK_SET_H
#include "runtime/runtime.h"

typedef struct {
    value block;
    size_t number;
} BlockSetEntry;

typedef struct {
    BlockSetEntry *entries;
    size_t capacity;
    size_t count;
} BlockSet;

/* 0 for a new block, which is added; otherwise how recently it was added, 1 being the latest. */
size_t caml_block_set_add(BlockSet *set, value block);
void caml_block_set_clear(BlockSet *set);

#endif
