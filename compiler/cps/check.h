/* The IR's invariants, for -dcheck: scope, kinds, arities, handlers and regions. */
#ifndef INLAY_CPS_CHECK_H
#define INLAY_CPS_CHECK_H
#include "compiler/cps/unit.h"

/* Checks every reachable body. A violation fails by diag_fail, with `stage` and the body. */
void check_unit(Unit *unit, const char *stage);

#endif
