/* Register allocation between blocks: the state that each starts in, and the moves on edges. */
#include "compiler/backend/allocate.h"

static bool is_param(const Block *block, ValueId value)
{
    return block->params.count > 0 && value - block->params.items[0] < block->params.count;
}

/* The likeliest, and then the one that leaves most of the live values in registers. */
static const Block *best_predecessor(const Allocator *allocator)
{
    const Blocks *predecessors = &allocator->block->predecessors;
    const Block *best = predecessors->items[0];
    uint32_t best_score = 0;
    for (uint32_t i = 0; i < predecessors->count && predecessors->count > 1; i++) {
        const Block *candidate = predecessors->items[i];
        if (candidate->exit == NULL)
            continue;
        uint32_t score = 1 + (candidate->is_cold ? 0 : 4 * REGISTER_COUNT);
        for (RegisterSet set = candidate->exit->used; set != 0;)
            score += 2 * (live_find(allocator->live,
                                    candidate->exit->holders[register_take(&set)]) != NULL);
        score += !candidate->has_call;
        if (score > best_score) {
            best_score = score;
            best = candidate;
        }
    }
    return best;
}

/* A value counts as saved only if every path so far has saved it. */
static void merge_dirty(Allocator *allocator)
{
    const Blocks *predecessors = &allocator->block->predecessors;
    for (uint32_t i = 0; i < predecessors->count; i++) {
        const RegisterState *exit = predecessors->items[i]->exit;
        for (RegisterSet set = exit ? exit->dirty : 0; set != 0;) {
            Register reg = allocator->registers[exit->holders[register_take(&set)]];
            if (reg != NO_REGISTER)
                allocator->state.dirty |= REGISTER_BIT(reg);
        }
    }
}

/* Gives `value` a register if one is free, or holds something that is needed later than it. */
static void admit(Allocator *allocator, ValueId value, bool is_dirty)
{
    RegisterSet class = allocator_class(allocator, value);
    if (!(class & ~allocator->state.used)) {
        Register victim = allocator_victim(allocator, class);
        uint32_t rival = allocator_distance(allocator, allocator->state.holders[victim]);
        bool is_clean = !(allocator->state.dirty & REGISTER_BIT(victim));
        if (rival <= allocator_distance(allocator, value) && !(is_dirty && is_clean))
            return;
        allocator_release(allocator, victim);
    }
    Register reg = allocator_choose(allocator, value, class & ~allocator->state.used);
    allocator_assign(allocator, value, reg, is_dirty);
}

static bool wants_register(const Allocator *allocator, ValueId value)
{
    return live_find(allocator->live, value) && allocator->registers[value] == NO_REGISTER &&
           !machine_value(allocator->function, value)->in_memory;
}

/* Parameters stay where their arguments are in `from`, if possible. */
static void place_params(Allocator *allocator, const Block *from)
{
    const Block *block = allocator->block;
    for (uint32_t i = 0; i < block->params.count; i++) {
        ValueId param = block->params.items[i], argument = from->last->operands[i].value;
        if (argument == 0 || !wants_register(allocator, param))
            continue;
        for (RegisterSet set = from->exit->used & ~allocator->state.used; set != 0;) {
            Register reg = register_take(&set);
            if (from->exit->holders[reg] == argument)
                allocator_assign(allocator, param, reg, true);
        }
    }
    for (uint32_t i = 0; i < block->params.count; i++)
        if (wants_register(allocator, block->params.items[i]))
            admit(allocator, block->params.items[i], true);
}

static bool can_cycle_without_call(const Block *header)
{
    for (uint32_t i = 0; i < header->predecessors.count; i++) {
        const Block *latch = header->predecessors.items[i];
        if (latch->index >= header->index && latch->avoids_calls)
            return true;
    }
    return false;
}

/* Whatever the loop would otherwise store on each iteration is stored before it, and what it
 * has no use for makes way. */
