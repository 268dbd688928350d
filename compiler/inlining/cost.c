#include "compiler/inlining/cost.h"

enum { BARRIER_SIZE = 3, JUMP_TABLE_SIZE = 3 };

uint32_t cost_of_let(const Let *let)
{
    uint32_t size = op_info[let->op].size;
    if (let->op == OP_MAKE_BLOCK || let->op == OP_MAKE_CLOSURE)
        return size + let->arg_count;
    if (let_is_call(let) || let->op == OP_C_CALL)
        return size + let->arg_count / 2;
    if ((let->op == OP_SET_FIELD || let->op == OP_ARRAY_SET) && let->store != STORE_PLAIN)
        return size + BARRIER_SIZE;
    return size;
}

uint32_t cost_of_exit(const Exit *exit)
{
    switch (exit->kind) {
    case EXIT_UNREACHABLE:
    case EXIT_TAIL_CALL:
    case EXIT_RETURN:
        return 0;
    case EXIT_JUMP:
        return exit->arg_count > 0;
    case EXIT_IF:
        return 1;
    case EXIT_RAISE:
        return 2;
    case EXIT_SWITCH:
        return JUMP_TABLE_SIZE + exit->target_count / 2;
    }
    UNREACHABLE();
}

uint32_t cost_of_body(const Body *body)
{
    uint32_t size = 0;
    for (uint32_t c = 0; c < body->conts.count; c++) {
        const Cont *cont = body->conts.items[c];
        for (const Let *let = cont->first; let != NULL; let = let->next)
            size += cost_of_let(let);
        size += cost_of_exit(&cont->exit);
    }
    return size;
}

double cost_benefit(const Policy *policy, const uint32_t *removed)
{
#define AS_TERM(id, key, cost) +removed[SAVING_##id] * policy->cost
    return 0 SAVINGS(AS_TERM);
#undef AS_TERM
}
