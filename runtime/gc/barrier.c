/* The remembered set. A field that already holds a young block is already in it. */
#include "runtime/gc/collector.h"

#define FIRST_CAPACITY 8192
/* A set this large is worth a minor collection. */
#define CROWDED_COUNT (512 * KIB)

/* caml_remember in amd64.S knows this layout. */
struct {
    value **next;
    value **end;
    value **start;
    size_t half_nursery; /* The bound of its test for a young block. */
} caml_remembered;

static void resize(size_t count, size_t capacity)
{
    size_t granted = 0;
    value **start = caml_table_grow(caml_remembered.start, &granted, capacity, sizeof(value *));
    caml_remembered.start = start;
    caml_remembered.next = start + count;
    caml_remembered.end = start + capacity;
}

void caml_barrier_initialise(void)
{
    caml_remembered.half_nursery = caml_heap.nursery.size / 2;
    resize(0, caml_heap.stress ? 16 : FIRST_CAPACITY);
}

/* Keeps one entry for each field that still holds a young block. The program may be in a loop
 * that never allocates, so this must make room without a collection. */
void caml_make_room_to_remember(void)
{
    enum { SEEN = 2 };
    value **kept = caml_remembered.start;
    for (value **entry = kept; entry < caml_remembered.next; entry++) {
        value *field = *entry;
        if (is_young(*field)) {
            if ((*field & SEEN) == 0)
                *kept++ = field;
            *field |= SEEN;
        } else if (caml_heap.marking) {
            caml_mark(*field);
        }
    }
    for (value **entry = caml_remembered.start; entry < kept; entry++)
        **entry &= ~(value)SEEN;

    size_t count = (size_t)(kept - caml_remembered.start);
    size_t capacity = (size_t)(caml_remembered.end - caml_remembered.start);
    caml_remembered.next = kept;
    if (count > capacity / 4)
        resize(count, 4 * capacity);
    if (count > CROWDED_COUNT)
        caml_request_collection();
}

static inline bool needs_barrier(const value *field, value content)
{
    return content >= caml_state.barrier_floor && (uintptr_t)field < caml_state.young_start;
}

static inline void remember(value *field)
{
    if (UNLIKELY(caml_remembered.next == caml_remembered.end))
        caml_make_room_to_remember();
    *caml_remembered.next++ = field;
}

void caml_modify(value *field, value content)
{
    if (needs_barrier(field, content) && !is_young(*field))
        remember(field);
    *field = content;
}

void caml_initialize(value *field, value content)
{
    *field = content;
    if (needs_barrier(field, content))
        remember(field);
}

void caml_remember_fields(value *fields, size_t count)
{
    if ((uintptr_t)fields >= caml_state.young_start)
        return;
    const value floor = caml_state.barrier_floor;
    for (size_t i = 0; i < count; i++)
        if (fields[i] >= floor && Is_block(fields[i]))
            remember(&fields[i]);
}

void caml_drain_remembered(RootVisitor *visit)
{
    enum { AHEAD = 8 };
    value **end = caml_remembered.next;
    for (value **entry = caml_remembered.start; entry < end; entry++) {
        if (end - entry > AHEAD)
            __builtin_prefetch(entry[AHEAD]);
        visit(*entry);
    }
    caml_remembered.next = caml_remembered.start;
}
