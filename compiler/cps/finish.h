/* The last step on the IR: decides what is emitted, and under which symbols. A symbol holds
 * only letters, digits, `_` and `.`, begins with "caml" and its unit's name, and does not
 * depend on lines or on what else was compiled. */
#ifndef INLAY_FINISH_H
#define INLAY_FINISH_H
#include "compiler/cps/unit.h"

/* Fills `live_codes`, the initialiser first, and `live_statics`, and gives each a symbol.
 * Another unit's inlined code may mention any of them, so all are global. The statics of a
 * closed group are all live or all dead, and adjacent in the order of its functions.
 * Every allocation that is emitted has a site afterwards. */
void unit_finish(Unit *unit);

/* The symbol of a unit's module block, "camlMain", followed by `suffix`. Suffixes that begin
 * with two dots, as "..entry", the initialiser's, never clash with a function or a constant. */
const Symbol *unit_symbol(SymbolTable *symbols, const Symbol *unit_name, const char *suffix);

/* Of the table through which the runtime finds a unit. */
#define UNIT_TABLE_SUFFIX "..unit"

#endif
