/* Liveness in place. The body is analysed before, and stays so. */
#ifndef INLAY_DEAD_H
#define INLAY_DEAD_H
#include "compiler/cps/unit.h"

/* Replaces each parameter that only ever receives one atom, besides itself, by that atom.
 * This is what takes invariants out of a loop. Returns whether any was. */
bool body_forward_params(Arena *arena, Body *body);

/* Deletes the lets, parameters and regions that nothing needs, even around cycles. A call of
 * `code`, which may be NULL, passes on unchanged each parameter that nothing else needs. */
void body_remove_dead(Arena *arena, const Code *code, Body *body);

#endif
