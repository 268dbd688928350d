/* The collector's parts, as they see one another.
 *
 * The major heap has two bitmaps of one bit a word. Marking sets the bits of every word of a live
 * block in one; when it ends, that bitmap becomes the map of occupied words, and allocation bumps
 * a pointer through its runs of zeros. Nothing is swept, and dead blocks are never touched.
 *
 * Marking runs in slices, each right after a minor collection. New blocks start unmarked, the
 * barrier reports stores, and marking ends in a slice that scans the roots and finds the end. */
#ifndef INLAY_GC_COLLECTOR_H
#define INLAY_GC_COLLECTOR_H
#include "runtime/gc/heap.h"

/* What stress mode writes over dead blocks: a pointer that faults, and a header of absurd size. */
#define POISON 0x7EADBEEFDEADBE00

/* address_space.c */
void caml_reserve_address_space(void);
/* Zeroed memory that costs nothing until it is touched. */
void *caml_reserve(size_t bytes);
/* Returns the whole pages within the range to the system. */
void caml_release(Range range);

/* roots.c */
typedef void RootVisitor(value *root);
/* Visits the stacks and the roots of C code; returns a measure of the work in words. */
size_t caml_visit_roots(RootVisitor *visit);
/* The same without the fields of local blocks. */
size_t caml_visit_variables(RootVisitor *visit);
void caml_visit_static_roots(RootVisitor *visit);

static inline void visit_fields(RootVisitor *visit, value block)
{
    size_t size = Wosize_val(block);
    for (size_t i = first_scanned_field(block, Hd_val(block)); i < size; i++)
        visit(&Field(block, i));
}

/* local.c */
/* Returns the size of the local stack in words. */
size_t caml_visit_local_blocks(RootVisitor *visit);
/* From now on, the local blocks that no variable reaches are not roots. */
void caml_forget_dead_locals(void);

/* Tables that refer to blocks without keeping them alive. Any operation may be NULL. */
typedef struct WeakClient {
    struct WeakClient *next;
    bool is_registered;
    void (*visit_roots)(RootVisitor *visit, bool is_minor);
    void (*after_minor)(void);
    /* Marks what the blocks marked so far imply; true if that was anything. */
    bool (*propagate)(void);
    /* Marks dead blocks that must live a little longer. */
    void (*resurrect)(void);
    void (*after_marking)(void);
} WeakClient;

extern WeakClient *caml_weak_clients;
void caml_register_weak_client(WeakClient *client);

/* barrier.c */
void caml_barrier_initialise(void);
/* Visits the remembered fields and forgets them. */
void caml_drain_remembered(RootVisitor *visit);

/* minor.c */
void caml_minor_initialise(void);
/* Returns a measure of the work in words. */
size_t caml_minor_collect(void);
/* For after_minor: updates the slot and returns true unless it holds a dead young block. */
bool caml_survived_minor(value *slot);

/* major_space.c */
typedef struct {
    value *next;
    value *end;
} Hole;

typedef struct {
    uint64_t *marks;
    uint64_t *occupied;
    size_t extent; /* Words, up to the highest ever allocated. */
    Hole hole;     /* Where small blocks are going. */
} MajorSpace;

extern MajorSpace caml_major_space;

void caml_major_space_initialise(void);
/* Space for a header and its block, or NULL. Charges the major debt. */
value *caml_major_allocate(size_t words);
/* Frees every unmarked word, and clears the marks. */
void caml_major_reclaim(void);
void caml_major_clear_marks(void);
/* Returns long free runs to the system. */
void caml_major_trim(void);

static inline void bitmap_set_run(uint64_t *bits, size_t start, size_t count)
{
    uint64_t *word = bits + start / 64;
    size_t shift = start % 64;
    if (LIKELY(shift + count < 64)) {
        *word |= (((uint64_t)1 << count) - 1) << shift;
        return;
    }
    *word++ |= ~(uint64_t)0 << shift;
    for (count -= 64 - shift; count >= 64; count -= 64)
        *word++ = ~(uint64_t)0;
    *word |= ((uint64_t)1 << count) - 1;
}

/* mark.c */
void caml_mark_start(void);
void caml_mark(value v);
/* Marks about `budget` words; true if that ended the cycle. The nursery must be empty. */
bool caml_mark_slice(size_t budget);
/* False only for a major block that marking has not reached. */
bool caml_is_marked(value v);

#endif
