#include "compiler/backend/allocate.h"

#include <string.h>

void allocator_assign(Allocator *allocator, ValueId value, Register reg, bool is_dirty)
{
    allocator->state.holders[reg] = value;
    allocator->state.used |= REGISTER_BIT(reg);
    if (is_dirty)
        allocator->state.dirty |= REGISTER_BIT(reg);
    allocator->registers[value] = allocator->previous[value] = reg;
}

void allocator_release(Allocator *allocator, Register reg)
{
    allocator->registers[allocator->state.holders[reg]] = NO_REGISTER;
    allocator->state.holders[reg] = 0;
    allocator->state.used &= ~REGISTER_BIT(reg);
    allocator->state.dirty &= ~REGISTER_BIT(reg);
}

void allocator_restore(Allocator *allocator, const RegisterState *state)
{
    for (RegisterSet set = allocator->state.used; set != 0;)
        allocator->registers[allocator->state.holders[register_take(&set)]] = NO_REGISTER;
    allocator->state = *state;
    for (RegisterSet set = state->used; set != 0;) {
        Register reg = register_take(&set);
        allocator->registers[state->holders[reg]] = reg;
    }
}

Operand allocator_slot(Allocator *allocator, ValueId value)
{
    machine_value(allocator->function, value)->has_slot = true;
    return operand_slot(value);
}

Operand allocator_place(Allocator *allocator, ValueId value)
{
    Register reg = allocator->registers[value];
    return reg == NO_REGISTER ? allocator_slot(allocator, value) : operand_register(reg);
}

static bool is_among(Register reg, RegisterSet set)
{
    return reg != NO_REGISTER && (set & REGISTER_BIT(reg));
}

/* A partner that has had a register is a parameter of a loop that the value feeds. */
static Register allocator_wish(const Allocator *allocator, ValueId value, RegisterSet available)
{
    const LiveValue *live = live_find(allocator->live, value);
    ValueId partner = machine_value(allocator->function, value)->partner;
    for (int hops = 0; hops < 4 && partner != 0; hops++) {
        if (is_among(allocator->previous[partner], available))
            return allocator->previous[partner];
        partner = machine_value(allocator->function, partner)->partner;
    }
    if (live && is_among(live->use.wish, available))
        return live->use.wish;
    return NO_REGISTER;
}

/* Failing a wish, it returns to where it was, or keeps out of the way of others' wishes. */
Register allocator_choose(const Allocator *allocator, ValueId value, RegisterSet available)
{
    Register wish = allocator_wish(allocator, value, available);
    if (wish != NO_REGISTER)
        return wish;
    if (is_among(allocator->previous[value], available))
        return allocator->previous[value];
    return register_pick(available);
}

/* A value that is already in its slot is cheaper to evict, so it counts as farther. */
Register allocator_victim(const Allocator *allocator, RegisterSet candidates)
{
    Register victim = NO_REGISTER;
    uint64_t farthest = 0;
    while (candidates != 0) {
        Register reg = register_take(&candidates);
        uint64_t distance = allocator_distance(allocator, allocator->state.holders[reg]) + 1;
        if (!(allocator->state.dirty & REGISTER_BIT(reg)))
            distance += distance / 2 + 8;
        if (distance > farthest) {
            farthest = distance;
            victim = reg;
        }
    }
    return victim;
}

static void insert_move(Allocator *allocator, Operand to, Operand from)
{
    block_insert_move(allocator->function, allocator->block, allocator->instr, to, from);
}

static void save(Allocator *allocator, Register reg)
{
    if (allocator->state.dirty & REGISTER_BIT(reg)) {
        insert_move(allocator, allocator_slot(allocator, allocator->state.holders[reg]),
                    operand_register(reg));
        allocator->state.dirty &= ~REGISTER_BIT(reg);
    }
}

/* If the register that `value` is wanted in holds something that the next call will evict unused,
 * evicts it now. */
static void clear_the_way(Allocator *allocator, ValueId value)
{
    const LiveValue *live = live_find(allocator->live, value);
    if (live == NULL || !is_among(live->use.wish, allocator->state.used))
        return;
    Register wish = live->use.wish;
    if (allocator->now + allocator_distance(allocator, allocator->state.holders[wish]) >
        allocator->next_call) {
        save(allocator, wish);
        allocator_release(allocator, wish);
    }
}

