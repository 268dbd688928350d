#include "compiler/backend/layout.h"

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

void layout_blocks(Function *function)
{
    bypass_empty_blocks(function);
    count_waits(function);
    Layout layout = { .function = function,
                      .ready = ARENA_ARRAY(function->arena, Blocks, function->loops.count + 1) };
    for (Block *block = function->blocks.items[0]; block; block = take_ready(&layout))
        if (!block->is_placed)
            place(&layout, block);
    function->blocks = layout.order;
    for (uint32_t i = 0; i < layout.order.count; i++)
        layout.order.items[i]->index = i;
}
