/* When to collect and how much: the size of the nursery and the pace of marking. */
#include "runtime/gc/collector.h"

Heap caml_heap;

typedef struct {
    size_t least_nursery_bytes;
    size_t most_nursery_bytes; /* For a small heap and a shallow stack. */
    size_t least_cycle_words;  /* Allocated between two major collections. */
    size_t least_slice_words;
    size_t space_overhead;
} Pace;

static const Pace usual_pace = { 512 * KIB, 8 * MIB, Wsize_bsize(4 * MIB), 2 * MIB, 100 };
static const Pace stress_pace = { 2 * KIB, 2 * KIB, 512, 64, 20 };

/* Words marked for each word allocated meanwhile; above 1, marking catches up. */
#define MARKING_SPEED 4
/* The nursery grows when a collection's work exceeds this fraction of it, and shrinks, to stay
 * in the cache, well below. */
#define GROWTH_FRACTION 128
#define SHRINKING_FRACTION 2048
/* A nursery beyond this size misses the cache, so each step there must cut the work for each byte
 * to this share. Otherwise it is undone, and tried again after a delay that grows. */
#define CACHED_NURSERY_BYTES (2 * MIB)
#define WORTHWHILE_SHARE 0.8
#define MOST_TRIAL_DELAY 256
/* A program that waits for old blocks to die may promote next to nothing, so this fraction of
 * its young allocation counts towards the next major collection. */
#define OBSERVED_FRACTION 64
/* More than any collection needs. */
#define COLLECTOR_STACK_BYTES (16 * KIB)

static const Pace *pace(void)
{
    return caml_heap.stress ? &stress_pace : &usual_pace;
}

void caml_update_young_limit(void)
{
    /* In this order, so that a signal in between is not lost. */
    caml_state.young_limit = caml_heap.young_floor;
    if (caml_heap.collection_requested || caml_actions_are_pending())
        caml_state.young_limit = UINTPTR_MAX;
}

void caml_request_collection(void)
{
    caml_heap.collection_requested = true;
    caml_update_young_limit();
}

static void set_nursery_size(size_t bytes)
{
    bytes = size_min(size_max(bytes, caml_heap.least_nursery_bytes), caml_heap.nursery.size);
    caml_heap.young_floor = range_end(caml_heap.nursery) - (bytes & -sizeof(value));
}

void caml_heap_initialise(void)
{
    const char *stress = getenv("INLAY_GC_STRESS");
    caml_heap.stress = stress != NULL && *stress != '\0' && strcmp(stress, "0") != 0;
    caml_heap.least_nursery_bytes =
        Bsize_wsize(caml_runtime_parameter('s', Wsize_bsize(pace()->least_nursery_bytes)));
    caml_heap.space_overhead = caml_runtime_parameter('o', pace()->space_overhead);

    caml_reserve_address_space();
    caml_major_space_initialise();
    caml_minor_initialise();
    caml_barrier_initialise();
    caml_state.young_start = caml_heap.nursery.start;
    caml_state.young_pointer = range_end(caml_heap.nursery);
    caml_state.barrier_floor = (intptr_t)caml_heap.nursery.start;
    caml_state.local_top = range_end(caml_heap.local);
    set_nursery_size(0);
    caml_update_young_limit();
}

static size_t stack_bytes(void)
{
    size_t local = range_end(caml_heap.local) - caml_state.local_top;
    size_t machine = range_end(caml_heap.stack) - caml_state.stack_top;
    return local + (machine < caml_heap.stack.size ? machine : 0);
}

static struct {
    size_t former_bytes; /* Zero unless the nursery has just grown. */
    double former_cost;
    size_t delay, last_delay; /* In collections. */
} trial;

static size_t most_nursery_bytes(void)
{
    size_t for_heap = caml_heap.stress ? 0 : Bsize_wsize(caml_heap.reachable_words) / 4;
    return size_max(size_max(pace()->most_nursery_bytes, size_min(for_heap, 32 * MIB)),
                    stack_bytes() / 2);
}