/* A free register for `value` outside `avoided`, at the cost of an eviction if need be. */
static Register obtain(Allocator *allocator, ValueId value, RegisterSet avoided)
{
    RegisterSet allowed = allocator_class(allocator, value) & ~avoided;
    if (allowed & ~allocator->state.used)
        return allocator_choose(allocator, value, allowed & ~allocator->state.used);
    Register victim = allocator_victim(allocator, allowed);
    save(allocator, victim);
    allocator_release(allocator, victim);
    return victim;
}

static void touch(Allocator *allocator, ValueId id, uint32_t position)
{
    Value *value = machine_value(allocator->function, id);
    if (position < value->first)
        value->first = position;
    if (position > value->last)
        value->last = position;
}

static void touch_live(Allocator *allocator, uint32_t position)
{
    for (uint32_t i = 0; i < allocator->live->count; i++)
        touch(allocator, allocator->live->members[i].value, position);
}

/* Moves past a use or a definition. A value that dies gives up its register. */
static void advance(Allocator *allocator, ValueId value, NextUse use)
{
    if (value == 0)
        return;
    touch(allocator, value, allocator->instr->position);
    live_update(allocator->live, value, use);
    if (use.distance == DISTANCE_NEVER && allocator->registers[value] != NO_REGISTER)
        allocator_release(allocator, allocator->registers[value]);
}

static void advance_inputs(Allocator *allocator, const NextUse *uses)
{
    const Instr *instr = allocator->instr;
    for (uint32_t i = instr->result_count; i < instr->operand_count; i++) {
        advance(allocator, instr->operands[i].value, uses[2 * i]);
        advance(allocator, instr->operands[i].index, uses[2 * i + 1]);
    }
}

static void record_roots(Allocator *allocator)
{
    const LiveSet *live = allocator->live;
    Roots *roots =
        arena_alloc(allocator->function->arena, sizeof(Roots) + live->count * sizeof(ValueId));
    for (uint32_t i = 0; i < live->count; i++) {
        ValueId value = live->members[i].value;
        if (machine_value(allocator->function, value)->class != CLASS_ROOT)
            continue;
        Register reg = allocator->registers[value];
        if (reg != NO_REGISTER)
            roots->registers |= REGISTER_BIT(reg);
        if (!is_among(reg, allocator->state.dirty))
            roots->slots[roots->slot_count++] = allocator_slot(allocator, value).value;
    }
    allocator->instr->roots = roots;
}

/* Gets the values that outlive the instruction out of the registers that it destroys. Those
 * that find another register go there with the arguments. */
static void evacuate(Allocator *allocator, RegisterSet clobbers, RegisterSet reserved)
{
    while (allocator->state.used & clobbers) {
        RegisterSet threatened = allocator->state.used & clobbers;
        RegisterSet havens = ALL_REGISTERS & ~clobbers & ~reserved & ~allocator->state.used;
        Register reg = allocator_victim(allocator, threatened);
        ValueId value = allocator->state.holders[reg];
        RegisterSet class = allocator_class(allocator, value);
        bool is_dirty = allocator->state.dirty & REGISTER_BIT(reg);
        bool is_wanted = is_dirty || allocator_distance(allocator, value) < DISTANCE_FAR;
        if (is_wanted &&
            __builtin_popcount(threatened & class) <= __builtin_popcount(havens & class)) {
            Register haven = allocator_choose(allocator, value, havens & class);
            shuffle_add(&allocator->shuffle, operand_register(haven), operand_register(reg));
            allocator_release(allocator, reg);
            allocator_assign(allocator, value, haven, is_dirty);
        } else {
            save(allocator, reg);
            allocator_release(allocator, reg);
        }
    }
}

