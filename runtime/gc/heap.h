/* The collected heap, as the rest of the runtime sees it.
 *
 * One reservation holds, by increasing address, the major heap, the nursery and the local stack,
 * so one comparison classifies a pointer, and static data and foreign pointers are ignored. A
 * minor collection moves every live young block to the major heap, where blocks stay put.
 *
 * The barrier's invariant: a field outside the nursery and the local stack that points to a young
 * block is in the remembered set. While marking, so is any field that was given a major block. */
#ifndef INLAY_GC_HEAP_H
#define INLAY_GC_HEAP_H
#include "runtime/runtime.h"

/* C code allocates larger blocks in the major heap. */
#define MAX_YOUNG_WORDS 8192

typedef struct {
    uintptr_t start;
    size_t size;
} Range;

typedef struct {
    uint64_t minor_words; /* Up to the last minor collection. */
    uint64_t promoted_words;
    uint64_t major_words;
    uint64_t minor_collections;
    uint64_t major_collections;
    uint64_t forced_collections;
    uint64_t compactions;
    size_t live_words; /* At the end of the last major collection. */
    size_t live_blocks;
} HeapStatistics;

typedef struct {
    Range major;
    Range nursery; /* Reserved; allocation runs down from its end to young_floor. */
    Range local;   /* Begins with a guard. */
    Range stack;   /* The machine stack of the program; begins with a guard. */
    uintptr_t young_floor;
    size_t least_nursery_bytes;
    size_t space_overhead; /* Allocation between major collections, in percent of live data. */
    size_t major_debt;     /* Words charged to the major heap since marking last made progress. */
    /* Live words, less those kept only for their finalisers, which would stretch every cycle. */
    size_t reachable_words;
    bool collection_requested;
    bool collecting;
    bool marking;
    bool stress;
    bool deaths_are_observed; /* By a weak pointer or a finaliser. */
    HeapStatistics statistics;
} Heap;

extern Heap caml_heap;

/* Larger than any inline allocation, so that none steps over it. */
#define GUARD_BYTES (2 * (size_t)ABI_MAX_INLINE_BYTES)

static inline uintptr_t range_end(Range range)
{
    return range.start + range.size;
}

/* Rotating moves an integer's low bit to the top, where it fails the comparison. */
static inline bool range_has_block(Range range, value v)
{
    uintptr_t offset = (uintptr_t)v - range.start;
    return (offset >> 1 | offset << 63) < range.size >> 1;
}

static inline bool is_young(value v)
{
    return range_has_block(caml_heap.nursery, v);
}

static inline bool is_in_heap(value v)
{
    return is_young(v) || range_has_block(caml_heap.major, v);
}

/* The block that holds v, which may be a closure in the middle of a set. */
static inline value enclosing_block(value v)
{
    return Tag_val(v) == Infix_tag ? v - (value)Infix_offset_val(v) : v;
}

/* The fields from this index on hold values. */
static inline size_t first_scanned_field(value block, header_t header)
{
    if (LIKELY(Tag_hd(header) < Closure_tag))
        return 0;
    if (Tag_hd(header) == Closure_tag)
        return Start_env_closinfo(Closinfo_val(block));
    return Tag_hd(header) < No_scan_tag ? 0 : Wosize_hd(header);
}

void caml_heap_initialise(void);

/* Empties the nursery, and does the major heap's share of work. */
void caml_collect(void);
/* Also runs a whole major collection, begun after the call. */
void caml_collect_everything(void);
/* Has the next allocation in OCaml code collect. */
void caml_request_collection(void);
/* Counts words, or their worth in outside resources, towards the next major collection. */
void caml_charge_major(size_t words);
/* Recomputes caml_state.young_limit from the floor and the pending requests. */
void caml_update_young_limit(void);

value caml_alloc_slowly(size_t words, tag_t tag, value *kept, size_t kept_count);

/* A block of at least one word, uninitialised, in either generation. The values in `kept` are
 * roots meanwhile. */
static inline value alloc_keeping(size_t words, tag_t tag, value *kept, size_t kept_count)
{
    uintptr_t header = caml_state.young_pointer - Bsize_wsize(words + 1);
    if (UNLIKELY(words > MAX_YOUNG_WORDS || header < caml_heap.young_floor))
        return caml_alloc_slowly(words, tag, kept, kept_count);
    caml_state.young_pointer = header;
    *(header_t *)header = Make_header(words, tag, 0);
    return (value)(header + sizeof(value));
}

static inline value alloc_block(size_t words, tag_t tag)
{
    return alloc_keeping(words, tag, NULL, 0);
}

/* A small block with the given fields, which are roots meanwhile. */
value caml_alloc_filled(tag_t tag, size_t count, value *fields);
#define ALLOC_FILLED(tag, ...) \
    caml_alloc_filled(tag, LENGTH_OF(((value[]){ __VA_ARGS__ })), (value[]){ __VA_ARGS__ })

/* Completes a string block: its last byte counts the padding. */
static inline void string_set_length(value string, size_t length)
{
    size_t last = Wsize_bsize(length);
    Field(string, last) = (value)((sizeof(value) - 1 - length % sizeof(value)) << 56);
}

/* The barrier for fields that were just written in bulk. */
void caml_remember_fields(value *fields, size_t count);

/* Has a custom block finalised when it dies. */
void caml_watch_custom(value block, size_t outside_words);

#endif
