/* Unrecursification, on the IR: tail calls of a function to itself become jumps. It keeps the
 * function's loop record up to date. nest.h does the same for calls around a group. */
#ifndef INLAY_UNRECURSIFY_H
#define INLAY_UNRECURSIFY_H
#include "compiler/cps/unit.h"

/* Turns the self tail calls of `body`, which belongs to `code`, lives in `arena` and has been
 * through body_cleanup, into jumps, unless an attribute, a flag or a replay file forbids it.
 * The body is clean again afterwards. Returns whether it changed. */
bool unrecursify_self(Unit *unit, Arena *arena, Code *code, Body *body, Pass pass);

/* What closure conversion knows of a function's recursion, and its IR does not show. */
typedef struct {
    Loc as_value; /* its first mention of itself that is not a call */
    Loc inner;    /* its first mention in a function that it defines */
    Loc sibling;  /* its first mention of another function of its cycle */
    enum { NEST_NONE, NEST_MADE, NEST_TOO_LARGE } nest;
} SelfUses;

/* As unrecursify_self, for the body that closure conversion has just given to `code`. */
void unrecursify_source(Unit *unit, Arena *arena, Code *code, const SelfUses *uses);

bool loop_is_allowed(const Unit *unit, const Code *code, Pass pass);
/* By an attribute or a replay file. */
bool loop_is_demanded(const Unit *unit, const Code *code, Pass pass);

/* Whether these are [@inlined], or [@unrolled n] with some levels left. */
bool call_asks_for_copy(const CallAttributes *attributes);
/* Whether a direct tail call from `body` to a function of its own group may become a jump. */
bool call_can_be_jump(const Code *code, const Body *body, const Atom *closure,
                      const CallAttributes *attributes);
/* The call that ends `cont`, if it is such a call. */
Let *cont_loop_call(const Code *code, const Body *body, const Cont *cont);

#endif
