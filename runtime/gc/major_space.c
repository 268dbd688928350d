/* Allocation in the major heap: searches of the bitmap of occupied words. */
#include "runtime/gc/collector.h"

/* Blocks up to this size move on to the next hole; larger ones search on their own, so that they
 * do not make the small ones skip holes. */
#define SMALL_WORDS 8
/* Shorter holes cost more to find than they save. */
#define LEAST_HOLE_WORDS 6
#define MOST_HOLE_WORDS 4096
#define TRIMMED_RUN_WORDS (Wsize_bsize(256 * KIB))

MajorSpace caml_major_space;

/* Where the search resumes, for blocks of each binary order of size; 0 serves the small ones.
 * Each passes over the bitmap once between two major collections. */
static size_t cursors[64];

static size_t capacity(void)
{
    return Wsize_bsize(caml_heap.major.size);
}

static value *address_of(size_t index)
{
    return (value *)caml_heap.major.start + index;
}

void caml_major_space_initialise(void)
{
    size_t bytes = capacity() / 8 + sizeof(uint64_t);
    caml_major_space.marks = caml_reserve(bytes);
    caml_major_space.occupied = caml_reserve(bytes);
}

#define FREE (~(uint64_t)0)
#define OCCUPIED ((uint64_t)0)

/* The first word in the wanted state from `start` on, or `limit`. */
static inline size_t find_word(uint64_t state, size_t start, size_t limit)
{
    const uint64_t *occupied = caml_major_space.occupied;
    size_t group = start / 64;
    uint64_t found = (occupied[group] ^ state) & ~(uint64_t)0 << start % 64;
    while (found == 0) {
        if (++group * 64 >= limit)
            return limit;
        found = occupied[group] ^ state;
    }
    return size_min(group * 64 + (size_t)__builtin_ctzl(found), limit);
}

/* A run of 128 free words covers a whole group of the bitmap, which is quicker to look for. */
static size_t skip_short_runs(size_t start)
{
    const uint64_t *occupied = caml_major_space.occupied;
    size_t group = start / 64;
    while (occupied[group] != 0)
        group++;
    if (group == start / 64)
        return start;
    return group * 64 - (size_t)__builtin_clzl(occupied[group - 1]);
}

/* Takes the next free run of `least` to `most` words; an empty hole if there is none. */
static inline Hole claim(size_t *cursor, size_t least, size_t most)
{
    size_t limit = capacity();
    size_t start;
    size_t end = *cursor;
    do {
        start = find_word(FREE, least >= 128 ? skip_short_runs(end) : end, limit);
        if (least > limit - start)
            return (Hole){ NULL, NULL };
        end = find_word(OCCUPIED, start, size_min(start + most, limit));
    } while (end - start < least);

    *cursor = end;
    bitmap_set_run(caml_major_space.occupied, start, end - start);
    caml_major_space.extent = size_max(caml_major_space.extent, end);
    caml_heap.major_debt += end - start;
    return (Hole){ address_of(start), address_of(end) };
}

value *caml_major_allocate(size_t words)
{
    Hole *hole = &caml_major_space.hole;
    if (words > (size_t)(hole->end - hole->next)) {
        if (words > SMALL_WORDS) {
            size_t *cursor = &cursors[63 - __builtin_clzl(words)];
            *cursor = size_max(*cursor, cursors[0]);
            return claim(cursor, words, words).next;
        }
        *hole = claim(&cursors[0], size_max(words, LEAST_HOLE_WORDS), MOST_HOLE_WORDS);
        if (hole->next == NULL)
            return NULL;
    }
    hole->next += words;
    return hole->next - words;
}

static size_t groups_in_use(void)
{
    return caml_major_space.extent / 64 + 1;
}

void caml_major_clear_marks(void)
{
    memset(caml_major_space.marks, 0, groups_in_use() * sizeof(uint64_t));
}

static void poison_unmarked(void)
{
    for (size_t group = 0; group < groups_in_use(); group++) {
        uint64_t dead = caml_major_space.occupied[group] & ~caml_major_space.marks[group];
        for (; dead != 0; dead &= dead - 1)
            *address_of(group * 64 + (size_t)__builtin_ctzl(dead)) = POISON;
    }
}

void caml_major_reclaim(void)
{
    if (caml_heap.stress)
        poison_unmarked();
    uint64_t *live = caml_major_space.marks;
    caml_major_space.marks = caml_major_space.occupied;
    caml_major_space.occupied = live;
    caml_major_space.hole = (Hole){ NULL, NULL };
    caml_major_clear_marks();
    memset(cursors, 0, sizeof cursors);
}

void caml_major_trim(void)
{
    size_t extent = caml_major_space.extent;
    for (size_t end = 0; end < extent;) {
        size_t start = find_word(FREE, skip_short_runs(end), extent);
        end = find_word(OCCUPIED, start, extent);
        if (end - start >= TRIMMED_RUN_WORDS)
            caml_release((Range){ (uintptr_t)address_of(start), Bsize_wsize(end - start) });
    }
}
