#include "compiler/backend/liveness.h"

#include <string.h>

enum { MAX_PRESSURE = 200 };

static const NextUse never_used = { DISTANCE_NEVER, NO_REGISTER };

/* Returns the span of positions. Spans ignore loops, which is close enough for an estimate. */
static uint32_t measure_spans(Function *function)
{
    uint32_t start = function->blocks.items[0]->first->position;
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        Block *block = function->blocks.items[i];
        for (uint32_t j = 0; j < block->params.count; j++) {
            Value *param = machine_value(function, block->params.items[j]);
            param->first = param->last = block->first->position - start;
        }
        for (Instr *instr = block->first; instr; instr = instr->next) {
            for (uint32_t j = 0; j < instr->operand_count; j++) {
                Value *value = machine_value(function, instr->operands[j].value);
                machine_value(function, instr->operands[j].index)->last = instr->position - start;
                value->last = instr->position - start;
                if (j < instr->result_count)
                    value->first = value->last;
            }
        }
    }
    return vec_last(&function->blocks)->last->position - start + 1;
}

static bool is_crowded(Function *function, uint32_t span)
{
    int32_t *changes = ARENA_ARRAY(function->arena, int32_t, span);
    for (ValueId id = 1; id < function->values.count; id++) {
        changes[machine_value(function, id)->first]++;
        changes[machine_value(function, id)->last]--;
    }
    int32_t pressure = 0;
    for (uint32_t i = 0; i < span && pressure <= MAX_PRESSURE; i++)
        pressure += changes[i];
    return pressure > MAX_PRESSURE;
}

/* Replaces `*use`, if it is pinned, by a copy that is loaded just before `instr`. */
static void load_pinned(Function *function, Block *block, Instr *instr, ValueId *use)
{
    if (!machine_value(function, *use)->is_pinned)
        return;
    ValueId copy = machine_new_value(function, machine_value(function, *use)->class);
    block_insert_move(function, block, instr, operand_value(copy), operand_value(*use));
    *use = copy;
}

/* Replaces `*result` likewise, by a value that is stored just before `next`. */
static void store_pinned(Function *function, Block *block, Instr *next, ValueId *result)
{
    if (!machine_value(function, *result)->is_pinned)
        return;
    ValueId copy = machine_new_value(function, machine_value(function, *result)->class);
    block_insert_move(function, block, next, operand_value(*result), operand_value(copy));
    *result = copy;
}

/* Afterwards only moves, jumps and stores to cells mention pinned values. */
static void rewrite_pinned(Function *function, Block *block)
{
    for (Instr *instr = block->first, *next; instr; instr = next) {
        next = instr->next;
        if (instr->op == M_MOVE || instr->op == M_JUMP)
            continue;
        for (uint32_t i = 0; i < instr->operand_count; i++) {
            Operand *operand = &instr->operands[i];
            if (i < instr->result_count) {
                store_pinned(function, block, next, &operand->value);
            } else if (operand->kind != OPERAND_SLOT) {
                load_pinned(function, block, instr, &operand->value);
                load_pinned(function, block, instr, &operand->index);
            }
        }
    }
}

void liveness_pin(Function *function)
{
    if (function->values.count <= MAX_PRESSURE || !is_crowded(function, measure_spans(function)))
        return;
    for (ValueId id = 1; id < function->values.count; id++) {
        Value *value = machine_value(function, id);
        if (value->last - value->first > MAX_PRESSURE)
            value->is_pinned = value->in_memory = value->has_slot = true;
    }
    for (uint32_t i = 0; i < function->blocks.count; i++)
        rewrite_pinned(function, function->blocks.items[i]);
}

void live_update(LiveSet *set, ValueId value, NextUse use)
{
    LiveValue *member = live_find(set, value);
    if (use.distance == DISTANCE_NEVER) {
        if (member) {
            *member = set->members[--set->count];
            set->places[member->value] = set->places[value];
            set->places[value] = 0;
        }
    } else if (member) {
        member->use = use;
    } else if (!machine_value(set->function, value)->is_pinned) {
        set->members[set->count++] = (LiveValue){ value, use };
        set->places[value] = set->count;
    }
}

