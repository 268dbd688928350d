/* Hash maps from non-zero 64-bit keys (pointers, ids, digests) to pointers, in an
 * arena. A zeroed Map is empty. There is no iteration: addresses vary between
 * runs, so keep a vector beside the map when order matters. */
#ifndef INLAY_MAP_H
#define INLAY_MAP_H
#include "compiler/support/arena.h"

typedef struct {
    uint64_t key;
    void *value;
} MapEntry;

typedef struct {
    MapEntry *entries;
    uint32_t count, capacity;
} Map;

#define MAP_KEY(pointer) ((uint64_t)(uintptr_t)(pointer))

/* NULL when the key is absent. */
void *map_get(const Map *map, uint64_t key);
void map_put(Arena *arena, Map *map, uint64_t key, const void *value);
/* The key's value, added as NULL when absent. Valid until the next insertion. */
void **map_slot(Arena *arena, Map *map, uint64_t key);
/* For a map of counters: adds one to the key's, and returns it. */
uint32_t map_count(Arena *arena, Map *map, uint64_t key);

#endif
