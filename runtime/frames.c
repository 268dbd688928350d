#include "runtime/frames.h"

AbiState caml_state;
value *caml_saved_registers;
CachedFrame caml_frame_cache[FRAME_CACHE_SIZE];

#define CHECK_OFFSET(field, offset) _Static_assert(offsetof(AbiState, field) == (offset), #field)
CHECK_OFFSET(young_limit, ABI_STATE_YOUNG_LIMIT);
CHECK_OFFSET(young_pointer, ABI_STATE_YOUNG_POINTER);
CHECK_OFFSET(young_start, ABI_STATE_YOUNG_START);
CHECK_OFFSET(barrier_floor, ABI_STATE_BARRIER_FLOOR);
CHECK_OFFSET(trap, ABI_STATE_TRAP);
CHECK_OFFSET(local_top, ABI_STATE_LOCAL_TOP);
CHECK_OFFSET(stack_top, ABI_STATE_STACK_TOP);
CHECK_OFFSET(backtrace_active, ABI_STATE_BACKTRACE_ACTIVE);
CHECK_OFFSET(arguments, ABI_STATE_ARGUMENTS);
CHECK_OFFSET(excess, ABI_STATE_EXCESS);

/* The two frames that amd64.S builds. */
typedef struct {
    AbiTrap trap;
    StackWalk interrupted;
} CallbackFrame;

typedef struct {
    size_t count;
    uintptr_t region;
    value arguments[]; /* Padded to an odd number. */
} ArgumentFrame;

extern const char caml_callback_return[];

const AbiUnit *caml_unit_of_code(const char *address)
{
    for (const AbiUnit *const *unit = caml_units; *unit != NULL; unit++)
        if (address >= (*unit)->code && address < (*unit)->code_end)
            return *unit;
    return NULL;
}

static int compare_frame(const void *offset, const void *frame)
{
    uint32_t wanted = *(const uint32_t *)offset;
    uint32_t found = ((const AbiFrame *)frame)->return_offset;
    return (wanted > found) - (wanted < found);
}

const AbiFrame *caml_find_frame(const char *return_address, const AbiUnit **unit)
{
    /* A call that never returns may be the last instruction of its unit. */
    *unit = caml_unit_of_code(return_address - 1);
    if (*unit == NULL)
        return NULL;
    uint32_t offset = (uint32_t)(return_address - (*unit)->code);
    return bsearch(&offset, (*unit)->frames, (*unit)->frame_count, sizeof(AbiFrame), compare_frame);
}

const AbiLayout *caml_find_layout(const char *return_address, CachedFrame *cache)
{
    const AbiUnit *unit;
    const AbiFrame *frame = caml_find_frame(return_address, &unit);
    cache->return_address = return_address;
    cache->layout = frame == NULL ? NULL : (const AbiLayout *)(unit->layouts + frame->layout);
    return cache->layout;
}

value *caml_stack_walk_runtime_frame(StackWalk *walk, size_t *count)
{
    const char *address = stack_walk_address(walk);
    if (address == caml_callback_return) {
        CallbackFrame *frame = (CallbackFrame *)walk->top;
        *walk = frame->interrupted;
        *count = 0;
        return (value *)frame;
    }
    if (address < caml_glue_start || address >= caml_glue_end)
        return NULL;
    ArgumentFrame *frame = (ArgumentFrame *)walk->top;
    *count = frame->count;
    walk->top = (char *)&frame->arguments[frame->count | 1] + sizeof(void *);
    return frame->arguments;
}
