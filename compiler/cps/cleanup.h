/* The upward half of every pass, done in place: cells become parameters, parameters that
 * never vary or are never read go, as do dead lets, unused regions and handlers that nothing
 * can reach, and straight runs of continuations merge. */
#ifndef INLAY_CLEANUP_H
#define INLAY_CLEANUP_H
#include "compiler/cps/unit.h"

/* `body` is that of `code`, in `arena`, and need not be analysed. It is afterwards.
 * Returns whether a variable gained a definition that a rewrite could now fold. */
bool body_cleanup(Unit *unit, Arena *arena, const Code *code, Body *body);

#endif
