/* The Gc module: statistics, parameters and explicit collections. */
#include "runtime/gc/collector.h"

/* The fields of Gc.control. Those other than the first and third are kept and have no effect. */
enum { CONTROL_MINOR_HEAP_SIZE = 0, CONTROL_SPACE_OVERHEAD = 2, CONTROL_FIELDS = 11 };
static intnat control[CONTROL_FIELDS] = { 0, 15, 0, 0, 500, 0, 2, 1, 44, 100, 8192 };

#define LEAST_NURSERY_WORDS 256

double caml_gc_minor_words_unboxed(UNUSED value unit)
{
    size_t in_nursery = Wsize_bsize(range_end(caml_heap.nursery) - caml_state.young_pointer);
    return (double)(caml_heap.statistics.minor_words + in_nursery);
}

value caml_gc_minor_words(value unit)
{
    return caml_copy_double(caml_gc_minor_words_unboxed(unit));
}

/* A record that starts with the three counts of words and goes on with the given integers. */
static value alloc_statistics(const size_t *integers, size_t count)
{
    CAMLparam0();
    CAMLlocal1(record);
    const double words[] = { caml_gc_minor_words_unboxed(Val_unit),
                             (double)caml_heap.statistics.promoted_words,
                             (double)caml_heap.statistics.major_words };
    record = caml_alloc_tuple(LENGTH_OF(words) + count);
    for (size_t i = 0; i < LENGTH_OF(words); i++)
        Store_field(record, i, caml_copy_double(words[i]));
    for (size_t i = 0; i < count; i++)
        Field(record, LENGTH_OF(words) + i) = Val_long(integers[i]);
    CAMLreturn(record);
}

value caml_gc_counters(UNUSED value unit)
{
    return alloc_statistics(NULL, 0);
}

/* The free space is reported as one block. */
value caml_gc_quick_stat(UNUSED value unit)
{
    const HeapStatistics *statistics = &caml_heap.statistics;
    size_t heap_words = caml_major_space.extent;
    size_t free_words = heap_words - statistics->live_words;
    const size_t integers[] = {
        statistics->minor_collections,
        statistics->major_collections,
        heap_words,
        1, /* heap_chunks */
        statistics->live_words,
        statistics->live_blocks,
        free_words,
        free_words > 0, /* free_blocks */
        free_words,     /* largest_free */
        0,              /* fragments */
        statistics->compactions,
        heap_words, /* top_heap_words */
        Wsize_bsize(range_end(caml_heap.stack) - caml_state.stack_top),
        statistics->forced_collections,
    };
    return alloc_statistics(integers, LENGTH_OF(integers));
}

/* Only marking can tell what is live. */
value caml_gc_stat(value unit)
{
    caml_collect_everything();
    return caml_gc_quick_stat(unit);
}

value caml_gc_get(UNUSED value unit)
{
    enum { CONTROL_STACK_LIMIT = 5 };
    control[CONTROL_MINOR_HEAP_SIZE] = (intnat)Wsize_bsize(caml_heap.least_nursery_bytes);
    control[CONTROL_SPACE_OVERHEAD] = (intnat)caml_heap.space_overhead;
    control[CONTROL_STACK_LIMIT] = (intnat)Wsize_bsize(caml_heap.stack.size - GUARD_BYTES);
    value record = caml_alloc_tuple(CONTROL_FIELDS);
    for (size_t i = 0; i < CONTROL_FIELDS; i++)
        Field(record, i) = Val_long(control[i]);
    return record;
}

int caml_is_young(value block)
{
    return is_young(block);
}

int caml_is_collected(value block)
{
    return is_in_heap(block);
}

void caml_minor_collection(void)
{
    caml_collect();
}

value caml_gc_minor(UNUSED value unit)
{
    caml_collect();
    caml_process_pending_actions();
    return Val_unit;
}

static size_t at_least(intnat number, intnat least)
{
    return (size_t)(number < least ? least : number);
}

value caml_gc_set(value record)
{
    for (size_t i = 0; i < CONTROL_FIELDS; i++)
        control[i] = Long_val(Field(record, i));
    size_t nursery_words = at_least(control[CONTROL_MINOR_HEAP_SIZE], LEAST_NURSERY_WORDS);
    caml_heap.least_nursery_bytes =
        Bsize_wsize(size_min(nursery_words, Wsize_bsize(caml_heap.nursery.size)));
    caml_heap.space_overhead = at_least(control[CONTROL_SPACE_OVERHEAD], 1);
    return caml_gc_minor(Val_unit);
}

value caml_gc_major_slice(value words)
{
    caml_charge_major(Long_val(words) > 0 ? Long_val(words) : MAX_YOUNG_WORDS);
    caml_gc_minor(Val_unit);
    return Val_long(0);
}

static void collect_and_finalise(void)
{
    caml_collect_everything();
    caml_process_pending_actions();
}

value caml_gc_major(UNUSED value unit)
{
    caml_heap.statistics.forced_collections++;
    collect_and_finalise();
    return Val_unit;
}

/* The second collection frees what the finalisers of the first have let go. */
value caml_gc_full_major(value unit)
{
    collect_and_finalise();
    return caml_gc_major(unit);
}

/* Blocks do not move; the pages between them go back to the system. */
value caml_gc_compaction(value unit)
{
    caml_gc_full_major(unit);
    caml_major_trim();
    caml_heap.statistics.compactions++;
    return Val_unit;
}

value caml_get_minor_free(UNUSED value unit)
{
    intnat bytes = (intnat)(caml_state.young_pointer - caml_heap.young_floor);
    return Val_long(Wsize_bsize(at_least(bytes, 0)));
}

/* This collector keeps no credit, buckets or event log, so their queries answer 0 or (). */
value caml_get_major_credit(UNUSED value unit)
{
    return Val_long(0);
}
ALIAS(caml_get_major_bucket, caml_get_major_credit);
ALIAS(caml_gc_huge_fallback_count, caml_get_major_credit);
ALIAS(caml_eventlog_pause, caml_get_major_credit);
ALIAS(caml_eventlog_resume, caml_get_major_credit);

value caml_memprof_start(void)
{
    caml_failwith("Gc.Memprof is not supported by Inlay");
}
ALIAS(caml_memprof_stop, caml_memprof_start);
ALIAS(caml_memprof_discard, caml_memprof_start);
