/* Simplify's edits in place, between and after its rewrites. Each takes a body that is in
 * `arena` and has been through body_cleanup, and returns whether it changed it; if so, the body
 * needs body_cleanup again. */
#ifndef INLAY_TRANSFORMS_H
#define INLAY_TRANSFORMS_H
#include "compiler/cps/unit.h"

typedef bool Transform(Unit *unit, Arena *arena, Code *code, Body *body);

/* A mutable block that is only read and written becomes one cell for each field. */
Transform replace_scalars;

/* A jump to a small join whose test its arguments settle goes straight to the right arm. */
Transform thread_jumps;

/* A number that goes round a loop in a box gets another for its uses after the loop. */
Transform rebox_after_loops;

/* Numbers and immutable blocks cross joins and loops as their parts. */
Transform unbox_joins;

/* Deletes the bounds checks that tests, ranges and induction show to pass. */
Transform remove_bounds_checks;

/* Moves what a loop computes the same each time to before it. Needs the code's summary. */
Transform hoist_invariants;

/* An allocation that cannot outlive the code that it dominates moves to the local stack.
 * Needs the code's summary. */
Transform allocate_on_stack;

#endif
