#include "compiler/support/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CHUNK_SIZE = 1 << 14, LARGEST_CHUNK_SIZE = 1 << 22 };

/* Whatever lies past `used` is zero, in spare chunks too. */
struct ArenaChunk {
    ArenaChunk *previous;
    size_t size;
    size_t used; /* of every chunk but the newest */
    char data[];
};

static ArenaChunk *take_chunk(Arena *arena, size_t needed)
{
    for (ArenaChunk **link = &arena->spare; *link != NULL; link = &(*link)->previous) {
        ArenaChunk *chunk = *link;
        if (chunk->size >= needed) {
            *link = chunk->previous;
            return chunk;
        }
    }
    size_t size = arena->chunk == NULL ? FIRST_CHUNK_SIZE : arena->chunk->size * 4;
    if (size > LARGEST_CHUNK_SIZE)
        size = LARGEST_CHUNK_SIZE;
    if (size < needed)
        size = needed;
    ArenaChunk *chunk = checked_memory(calloc(1, sizeof(ArenaChunk) + size));
    chunk->size = size;
    ASAN_POISON_MEMORY_REGION(chunk->data, size);
    return chunk;
}

void *arena_alloc_slow(Arena *arena, size_t size)
{
    ArenaChunk *chunk = take_chunk(arena, size);
    if (arena->chunk != NULL)
        arena->chunk->used = (size_t)(arena->next - arena->chunk->data);
    chunk->previous = arena->chunk;
    arena->chunk = chunk;
    arena->next = chunk->data + size;
    arena->end = chunk->data + chunk->size;
    return chunk->data;
}

void *arena_copy(Arena *arena, const void *data, size_t size)
{
    void *copy = arena_alloc(arena, size);
    return size == 0 ? copy : memcpy(copy, data, size);
}

char *arena_string(Arena *arena, const char *text, size_t length)
{
    char *copy = arena_alloc(arena, length + 1);
    return length == 0 ? copy : memcpy(copy, text, length);
}

char *arena_format(Arena *arena, const char *format, ...)
{
    char small[256];
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(small, sizeof small, format, arguments);
    va_end(arguments);
    if (length < sizeof small)
        return arena_string(arena, small, length);

    char *text = arena_alloc(arena, length + 1);
    va_start(arguments, format);
    vsnprintf(text, length + 1, format, arguments);
    va_end(arguments);
    return text;
}

ArenaMark arena_mark(const Arena *arena)
{
    return (ArenaMark){ arena->chunk, arena->next };
}

static void clear(char *start, const char *end)
{
    size_t size = (size_t)(end - start);
    ASAN_UNPOISON_MEMORY_REGION(start, size);
    memset(start, 0, size);
    ASAN_POISON_MEMORY_REGION(start, size);
}

void arena_rewind(Arena *arena, ArenaMark mark)
{
    while (arena->chunk != mark.chunk) {
        ArenaChunk *chunk = arena->chunk;
        clear(chunk->data, arena->next);
        arena->chunk = chunk->previous;
        chunk->previous = arena->spare;
        arena->spare = chunk;
        arena->next = arena->chunk == NULL ? NULL : arena->chunk->data + arena->chunk->used;
    }
    if (mark.chunk != NULL)
        clear(mark.next, arena->next);
    arena->next = mark.next;
    arena->end = mark.chunk == NULL ? NULL : mark.chunk->data + mark.chunk->size;
}

static void free_chunks(ArenaChunk *chunk)
{
    while (chunk != NULL) {
        ArenaChunk *previous = chunk->previous;
        free(chunk);
        chunk = previous;
    }
}

void arena_release(Arena *arena)
{
    free_chunks(arena->chunk);
    free_chunks(arena->spare);
    *arena = (Arena){ 0 };
}