static void make_room_for_loop(Allocator *allocator, const Loop *loop)
{
    static const RegisterSet classes[] = { WORD_REGISTERS, FLOAT_REGISTERS };
    bool always_calls = !can_cycle_without_call(allocator->block);
    for (int i = 0; i < 2; i++) {
        int excess = (int)loop->pressure[i] + 1 - __builtin_popcount(classes[i]);
        if (excess <= 0 && !loop->has_call)
            continue;
        for (RegisterSet set = allocator->state.used & classes[i]; set != 0;) {
            Register reg = register_take(&set);
            ValueId value = allocator->state.holders[reg];
            allocator->state.dirty &= ~REGISTER_BIT(reg);
            if (allocator_distance(allocator, value) >= (always_calls ? 4 : DISTANCE_FAR))
                allocator_release(allocator, reg);
        }
    }
}

/* The values that the loop uses are loaded before it, if they can stay loaded. */
static void preload(Allocator *allocator)
{
    const LiveSet *live = allocator->live;
    for (uint32_t i = 0; i < live->count; i++) {
        ValueId value = live->members[i].value;
        RegisterSet free = allocator_class(allocator, value) & ~allocator->state.used;
        if (live->members[i].use.distance < DISTANCE_FAR && wants_register(allocator, value) &&
            __builtin_popcount(free) > 2)
            admit(allocator, value, is_param(allocator->block, value));
    }
}

void allocator_enter(Allocator *allocator)
{
    const Block *block = allocator->block;
    if (block->predecessors.count == 0 || block->is_catcher) {
        allocator_restore(allocator, &(RegisterState){ 0 });
        return;
    }
    const Block *from = best_predecessor(allocator);
    allocator_restore(allocator, from->exit);
    for (RegisterSet set = allocator->state.used; set != 0;) {
        Register reg = register_take(&set);
        if (!live_find(allocator->live, allocator->state.holders[reg]))
            allocator_release(allocator, reg);
    }
    if (!block_is_join(block))
        return;
    merge_dirty(allocator);
    bool starts_loop = block->is_loop_header && block->loop;
    if (starts_loop)
        make_room_for_loop(allocator, block->loop);
    place_params(allocator, from);
    if (starts_loop && can_cycle_without_call(block))
        preload(allocator);
}

/* Sends `from` to wherever `target` expects `value`. */
static void transfer(Allocator *allocator, const RegisterState *target, ValueId value, Operand from,
                     bool is_saved)
{
    bool needs_slot = true;
    for (RegisterSet set = target->used; set != 0;) {
        Register reg = register_take(&set);
        if (target->holders[reg] == value) {
            shuffle_add(&allocator->shuffle, operand_register(reg), from);
            needs_slot = !(target->dirty & REGISTER_BIT(reg));
        }
    }
    if (needs_slot && !is_saved)
        shuffle_add(&allocator->shuffle, allocator_slot(allocator, value), from);
}

void allocator_connect(Allocator *allocator, Block *block)
{
    const Block *target = block->successors.items[0];
    Instr *jump = block->last;
    if (target->entry == NULL)
        return;
    allocator_restore(allocator, block->exit);
    LiveSet *live = allocator->live;
    while (live->count > 0)
        live_update(live, live->members[0].value, (NextUse){ DISTANCE_NEVER, NO_REGISTER });
    for (uint32_t i = 0; i < target->live.count; i++) {
        ValueId value = target->live.items[i].value;
        if (is_param(target, value)) {
            live_update(live, value, target->live.items[i].use);
            continue;
        }
        Register reg = allocator->registers[value];
        bool is_saved = reg == NO_REGISTER || !(allocator->state.dirty & REGISTER_BIT(reg));
        transfer(allocator, target->entry, value, allocator_place(allocator, value), is_saved);
    }
    for (uint32_t i = 0; i < target->params.count; i++) {
        ValueId param = target->params.items[i];
        const Operand *argument = &jump->operands[i];
        if (live_find(live, param) || machine_value(allocator->function, param)->is_pinned)
            transfer(allocator, target->entry, param,
                     argument->value ? allocator_place(allocator, argument->value) : *argument,
                     false);
    }
    shuffle_flush(&allocator->shuffle, block, jump);
    jump->operand_count = 0;
}
