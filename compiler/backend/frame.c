#include "compiler/backend/frame.h"

#include "runtime/abi.h"

#include <stdlib.h>

uint32_t frame_trap_offset(const Function *function, uint32_t depth)
{
    return function->outgoing_bytes + depth * sizeof(AbiTrap);
}

/* An event is a position, then a bit for the end of a lifetime, then the value. */
static uint64_t event_of(uint32_t position, bool is_end, ValueId value)
{
    return (uint64_t)position << 32 | (uint64_t)is_end << 31 | value;
}

static int compare_events(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

/* Returns where the shared slots end. */
static uint32_t share_slots(Function *function, uint32_t offset)
{
    VEC(uint64_t) events = { 0 };
    for (ValueId id = 1; id < function->values.count; id++) {
        const Value *value = machine_value(function, id);
        if (value->has_slot && !value->is_pinned) {
            vec_push(function->arena, &events, event_of(value->first, false, id));
            vec_push(function->arena, &events, event_of(value->last, true, id));
        }
    }
    if (events.count > 0)
        qsort(events.items, events.count, sizeof *events.items, compare_events);
    VEC(uint32_t) free = { 0 };
    for (uint32_t i = 0; i < events.count; i++) {
        Value *value = machine_value(function, events.items[i] & INT32_MAX);
        if (events.items[i] >> 31 & 1) {
            vec_push(function->arena, &free, value->offset);
        } else if (free.count > 0) {
            value->offset = vec_pop(&free);
        } else {
            value->offset = offset;
            offset += 8;
        }
    }
    return offset;
}

static void assign_slots(Function *function)
{
    uint32_t end = share_slots(function, frame_trap_offset(function, function->trap_depth));
    for (ValueId id = 1; id < function->values.count; id++) {
        Value *value = machine_value(function, id);
        if (value->is_pinned && value->class == CLASS_ROOT) {
            function->pinned_roots++;
        } else if (value->is_pinned) {
            value->offset = end;
            end += 8;
        }
    }
    /* With the return address, that makes a multiple of 16. */
    end = function->frame_bytes = (end + 8 * function->pinned_roots) | 8;
    for (ValueId id = 1; id < function->values.count && function->pinned_roots > 0; id++) {
        Value *value = machine_value(function, id);
        if (value->is_pinned && value->class == CLASS_ROOT)
            value->offset = end -= 8;
    }
}

static bool needs_frame(const Block *block)
{
    for (const Instr *instr = block->first; instr; instr = instr->next) {
        if (instr_is(instr, IS_CALL) || instr->op == M_PUSH_TRAP)
            return true;
        for (uint32_t i = 0; i < instr->operand_count; i++)
            if (instr->operands[i].kind == OPERAND_SLOT)
                return true;
    }
    return false;
}

static void add_frame(Function *function, Block *block, Blocks *pending)
{
    if (!block->is_framed) {
        block->is_framed = true;
        vec_push(function->arena, pending, block);
    }
}

/* A frame stays until the function leaves, and all the edges into a block agree. */
static void spread_frame(Function *function)
{
    Blocks pending = { 0 };
    for (uint32_t i = 0; i < function->blocks.count; i++)
        if (needs_frame(function->blocks.items[i]) || function->pinned_roots > 0)
            add_frame(function, function->blocks.items[i], &pending);
    while (pending.count > 0) {
        const Block *block = vec_pop(&pending);
        for (uint32_t i = 0; i < block->successors.count; i++) {
            Block *next = block->successors.items[i];
            if (next->enters_framed)
                continue;
            next->enters_framed = true;
            add_frame(function, next, &pending);
            for (uint32_t j = 0; j < next->predecessors.count; j++)
                add_frame(function, next->predecessors.items[j], &pending);
        }
    }
}

void frame_assign(Function *function)
{
    assign_slots(function);
    spread_frame(function);
}