static void allocate_fixed(Allocator *allocator, const NextUse *uses)
{
    Instr *instr = allocator->instr;
    RegisterSet reserved = 0;
    for (uint32_t i = instr->result_count; i < instr->operand_count; i++) {
        const Operand *input = &instr->operands[i];
        Operand from = input->value ? allocator_place(allocator, input->value) : *input;
        shuffle_add(&allocator->shuffle, operand_register(input->reg), from);
        reserved |= REGISTER_BIT(input->reg);
    }
    advance_inputs(allocator, uses);
    if (instr->next != NULL)
        evacuate(allocator, instr->clobbers | reserved, reserved);
    shuffle_flush(&allocator->shuffle, allocator->block, instr);
    if (instr_is(instr, IS_SAFEPOINT))
        record_roots(allocator);
    for (uint32_t i = 0; i < instr->operand_count; i++) {
        Operand *operand = &instr->operands[i];
        if (i < instr->result_count) {
            allocator_assign(allocator, operand->value, operand->reg, true);
            advance(allocator, operand->value, uses[2 * i]);
        }
        *operand = operand_register(operand->reg);
    }
}

/* Brings `value` into a register outside `*locked`, to which that register is added. */
static Register load(Allocator *allocator, ValueId value, RegisterSet *locked)
{
    if (allocator->registers[value] == NO_REGISTER) {
        clear_the_way(allocator, value);
        Register reg = obtain(allocator, value, *locked);
        insert_move(allocator, operand_register(reg), allocator_slot(allocator, value));
        allocator_assign(allocator, value, reg, false);
    }
    *locked |= REGISTER_BIT(allocator->registers[value]);
    return allocator->registers[value];
}

/* Loading is worth a register if the value is needed again soon, and one is free. */
static bool stays_in_slot(const Allocator *allocator, const Operand *operand, NextUse next)
{
    ValueId value = operand->value;
    if (machine_value(allocator->function, value)->in_memory)
        return true;
    return operand->accepts_slot && allocator->registers[value] == NO_REGISTER &&
           (next.distance >= allocator->now + DISTANCE_FAR ||
            !(allocator_class(allocator, value) & ~allocator->state.used));
}

/* Returns the registers that the inputs occupy. Operands keep their values, for now. */
static RegisterSet place_inputs(Allocator *allocator, const NextUse *uses)
{
    Instr *instr = allocator->instr;
    RegisterSet locked = 0;
    for (uint32_t i = instr->result_count; i < instr->operand_count; i++) {
        ValueId values[] = { instr->operands[i].value, instr->operands[i].index };
        for (int j = 0; j < 2; j++)
            if (allocator->registers[values[j]] != NO_REGISTER)
                locked |= REGISTER_BIT(allocator->registers[values[j]]);
    }
    for (uint32_t i = instr->result_count; i < instr->operand_count; i++) {
        Operand *operand = &instr->operands[i];
        if (operand->kind == OPERAND_VALUE && stays_in_slot(allocator, operand, uses[2 * i])) {
            *operand = allocator_slot(allocator, operand->value);
        } else if (operand->kind != OPERAND_SLOT) {
            if (operand->value)
                operand->reg = load(allocator, operand->value, &locked);
            if (operand->index)
                operand->index_reg = load(allocator, operand->index, &locked);
            if (operand->kind == OPERAND_VALUE)
                operand->kind = OPERAND_REGISTER;
        }
    }
    return locked;
}

static RegisterSet register_of(const Operand *operand)
{
    return operand->kind == OPERAND_REGISTER ? REGISTER_BIT(operand->reg) : 0;
}

/* Sharing the register of a dying operand saves a move, unless the target has an instruction
 * of three addresses for the case. */
static Register choose_two_address(Allocator *allocator, ValueId value, RegisterSet inputs)
{
    Instr *instr = allocator->instr;
    Operand *left = &instr->operands[1], *right = &instr->operands[instr->operand_count - 1];
    RegisterSet free = allocator_class(allocator, value) & ~allocator->state.used;
    RegisterSet reusable = register_of(left);
    if (instr_is(instr, IS_COMMUTATIVE))
        reusable |= register_of(right);
    RegisterSet avoided = inputs & ~reusable;
    Register reg = allocator_wish(allocator, value, free & ~avoided);
    if (reg == NO_REGISTER)
        reg = reusable & free ? allocator_choose(allocator, value, reusable & free)
                              : obtain(allocator, value, avoided);
    if (register_of(right) == REGISTER_BIT(reg)) {
        Operand swapped = *left;
        *left = *right;
        *right = swapped;
    }
    return reg;
}

