/* Custom blocks: their finalisation, and the pressure of what they own outside the heap. */
#include "runtime/gc/collector.h"

/* What a whole resource (used = max) counts for, if the heap is small. */
#define RESOURCE_WORDS (Wsize_bsize(4 * MIB))
/* Young blocks may own this much before they cause a minor collection. */
#define YOUNG_OUTSIDE_WORDS (Wsize_bsize(4 * MIB))

typedef struct {
    value block;
    size_t outside_words;
} YoungCustom;

static TABLE(YoungCustom) young_blocks;
static TABLE(value) old_blocks;
static size_t young_outside_words;

static void finalise_dead_young(void)
{
    for (size_t i = 0; i < young_blocks.count; i++) {
        YoungCustom *entry = &young_blocks.items[i];
        if (caml_survived_minor(&entry->block)) {
            TABLE_PUSH(old_blocks, entry->block);
            caml_charge_major(entry->outside_words);
        } else {
            Custom_ops_val(entry->block)->finalize(entry->block);
        }
    }
    young_blocks.count = 0;
    young_outside_words = 0;
}

static void finalise_dead_old(void)
{
    size_t kept = 0;
    for (size_t i = 0; i < old_blocks.count; i++) {
        value block = old_blocks.items[i];
        if (caml_is_marked(block))
            old_blocks.items[kept++] = block;
        else
            Custom_ops_val(block)->finalize(block);
    }
    old_blocks.count = kept;
}

static WeakClient client = { .after_minor = finalise_dead_young,
                             .after_marking = finalise_dead_old };

void caml_watch_custom(value block, size_t outside_words)
{
    if (Custom_ops_val(block)->finalize == NULL)
        return;
    caml_register_weak_client(&client);
    TABLE_PUSH(young_blocks, (YoungCustom){ block, outside_words });
    young_outside_words += outside_words;
    if (young_outside_words > YOUNG_OUTSIDE_WORDS)
        caml_request_collection();
}

static size_t resource_words(mlsize_t used, mlsize_t max)
{
    double fraction = used >= max ? used > 0 : (double)used / (double)max;
    return (size_t)(fraction * (double)size_max(RESOURCE_WORDS, caml_heap.statistics.live_words));
}

void caml_adjust_gc_speed(mlsize_t used, mlsize_t max)
{
    caml_charge_major(resource_words(used, max));
}

value caml_alloc_custom_mem(const struct custom_operations *operations, uintnat bytes,
                            mlsize_t memory)
{
    caml_check_urgent_gc(Val_unit);
    value block = alloc_block(1 + Wsize_bsize(bytes + sizeof(value) - 1), Custom_tag);
    Custom_ops_val(block) = operations;
    caml_watch_custom(block, Wsize_bsize(memory));
    return block;
}

value caml_alloc_custom(const struct custom_operations *operations, uintnat bytes, mlsize_t used,
                        mlsize_t max)
{
    return caml_alloc_custom_mem(operations, bytes, Bsize_wsize(resource_words(used, max)));
}

/* One table of operations for each finaliser, made on first use and kept for good. */
value caml_alloc_final(mlsize_t words, final_fun finalize, mlsize_t used, mlsize_t max)
{
    static TABLE(struct custom_operations *) known;
    size_t i = 0;
    while (i < known.count && known.items[i]->finalize != finalize)
        i++;
    if (i == known.count) {
        struct custom_operations *operations = caml_stat_alloc(sizeof *operations);
        *operations = (struct custom_operations){ .identifier = "_final", .finalize = finalize };
        TABLE_PUSH(known, operations);
    }
    return caml_alloc_custom(known.items[i], Bsize_wsize(words), used, max);
}
