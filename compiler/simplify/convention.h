/* Chooses how a function that stays out of line would best take its parameters and give its
 * result. */
#ifndef INLAY_CONVENTION_H
#define INLAY_CONVENTION_H
#include "compiler/simplify/form.h"

typedef struct {
    Form *params;
    Form result; /* if whole, the results stay as they are, however many */
} Convention;

/* False if the plain one is as good. `body` is the clean body of `code`. */
bool convention_choose(Unit *unit, Arena *arena, const Code *code, const Body *body,
                       Convention *convention);

static inline bool is_self_call(const Code *code, const Let *let)
{
    return let != NULL && let->op == OP_CALL && let->callee == code;
}

#endif
