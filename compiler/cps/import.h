/* Reading other units' .cmx files, a piece at a time. A foreign, stale or damaged file is
 * refused by name, through diag_fail. static_force and code_body, of unit.h, read the rest. */
#ifndef INLAY_IMPORT_H
#define INLAY_IMPORT_H
#include "compiler/cps/link_info.h"
#include "compiler/cps/unit.h"

/* Makes `name` a dependency. Nothing is known of the block if that unit was compiled with
 * -opaque, or if its .cmx, or one that it leads to, is in no folder of the search path. */
Atom *import_module_block(Unit *unit, const Symbol *name);

/* The units given to import_module_block, in order. */
Dependencies import_dependencies(const Unit *unit);

/* The codes read so far, in order. */
Codes import_codes(const Unit *unit);

#endif
