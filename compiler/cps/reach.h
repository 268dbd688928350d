/* What a unit needs of its own code and data: all that the initialiser, the module block and
 * the facts that other units may learn from it can reach. Imports are not followed. */
#ifndef INLAY_REACH_H
#define INLAY_REACH_H
#include "compiler/cps/unit.h"

/* Called once for each code as it is reached, the initialiser first and before anything else
 * is looked at. It may replace the code's body and summary, and must leave it with a body. */
typedef void ReachVisitor(void *context, Code *code);

/* In order of discovery. The statics of a closed group are adjacent. */
typedef struct {
    Codes codes;
    Statics statics;
} Reached;

/* `visit` may be NULL. The result and the walk's tables are in `arena`, which `visit` must not
 * rewind past its own marks. */
Reached reach_unit(Unit *unit, Arena *arena, ReachVisitor *visit, void *context);

#endif
