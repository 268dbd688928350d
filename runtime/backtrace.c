/* Backtraces. An entry is a return address, held as an OCaml integer. A slot is one step of an
 * entry's inlining chain: the address, and in the high bits the number of steps taken. */
#include <stdio.h>

#include "runtime/frames.h"
#include "runtime/gc/heap.h"

#define MOST_ENTRIES 1024
#define SLOT_STEP ((value)1 << 48)

static value entries[MOST_ENTRIES];
static size_t entry_count;
/* A root, once there has been an exception. */
static value latest_exception;

void caml_forget_backtrace(void)
{
    entry_count = 0;
}

static void set_latest_exception(value exception)
{
    if (latest_exception == 0)
        caml_register_global_root(&latest_exception);
    latest_exception = exception;
}

/* Lists the frames below `bottom`, or only counts them if `out` is NULL. */
static size_t list_frames(StackWalk walk, uintptr_t bottom, value *out, size_t most)
{
    size_t count = 0;
    while (walk.top != NULL && (uintptr_t)walk.top <= bottom && count < most) {
        const char *address = stack_walk_address(&walk);
        const AbiLayout *layout = frame_layout(address);
        size_t held;
        if (layout != NULL) {
            if (out != NULL)
                out[count] = Val_long(address);
            count++;
            stack_walk_pop(&walk, layout);
        } else if (caml_stack_walk_runtime_frame(&walk, &held) == NULL) {
            break;
        }
    }
    return count;
}

void caml_record_backtrace_from(value exception, char *top, bool is_fresh)
{
    if (is_fresh || exception != latest_exception)
        entry_count = 0;
    set_latest_exception(exception);
    entry_count += list_frames((StackWalk){ top, NULL }, (uintptr_t)caml_state.trap,
                               entries + entry_count, MOST_ENTRIES - entry_count);
}

value caml_record_backtrace(value flag)
{
    if (caml_state.backtrace_active != Bool_val(flag))
        caml_forget_backtrace();
    caml_state.backtrace_active = Bool_val(flag);
    return Val_unit;
}

value caml_backtrace_status(UNUSED value unit)
{
    return Val_bool(caml_state.backtrace_active);
}

value caml_get_exception_raw_backtrace(UNUSED value unit)
{
    value backtrace = caml_alloc_tuple(entry_count);
    memcpy(Op_val(backtrace), entries, Bsize_wsize(entry_count));
    return backtrace;
}

value caml_restore_raw_backtrace(value exception, value backtrace)
{
    set_latest_exception(exception);
    entry_count = size_min(Wosize_val(backtrace), MOST_ENTRIES);
    memcpy(entries, Op_val(backtrace), Bsize_wsize(entry_count));
    return Val_unit;
}

value caml_get_current_callstack(value most)
{
    size_t count =
        Long_val(most) < 0 ? 0 : list_frames(stack_walk_start(), UINTPTR_MAX, NULL, Long_val(most));
    value callstack = caml_alloc_tuple(count);
    list_frames(stack_walk_start(), UINTPTR_MAX, Op_val(callstack), count);
    return callstack;
}

typedef struct {
    const AbiLocation *location; /* NULL if unknown. */
    const char *debug;
    bool is_raise;
} Slot;

static Slot decode_slot(value encoded)
{
    const AbiUnit *unit;
    const AbiFrame *frame = caml_find_frame((const char *)Long_val(encoded % SLOT_STEP), &unit);
    if (frame == NULL || unit->frame_locations == NULL)
        return (Slot){ NULL, NULL, false };
    uint32_t offset = unit->frame_locations[frame - unit->frames];
    Slot slot = { NULL, unit->debug, encoded < SLOT_STEP && (offset & ABI_LOCATION_IS_RAISE) };
    offset &= ~(uint32_t)ABI_LOCATION_IS_RAISE;
    for (value step = 0; step <= encoded / SLOT_STEP && offset != 0; step++) {
        slot.location = (const AbiLocation *)(unit->debug + offset);
        offset = slot.location->inlined_into;
    }
    return slot;
}

