/* Gathers what the log says of a finished unit: its functions, and the last word on each of
 * their calls, loops and allocations. It changes no code. */
#ifndef INLAY_UNIT_LOG_H
#define INLAY_UNIT_LOG_H
#include "compiler/cps/unit.h"
#include "compiler/decisions/log.h"

/* Whether an option needs unit_log_gather: the report, the profile or a replay. */
bool unit_log_is_needed(const Options *options);

/* After unit_finish, and before the back end, which describes its counters with the result.
 * Gives the replay file's warnings. */
LogUnit *unit_log_gather(Unit *unit);

/* Once each live code has its `bytes` and `assembly`: adds those and the IR, and appends the
 * whole log to `out`. */
void unit_log_write(Unit *unit, LogUnit *log, Buffer *out);

#endif
