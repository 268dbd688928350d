/* The minor collection: copies the live young blocks to the major heap, depth first, so that a
 * block's children follow it in memory. A copied block's header holds the negated new address. */
#include "runtime/gc/collector.h"

/* Fields of copies that still point to young blocks. Each young word enters at most once. */
static value **pending;

void caml_minor_initialise(void)
{
    pending = caml_reserve(caml_heap.nursery.size);
}

static bool is_forwarded(header_t header)
{
    return (intnat)header < 0;
}

static value *allocate_outside_hole(size_t words)
{
    value *space = caml_major_allocate(words);
    if (space == NULL)
        caml_fatal_error("out of memory");
    return space;
}

/* Promotes everything young that the slot leads to. */
static void promote(value *slot)
{
    const Range nursery = caml_heap.nursery;
    Hole hole = caml_major_space.hole;
    value **const bottom = pending;
    value **top = bottom;
    size_t promoted = 0;

    for (;; slot = *--top) {
        value block = *slot;
        header_t header = Hd_val(block);
        value offset = 0;
        if (UNLIKELY(Tag_hd(header) == Infix_tag)) {
            /* A forwarding address is even, so it never looks like this tag. */
            offset = (value)Infix_offset_val(block);
            block -= offset;
            header = Hd_val(block);
        }
        if (is_forwarded(header)) {
            *slot = offset - (value)header;
        } else {
            size_t size = Wosize_hd(header);
            value *copy = hole.next + 1;
            if (LIKELY(size < (size_t)(hole.end - hole.next))) {
                hole.next = copy + size;
            } else {
                caml_major_space.hole = hole;
                copy = allocate_outside_hole(size + 1) + 1;
                hole = caml_major_space.hole;
            }
            promoted += size + 1;
            Hd_val(copy) = header;
            Hd_val(block) = -(header_t)copy;
            *slot = (value)copy + offset;

            size_t first = first_scanned_field(block, header);
            for (size_t i = size; i-- > first;) {
                value field = Field(block, i);
                copy[i] = field;
                *top = &copy[i];
                top += range_has_block(nursery, field);
            }
            if (UNLIKELY(first > 0)) {
                copy[0] = Field(block, 0);
                if (first > 1)
                    memcpy(copy, Op_val(block), Bsize_wsize(first));
            }
        }
        if (top == bottom)
            break;
    }
    caml_major_space.hole = hole;
    caml_heap.statistics.promoted_words += promoted;
}

static void promote_root(value *root)
{
    if (is_young(*root))
        promote(root);
}

static void promote_and_mark(value *field)
{
    promote_root(field);
    caml_mark(*field);
}

bool caml_survived_minor(value *slot)
{
    if (!is_young(*slot))
        return true;
    value block = enclosing_block(*slot);
    if (!is_forwarded(Hd_val(block)))
        return false;
    *slot += -(value)Hd_val(block) - block;
    return true;
}

size_t caml_minor_collect(void)
{
    HeapStatistics *statistics = &caml_heap.statistics;
    uint64_t promoted_before = statistics->promoted_words;

    caml_drain_remembered(caml_heap.marking ? promote_and_mark : promote_root);
    size_t root_work = caml_visit_roots(promote_root);
    for (WeakClient *client = caml_weak_clients; client != NULL; client = client->next)
        if (client->visit_roots != NULL)
            client->visit_roots(promote_root, true);
    for (WeakClient *client = caml_weak_clients; client != NULL; client = client->next)
        client->after_minor();

    value *used = (value *)caml_state.young_pointer;
    value *end = (value *)range_end(caml_heap.nursery);
    if (caml_heap.stress)
        for (value *word = used; word < end; word++)
            *word = POISON;
    caml_state.young_pointer = (uintptr_t)end;

    size_t promoted = statistics->promoted_words - promoted_before;
    statistics->minor_words += (size_t)(end - used);
    statistics->major_words += promoted;
    statistics->minor_collections++;
    return promoted + root_work;
}
