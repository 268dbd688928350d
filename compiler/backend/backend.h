/* From a finished unit to an ELF relocatable object, with no assembler in between. The same
 * unit yields the same bytes, whatever text is asked for. Input past a limit of the runtime's
 * ABI fails by diag_fail. */
#ifndef INLAY_BACKEND_H
#define INLAY_BACKEND_H
#include "compiler/cps/unit.h"
#include "compiler/decisions/log.h"

/* Appends the object to `object`, and unless `assembly` is NULL, text that `cc -c` turns into
 * an equivalent one. Sets `bytes` of each live code, and its `assembly` under -inlining-report;
 * nothing else in the unit changes. The initialiser must be among the live codes.
 * `log` serves log_describe_counters under -inlining-profile, and may otherwise be NULL. */
void backend_compile(Unit *unit, const LogUnit *log, Buffer *object, Buffer *assembly);

/* Appends the object that tells the runtime which units to initialise, in order. They are
 * named as in Compiler.unit_name. */
void backend_startup(Compiler *compiler, const Symbol *const *units, uint32_t count,
                     Buffer *object);

#endif
