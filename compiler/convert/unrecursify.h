/* Unrecursification, on the IR: tail calls of a function to itself, or around a group of
 * functions, become jumps. It keeps the function's loop record up to date. */
#ifndef INLAY_UNRECURSIFY_H
#define INLAY_UNRECURSIFY_H
#include "compiler/cps/unit.h"

/* Turns the self tail calls of `body`, which belongs to `code`, lives in `arena` and has been
 * through body_cleanup, into jumps, unless an attribute, a flag or a replay file forbids it.
 * The body is clean again afterwards. Returns whether it changed. */
bool unrecursify_self(Unit *unit, Arena *arena, Code *code, Body *body, Pass pass);

#endif
