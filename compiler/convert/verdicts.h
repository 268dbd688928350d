/* The records of one finished function. What the passes decided is held against the final body:
 * an allocation's fate is whatever that shows, and a call that is not in it was eliminated. */
#ifndef INLAY_VERDICTS_H
#define INLAY_VERDICTS_H
#include "compiler/cps/unit.h"

/* As LogFunction.decisions; it reuses the code's own records, so call it once. `wrapper_counts`
 * starts empty and is shared by the calls for one unit. */
Decisions verdicts_gather(Unit *unit, const Code *code, Map *wrapper_counts);

#endif
