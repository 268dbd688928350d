#include "compiler/backend/machine.h"

#define AS_FLAGS(id, flags) [M_##id] = (flags),
const uint8_t machine_flags[] = { MACHINE_OPERATIONS(AS_FLAGS) };
#undef AS_FLAGS

ValueId machine_new_value(Function *function, ValueClass class)
{
    vec_push(function->arena, &function->values, (Value){ .class = class });
    return function->values.count - 1;
}

/* Most blocks have at most two of each kind of neighbour. */
Block *machine_new_block(Function *function)
{
    Block *block = ARENA_NEW(function->arena, Block);
    block->successors = (Blocks){ ARENA_ARRAY(function->arena, Block *, 2), 0, 2 };
    block->predecessors = (Blocks){ ARENA_ARRAY(function->arena, Block *, 2), 0, 2 };
    return block;
}

void machine_link(Function *function, Block *from, Block *to)
{
    vec_push(function->arena, &from->successors, to);
}

Instr *instr_new(Function *function, MachineOp op, uint32_t result_count, uint32_t input_count)
{
    uint32_t count = result_count + input_count;
    Instr *instr = arena_alloc(function->arena, sizeof(Instr) + count * sizeof(Operand));
    instr->op = op;
    instr->width = 8;
    instr->memory = MEMORY_WORD;
    instr->result_count = result_count;
    instr->operand_count = count;
    return instr;
}

void block_insert(Block *block, Instr *next, Instr *instr)
{
    Instr **link = next ? &next->previous : &block->last;
    instr->previous = *link;
    instr->next = next;
    *(*link ? &(*link)->next : &block->first) = instr;
    *link = instr;
}

void block_insert_move(Function *function, Block *block, Instr *next, Operand to, Operand from)
{
    Instr *move = instr_new(function, M_MOVE, 1, 1);
    move->operands[0] = to;
    move->operands[1] = from;
    move->position = next->position;
    block_insert(block, next, move);
}

void block_remove(Block *block, Instr *instr)
{
    *(instr->previous ? &instr->previous->next : &block->first) = instr->next;
    *(instr->next ? &instr->next->previous : &block->last) = instr->previous;
}

/* Successors are visited last to first, so that the first comes earliest in the end. */
static void list_postorder(Function *function, Block *entry)
{
    Blocks stack = { 0 };
    entry->is_visited = true;
    vec_push(function->arena, &stack, entry);
    while (stack.count > 0) {
        Block *block = vec_last(&stack);
        if (block->index == block->successors.count) {
            vec_push(function->arena, &function->blocks, block);
            stack.count--;
            continue;
        }
        Block *next = block->successors.items[block->successors.count - ++block->index];
        if (!next->is_visited) {
            next->is_visited = true;
            vec_push(function->arena, &stack, next);
        }
    }
}

static void find_calls(Function *function)
{
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        Block *block = function->blocks.items[i];
        bool is_reached = block->is_loop_header;
        for (uint32_t j = 0; j < block->predecessors.count; j++)
            is_reached |= block->predecessors.items[j]->avoids_calls;
        block->avoids_calls = is_reached && !block->has_call;
        if (block->loop && block->has_call && !block->is_cold)
            block->loop->has_call = true;
    }
    for (uint32_t i = function->loops.count; i-- > 0;) {
        const Loop *loop = function->loops.items[i];
        if (loop->parent) {
            loop->parent->has_call |= loop->has_call;
            loop->parent->has_inner_loop = true;
        }
    }
}

void machine_order(Function *function, Block *entry)
{
    list_postorder(function, entry);
    Block **blocks = function->blocks.items;
    uint32_t count = function->blocks.count;
    for (uint32_t low = 0, high = count; low < high; low++) {
        Block *block = blocks[--high];
        blocks[high] = blocks[low];
        blocks[low] = block;
        blocks[high]->index = high;
        block->index = low;
    }
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < blocks[i]->successors.count; j++) {
            Block *next = blocks[i]->successors.items[j];
            vec_push(function->arena, &next->predecessors, blocks[i]);
            next->is_loop_header |= next->index <= i;
        }
    }
    find_calls(function);
}

static void count_uses(Function *function, Instr *instr)
{
    for (uint32_t i = instr->result_count; i < instr->operand_count; i++) {
        machine_value(function, instr->operands[i].value)->use_count++;
        machine_value(function, instr->operands[i].index)->use_count++;
    }
}

/* Definitions dominate uses, so going backwards meets every use first. */
void machine_sweep(Function *function)
{
    uint32_t position = UINT32_MAX / 2;
    for (uint32_t i = function->blocks.count; i-- > 0;) {
        Block *block = function->blocks.items[i];
        for (Instr *instr = block->last; instr; instr = instr->previous) {
            if (instr_is(instr, IS_REMOVABLE) &&
                machine_value(function, instr->operands[0].value)->use_count == 0) {
                block_remove(block, instr);
                continue;
            }
            count_uses(function, instr);
            instr->position = position--;
        }
    }
}