/* The slot of the call into which this one was inlined, or 0. */
static value next_slot(value encoded)
{
    const AbiLocation *location = decode_slot(encoded).location;
    return location != NULL && location->inlined_into != 0 ? encoded + SLOT_STEP : 0;
}

value caml_raw_backtrace_length(value backtrace)
{
    return Val_long(Wosize_val(backtrace));
}

value caml_raw_backtrace_slot(value backtrace, value index)
{
    if (Unsigned_long_val(index) >= Wosize_val(backtrace))
        caml_invalid_argument("Printexc.get_raw_backtrace_slot: index out of bounds");
    return Field(backtrace, Long_val(index));
}

value caml_raw_backtrace_next_slot(value encoded)
{
    value next = next_slot(encoded);
    return next == 0 ? Val_none : caml_alloc_some(next);
}

value caml_convert_raw_backtrace_slot(value encoded)
{
    enum { KNOWN_LOCATION, UNKNOWN_LOCATION };
    Slot slot = decode_slot(encoded);
    value is_raise = Val_bool(slot.is_raise);
    if (slot.location == NULL)
        return ALLOC_FILLED(UNKNOWN_LOCATION, is_raise);

    CAMLparam0();
    CAMLlocal2(file, function);
    file = caml_copy_string(slot.debug + slot.location->file);
    function = caml_copy_string(slot.debug + slot.location->function);
    value line = Val_long(slot.location->line);
    value start = Val_long(slot.location->start_column);
    value end = Val_long(slot.location->end_column);
    value is_inlined = Val_bool(slot.location->inlined_into != 0);
    if (LIBRARY_IS_OCAML_5)
        CAMLreturn(ALLOC_FILLED(KNOWN_LOCATION, is_raise, file, line, start, end, line, end,
                                is_inlined, function));
    CAMLreturn(
        ALLOC_FILLED(KNOWN_LOCATION, is_raise, file, line, start, end, is_inlined, function));
}

value caml_convert_raw_backtrace(value backtrace)
{
    CAMLparam1(backtrace);
    CAMLlocal1(slots);
    size_t count = 0;
    for (size_t i = 0; i < Wosize_val(backtrace); i++)
        for (value slot = Field(backtrace, i); slot != 0; slot = next_slot(slot))
            count++;
    slots = caml_alloc_tuple(count);
    count = 0;
    for (size_t i = 0; i < Wosize_val(backtrace); i++)
        for (value slot = Field(backtrace, i); slot != 0; slot = next_slot(slot))
            Store_field(slots, count++, caml_convert_raw_backtrace_slot(slot));
    CAMLreturn(slots);
}

/* Locations are part of the executable, so they never fail to load. */
value caml_ml_debug_info_status(UNUSED value unit)
{
    return Val_int(1);
}

static void print_slot(Slot slot, bool is_first)
{
    static const char *const verbs[2][2] = { { "Called from", "Raised by primitive operation at" },
                                             { "Re-raised at", "Raised at" } };
    const char *verb = verbs[slot.is_raise][is_first];
    const AbiLocation *at = slot.location;
    if (at != NULL)
        fprintf(stderr, "%s %s in file \"%s\"%s, line %u, characters %u-%u\n", verb,
                slot.debug + at->function, slot.debug + at->file,
                at->inlined_into != 0 ? " (inlined)" : "", at->line, at->start_column,
                at->end_column);
    else if (!slot.is_raise)
        fprintf(stderr, "%s unknown location\n", verb);
}

void caml_print_backtrace(void)
{
    for (size_t i = 0; i < entry_count; i++)
        for (value slot = entries[i]; slot != 0; slot = next_slot(slot))
            print_slot(decode_slot(slot), i == 0 && slot < SLOT_STEP);
}