static NextUse next_use(const LiveSet *set, ValueId value)
{
    const LiveValue *member = live_find(set, value);
    return member ? member->use : never_used;
}

static uint32_t saturate(uint32_t distance)
{
    return distance < DISTANCE_MAX ? distance : DISTANCE_MAX;
}

static void merge_successor(LiveSet *set, const Block *successor, uint32_t distance)
{
    for (uint32_t i = 0; i < successor->live.count; i++) {
        const LiveValue *live = &successor->live.items[i];
        NextUse use = { saturate(live->use.distance + distance), live->use.wish };
        NextUse other = next_use(set, live->value);
        NextUse nearer = use.distance < other.distance ? use : other;
        if (nearer.wish == NO_REGISTER)
            nearer.wish = use.wish != NO_REGISTER ? use.wish : other.wish;
        live_update(set, live->value, nearer);
    }
}

static void start_at_exit(LiveSet *set, const Block *block, uint32_t length)
{
    while (set->count > 0)
        set->places[set->members[--set->count].value] = 0;
    for (uint32_t i = 0; i < block->successors.count; i++) {
        const Block *next = block->successors.items[i];
        bool is_far = block_loop_depth(next) < block_loop_depth(block) ||
                      next->is_cold > block->is_cold || next->is_catcher;
        merge_successor(set, next, length + (is_far ? DISTANCE_FAR : 0));
    }
    if (block->catcher)
        merge_successor(set, block->catcher, DISTANCE_MAX);
}

/* A jump defines its target's parameters, and its arguments inherit their wishes. */
static void scan_jump(LiveSet *set, const Block *block, Instr *jump)
{
    const Block *target = block->successors.items[0];
    for (uint32_t i = 0; i < target->params.count; i++) {
        ValueId param = target->params.items[i];
        jump->operands[i].reg = next_use(set, param).wish;
        machine_value(set->function, jump->operands[i].value)->partner = param;
        live_update(set, param, never_used);
    }
}

static void scan_use(LiveSet *set, ValueId value, uint32_t distance, Register wish)
{
    if (value == 0)
        return;
    if (wish == NO_REGISTER)
        wish = next_use(set, value).wish;
    live_update(set, value, (NextUse){ distance, wish });
}

static void scan_instr(LiveSet *set, Instr *instr, uint32_t distance, NextUse *uses)
{
    for (uint32_t i = 0; i < instr->operand_count; i++) {
        uses[2 * i] = next_use(set, instr->operands[i].value);
        uses[2 * i + 1] = next_use(set, instr->operands[i].index);
    }
    for (uint32_t i = 0; i < instr->result_count; i++)
        live_update(set, instr->operands[i].value, never_used);
    if (instr_is(instr, IS_CALL))
        for (uint32_t i = 0; i < set->count; i++)
            set->members[i].use.wish = NO_REGISTER;
    for (uint32_t i = instr->result_count; i < instr->operand_count; i++) {
        const Operand *operand = &instr->operands[i];
        Register wish = operand->kind == OPERAND_VALUE ? operand->reg : NO_REGISTER;
        if (i == 1 && instr_is(instr, IS_TWO_ADDRESS) && uses[2].distance == DISTANCE_NEVER) {
            wish = uses[0].wish;
            machine_value(set->function, operand->value)->partner = instr->operands[0].value;
        }
        scan_use(set, operand->value, distance, wish);
        scan_use(set, operand->index, distance, NO_REGISTER);
    }
}

static void note_pressure(const LiveSet *set, Loop *loop)
{
    if (set->count <= loop->pressure[0] && set->count <= loop->pressure[1])
        return;
    uint32_t counts[2] = { 0 };
    for (uint32_t i = 0; i < set->count; i++) {
        const Value *value = machine_value(set->function, set->members[i].value);
        counts[value->class == CLASS_FLOAT] += !value->in_memory;
    }
    for (int i = 0; i < 2; i++)
        if (counts[i] > loop->pressure[i])
            loop->pressure[i] = counts[i];
}

