#include "compiler/backend/polish.h"

enum { MAX_SHARED_INSTRS = 4, REMEMBERED_EXITS = 16 };

static bool same_operand(const Operand *a, const Operand *b)
{
    if (a->kind != b->kind || a->kind == OPERAND_SLOT)
        return false;
    bool same_number = a->symbol == b->symbol && a->number == b->number;
    if (a->kind == OPERAND_IMMEDIATE)
        return same_number;
    return same_number && a->reg == b->reg && a->index_reg == b->index_reg && a->scale == b->scale;
}

/* But for their conditions. */
static bool same_instr(const Instr *a, const Instr *b)
{
    if (a->op != b->op || a->test != b->test || a->width != b->width || a->symbol != b->symbol ||
        a->operand_count != b->operand_count)
        return false;
    for (uint32_t i = 0; i < a->operand_count; i++)
        if (!same_operand(&a->operands[i], &b->operands[i]))
            return false;
    return true;
}

static bool reads_register(const Instr *instr, Register reg)
{
    for (uint32_t i = instr->result_count; i < instr->operand_count; i++)
        if (instr->operands[i].reg == reg || instr->operands[i].index_reg == reg)
            return true;
    return false;
}

/* An arm that only sets a free register does so before the branch, and the other arm then falls
 * through to where they meet. */
static void hoist_constant(Block *from, Block *arm)
{
    Instr *move = arm->first;
    if (move->op != M_MOVE || move->next->op != M_JUMP || arm->is_cold || arm->loop != from->loop ||
        move->operands[0].kind != OPERAND_REGISTER || move->operands[1].kind != OPERAND_IMMEDIATE)
        return;
    Register reg = move->operands[0].reg;
    if ((from->exit->used & REGISTER_BIT(reg)) || reads_register(from->last, reg))
        return;
    block_remove(arm, move);
    block_insert(from, from->last, move);
    from->exit->used |= REGISTER_BIT(reg);
}

static bool is_small_exit(const Block *block)
{
    const Instr *instr = block->first;
    for (int count = 1; instr->op == M_MOVE && count < MAX_SHARED_INSTRS; count++)
        instr = instr->next;
    return instr->op == M_RETURN || instr->op == M_TAIL_CALL || instr->op == M_RAISE;
}

static bool same_exit(const Block *a, const Block *b)
{
    if (a->is_cold != b->is_cold || a->is_framed != b->is_framed ||
        a->enters_framed != b->enters_framed)
        return false;
    const Instr *first = a->first, *second = b->first;
    for (; first && second && same_instr(first, second); first = first->next)
        second = second->next;
    return first == NULL;
}

/* Branches to equal ways out of the function all go to the last of them. */
static void share_exits(const Function *function)
{
    Block *exits[REMEMBERED_EXITS];
    uint32_t count = 0;
    for (uint32_t i = function->blocks.count; i-- > 1;) {
        Block *block = function->blocks.items[i], *from = block->predecessors.items[0],
              *twin = NULL;
        if (!is_small_exit(block))
            continue;
        for (uint32_t j = 0; j < count && j < REMEMBERED_EXITS && twin == NULL; j++)
            twin = same_exit(block, exits[j]) ? exits[j] : NULL;
        if (twin == NULL)
            exits[count++ % REMEMBERED_EXITS] = block;
        for (uint32_t j = 0; twin && from->last->op != M_JUMP && j < from->successors.count; j++)
            if (from->successors.items[j] == block)
                from->successors.items[j] = twin;
    }
}

void polish_blocks(Function *function, bool keeps_locations)
{
    for (uint32_t i = 1; i < function->blocks.count; i++) {
        Block *block = function->blocks.items[i], *from = block->predecessors.items[0];
        if (from->last->op != M_BRANCH || block->is_framed != block->enters_framed)
            continue;
        block->first->reuses_flags = same_instr(block->first, from->last);
        hoist_constant(from, block);
    }
    if (!keeps_locations)
        share_exits(function);
}