/* A larger nursery gives blocks longer to die, and spreads the cost of scanning deep stacks. */
static void adapt_nursery(size_t work_words)
{
    size_t size = range_end(caml_heap.nursery) - caml_heap.young_floor;
    size_t work = Bsize_wsize(work_words), most = most_nursery_bytes(), wanted = size;
    double cost = (double)work / (double)size;
    if (trial.former_bytes != 0 && cost > WORTHWHILE_SHARE * trial.former_cost) {
        wanted = trial.former_bytes;
        trial.delay = trial.last_delay = size_min(4 * trial.last_delay + 4, MOST_TRIAL_DELAY);
    } else if (trial.delay > 0 && size >= CACHED_NURSERY_BYTES) {
        trial.delay--;
    } else if (work > size / GROWTH_FRACTION) {
        wanted = size * 4;
    } else if (work < size / SHRINKING_FRACTION) {
        wanted = size - size / 4;
    }
    wanted = size_min(size_max(wanted, stack_bytes() / 2), most);
    bool is_trial = wanted >= 2 * size && wanted > CACHED_NURSERY_BYTES;
    trial.former_bytes = is_trial ? size : 0;
    trial.former_cost = cost;
    set_nursery_size(wanted);
}

/* The debt at which marking starts, or goes on. */
static size_t debt_limit(void)
{
    if (caml_heap.marking)
        return pace()->least_slice_words / MARKING_SPEED;
    size_t room = Wsize_bsize(caml_heap.major.size) - caml_heap.statistics.live_words;
    size_t work = caml_heap.reachable_words + Wsize_bsize(stack_bytes());
    size_t wanted = size_max(pace()->least_cycle_words, work / 100 * caml_heap.space_overhead);
    return size_min(wanted, room / 2);
}

void caml_charge_major(size_t words)
{
    caml_heap.major_debt += words;
    if (caml_heap.major_debt >= debt_limit())
        caml_request_collection();
}

static void advance_major(void)
{
    size_t budget = pace()->least_slice_words;
    if (caml_heap.marking)
        budget = size_max(budget, MARKING_SPEED * caml_heap.major_debt);
    else if (caml_heap.major_debt >= debt_limit())
        caml_mark_start();
    else
        return;
    caml_heap.major_debt = 0;
    caml_mark_slice(budget);
}

/* If the stack is about to overflow, it does so here, while the heap is still consistent. */
static void begin_collection(void)
{
    (void)*((volatile char *)__builtin_frame_address(0) - COLLECTOR_STACK_BYTES);
    caml_heap.collecting = true;
}

static void end_collection(void)
{
    caml_heap.collecting = false;
    caml_heap.collection_requested = false;
    caml_update_young_limit();
}

void caml_collect(void)
{
    begin_collection();
    if (caml_heap.deaths_are_observed)
        caml_heap.major_debt +=
            Wsize_bsize(range_end(caml_heap.nursery) - caml_state.young_pointer) /
            OBSERVED_FRACTION;
    adapt_nursery(caml_minor_collect());
    advance_major();
    end_collection();
}

void caml_collect_everything(void)
{
    begin_collection();
    caml_minor_collect();
    caml_mark_start();
    caml_mark_slice(SIZE_MAX);
    caml_heap.major_debt = 0;
    end_collection();
}

static bool nursery_has_room(size_t bytes)
{
    /* An empty nursery takes any inline allocation, even one that reaches below its floor. */
    return caml_state.young_pointer - bytes >= caml_heap.young_floor ||
           caml_state.young_pointer == range_end(caml_heap.nursery);
}

/* The body of caml_call_gc, which has already moved the allocation pointer. */
void caml_finish_allocation(size_t bytes)
{
    caml_state.young_pointer += bytes;
    do {
        if (caml_heap.collection_requested || !nursery_has_room(bytes))
            caml_collect();
        caml_process_pending_actions();
    } while (!nursery_has_room(bytes));
    caml_state.young_pointer -= bytes;
}
