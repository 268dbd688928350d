/* Dead closure slots: captured values that no function reads once all are simplified. */
#ifndef INLAY_SLOTS_H
#define INLAY_SLOTS_H
#include "compiler/cps/unit.h"

/* Narrows the closures that this unit defines. `reached` is all the code that it may emit or
 * export; the slot numbers in any other code mean nothing afterwards. */
void remove_dead_slots(Unit *unit, Arena *arena, const Codes *reached);

#endif
