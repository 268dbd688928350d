#include "compiler/support/map.h"

/* The key's entry, or the empty one where it belongs. The capacity is a power of two. */
static MapEntry *probe(const Map *map, uint64_t key)
{
    uint32_t mask = map->capacity - 1;
    uint32_t index = (uint32_t)(((key ^ key >> 32) * 0x9e3779b97f4a7c15U) >> 32) & mask;
    while (map->entries[index].key != key && map->entries[index].key != 0)
        index = (index + 1) & mask;
    return &map->entries[index];
}

static void grow(Arena *arena, Map *map)
{
    Map old = *map;
    map->capacity = old.capacity == 0 ? 8 : old.capacity * 2;
    map->entries = ARENA_ARRAY(arena, MapEntry, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key != 0)
            *probe(map, old.entries[i].key) = old.entries[i];
}

void *map_get(const Map *map, uint64_t key)
{
    return map->count == 0 ? NULL : probe(map, key)->value;
}

void **map_slot(Arena *arena, Map *map, uint64_t key)
{
    CHECK(key != 0);
    if (map->count >= map->capacity / 4 * 3)
        grow(arena, map);
    MapEntry *entry = probe(map, key);
    if (entry->key == 0) {
        entry->key = key;
        map->count++;
    }
    return &entry->value;
}

void map_put(Arena *arena, Map *map, uint64_t key, const void *value)
{
    *map_slot(arena, map, key) = (void *)value;
}

uint32_t map_count(Arena *arena, Map *map, uint64_t key)
{
    void **counter = map_slot(arena, map, key);
    *counter = (void *)((uintptr_t)*counter + 1);
    return (uint32_t)(uintptr_t)*counter;
}