static void scan(LiveSet *set, Block *block, Loop *measured)
{
    uint64_t length = 0;
    uint32_t use_count = 0;
    for (const Instr *instr = block->first; instr; instr = instr->next) {
        length += instr_length(instr);
        use_count += 2 * instr->operand_count;
    }
    if (use_count > set->use_capacity) {
        set->use_capacity = 2 * use_count;
        set->uses = ARENA_ARRAY(set->function->arena, NextUse, set->use_capacity);
    }
    start_at_exit(set, block, length < DISTANCE_MAX ? length : DISTANCE_MAX);
    if (block->last->op == M_JUMP)
        scan_jump(set, block, block->last);
    for (Instr *instr = block->last; instr; instr = instr->previous) {
        length -= instr_length(instr);
        use_count -= 2 * instr->operand_count;
        scan_instr(set, instr, length < DISTANCE_MAX ? length : DISTANCE_MAX,
                   set->uses + use_count);
        if (measured)
            note_pressure(set, measured);
    }
}

void liveness_scan(LiveSet *set, Block *block)
{
    scan(set, block, NULL);
}

/* Returns whether the block's set grew, or one of its uses came much nearer. */
static bool record_entry(const LiveSet *set, Block *block)
{
    bool changed = set->count != block->live.count;
    for (uint32_t i = 0; i < block->live.count && !changed; i++) {
        const LiveValue *old = &block->live.items[i];
        changed =
            old->use.distance >= DISTANCE_FAR && next_use(set, old->value).distance < DISTANCE_FAR;
    }
    if (set->count > block->live.capacity) {
        block->live.capacity = set->count + block->live.count / 2;
        block->live.items = ARENA_ARRAY(set->function->arena, LiveValue, block->live.capacity);
    }
    block->live.count = set->count;
    if (set->count > 0)
        memcpy(block->live.items, set->members, set->count * sizeof(LiveValue));
    return changed;
}

/* Scans the stale blocks once, backwards, and returns whether any has become stale again. */
static bool propagate(LiveSet *set, uint32_t *scanned_at, uint32_t *changed_at, uint32_t *clock)
{
    bool again = false;
    for (uint32_t i = set->function->blocks.count; i-- > 0;) {
        Block *block = set->function->blocks.items[i];
        bool is_stale = scanned_at[i] == 0 ||
                        (block->catcher && changed_at[block->catcher->index] >= scanned_at[i]);
        for (uint32_t j = 0; j < block->successors.count; j++)
            is_stale |= changed_at[block->successors.items[j]->index] >= scanned_at[i];
        if (!is_stale)
            continue;
        scanned_at[i] = ++*clock;
        scan(set, block, block->is_cold ? NULL : block->loop);
        if (record_entry(set, block)) {
            changed_at[i] = *clock;
            again |= block->is_loop_header || block->is_catcher;
        }
    }
    return again;
}

LiveSet *liveness_analyse(Function *function)
{
    Arena *arena = function->arena;
    LiveSet *set = ARENA_NEW(arena, LiveSet);
    set->function = function;
    set->members = ARENA_ARRAY(arena, LiveValue, function->values.count);
    set->places = ARENA_ARRAY(arena, uint32_t, function->values.count);
    set->uses = ARENA_NEW(arena, NextUse);
    uint32_t *scanned_at = ARENA_ARRAY(arena, uint32_t, function->blocks.count);
    uint32_t *changed_at = ARENA_ARRAY(arena, uint32_t, function->blocks.count);
    uint32_t clock = 0;
    while (propagate(set, scanned_at, changed_at, &clock))
        continue;
    CHECK(function->blocks.items[0]->live.count == 0);

    for (uint32_t i = function->loops.count; i-- > 0;) {
        const Loop *loop = function->loops.items[i];
        for (int j = 0; j < 2 && loop->parent; j++)
            if (loop->pressure[j] > loop->parent->pressure[j])
                loop->parent->pressure[j] = loop->pressure[j];
    }
    return set;
}
