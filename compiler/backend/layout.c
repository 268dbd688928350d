#include "compiler/backend/layout.h"

enum { MAX_COPIED_INSTRS = 5, MAX_COPIED_CASES = 32 };

typedef struct {
    Function *function;
    Blocks order;
    Blocks *ready; /* by loop depth: stacks of blocks whose earlier predecessors are placed */
    uint32_t deepest;
    Blocks cold;
} Layout;

static bool only_jumps(const Block *block)
{
    return block->first->op == M_JUMP && block->is_framed == block->enters_framed &&
           !block->is_loop_header;
}

/* Going backwards, the forward successors of a block have already been shortened. */
static void bypass_empty_blocks(Function *function)
{
    for (uint32_t i = function->blocks.count; i-- > 0;) {
        Blocks *successors = &function->blocks.items[i]->successors;
        for (uint32_t j = 0; j < successors->count; j++)
            if (successors->items[j]->index > i && only_jumps(successors->items[j]))
                successors->items[j] = successors->items[j]->successors.items[0];
    }
}

/* Cold predecessors do not hold back a warm block. */
static bool holds_back(const Block *from, const Block *to)
{
    return to->index > from->index && (to->is_cold || !from->is_cold);
}

static void count_waits(Function *function)
{
    for (uint32_t i = 0; i < function->blocks.count; i++)
        function->blocks.items[i]->is_visited = i == 0;
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        const Block *block = function->blocks.items[i];
        for (uint32_t j = 0; j < block->successors.count && block->is_visited; j++) {
            Block *next = block->successors.items[j];
            next->is_visited = true;
            next->waiting += holds_back(block, next);
        }
    }
}

static void make_ready(Layout *layout, Block *block)
{
    uint32_t depth = block_loop_depth(block);
    if (!block->is_cold && depth > layout->deepest)
        layout->deepest = depth;
    Blocks *stack = block->is_cold ? &layout->cold : &layout->ready[depth];
    vec_push(layout->function->arena, stack, block);
}

/* The successor that is stacked last comes next: the first that is not unlikely. */
static void place(Layout *layout, Block *block)
{
    block->is_placed = true;
    vec_push(layout->function->arena, &layout->order, block);
    for (int is_unlikely = 1; is_unlikely >= 0; is_unlikely--) {
        for (uint32_t i = block->successors.count; i-- > 0;) {
            Block *next = block->successors.items[i];
            if (next->is_unlikely != is_unlikely)
                continue;
            next->waiting -= holds_back(block, next);
            if (next->waiting == 0 && !next->is_placed)
                make_ready(layout, next);
        }
    }
}

static Block *take_ready(Layout *layout)
{
    while (layout->deepest > 0 && layout->ready[layout->deepest].count == 0)
        layout->deepest--;
    Blocks *stack = &layout->ready[layout->deepest];
    if (stack->count == 0)
        stack = &layout->cold;
    return stack->count > 0 ? vec_pop(stack) : NULL;
}

static bool branches_to(const Block *block, const Block *target)
{
    return block->last->op == M_BRANCH &&
           (block->successors.items[0] == target || block->successors.items[1] == target);
}

/* Copying a small block saves the jump to it: a return, a test that falls through to `next`, or
 * the dispatch of an interpreter. */
static bool is_worth_copying(const Block *target, const Block *next)
{
    const Instr *last = target->last;
    bool is_dispatch = last->op == M_SWITCH && last->number <= MAX_COPIED_CASES && target->loop;
    bool is_loop_test = target->is_loop_header && branches_to(target, next);
    if (target->is_framed != target->enters_framed ||
        !(is_loop_test || is_dispatch || last->op == M_RETURN || last->op == M_TAIL_CALL))
        return false;
    int count = 0;
    for (const Instr *instr = target->first; instr != last; instr = instr->next)
        if (++count == MAX_COPIED_INSTRS || !instr_is(instr, IS_REMOVABLE))
            return false;
    return true;
}

/* Where a loop ends with a test and then a block that jumps back, that block moves in front of the
 * header, and one branch serves for both. `latches` is by header. */
static void find_rotations(const Blocks *order, Block **latches)
{
    for (uint32_t i = 0; i < order->count; i++) {
        Block *block = order->items[i], *next = i + 1 < order->count ? order->items[i + 1] : NULL;
        if (block->last->op != M_JUMP || block->is_cold)
            continue;
        Block *target = block->successors.items[0];
        block->copies_successor = target != next && is_worth_copying(target, next);
        target->is_copied |= block->copies_successor;
        if (block->copies_successor || target->index >= i || latches[target->index])
            continue;
        if (branches_to(order->items[i - 1], block) && branches_to(order->items[i - 1], next)) {
            latches[target->index] = block;
            block->is_placed = false;
        }
    }
}

static void number_blocks(const Blocks *blocks)
{
    for (uint32_t i = 0; i < blocks->count; i++)
        blocks->items[i]->index = i;
}

static void rotate_loops(Function *function, const Blocks *order)
{
    Block **latches = ARENA_ARRAY(function->arena, Block *, order->count);
    number_blocks(order);
    find_rotations(order, latches);
    function->blocks.count = 0;
    for (uint32_t i = 0; i < order->count; i++) {
        if (latches[i])
            vec_push(function->arena, &function->blocks, latches[i]);
        if (order->items[i]->is_placed)
            vec_push(function->arena, &function->blocks, order->items[i]);
    }
    number_blocks(&function->blocks);
}

/* The first block that an innermost loop branches back to, unless calls dwarf the gain. */
static void align_loops(const Function *function)
{
    const Loop *aligned = NULL;
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        Block *block = function->blocks.items[i];
        const Loop *loop = block->loop;
        if (loop == NULL || loop == aligned || loop->has_call || loop->has_inner_loop ||
            block->is_cold || block->is_copied)
            continue;
        block->is_aligned = true;
        aligned = loop;
    }
}

void layout_blocks(Function *function)
{
    bypass_empty_blocks(function);
    count_waits(function);
    Layout layout = { .function = function,
                      .ready = ARENA_ARRAY(function->arena, Blocks, function->loops.count + 1) };
    for (Block *block = function->blocks.items[0]; block; block = take_ready(&layout))
        if (!block->is_placed)
            place(&layout, block);
    rotate_loops(function, &layout.order);
    align_loops(function);
}
