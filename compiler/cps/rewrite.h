/* Tools for passes that edit a body in place. */
#ifndef INLAY_REWRITE_H
#define INLAY_REWRITE_H
#include "compiler/cps/term.h"

/* Replacements for the variables that a body had when this was made. They may chain. */
typedef struct {
    Atom **by_id;
    uint32_t count;
    bool is_empty;
} Substitution;

Substitution substitution_new(Arena *arena, const Body *body);
void substitution_add(Substitution *substitution, const Atom *var, Atom *replacement);
Atom *substitution_find(const Substitution *substitution, Atom *atom);
/* Rewrites every use; the binders stay. */
void substitution_apply(const Substitution *substitution, Body *body);

/* By variable id. */
uint32_t *body_count_uses(Arena *arena, const Body *body);

/* Gives each branch to a join a continuation of its own, so that every way into a join is a
 * jump and can carry arguments. The body is analysed before and after. */
void body_split_edges(Arena *arena, Body *body);

/* Moves the lets after `previous`, or all if it is NULL, and the exit to a new continuation. */
Cont *cont_split(Arena *arena, Body *body, Cont *cont, Let *previous, uint32_t param_count);
void cont_add_params(Arena *arena, Cont *cont, Atom *const *params, uint32_t count);
void exit_add_args(Arena *arena, Exit *exit, Atom *const *args, uint32_t count);

#endif
