#include "compiler/support/vec.h"

#include <string.h>

void *vec_grow(Arena *arena, void *items, uint32_t count, uint32_t *capacity, size_t item_size)
{
    CHECK(count <= UINT32_MAX / 2);
    *capacity = count < 2 ? 4 : count * 2;
    void *larger = arena_alloc(arena, *capacity * item_size);
    return count == 0 ? larger : memcpy(larger, items, count * item_size);
}
