/* Worker/wrapper. A function that stays out of line hands its body to a worker, which takes
 * and returns unboxed parts and no dead parameters. The function becomes a stub around it, and
 * since stubs are always expanded, direct callers in any unit reach the worker. */
#ifndef INLAY_WORKER_H
#define INLAY_WORKER_H
#include "compiler/cps/unit.h"

/* `code` has been summarised from its `body`, which is clean and in `arena`. Returns NULL if a
 * split would gain nothing. Otherwise `code` is the finished wrapper, but for its summary, and
 * the worker has the edited body, which wants a rewrite, and the function's decisions. */
Code *worker_split(Unit *unit, Arena *arena, Code *code);

#endif
