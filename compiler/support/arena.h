/* Bump allocation. Memory is zeroed, 8-byte aligned, and lives until its arena
 * is released. A zeroed Arena is empty and ready. Exhaustion ends the process
 * with a message and status 2, so results are never NULL. */
#ifndef INLAY_ARENA_H
#define INLAY_ARENA_H
#include "compiler/support/base.h"

#include <sanitizer/asan_interface.h>

/* Under AddressSanitizer, free space is poisoned and a gap follows each allocation. */
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#define ARENA_GAP 8
#else
#define ARENA_GAP 0
#endif

typedef struct ArenaChunk ArenaChunk;

typedef struct {
    char *next, *end;
    ArenaChunk *chunk; /* the newest, which `next` points into */
    ArenaChunk *spare; /* rewound chunks, kept for reuse */
} Arena;

typedef struct {
    ArenaChunk *chunk;
    char *next;
} ArenaMark;

void *arena_alloc_slow(Arena *arena, size_t size);

static inline void *arena_alloc(Arena *arena, size_t size)
{
    size_t taken = (size + ARENA_GAP + 7) & ~(size_t)7;
    void *result = arena->next;
    if (taken < (size_t)(arena->end - arena->next))
        arena->next += taken;
    else
        result = arena_alloc_slow(arena, taken);
    ASAN_UNPOISON_MEMORY_REGION(result, size);
    return result;
}

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc(arena, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (size_t)(count)))

void *arena_copy(Arena *arena, const void *data, size_t size);
/* A NUL-terminated copy of `length` bytes. */
char *arena_string(Arena *arena, const char *text, size_t length);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

/* Rewinding frees everything allocated since the mark. */
ArenaMark arena_mark(const Arena *arena);
void arena_rewind(Arena *arena, ArenaMark mark);
void arena_release(Arena *arena);

#endif
