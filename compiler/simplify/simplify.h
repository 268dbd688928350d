/* Simplify: rewrites every function that the unit can reach, callees first. */
#ifndef INLAY_SIMPLIFY_H
#define INLAY_SIMPLIFY_H
#include "compiler/cps/unit.h"

/* Runs at -O2 and -O3, after closure conversion and before the unit is finished. */
void simplify_unit(Unit *unit);

#endif