static void place_result(Allocator *allocator, RegisterSet inputs, NextUse use)
{
    Instr *instr = allocator->instr;
    ValueId value = instr->operands[0].value;
    advance(allocator, value, use);
    if (machine_value(allocator->function, value)->in_memory) {
        instr->operands[0] = allocator_slot(allocator, value);
        return;
    }
    clear_the_way(allocator, value);
    RegisterSet free = allocator_class(allocator, value) & ~allocator->state.used;
    Register reg;
    if (instr_is(instr, IS_TWO_ADDRESS)) {
        reg = choose_two_address(allocator, value, inputs);
    } else {
        reg = allocator_wish(allocator, value, free);
        if (reg == NO_REGISTER)
            reg = inputs & free ? register_pick(inputs & free) : obtain(allocator, value, 0);
    }
    instr->operands[0] = operand_register(reg);
    if (use.distance != DISTANCE_NEVER)
        allocator_assign(allocator, value, reg, true);
}

/* A handler finds all its values in their slots. */
static void save_for_catcher(Allocator *allocator)
{
    const Block *catcher = allocator->block->successors.items[1];
    for (uint32_t i = 0; i < catcher->live.count; i++) {
        Register reg = allocator->registers[catcher->live.items[i].value];
        if (reg != NO_REGISTER)
            save(allocator, reg);
    }
}

static void allocate_instr(Allocator *allocator, const NextUse *uses)
{
    Instr *instr = allocator->instr;
    if (instr_is(instr, IS_FIXED)) {
        allocate_fixed(allocator, uses);
        return;
    }
    RegisterSet inputs = place_inputs(allocator, uses);
    advance_inputs(allocator, uses);
    if (instr->result_count > 0)
        place_result(allocator, inputs, uses[0]);
    if (instr_is(instr, IS_SAFEPOINT))
        record_roots(allocator);
    if (instr->op == M_PUSH_TRAP)
        save_for_catcher(allocator);
}

static RegisterState *snapshot(const Allocator *allocator)
{
    return arena_copy(allocator->function->arena, &allocator->state, sizeof allocator->state);
}

static void find_next_call(Allocator *allocator, const Instr *instr)
{
    uint64_t distance = allocator->now;
    for (; instr && instr_length(instr) < DISTANCE_FAR; instr = instr->next)
        distance++;
    allocator->next_call = instr ? distance : UINT64_MAX;
}

static void allocate_block(Allocator *allocator, Block *block)
{
    allocator->block = block;
    allocator->now = 0;
    find_next_call(allocator, block->first);
    liveness_scan(allocator->live, block);
    touch_live(allocator, block->first->position);
    allocator_enter(allocator);
    if (block_is_join(block))
        block->entry = snapshot(allocator);
    const NextUse *uses = allocator->live->uses;
    for (Instr *instr = block->first; instr && instr->op != M_JUMP; instr = instr->next) {
        allocator->instr = instr;
        allocate_instr(allocator, uses);
        uses += 2 * instr->operand_count;
        allocator->now += instr_length(instr);
        if (allocator->now > allocator->next_call)
            find_next_call(allocator, instr->next);
    }
    touch_live(allocator, block->last->position);
    if (block->successors.count > 0) {
        const Block *next = block->successors.items[0];
        for (uint32_t i = 0; i < next->params.count; i++)
            touch(allocator, next->params.items[i], block->last->position);
        block->exit = snapshot(allocator);
    }
}

void allocate_registers(Function *function)
{
    liveness_pin(function);
    uint32_t count = function->values.count;
    Allocator allocator = { .function = function,
                            .live = liveness_analyse(function),
                            .shuffle.function = function,
                            .registers = ARENA_ARRAY(function->arena, Register, count),
                            .previous = ARENA_ARRAY(function->arena, Register, count) };
    memset(allocator.registers, NO_REGISTER, count);
    memset(allocator.previous, NO_REGISTER, count);
    for (ValueId id = 0; id < count; id++) {
        machine_value(function, id)->first = UINT32_MAX;
        machine_value(function, id)->last = 0;
    }
    for (uint32_t i = 0; i < function->blocks.count; i++)
        allocate_block(&allocator, function->blocks.items[i]);
    for (uint32_t i = 0; i < function->blocks.count; i++)
        if (function->blocks.items[i]->last->op == M_JUMP)
            allocator_connect(&allocator, function->blocks.items[i]);
}
