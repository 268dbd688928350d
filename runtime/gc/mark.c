/* Marking. A block is grey once the bit of its header is set, and black once all its bits are.
 * Grey blocks pass through a short queue, which gives their prefetches time to arrive. */
#include "runtime/gc/collector.h"

#define QUEUE_LENGTH 16
/* Longer blocks are scanned a piece at a time, which bounds a step and the stack's growth. */
#define PIECE_WORDS 512

typedef struct {
    const value *start;
    const value *end;
} Fields;

static TABLE(value) grey;
static TABLE(Fields) unscanned;
static size_t marked_words;
static size_t marked_blocks;

static inline size_t header_index(Range major, value block)
{
    return Wsize_bsize((uintptr_t)block - major.start) - 1;
}

/* Makes a white major block grey, and says whether v was one. */
static inline bool shade(Range major, uint64_t *marks, value v)
{
    if (!range_has_block(major, v))
        return false;
    size_t index = header_index(major, v);
    uint64_t group = marks[index / 64];
    uint64_t bit = (uint64_t)1 << index % 64;
    marks[index / 64] = group | bit;
    return (group & bit) == 0;
}

void caml_mark(value v)
{
    if (shade(caml_heap.major, caml_major_space.marks, v))
        TABLE_PUSH(grey, v);
}

static void mark_root(value *root)
{
    caml_mark(*root);
}

bool caml_is_marked(value v)
{
    if (!range_has_block(caml_heap.major, v))
        return true;
    size_t index = header_index(caml_heap.major, v);
    return caml_major_space.marks[index / 64] >> index % 64 & 1;
}

static inline void scan(Range major, uint64_t *marks, Fields fields)
{
    if (UNLIKELY(fields.end - fields.start > PIECE_WORDS)) {
        TABLE_PUSH(unscanned, (Fields){ fields.start + PIECE_WORDS, fields.end });
        fields.end = fields.start + PIECE_WORDS;
    }
    TABLE_RESERVE(grey, PIECE_WORDS);
    value *top = grey.items + grey.count;
    for (const value *field = fields.end; field-- > fields.start;) {
        *top = *field;
        top += shade(major, marks, *field);
    }
    grey.count = (size_t)(top - grey.items);
}

/* Returns the work done, in words. */
static inline size_t blacken(Range major, uint64_t *marks, value block)
{
    header_t header = Hd_val(block);
    if (UNLIKELY(Tag_hd(header) == Infix_tag)) {
        caml_mark(enclosing_block(block));
        return 1;
    }
    size_t size = Wosize_hd(header);
    bitmap_set_run(marks, header_index(major, block), size + 1);
    marked_words += size + 1;
    marked_blocks++;
    size_t first = first_scanned_field(block, header);
    scan(major, marks, (Fields){ &Field(block, first), &Field(block, size) });
    return size_min(size - first, PIECE_WORDS) + 1;
}

/* Returns what is left of the budget, which is positive only if nothing is grey. */
static intnat drain(intnat budget)
{
    const Range major = caml_heap.major;
    uint64_t *const marks = caml_major_space.marks;
    value queue[QUEUE_LENGTH];
    size_t entered = 0;
    size_t left = 0;

    while (budget > 0) {
        while (grey.count > 0 && entered - left < QUEUE_LENGTH) {
            value block = grey.items[--grey.count];
            __builtin_prefetch(&Hd_val(block));
            __builtin_prefetch(&Field(block, 2));
            queue[entered++ % QUEUE_LENGTH] = block;
        }
        if (left < entered) {
            budget -= (intnat)blacken(major, marks, queue[left++ % QUEUE_LENGTH]);
        } else if (unscanned.count > 0) {
            scan(major, marks, unscanned.items[--unscanned.count]);
            budget -= PIECE_WORDS;
        } else {
            break;
        }
    }
    while (left < entered)
        TABLE_PUSH(grey, queue[left++ % QUEUE_LENGTH]);
    return budget;
}

static void mark_roots(void)
{
    caml_visit_roots(mark_root);
    for (WeakClient *client = caml_weak_clients; client != NULL; client = client->next)
        if (client->visit_roots != NULL)
            client->visit_roots(mark_root, false);
}

/* Abandons any cycle in progress. */
void caml_mark_start(void)
{
    if (caml_heap.marking)
        caml_major_clear_marks();
    grey.count = unscanned.count = 0;
    marked_words = marked_blocks = 0;
    if (caml_heap.deaths_are_observed)
        caml_forget_dead_locals();
    caml_heap.marking = true;
    caml_state.barrier_floor = (intptr_t)caml_heap.major.start;
    /* The barrier covers static blocks, so once is enough. */
    caml_visit_static_roots(mark_root);
}

static void propagate_to_fixed_point(void)
{
    for (bool progressed = true; progressed;) {
        drain(INTPTR_MAX);
        progressed = false;
        for (WeakClient *client = caml_weak_clients; client != NULL; client = client->next)
            if (client->propagate != NULL)
                progressed |= client->propagate();
    }
}

static void finish_cycle(void)
{
    propagate_to_fixed_point();
    caml_heap.reachable_words = marked_words;
    for (WeakClient *client = caml_weak_clients; client != NULL; client = client->next)
        if (client->resurrect != NULL)
            client->resurrect();
    if (grey.count > 0)
        propagate_to_fixed_point();
    for (WeakClient *client = caml_weak_clients; client != NULL; client = client->next)
        client->after_marking();

    caml_major_reclaim();
    caml_heap.marking = false;
    caml_state.barrier_floor = (intptr_t)caml_heap.nursery.start;
    caml_heap.statistics.live_words = marked_words;
    caml_heap.statistics.live_blocks = marked_blocks;
    caml_heap.statistics.major_collections++;
}

bool caml_mark_slice(size_t budget)
{
    intnat left = drain((intnat)size_min(budget, INTPTR_MAX));
    if (left <= 0)
        return false;
    mark_roots();
    if (drain(left) <= 0)
        return false;
    finish_cycle();
    return true;
}
