/* Turns cells into variables and the parameters of joins. A cell that a handler may read
 * stays a cell, since an exception carries nothing but itself. So do some in a body that
 * has scores of them live throughout. */
#ifndef INLAY_PROMOTE_H
#define INLAY_PROMOTE_H
#include "compiler/cps/term.h"

/* The body is analysed before and after. Returns whether any cell went. Parameters are added
 * freely: the rest of the clean-up removes those that never vary. */
bool body_promote_cells(Arena *arena, Body *body);

#endif
