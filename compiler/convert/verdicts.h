/* The records of one finished function. What the passes decided is held against the final body:
 * an allocation's fate is whatever that shows, and a call that is not in it was eliminated. */
#ifndef INLAY_VERDICTS_H
#define INLAY_VERDICTS_H
#include "compiler/cps/unit.h"

/* As LogFunction.decisions; in the compiler's arena. */
Decisions verdicts_gather(Unit *unit, const Code *code);

#endif
